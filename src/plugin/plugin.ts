// The bundler plugin: an imported shader becomes a module of plain data, so the compiler stays out of the bundle.

import { dirname, resolve } from 'node:path';
import { createUnplugin, type UnpluginBuildContext, type UnpluginContext, type UnpluginMessage } from 'unplugin';
import {
  CompileError,
  type Diagnostic,
  link,
  type Options,
  type Program,
  type Shader,
  type Source,
  type Stage,
} from '../compiler/index.ts';
import { declarationOf } from '../files/declaration.ts';
import { identityOf, isFile } from '../files/identity.ts';
import { includeFrom, readText } from '../files/read.ts';
import { parseScalar } from '../files/scalars.ts';
import { contributionsOf } from '../files/stages.ts';
import { writeOutputs } from '../files/write.ts';
import { formatDiagnostic } from '../ir/diagnostics.ts';
import { STAGES } from '../ir/module.ts';

export interface PluginOptions extends Options {
  /** Where `#include` looks after the including file's own folder, unless `include` is set. */
  includeFolders?: string[];
  /** Keeps `FILE.d.ts` beside each shader, with its uniforms by name. */
  types?: boolean;
  /** Imports whose path matches are left to the bundler and its other plugins. */
  exclude?: RegExp | RegExp[];
}

// Vite's own `?raw` and `?url` keep their meaning.
const SHADER = /\.(vert|frag|comp|vs|fs|vsh|fsh|glsl|wgsl|tgsi|vp|fp)(\?(?!(.*&)?(raw|url)\b).*)?$/i;

const PARTNERS = ['vert frag', 'vs fs', 'vsh fsh', 'vp fp'].map((pair) => pair.split(' '));

/** The other stage's file of the same name: `a.vert` for `a.frag`, and `a.vert.glsl` for `a.frag.glsl`. */
function partnerOf(file: string): string {
  const [, stem, word, suffix] = /^(.*?)(\w+)((?:\.(?:glsl|wgsl))?)$/is.exec(file) as RegExpExecArray;
  const own = word.toLowerCase();
  const other = PARTNERS.find((pair) => pair.includes(own))?.find((each) => each !== own);
  if (!other) return file;
  // The same case as the file's own extension comes first, but the two need not agree.
  const alike = other.replace(/./g, (letter, place) => (word[place] === own[place] ? letter : letter.toUpperCase()));
  const names = [alike, other, other.toUpperCase()].map((spelling) => stem + spelling + suffix);
  return names.find(isFile) ?? names[0];
}

const list = (text: string): string[] => text.split(',');
const flag = (text: string): boolean => text !== 'false';

/** Reads `size:64,tint:0.5`. What is no number goes on as NaN, which the compiler refuses at the override's place. */
const values = (text: string): Options['overrides'] =>
  Object.fromEntries(
    list(text)
      .map((setting) => setting.split(/[:=]/))
      .map(([name, word]) => [name, (word ? parseScalar(word) : undefined) ?? Number.NaN]),
  );

/** What one import may set for itself. */
const QUERY = new Map<string, (text: string) => unknown>([
  ...['target', 'stage', 'doubles', 'routines', 'preset', 'defaultVersion', 'link'].map(
    (name) => [name, String] as const,
  ),
  ...['lenient', 'flipY', 'minify'].map((name) => [name, flag] as const),
  ...['lower', 'exports', 'entryPoint'].map((name) => [name, list] as const),
  ['overrides', values],
]);

function readQuery(query: string): Partial<Options> & { stage?: Stage; link?: string; entryPoint?: string[] } {
  const known = [...new URLSearchParams(query)].filter(([name]) => QUERY.has(name));
  return Object.fromEntries(known.map(([name, text]) => [name, QUERY.get(name)?.(text)]));
}

/** `own` is the stage whose code the import stands for. */
function moduleFor(program: Program, own: Stage): string {
  const { reflection } = program;
  const stages = STAGES.filter((stage) => program[stage]);
  const shaderOf = (stage: Stage): string => {
    const { code, map } = program[stage] as Shader;
    // WGSL output is one text for all its stages.
    const first = stages.find((other) => program[other]?.code === code) ?? stage;
    return first === stage ? JSON.stringify({ code, map }) : first;
  };
  return [
    ...stages.map((stage) => `export const ${stage} = ${shaderOf(stage)};`),
    `export const code = ${own}.code;`,
    // Parsed from a string, since an object literal would give a key such as `__proto__` a meaning.
    `export const reflection = /* @__PURE__ */ JSON.parse(${JSON.stringify(JSON.stringify(reflection))});`,
    `export default { code, reflection, ${stages.join(', ')} };\n`,
  ].join('\n');
}

/** Bundlers count columns from 0. Vite's overlay shows `frame`. */
function messageFor(diagnostics: readonly Diagnostic[], file: string): UnpluginMessage & { frame: string } {
  const { fileName = file, line, column } = diagnostics[0];
  return {
    message: diagnostics.map(formatDiagnostic).join('\n'),
    id: fileName,
    loc: { file: fileName, line, column: column - 1 },
    frame: formatDiagnostic(diagnostics[0]).split('\n').slice(1).join('\n'),
  };
}

function load(
  context: UnpluginBuildContext & UnpluginContext,
  id: string,
  settings: PluginOptions,
): string | undefined {
  const [file, query = ''] = id.split('?');
  const { stage, link: partner, entryPoint = [], ...own } = readQuery(query);
  const other = partner === undefined ? file : partner ? resolve(dirname(file), partner) : partnerOf(file);
  const files = [...new Set([file, other])];
  const inputs = new Set<string>();
  const watch = (path: string): void => {
    inputs.add(path);
    context.addWatchFile(resolve(path));
  };
  const find = settings.include ?? includeFrom(settings.includeFolders ?? []);
  const include: Options['include'] = (path, from) => {
    const found = find?.(path, from);
    if (found && isFile(found.fileName)) watch(found.fileName);
    return found;
  };
  files.forEach(watch);
  const sources = files.map(
    (fileName): Source => ({ source: readText(fileName), fileName, stage: fileName === file ? stage : undefined }),
  );
  try {
    const overrides = (settings.overrides ?? own.overrides) && { ...settings.overrides, ...own.overrides };
    const options = { identifyFile: identityOf, ...settings, ...own, overrides, include };
    const contributions = contributionsOf(sources, entryPoint, options);
    const program = link(
      contributions.flatMap((contribution) => contribution.sources),
      options,
    );
    const [{ stages }] = contributions;
    for (const warning of program.warnings) context.warn(messageFor([warning], file));
    const isWholeFile = partner === undefined && !entryPoint.length;
    const declaration = settings.types && isWholeFile && declarationOf(program.reflection, stages);
    // Written only when it differs, or a watching bundler would go round for ever.
    if (declaration && (!isFile(`${file}.d.ts`) || readText(`${file}.d.ts`) !== declaration))
      writeOutputs([{ path: `${file}.d.ts`, what: `the declaration for ${file}`, contents: declaration }], inputs);
    return moduleFor(program, stages[stages.length - 1]);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    context.error(
      messageFor(
        error.diagnostics.filter(({ severity }) => severity === 'error'),
        file,
      ),
    );
    // Not every bundler's `error` throws.
    return '';
  }
}

export const plugin = createUnplugin<PluginOptions, false>((settings, { framework }) => ({
  name: 'lowbeam',
  enforce: 'pre',
  // Rollup alone takes a query for part of the file's name.
  ...(framework === 'rollup' && {
    resolveId: {
      filter: { id: /^\.\.?\/.*\?/ },
      handler: (id: string, importer: string | undefined) =>
        SHADER.test(id) && importer ? resolve(dirname(importer), id) : undefined,
    },
  }),
  load: {
    filter: { id: { include: SHADER, exclude: settings.exclude } },
    handler(id) {
      return load(this, id, settings);
    },
  },
}));
