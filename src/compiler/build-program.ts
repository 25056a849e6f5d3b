// The steps of a compile: read each source, link them, run the target's passes, and print.

import type { Options, Program, Source } from '../api/options.ts';
import { nowhere, Report } from '../ir/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import { checkRecursion } from '../link/call-graph.ts';
import { linkProgram } from '../link/link-program.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { languagePasses } from '../pipeline/language-passes.ts';
import type { Form, Parts } from '../pipeline/parts.ts';
import type { Observer } from '../pipeline/run-passes.ts';
import { runPasses } from '../pipeline/run-passes.ts';
import { checkOptions } from './check-options.ts';
import { partToLink, readSource, stageOf, withDialect } from './read-source.ts';
import { backEndFor, profileFor, rulesFor } from './resolve-target.ts';

const asksForAll = ([source, other]: readonly Source[], { exports }: Partial<Options>, report: Report): boolean =>
  !other && !exports && source.entryPoint === undefined && !stageOf(source, report);

/**
 * Reads and links, and lowers nothing. Gives one module for each stage, vertex first. `onRead` is called once every
 * source has been read without an error. If the back end `keeps` entry points, one source that asks for no stage
 * and no entry point stays whole.
 */
export function linkSources(
  parts: Parts,
  sources: readonly Source[],
  options: Partial<Options>,
  report = new Report(),
  onRead?: () => void,
  keeps?: readonly Form[],
): Module[] {
  if (sources.length === 0) report.fail(nowhere, 'there is nothing to link; give at least one source');
  const fallback = options.exports || options.preset === 'shadertoy' ? 'fragment' : undefined;
  return withDialect(parts, sources, options, report, (settled, own) => {
    const modules = sources.map((source) => readSource(parts, source, settled, own, fallback, sources));
    own.throwIfFailed();
    onRead?.();
    if (modules[0].entryPoints && keeps?.includes('entryPoints') && asksForAll(sources, settled, own)) return modules;
    const units = modules.map((module, index) => partToLink(parts, sources[index], module, settled, own));
    return linkProgram(units, settled, own);
  });
}

export function startCompilation(parts: Parts, options: Options, report = new Report()): Compilation {
  const profile = profileFor(parts, options.target, report);
  checkOptions(parts, options, report);
  return {
    options,
    profile,
    backEnd: backEndFor(parts, profile, report),
    languages: parts.languages,
    rules: rulesFor(parts, profile),
    report,
    reflection: { version: 1, attributes: [], uniforms: [], samplers: [], images: [], buffers: [], outputs: [] },
    tables: new Map(),
    lowerings: { vertex: [], fragment: [], compute: [] },
  };
}

export function emitProgram(linked: readonly Module[], compilation: Compilation, observe?: Observer): Program {
  const { backEnd, report, reflection, lowerings } = compilation;
  observe?.('link', linked);
  const modules = runPasses(languagePasses(linked, compilation).concat(backEnd.passes), linked, compilation, observe);
  const emitted = backEnd.emit(modules, compilation);
  report.throwIfFailed();
  const { workgroupSize } = modules[0].settings;
  if (workgroupSize) reflection.workgroupSize = workgroupSize;
  const program: Program = { reflection, warnings: report.diagnostics };
  modules.forEach(({ stage }, index) => {
    program[stage] = { ...emitted[index], lowerings: lowerings[stage] };
  });
  return program;
}

export function buildProgram(parts: Parts, sources: readonly Source[], options: Options, observe?: Observer): Program {
  const compilation = startCompilation(parts, options);
  const { report, backEnd } = compilation;
  return emitProgram(linkSources(parts, sources, options, report, undefined, backEnd.keeps), compilation, observe);
}

/** Gives a program for the entry point that `source` names, or else for each of its stage, or for each of all. */
function linkEachEntryPoint(
  parts: Parts,
  source: Source,
  whole: Module,
  options: Partial<Options>,
  report: Report,
): Module[][] {
  const link = (entryPoint?: string): Module[] =>
    linkProgram([partToLink(parts, { ...source, entryPoint }, whole, options, report)], options, report);
  if (source.entryPoint !== undefined || options.exports) return [link(source.entryPoint)];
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
    return target && isWhole && !own.failed ? [linkProgram([unit], settled, own)] : [];
  });
  if (target)
    for (const linked of programs) emitProgram(linked, startCompilation(parts, { ...options, target }, report));
}
