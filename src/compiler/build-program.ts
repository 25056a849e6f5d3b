// The steps of a compile, in order.

import type { Options, Program, Source } from '../api/options.ts';
import { emitGlsl } from '../back/glsl/index.ts';
import { emitRegisters } from '../back/registers/index.ts';
import { emitWgsl } from '../back/wgsl/index.ts';
import { joinComponents } from '../interface/components.ts';
import { nowhere, Report } from '../ir/diagnostics.ts';
import type { Module, Stage } from '../ir/module.ts';
import { checkInlinedSize, checkInterfaceSize, checkVariableSizes } from '../link/check-size.ts';
import { checkDepthConvention, checkUniforms } from '../link/check-uniforms.ts';
import { copyOpaqueParameters } from '../link/copy-opaque-parameters.ts';
import { Linkage, linkStage } from '../link/link-stage.ts';
import { checkInterface } from '../link/link-varyings.ts';
import { warnOfLibraryLayouts } from '../link/lost-qualifiers.ts';
import { interpolateConstantVaryings } from '../lower/constant-varyings.ts';
import { settleExtensions } from '../lower/extensions.ts';
import { prepareFastDoubles } from '../lower/fast-doubles.ts';
import { checkFeatures } from '../lower/features.ts';
import { rewriteState } from '../lower/state.ts';
import { rewriteTextures } from '../lower/textures.ts';
import type { BackEnd, Compilation, LibraryLoader } from '../pipeline/compilation.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import { checkOptions } from './check-options.ts';
import { readSource, withDefaultVersion } from './read-source.ts';
import { profileFor } from './resolve-target.ts';

const BACK_ENDS: Record<TargetProfile['output'], BackEnd> = {
  glsl: emitGlsl,
  wgsl: emitWgsl,
  registers: emitRegisters,
};

export const STAGES: readonly Stage[] = ['vertex', 'fragment', 'compute'];

const libraries = new Map<string, Module>();

export const loadLibrary: LibraryLoader = (source) => {
  let library = libraries.get(source);
  if (!library) {
    const report = new Report();
    library = readSource({ source, stage: 'fragment', language: 'glsl' }, {}, report);
    report.throwIfFailed();
    libraries.set(source, library);
  }
  return library;
};

/** Reads and links, and lowers nothing. Gives one module for each stage, vertex first. */
export function linkSources(sources: readonly Source[], options: Partial<Options>, report = new Report()): Module[] {
  return withDefaultVersion(sources, options, report, (settled, own) => readAndLink(sources, settled, own));
}

function readAndLink(sources: readonly Source[], options: Partial<Options>, report: Report): Module[] {
  if (sources.length === 0) report.fail(nowhere, 'there is nothing to link; give at least one source');
  const fallback = options.exports || options.preset === 'shadertoy' ? 'fragment' : undefined;
  const units = sources.map((source) => readSource(source, options, report, fallback, sources));
  report.throwIfFailed();
  const byStage = STAGES.map((stage) => units.filter((unit) => unit.stage === stage)).filter((group) => group.length);
  const compute = units.find(({ stage }) => stage === 'compute');
  if (compute && byStage.length > 1)
    report.fail(compute.span, 'a compute shader cannot share a program; link it by itself');
  if (!options.exports) for (const unit of units) checkDepthConvention(unit, report);
  const linkage = new Linkage(report);
  const modules = byStage.map((group) => copyOpaqueParameters(linkStage(group, linkage, options.exports)));
  for (const module of modules) checkInterfaceSize(module, report);
  checkInterface(modules, report);
  checkUniforms(modules, report);
  report.throwIfFailed();
  return modules;
}

export function startCompilation(options: Options, report = new Report()): Compilation {
  const profile = profileFor(options.target, report);
  checkOptions(options, report);
  return {
    options,
    profile,
    report,
    reflection: { version: 1, attributes: [], uniforms: [], samplers: [], images: [], buffers: [], outputs: [] },
    loadLibrary,
    lowerings: { vertex: [], fragment: [], compute: [] },
  };
}

/** The rewrites that come before every back end, and the refusal of what they cannot supply. */
export function prepare(linked: readonly Module[], compilation: Compilation): Module[] {
  const { profile, report } = compilation;
  for (const { stage, span } of linked) {
    if (!profile[stage]) report.fail(span, `${profile.name} has no ${stage} shaders; use another target`);
  }
  const isLibrary = compilation.options.exports !== undefined;
  if (isLibrary) for (const module of linked) warnOfLibraryLayouts(module, compilation);
  const joined = isLibrary ? linked : linked.map((module) => joinComponents(module, report));
  const live = interpolateConstantVaryings(settleExtensions(joined.map(removeDeadCode), compilation), compilation);
  for (const module of live) checkInlinedSize(module, report);
  for (const module of live) checkVariableSizes(module, compilation);
  const modules = rewriteTextures(rewriteState(live, compilation), compilation);
  for (const module of modules) checkFeatures(module, compilation);
  for (const module of modules) prepareFastDoubles(module, compilation);
  report.throwIfFailed();
  return modules;
}

export function emitProgram(linked: readonly Module[], compilation: Compilation): Program {
  const { profile, report, reflection, lowerings } = compilation;
  const modules = prepare(linked, compilation);
  const emitted = BACK_ENDS[profile.output](modules, compilation);
  report.throwIfFailed();
  const { workgroupSize } = modules[0].settings;
  if (workgroupSize) reflection.workgroupSize = workgroupSize;
  const program: Program = { reflection, warnings: report.diagnostics };
  modules.forEach(({ stage }, index) => {
    program[stage] = { ...emitted[index], lowerings: lowerings[stage] };
  });
  return program;
}

export function buildProgram(sources: readonly Source[], options: Options, report = new Report()): Program {
  const compilation = startCompilation(options, report);
  return emitProgram(linkSources(sources, options, report), compilation);
}
