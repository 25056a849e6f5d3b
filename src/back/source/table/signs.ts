// An instruction can clear or flip the top bit of an operand as it reads it. That is `abs` and negation for a double,
// so subtraction and `sqrt(abs(x))` need no code beside the table.

import type { Builder } from '../../../ir/builder.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { isOperation, uniformLane } from '../../../ir/simplify.ts';
import { numericType } from '../../../ir/types.ts';

export const wordsType = numericType('uint', 2);

const TOP_BIT = 0x80000000;
// The two bits of a sign code. Clearing comes first.
const CLEARS = 1;
const FLIPS = 2;

/** Gives a value and a sign code that together stand for `value`. */
export function splitSign(b: Builder, value: Node): [Node, number] {
  if (value.type !== wordsType || value.kind !== 'construct') return [value, 0];
  let [low, high] = value.args;
  let code = 0;
  for (const [operation, mask, bit] of [
    [op.xor, TOP_BIT, FLIPS],
    [op.and, TOP_BIT - 1, CLEARS],
  ] as const) {
    if (!isOperation(high, operation) || uniformLane(high.args[1]) !== mask) continue;
    high = high.args[0];
    code |= bit;
  }
  return [b.vector(low, high), code];
}

/** Only the two lowest bits of `code` count. */
export function applySign(b: Builder, words: Node, code: Node): Node {
  const [low, high] = b.members(words);
  const cleared = b.and(high, b.not(b.shiftLeft(code, 31)));
  return b.vector(low, b.xor(cleared, b.shiftLeft(b.shiftRight(code, 1), 31)));
}

/** Whether an operation on the words of a vector of doubles hides a change of sign, or a choice that is already made. */
export const hidesSigns = (node: Node, args: readonly Node[]): boolean =>
  shapeOf(node).scalar === 'uint' &&
  shapeOf(node).rows > 1 &&
  (isOperation(node, op.select)
    ? args[0].kind === 'constant'
    : [TOP_BIT, TOP_BIT - 1].includes(uniformLane(args.at(-1) as Node) as number) &&
      (isOperation(node, op.xor) || isOperation(node, op.and)));
