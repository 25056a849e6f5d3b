// Takes a linked module and gives the form that instructions are selected from: one procedure of native operations,
// with only the branches, loops and run-time indices that its machine has. What cannot be made so is a located error.

import { Copier } from '../../../ir/copy.ts';
import { type Module, type Node, rootVariable, walkModule } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { contains, isTexture } from '../../../ir/types.ts';
import { legalise } from '../../../lower/legalise.ts';
import { planFor } from '../../../lower/plan.ts';
import { Algebra } from '../../../optimize/algebra.ts';
import { fuse } from '../../../optimize/fuse.ts';
import { type Inlined, inline } from '../../../optimize/inline.ts';
import { selectIndexed } from '../../../optimize/select-indexed.ts';
import type { Allowance } from '../../../optimize/unroll.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { removeDeadCode } from '../../../transform/remove-dead-code.ts';
import { checkFlattened, LONGEST_UNROLLING } from './check-flattened.ts';
import { prepare } from './prepare.ts';

/** Where control flow is a choice, it is worth about this many operations to be rid of it. */
const BRANCH_WORTH = 16;
const LOOP_WORTH = 48;

function allowanceOf({ control, registers, limits }: Machine, canSelect: boolean): Allowance {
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

export function straighten(source: Module, compilation: Compilation): Module {
  const { report, options } = compilation;
  const machine = machineFor(source, compilation);
  const { capabilities } = planFor(machine, options, compilation.rules);
  const { precise, language } = source.settings;
  // How a sum is rearranged depends on the code around it, which must not show in an invariant output.
  const isExact =
    precise !== undefined || language !== 'glsl' || source.variables.some(({ qualifiers }) => qualifiers.invariant);
  const builder = (): Algebra => new Algebra(capabilities, isExact);

  // Unrolling turns indices into constants, and so frees more variables, which a second round forwards.
  const flatten = (module: Module, allowance: Allowance): Inlined => {
    const once = inline(module, builder(), allowance, report);
    const direct = selectIndexed(once.module, (access) => canIndex(access, machine.registers as RegisterUnit), report);
    return direct !== once.module || memoryUses(direct) ? inline(direct, builder(), allowance, report) : once;
  };

  const allowance = allowanceOf(machine, builder().has(op.selectNegative) || machine.scalars.includes('bool'));
  const flat = flatten(source, allowance);
  checkFlattened(flat, compilation);
  const prepared = prepare(flat, builder(), machine.limits);
  const locals = memoryUses(prepared);
  let module = legalise(prepared, compilation);
  if (module.procedures.length > 1 || memoryUses(module) > locals) {
    // Lowering has brought routines in. No loop that can stay is unrolled now, since a prepared discard cannot be flattened.
    const afterwards =
      machine.control.loops === 'any' ? { branch: allowance.branch, loop: -1, indexingLoop: -1 } : allowance;
    module = legalise(flatten(module, afterwards).module, compilation);
  }
  module = legalise(removeDeadCode(new Copier(builder()).module(module)), compilation);
  return precise ? module : fuse(module, builder());
}
