// Warns of the draw's parameters, such as gl_DrawID, on a machine that has nothing to supply them.

import type { BuiltIn } from '../../ir/built-ins.ts';
import type { Feature } from '../../ir/features.ts';
import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { unitFor } from './select/kept.ts';

/**
 * A machine that cannot number its vertices or instances does not know where their numbers start, or which draw they
 * belong to. These are not refused as missing features are, because such shaders have always compiled.
 */
const COMES_WITH: Partial<Record<BuiltIn, Feature>> = {
  baseVertex: 'vertexId',
  baseInstance: 'instanceId',
  drawIndex: 'instanceId',
};

export function checkSystemValues(module: Module, compilation: Compilation): void {
  // ARB assembly has no name for any of them, which selection reports as an error.
  if (module.stage !== 'vertex' || unitFor(module, compilation).syntax === 'arb') return;
  const { report, profile } = compilation;
  const { features } = machineFor(module, compilation);
  for (const variable of module.variables) {
    const feature = variable.builtIn && COMES_WITH[variable.builtIn];
    const use = feature && !features.includes(feature) && summaryOf(module).globals.get(variable);
    if (!use) continue;
    const cause = `${profile.name} has no ${variable.name}, so nothing gives it a value`;
    report.warn(use.span, `${cause}; pass the number in a uniform`);
  }
}
