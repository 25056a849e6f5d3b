// The passes that rid a stage of its calls, and of the branches, loops and run-time indices that its machine lacks or
// that cost more than they save.

import { type Module, type Node, rootVariable, walkModule } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { contains, isTexture } from '../../../ir/types.ts';
import { legalise } from '../../../lower/legalise.ts';
import { inline } from '../../../optimize/inline.ts';
import { selectIndexed } from '../../../optimize/select-indexed.ts';
import type { Allowance } from '../../../optimize/unroll.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { unitFor } from '../select/kept.ts';
import { LONGEST_UNROLLING } from './check-flattened.ts';
import { algebraFor, progressOf } from './progress.ts';

/** Where control flow is a choice, it is worth about this many operations to be rid of it. */
const BRANCH_WORTH = 16;
const LOOP_WORTH = 48;

function allowanceFor(module: Module, compilation: Compilation): Allowance {
  const { control, registers, limits, scalars } = machineFor(module, compilation);
  const canSelect = scalars.includes('bool') || algebraFor(module, compilation).has(op.selectNegative);
  const branch = control.branches ? (canSelect ? BRANCH_WORTH : 1) : Infinity;
  if (control.loops !== 'any') return { branch, loop: LONGEST_UNROLLING, indexingLoop: LONGEST_UNROLLING };
  // Where little can be indexed, a loop that stays pays for a row of selects at each index.
  const indexingLoop = registers?.indexed.includes('TEMP') ? LOOP_WORTH : (limits.instructions ?? LONGEST_UNROLLING);
  return { branch, loop: LOOP_WORTH, indexingLoop, turnsCounted: limits.loopTurns };
}

/** The address register counts whole registers of one buffer. */
function canIndex({ args: [base], type }: Node, { indexed }: RegisterUnit): boolean {
  const { storage, block } = rootVariable(base);
  if (base.type.kind === 'vector' || contains(type, isTexture)) return false;
  if (block && (base.type.kind === 'matrix' || base.kind === 'variable')) return false;
  return indexed.includes('TEMP') && storage === 'local' ? true : storage === 'uniform' && indexed.includes('CONST');
}

/** How often the code declares a local, reads an output back, or stores under a condition. */
function memoryUses(module: Module): number {
  let found = 0;
  walkModule(module, (node) => {
    const readsOutput = node.kind === 'load' && rootVariable(node.args[0]).storage === 'output';
    if (node.kind === 'declare' || readsOutput || (node.kind === 'if' && node.data.accept[0]?.kind === 'store'))
      found++;
  });
  return found;
}

/** One copy inlines, flattens, unrolls and forwards stores, since each of those finds constants that the others need. */
export function inlineAndFlatten(
  module: Module,
  compilation: Compilation,
  allowance = allowanceFor(module, compilation),
): Module {
  const inlined = inline(module, algebraFor(module, compilation), allowance, compilation.report);
  progressOf(module, compilation).briefLoops = inlined.brief;
  return inlined.module;
}

/** Turns the run-time indexing that the machine cannot do into selects. */
export function replaceIndexing(module: Module, compilation: Compilation): Module {
  const unit = unitFor(module, compilation);
  const direct = selectIndexed(module, (access) => canIndex(access, unit), compilation.report);
  progressOf(module, compilation).hasNewSelects = direct !== module;
  return direct;
}

/** Unrolling and selects turn indices into constants, and so free more variables, which a second copy forwards. */
export function forwardStores(module: Module, compilation: Compilation, allowance?: Allowance): Module {
  const isWorthIt = progressOf(module, compilation).hasNewSelects || memoryUses(module) > 0;
  return isWorthIt ? inlineAndFlatten(module, compilation, allowance) : module;
}

/** Flattens and legalises once more, if lowering has brought in routines or variables. */
export function inlineRoutines(module: Module, compilation: Compilation): Module {
  const { restated = module } = progressOf(module, compilation);
  if (module === restated || (module.procedures.length === 1 && memoryUses(module) <= memoryUses(restated)))
    return module;
  const usual = allowanceFor(module, compilation);
  // No loop that can stay is unrolled now, since a restated discard cannot be flattened.
  const keepsLoops = machineFor(module, compilation).control.loops === 'any';
  const allowance = keepsLoops ? { branch: usual.branch, loop: -1, indexingLoop: -1 } : usual;
  const direct = replaceIndexing(inlineAndFlatten(module, compilation, allowance), compilation);
  return legalise(forwardStores(direct, compilation, allowance), compilation);
}
