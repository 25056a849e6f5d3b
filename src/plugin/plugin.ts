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
import { languageOf, stageOf } from '../compiler/read-source.ts';
import { declarationOf } from '../files/declaration.ts';
import { identityOf, isFile } from '../files/identity.ts';
import { inlineIncludes } from '../files/inline-includes.ts';
import { hasExtension, readText } from '../files/read.ts';
import { contributionsOf } from '../files/stages.ts';
import { writeOutputs } from '../files/write.ts';
import { formatDiagnostic, Report, SourceFile } from '../ir/diagnostics.ts';
import { STAGES } from '../ir/module.ts';
import { withIncludes } from './includes.ts';
import { checkSettings, type PluginOptions, type Query, readQuery } from './settings.ts';

export type { PluginOptions };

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

type Context = UnpluginBuildContext & UnpluginContext;

/** What one attempt at an import gives. Nothing is reported before all its includes have been found. */
interface Loaded {
  readonly code: string;
  readonly warnings: readonly Diagnostic[];
  readonly declaration?: string;
}

/** A `.glsl` file that says nothing of a stage is text for other shaders to use. */
function isChunk(source: Source, { link, chunk }: Query, { exports, preset }: Options): boolean {
  if (chunk !== undefined) return chunk;
  const isToy = preset === 'shadertoy' && /\bmain(Image)?\b|#\s*include/.test(source.source);
  const isPlain = hasExtension(source.fileName ?? '', '.glsl') && languageOf(source) === 'glsl';
  return isPlain && !isToy && !exports && link === undefined && !stageOf(source, new Report());
}

function compileImport(sources: Source[], query: Query, options: PluginOptions): Loaded {
  if (isChunk(sources[0], query, options)) {
    const report = new Report();
    const file = new SourceFile(sources[0].source, sources[0].fileName);
    const offset = query.chunk ? -1 : file.text.search(/^[ \t]*void\s+main(Image)?\s*\(/m);
    const help = 'to compile it, add `?stage=` or `?preset=shadertoy`, and to keep it as text, `?chunk`';
    if (offset >= 0) report.warn({ file, offset }, `this file has no stage, so it is imported as text; ${help}`);
    const text = JSON.stringify(inlineIncludes(sources[0], options.include, report));
    return { code: `export const code = ${text};\nexport default code;\n`, warnings: report.diagnostics };
  }
  const contributions = contributionsOf(sources, query.entryPoint ?? [], options);
  const program = link(
    contributions.flatMap((contribution) => contribution.sources),
    options,
  );
  const [{ stages }] = contributions;
  const isWholeFile = query.link === undefined && !query.entryPoint?.length;
  return {
    code: moduleFor(program, stages[stages.length - 1]),
    warnings: program.warnings,
    declaration: options.types && isWholeFile ? declarationOf(program.reflection, stages) : undefined,
  };
}

async function load(context: Context, id: string, settings: PluginOptions): Promise<string> {
  const [file, text = ''] = id.split('?');
  const query = readQuery(text, (message) => context.warn({ message, id: file }));
  const { stage, link: partner, entryPoint: _, chunk: __, ...own } = query;
  const other = partner === undefined ? file : partner ? resolve(dirname(file), partner) : partnerOf(file);
  const files = [...new Set([file, other])];
  const inputs = new Set<string>();
  const watch = (path: string): void => {
    if (!inputs.has(path)) context.addWatchFile(resolve(path));
    inputs.add(path);
  };
  files.forEach(watch);
  const sources = files.map(
    (fileName): Source => ({ source: readText(fileName), fileName, stage: fileName === file ? stage : undefined }),
  );
  const options = {
    identifyFile: identityOf,
    ...settings,
    ...own,
    defines: { ...settings.defines, ...own.defines },
    overrides: (settings.overrides ?? own.overrides) && { ...settings.overrides, ...own.overrides },
  };
  try {
    const { code, warnings, declaration } = await withIncludes(context, settings, watch, (include) =>
      compileImport(sources, query, { ...options, include }),
    );
    for (const warning of warnings) context.warn(messageFor([warning], file));
    const path = `${file}.d.ts`;
    // Written only when it differs, or a watching bundler would go round for ever.
    if (declaration && (!isFile(path) || readText(path) !== declaration))
      writeOutputs([{ path, what: `the declaration for ${file}`, contents: declaration }], inputs);
    return code;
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

export const plugin = createUnplugin<PluginOptions, false>((settings, { framework }) => {
  const complaints = checkSettings(settings);
  return {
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
        // Not every bundler can show a warning before it loads a file.
        for (const message of complaints.splice(0)) this.warn(message);
        return load(this, id, settings);
      },
    },
  };
});
