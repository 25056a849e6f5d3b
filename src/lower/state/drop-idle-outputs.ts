// Makes private, with a warning, the outputs that the target has no use for.

import { sourceRegisterOf } from '../../ir/assembly.ts';
import type { Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';

/** Completes a sentence that starts with the target's name, if the variable is such an output. */
function whyIdle(variable: Variable, module: Module, compilation: Compilation): string | undefined {
  // It matters only to user clip planes, which are fixed-function state that no target has.
  if (
    variable.builtIn === 'clipVertex' &&
    !(compilation.profile.output === 'registers' && sourceRegisterOf(module, variable))
  )
    return 'has no user clip planes, so gl_ClipVertex has no effect; write gl_ClipDistance to clip';
  if (variable.qualifiers.index === 1 && !machineFor(module, compilation).features.includes('dualSourceBlending'))
    return `has no dual-source blending, so '${variable.name}' goes nowhere; blend without it`;
  return undefined;
}

export function dropIdleOutputs(module: Module, compilation: Compilation): Module {
  let edit: Edit | undefined;
  for (const variable of module.variables) {
    const reason = variable.storage === 'output' && whyIdle(variable, module, compilation);
    if (!reason) continue;
    compilation.report.warn(variable.span, `${compilation.profile.name} ${reason}`);
    edit ??= new Edit(module);
    edit.makePrivate(variable);
  }
  return edit?.finish() ?? module;
}
