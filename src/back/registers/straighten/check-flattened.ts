// Reports the loops and arrays that are left after unrolling and that the machine cannot take, and what relies on
// more of integers than floats can keep.

import type { Module } from '../../../ir/module.ts';
import { type Loop, type Node, walk, walkModule } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { isInteger, isWide } from '../../../ir/scalars.ts';
import type { Variable } from '../../../ir/variable.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import { FLOAT_32 } from '../../../targets/float-format.ts';
import type { Limits, Machine } from '../../../targets/profile.ts';
import { roomFor } from '../fit/original.ts';
import { registerCount } from '../select/layout.ts';
import type { LoopPlan } from './plan-loops.ts';
import { planLoops } from './plan-loops.ts';
import { progressOf } from './progress.ts';

/** The operations that unrolling one loop may make where there are no loops: far more than any such machine holds. */
export const LONGEST_UNROLLING = 20_000;

/** Four lanes of a multiply-add. A shader far beyond that many for each slot is not worth scheduling to learn its need. */
const MOST_IN_A_SLOT = 8;

/** What can leave the range in which floats are exact, from operands well inside it. */
const RISKY_IN_FLOATS = [op.multiply, op.shiftLeft, op.divide, op.remainder];

/** What exists only to deal with wrapping. */
const NEEDS_WRAPPING = [op.carry, op.borrow, op.multiplyHigh];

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

function checkLoop(loop: Loop, plan: LoopPlan | undefined, machine: Machine, { report, profile }: Compilation): void {
  if (machine.control.loops === 'any') {
    if (!plan?.endsAfter) return;
    const cause = `${profile.name} ends this loop after ${plan.endsAfter} turns`;
    report.warn(loop.span, `${cause}; make sure that it takes no more`);
    return;
  }
  const bound = boundOf(loop);
  const reason = bound
    ? `'${bound}' is not known until the shader runs; count up to a constant, and break on reaching '${bound}'`
    : `it does not end within ${LONGEST_UNROLLING} operations; count up to a small constant`;
  report.error(loop.span, `${profile.name} has no loops, and this one cannot be unrolled: ${reason}`);
}

/** Says so before an instruction is made for each of its registers. */
function checkLocal(local: Variable, { temporaries = Infinity }: Limits, { report, profile }: Compilation): void {
  const need = registerCount(local);
  if (need <= temporaries) return;
  report.error(
    local.span,
    `'${local.name}' needs ${need} temporaries, and the limit of ${profile.name} is ${temporaries}; shorten it`,
  );
}

export function checkFlattened(module: Module, compilation: Compilation): Module {
  const { briefLoops } = progressOf(module, compilation);
  const { report, profile } = compilation;
  const machine = machineFor(module, compilation);
  const cause = `${profile.name} keeps integers in floats, which do not wrap at 32 bits`;
  // Before GLSL 1.30 and ES 3.00, an integer has only 16 bits to rely on.
  let owesWarning = (module.settings.version ?? 0) >= 130;
  const { limits } = roomFor(machine, module.assembly?.original);
  const room = limits.instructions ?? limits.arithmetic ?? Infinity;
  const plans = planLoops(module, briefLoops, machine.limits);
  const bits = (machine.floatFormat ?? FLOAT_32).fractionBits + 1;
  let operations = 0;
  walkModule(module, (node) => {
    if (node.kind === 'operation' && ++operations > LONGEST_UNROLLING + MOST_IN_A_SLOT * room) {
      const need = `the ${module.stage} shader needs over ${operations - 1} operations`;
      const limit = `the limit of ${profile.name} is ${room} instructions`;
      report.fail(node.span, `${need}, and ${limit}; simplify it, or split it into passes`);
    }
    if (node.kind === 'loop') checkLoop(node, plans.get(node.id), machine, compilation);
    if (node.kind === 'declare') checkLocal(node.data, limits, compilation);
    if (node.kind !== 'operation' || machine.scalars.includes('int')) return;
    const { operation, scalar } = node.data;
    if (NEEDS_WRAPPING.includes(operation)) report.error(node.span, `${cause}; use a target with integers`);
    else if (owesWarning && isInteger(scalar) && !isWide(scalar) && RISKY_IN_FLOATS.includes(operation)) {
      report.warn(
        node.span,
        `${cause}; keep products below 2^${bits}, and what is divided below 2^${machine.floatFormat ? bits - 1 : 20}`,
      );
      owesWarning = false;
    }
  });
  return module;
}
