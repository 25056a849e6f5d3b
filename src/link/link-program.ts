// Links the sources of a program, and checks the rules that hold between them.

import type { Options } from '../api/options.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import { STAGES } from '../ir/module.ts';
import { checkInterfaceSize } from './check-size.ts';
import { checkDepthConvention, checkUniforms } from './check-uniforms.ts';
import { copyOpaqueParameters } from './copy-opaque-parameters.ts';
import { linkAlone, StageLinker } from './link-stage.ts';
import { linkVaryings } from './link-varyings.ts';
import type { MergedGlobal } from './merge-globals.ts';
import { mergeStructs } from './merge-structs.ts';

function linkStages(sources: readonly Module[], exports: readonly string[] | undefined, report: Report): Module[] {
  if (sources.length === 1 && !sources[0].setup) return [linkAlone(sources[0], exports, report)];
  const byStage = STAGES.map((stage) => sources.filter((source) => source.stage === stage)).filter(
    ({ length }) => length,
  );
  const compute = sources.find(({ stage }) => stage === 'compute');
  if (compute && byStage.length > 1)
    report.fail(compute.span, 'a compute shader cannot share a program; link it by itself');
  const structs = mergeStructs(sources);
  const shared = new Map<string, MergedGlobal>();
  return byStage.map((group) => new StageLinker(group, structs, shared, report)).map((stage) => stage.finish(exports));
}

/** Gives one module for each stage, vertex first. */
export function linkProgram(
  sources: readonly Module[],
  { exports, preset }: Partial<Options>,
  report: Report,
): Module[] {
  if (!exports && preset !== 'vulkan') for (const source of sources) checkDepthConvention(source, report);
  const stages = linkStages(sources, exports, report).map(copyOpaqueParameters);
  for (const module of stages) checkInterfaceSize(module, report);
  const modules = linkVaryings(stages, report);
  checkUniforms(modules, report);
  report.throwIfFailed();
  return modules;
}
