// Links the sources of a program, and checks the rules that hold between them.

import type { Options } from '../api/options.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import { STAGES } from '../ir/module.ts';
import { sourceOf } from '../ir/variable.ts';
import { checkInterfaceSize } from './check-size.ts';
import { checkDepthConvention, checkUniforms } from './check-uniforms.ts';
import { copyOpaqueParameters } from './copy-opaque-parameters.ts';
import { Linkage, linkStage } from './link-stage.ts';
import { checkInterface } from './link-varyings.ts';

/** Gives one module for each stage, vertex first. */
export function linkProgram(units: readonly Module[], options: Partial<Options>, report: Report): Module[] {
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
  for (const module of modules) {
    module.mentions = new Map(
      module.variables.map((variable) => [
        sourceOf(variable),
        variable.staticallyWritten ? 'assigned' : variable.staticallyUsed || variable.synthetic ? 'named' : 'declared',
      ]),
    );
  }
  return modules;
}
