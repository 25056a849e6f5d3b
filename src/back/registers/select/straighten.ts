// Takes a linked module and gives the form that instructions are selected from: one procedure of native operations,
// with only the branches, loops and run-time indices that its machine has. What cannot be made so is a located error.

import { type Compilation, machineFor } from '../../../compilation.ts';
import { Copier } from '../../../ir/copy.ts';
import { type Loop, type Module, type Node, rootVariable, walk, walkModule } from '../../../ir/module.ts';
import { contains, isTexture } from '../../../ir/types.ts';
import { legalise } from '../../../lower/legalise.ts';
import { planFor } from '../../../lower/plan.ts';
import { Algebra } from '../../../optimize/algebra.ts';
import { fuse } from '../../../optimize/fuse.ts';
import { inline } from '../../../optimize/inline.ts';
import { removeDeadCode } from '../../../optimize/remove-dead-code.ts';
import { selectIndexed } from '../../../optimize/select-indexed.ts';
import type { Allowance } from '../../../optimize/unroll.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { prepare } from './prepare.ts';

/** The operations that unrolling one loop may make where there are no loops: far more than any such machine holds. */
const LONGEST_UNROLLING = 20_000;

/** Where control flow is a choice, it is worth about this many operations to be rid of it. */
const BRANCH_WORTH = 16;
const LOOP_WORTH = 32;

function allowanceOf({ control, registers, limits }: Machine): Allowance {
  // Where nothing can be indexed, a loop that stays pays for a row of selects at each index.
  const worth = registers?.indexed.includes('TEMP') ? LOOP_WORTH : (limits.instructions ?? LONGEST_UNROLLING);
  return {
    branch: control.branches ? BRANCH_WORTH : Infinity,
    loop: control.loops === 'any' ? worth : LONGEST_UNROLLING,
  };
}

/** The address register counts whole registers of one buffer. */
function canIndex({ args: [base], type }: Node, { indexed }: RegisterUnit): boolean {
  const { storage, block } = rootVariable(base);
  if (base.type.kind === 'vector' || contains(type, isTexture)) return false;
  if (block && (base.type.kind === 'matrix' || base.kind === 'variable')) return false;
  return indexed.includes('TEMP') && storage === 'local' ? true : storage === 'uniform' && indexed.includes('CONST');
}

function count(module: Module, kind: Node['kind']): number {
  let found = 0;
  walkModule(module, (node) => {
    if (node.kind === kind) found++;
  });
  return found;
}

/** The name of a uniform or an input that decides when the loop ends. */
function boundOf({ data: { body } }: Loop): string | undefined {
  const pending = new Set<Node>();
  walk(body, (node) => {
    if (node.kind === 'if' && node.data.accept.at(-1)?.kind === 'break' && !pending.size) pending.add(node.args[0]);
  });
  for (const node of pending) {
    if (node.kind === 'variable' && node.data.storage !== 'local') return node.data.name;
    for (const argument of node.args) pending.add(argument);
  }
  return undefined;
}

function checkLoop(loop: Loop, { control, limits }: Machine, { report, profile }: Compilation): void {
  if (control.loops === 'any') {
    const cause = `${profile.name} ends a loop after ${limits.loopTurns} turns`;
    if (limits.loopTurns) report.warn(loop.span, `${cause}; make sure that this one takes no more`);
    return;
  }
  const bound = boundOf(loop);
  const reason = bound
    ? `'${bound}' is not known until the shader runs; count up to a constant, and break on reaching '${bound}'`
    : `it does not end within ${LONGEST_UNROLLING} operations; count up to a small constant`;
  report.error(loop.span, `${profile.name} has no loops, and this one cannot be unrolled: ${reason}`);
}

export function straighten(source: Module, compilation: Compilation): Module {
  const { report, options, loadLibrary } = compilation;
  const machine = machineFor(source, compilation);
  const { capabilities } = planFor(machine, options, loadLibrary);
  const { precise, language } = source.settings;
  // How a sum is rearranged depends on the code around it, which must not show in an invariant output.
  const isExact = precise || language !== 'glsl' || source.variables.some(({ qualifiers }) => qualifiers.invariant);
  const builder = (): Algebra => new Algebra(capabilities, isExact);

  // Unrolling turns indices into constants, and so frees more variables, which a second round forwards.
  const flatten = (module: Module, allowance: Allowance): Module => {
    const once = inline(module, builder(), allowance, report);
    const direct = selectIndexed(once, (access) => canIndex(access, machine.registers as RegisterUnit), report);
    return direct !== once || count(once, 'declare') || count(once, 'load')
      ? inline(direct, builder(), allowance, report)
      : once;
  };

  const allowance = allowanceOf(machine);
  let module = flatten(source, allowance);
  walkModule(module, (node) => node.kind === 'loop' && checkLoop(node, machine, compilation));
  report.throwIfFailed();
  module = prepare(module, builder());
  const locals = count(module, 'declare');
  module = legalise(module, compilation);
  if (module.procedures.length > 1 || count(module, 'declare') > locals) {
    // The user's loops stay as they are, since unrolling would not put a condition on a prepared discard.
    module = legalise(
      flatten(module, machine.control.loops === 'any' ? { ...allowance, loop: -1 } : allowance),
      compilation,
    );
  }
  module = legalise(removeDeadCode(new Copier(builder()).module(module)), compilation);
  return precise ? module : fuse(module, builder());
}
