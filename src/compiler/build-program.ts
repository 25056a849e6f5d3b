// The steps of a compile: read each source, link them, run the target's passes, and print.

import type { Options, Program, Source } from '../api/options.ts';
import { nowhere, Report } from '../ir/diagnostics.ts';
import type { Module, Stage } from '../ir/module.ts';
import { checkRecursion } from '../link/call-graph.ts';
import { describeExport } from '../link/find-exports.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { emptyResults, isLibrary } from '../pipeline/compilation.ts';
import { languagePasses } from '../pipeline/language-passes.ts';
import type { BackEnd, Language, Linker, Parts, WholeBackEnd } from '../pipeline/parts.ts';
import type { Observer } from '../pipeline/run-passes.ts';
import { runPasses } from '../pipeline/run-passes.ts';
import { checkOptions } from './check-options.ts';
import { fitToDevice } from './fit-to-device.ts';
import { partToLink, readSource, stageOf, withDialect } from './read-source.ts';
import { backEndFor, profileFor, rulesFor } from './resolve-target.ts';

/** The back end that takes these modules whole, if they are all in the language that `output` is. */
function wholeBackEndFor(
  languages: readonly Language[],
  modules: readonly Module[],
  output: BackEnd['output'] | undefined,
): WholeBackEnd | undefined {
  const backEnd = languages.find(({ name }) => name === modules[0].settings.language)?.ownBackEnd;
  return backEnd?.output === output && modules.every(({ entryPoints }) => entryPoints) ? backEnd : undefined;
}

/** `modules` are what the sources were read into. `output` is the target's, if they may stay whole for it. */
function linkModules(
  parts: Parts,
  sources: readonly Source[],
  modules: readonly Module[],
  options: Partial<Options>,
  report: Report,
  output?: BackEnd['output'],
): Module[] {
  const whole = wholeBackEndFor(parts.languages, modules, output);
  if (whole) {
    return sources.map((source, index) =>
      whole.choose(modules[index], { stage: stageOf(source, report), entryPoint: source.entryPoint }, options, report),
    );
  }
  const folding = parts.languages.find(
    ({ name, foldOverrides }) => foldOverrides && modules.some(({ settings }) => settings.language === name),
  );
  const prepared =
    parts.languages.find(({ prepareToLink }) => prepareToLink)?.prepareToLink?.(modules, options, report) ?? modules;
  const folded = folding?.foldOverrides?.(prepared, options, report) ?? prepared;
  const units = folded.map((module, index) => partToLink(parts, sources[index], module, options, report));
  return (parts.linker as Linker).link(units, options, report);
}

/**
 * Reads and links, and lowers nothing. Gives one module for each stage, vertex first. `onRead` is called once every
 * source has been read without an error. Sources stay whole if their language has a back end of its own for `output`.
 */
export function linkSources(
  parts: Parts,
  sources: readonly Source[],
  options: Partial<Options>,
  report = new Report(),
  onRead?: (modules: readonly Module[]) => void,
  output?: BackEnd['output'],
): Module[] {
  if (sources.length === 0) report.fail(nowhere, 'there is nothing to link; give at least one source');
  const fallback = options.exports || options.preset === 'shadertoy' ? 'fragment' : undefined;
  return withDialect(parts, sources, options, report, (settled, own) => {
    const modules = sources.map((source) => readSource(parts, source, settled, own, fallback, sources));
    own.throwIfFailed();
    onRead?.(modules);
    return linkModules(parts, sources, modules, settled, own, output);
  });
}

export function startCompilation(parts: Parts, options: Options, report = new Report()): Compilation {
  const profile = profileFor(parts, options.target, report);
  checkOptions(parts, options, report);
  if (options.prefix && !options.exports) report.warn(nowhere, '`prefix` is only for a library; set `exports` too');
  if (options.binary && !profile.encoding)
    report.fail(nowhere, `${profile.name} has no binary; use r300, r500, or a profile with an \`encoding\``);
  return {
    options,
    profile: fitToDevice(profile, options.device, report),
    backEnd: backEndFor(parts, profile, report),
    linker: parts.linker,
    languages: parts.languages,
    rules: rulesFor(parts, profile),
    report,
    tables: new Map(),
    ...emptyResults(),
  };
}

/** A whole module is the code of every stage that it was compiled for. */
function stagesOf({ stage, entryPoints = [], chosen }: Module): Stage[] {
  const stages = entryPoints.filter(({ name }) => chosen?.includes(name)).map((entryPoint) => entryPoint.stage);
  return stages.length ? stages : [stage];
}

function runBackEnd(linked: readonly Module[], compilation: Compilation, observe?: Observer): Program {
  const { languages, profile, report, reflection, lowerings } = compilation;
  const whole = wholeBackEndFor(languages, linked, profile.output);
  const backEnd = whole ?? compilation.backEnd;
  const passes = whole?.passes ?? languagePasses(linked, compilation).concat(backEnd.passes);
  if (isLibrary(compilation)) reflection.exports = linked[0].entries.map(describeExport);
  observe?.('link', linked);
  const modules = runPasses(passes, linked, compilation, observe);
  const emitted = backEnd.emit(modules, compilation);
  report.throwIfFailed();
  const { workgroupSize } = modules[0].settings;
  if (workgroupSize) reflection.workgroupSize = workgroupSize;
  for (const { name, finishReflection } of languages) {
    if (finishReflection && linked.some(({ settings }) => settings.language === name))
      finishReflection(whole ? modules : linked, compilation);
  }
  const program: Program = { reflection, warnings: report.diagnostics };
  modules.forEach((module, index) => {
    const shader = { ...emitted[index], lowerings: lowerings[module.stage] };
    for (const stage of stagesOf(module)) program[stage] = shader;
  });
  return program;
}

export function emitProgram(linked: readonly Module[], compilation: Compilation, observe?: Observer): Program {
  const run = (own: Compilation): Program => runBackEnd(linked, own, observe);
  return compilation.backEnd.supervise?.(compilation, run) ?? run(compilation);
}

export function buildProgram(parts: Parts, sources: readonly Source[], options: Options, observe?: Observer): Program {
  const compilation = startCompilation(parts, options);
  const { report, backEnd } = compilation;
  return emitProgram(linkSources(parts, sources, options, report, undefined, backEnd.output), compilation, observe);
}

/** Gives a program for the entry point that `source` names, or else for each of its stage, or for each of all. */
function linkEachEntryPoint(
  parts: Parts,
  source: Source,
  whole: Module,
  options: Partial<Options>,
  report: Report,
): Module[][] {
  const output = options.target && profileFor(parts, options.target, report).output;
  const link = (entryPoint?: string): Module[] =>
    linkModules(parts, [{ ...source, entryPoint }], [whole], options, report, output);
  const isOneProgram =
    source.entryPoint !== undefined || options.exports || wholeBackEndFor(parts.languages, [whole], output);
  if (isOneProgram) return [link(source.entryPoint)];
  const wanted = stageOf(source, report);
  const checked = options.target ? whole.entryPoints : undefined;
  return (checked ?? []).filter(({ stage }) => stage === (wanted ?? stage)).map(({ name }) => link(name));
}

/** Leaves its findings in `report`, and throws if there is an error among them. */
export function checkSource(parts: Parts, source: Source, options: Partial<Options>, report: Report): void {
  const { target } = options;
  const programs = withDialect(parts, [source], options, report, (settled, own) => {
    const unit = readSource(parts, source, settled, own, 'fragment');
    if (unit.entryPoints) return own.failed ? [] : linkEachEntryPoint(parts, source, unit, settled, own);
    const { procedures } = unit;
    checkRecursion(procedures, own);
    const isWhole = procedures.some(({ name }) => name === 'main') && !procedures.some(({ prototype }) => prototype);
    return target && isWhole && !own.failed ? [(parts.linker as Linker).link([unit], settled, own)] : [];
  });
  if (target)
    for (const linked of programs) emitProgram(linked, startCompilation(parts, { ...options, target }, report));
}
