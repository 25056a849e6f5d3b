// Finds out what language and stage a source is, and hands it to the front end for that language.

import type { Options, Source } from '../api/options.ts';
import { type Report, SourceFile, type Span } from '../ir/diagnostics.ts';
import type { Module, Stage } from '../ir/module.ts';
import type { Attempt, LanguageName, Parts } from '../pipeline/parts.ts';
import { profileFor } from './resolve-target.ts';

const STAGE_OF_WORD = new Map<string, Stage>([
  ...['vert', 'vertex', 'vs', 'vsh', 'vp', 'glslv'].map((word) => [word, 'vertex'] as const),
  ...['frag', 'fragment', 'fs', 'fsh', 'fp', 'glslf'].map((word) => [word, 'fragment'] as const),
  ...['comp', 'compute', 'cs', 'csh'].map((word) => [word, 'compute'] as const),
]);

const OTHER_STAGES = /^(geom|geometry|gs|gsh|tesc|tese|tess_ctrl|tess_eval|tessellation.*)$/;

const startOf = ({ source, fileName }: Source): Span => ({ file: new SourceFile(source, fileName), offset: 0 });

/** The language, and the word for the stage, that the text's own header gives. */
function readHeader(text: string): [LanguageName, string | undefined] {
  const arb = /^\s*(?:(?:#.*[\r\n]\s*)+(?=!!ARB))?!!(?:ARB([vf]p))?/.exec(text);
  if (arb) return ['arb', arb[1]];
  const tgsi =
    /^\s*(VERT|FRAG|COMP|GEOM|TESS_CTRL|TESS_EVAL)\s+(?:PROPERTY|DCL|IMM|END\b|\d+:|[A-Z\d_]+\s+[A-Z]+\[|KIL)/i.exec(
      text,
    );
  return tgsi ? ['tgsi', tgsi[1].toLowerCase()] : ['glsl', undefined];
}

/** The stage that the caller, the header or the file's name gives: `blur.frag` and `blur.frag.glsl` both do. */
export function stageOf(source: Source, report: Report): Stage | undefined {
  const extensions = (source.fileName ?? '')
    .replace(/^.*[/\\]/, '')
    .toLowerCase()
    .split('.')
    .slice(1)
    .reverse();
  const isStage = (word: string): boolean => STAGE_OF_WORD.has(word) || OTHER_STAGES.test(word);
  const word = source.stage ?? readHeader(source.source)[1] ?? extensions.find(isStage);
  if (word === undefined) return undefined;
  if (STAGE_OF_WORD.has(word)) return STAGE_OF_WORD.get(word);
  const cause = OTHER_STAGES.test(word)
    ? 'lowbeam does not compile geometry or tessellation shaders'
    : `there is no stage '${word}'`;
  return report.fail(startOf(source), `${cause}; it takes vertex, fragment and compute shaders`);
}

export const languageOf = ({ source, language, fileName = '' }: Source): LanguageName =>
  language ?? (/\.wgsl$/i.test(fileName) ? 'wgsl' : /\.tgsi$/i.test(fileName) ? 'tgsi' : readHeader(source)[0]);

/** Runs `attempt` on these sources, under the dialect that suits them. Throws if it reports an error. */
export function withDialect<Result>(
  { languages }: Parts,
  sources: readonly Source[],
  options: Partial<Options>,
  report: Report,
  attempt: Attempt<Result>,
): Result {
  for (const { name, settleDialect } of languages) {
    const texts = settleDialect && sources.filter((source) => languageOf(source) === name).map(({ source }) => source);
    if (settleDialect && texts?.length) return settleDialect(texts, options, report, attempt);
  }
  const result = attempt(options, report);
  report.throwIfFailed();
  return result;
}

/**
 * `fallback` is the stage to assume if nothing gives one. `program` is every source that is linked with this one.
 * A source with entry points comes back whole, and `partToLink` then takes the part to link.
 */
export function readSource(
  parts: Parts,
  source: Source,
  options: Partial<Options>,
  report: Report,
  fallback?: Stage,
  program: readonly Source[] = [],
): Module {
  if (source.source.slice(0, 8).includes('\0')) {
    report.fail(startOf(source), 'the text has zero bytes, as UTF-16 and binary files do; save it as UTF-8');
  }
  const language = languageOf(source);
  const reader = parts.languages.find(({ name }) => name === language);
  if (source.entryPoint !== undefined && source.entryPoint !== 'main' && reader && !reader.sliceEntryPoint) {
    report.warn(startOf(source), `a ${language} source has no named entry points; leave \`entryPoint\` out`);
  }
  const stage =
    stageOf(source, report) ??
    fallback ??
    // Its entry points have their own stages, and the module's means nothing.
    (reader?.sliceEntryPoint && 'fragment') ??
    // Empty assembly lacks its header, as its parser will say, and no stage would help it.
    (languageOf(source) === 'glsl' || source.source.trim() ? undefined : 'fragment') ??
    report.fail(
      startOf(source),
      'the stage is not known; set `stage` (--stage), or end the file name in .vert, .frag or .comp',
    );
  if (!reader) {
    const names = parts.languages.map(({ name }) => name).join(', ');
    return report.fail(startOf(source), `there is no language '${language}'; choose one of ${names}`);
  }
  const other = language === 'glsl' ? undefined : program.find((peer) => (stageOf(peer, report) ?? stage) !== stage);
  const profile = options.target && profileFor(parts, options.target, report);
  return reader.read({ ...source, stage }, options, report, {
    keepsRegisters: profile?.[stage]?.registers?.syntax === language,
    // A library is pasted beside other code, and the sources of one stage must agree on what they have folded.
    keepsOverrides:
      profile?.output === 'wgsl' &&
      !options.exports &&
      !program.some((peer) => peer !== source && stageOf(peer, report) === stage),
    otherStage: other && { ...other, language: languageOf(other) },
  });
}

/** What the linker takes of a module that `source` was read into: the entry point that it asks for, or for a library all. */
export function partToLink(
  { languages }: Parts,
  source: Source,
  module: Module,
  options: Partial<Options>,
  report: Report,
): Module {
  if (!module.entryPoints) return module;
  const slice = languages.find(({ name }) => name === module.settings.language)?.sliceEntryPoint;
  if (!slice || options.exports) return { ...module, entryPoints: undefined };
  return slice(module, { stage: stageOf(source, report), entryPoint: source.entryPoint }, report);
}
