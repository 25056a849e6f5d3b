// An unused uniform may have a type that the dialect lacks, and an unused gl_FragDepth must not be written with zero.
// An unused block stays, since the host can still find it, and so does an input or an output of the user's.

import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';

export function dropUnusedGlobals(source: Module, compilation: Compilation): Module {
  const module = removeDeadCode(source);
  const { features } = machineFor(module, compilation);
  const { globals } = summaryOf(module);
  const variables = module.variables.filter((variable) => {
    const { storage, block, builtIn } = variable;
    if (globals.has(variable)) return true;
    if (storage === 'input' || storage === 'output') return !builtIn;
    return block !== undefined && features.includes(storage === 'buffer' ? 'storageBuffers' : 'uniformBlocks');
  });
  return variables.length === module.variables.length ? module : { ...module, variables };
}
