// Operations that GLSL and WGSL both have, but whose result for some operands is the driver's choice or differs between
// the two. A guard costs an instruction or two, and gives the result of the operation's evaluator.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import type { Operation, Overload } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isReal } from '../../ir/scalars.ts';
import { isOperation, uniformLane } from '../../ir/simplify.ts';

export interface Guard {
  /** False if the operands are plainly ones on which every driver agrees. */
  isNeeded(overload: Overload, args: readonly Node[]): boolean;
  /** The rewrite computes the result and then chooses, lane by lane, whether to take it. */
  readonly selects?: boolean;
  rewrite(b: Builder, overload: Overload, args: readonly Node[]): Node;
}

const areInOrder = (low: Node, high: Node): boolean =>
  low.kind === 'constant' && high.kind === 'constant' && low.data.every((bound, lane) => bound <= high.data[lane]);

/** A driver's `clamp` may give either bound when they cross, or the median. WGSL rejects crossed constants. */
const crossedBounds: Guard = {
  isNeeded: (_, args) => !areInOrder(args[1], args[2]),
  rewrite: (b, _, [x, low, high]) => b.min(b.max(x, low), high),
};

/** Whether a value is a constant without a zero, or has just had its zeros replaced by one. */
function isNeverZero(node: Node): boolean {
  if (node.kind === 'constant') return !node.data.includes(0);
  if (!isOperation(node, op.select)) return false;
  const [condition, replacement, original] = node.args;
  const holdsForZero = (test: Node): boolean =>
    isOperation(test, op.or)
      ? test.args.some(holdsForZero)
      : isOperation(test, op.equal) && test.args[0] === original && uniformLane(test.args[1]) === 0;
  return isNeverZero(replacement) && holdsForZero(condition);
}

/** `resultFor` gives what the operation makes of a dividend when the divisor is zero. */
const zeroDivisor = (resultFor: (dividend: Node) => Node | number): Guard => ({
  isNeeded: ({ scalar }, { 1: divisor }) => !isReal(scalar) && !isNeverZero(divisor),
  selects: true,
  rewrite(b, overload, [dividend, divisor]) {
    const isZero = b.equal(divisor, 0);
    // WGSL rejects a constant divisor of zero, even where the result is not used.
    const legal = divisor.kind === 'constant' ? b.select(isZero, 1, divisor) : divisor;
    return b.select(isZero, resultFor(dividend), b.operate(overload, [dividend, legal]));
  },
});

export const GUARDS = new Map<Operation, Guard>([
  [op.clamp, crossedBounds],
  [op.divide, zeroDivisor(() => -1)],
  [op.remainder, zeroDivisor((dividend) => dividend)],
]);

/** The guard that the operation needs with these operands, if any. */
export function guardFor(overload: Overload, args: readonly Node[]): Guard | undefined {
  const guard = GUARDS.get(overload.operation);
  return guard?.isNeeded(overload, args) ? guard : undefined;
}
