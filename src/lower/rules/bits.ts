// GLSL's bit functions and extended arithmetic, in shifts, logic and 32-bit products.
// The counting and reversing tricks are those of Warren, Hacker's Delight, chapters 5 and 7.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { alsoInPlace, like, scalarOf, signMask, unsigned } from './common.ts';

/** The lower half of each group of 2, 4, 8 and 16 bits. */
const HALVES = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff];

/** The exponent of the nearest float to a uint, or -1 for zero. */
function exponentOf(b: Builder, x: Node): Node {
  const field = b.shiftRight(b.bitcast('int', b.toFloat(x)), 23);
  return b.max(b.subtract(field, 127), -1);
}

/** Where a bit field starts and how long it is, once it has been cut to fit the word. */
function fieldOf(b: Builder, offset: Node, size: Node): [start: Node, length: Node] {
  const start = b.min(b.toUint(offset), 32);
  return [start, b.min(b.toUint(size), b.subtract(32, start))];
}

/** 32 less a length from 1 to 32. A length of 0 gives 0, since a shift by 32 is undefined. */
const spare = (b: Builder, length: Node): Node => b.and(b.subtract(32, length), 31);

const cutsField: Accuracy = { note: 'longer than the known expansion, because a field that sticks out is cut to fit' };

export const bitRules: Rule[] = [
  rule('bitCount-by-halves', op.bitCount, words, exact, (b, x) => {
    const bits = unsigned(b, x);
    const pairs = b.subtract(bits, b.and(b.shiftRight(bits, 1), HALVES[0]));
    const nibbles = b.add(b.and(pairs, HALVES[1]), b.and(b.shiftRight(pairs, 2), HALVES[1]));
    const bytes = b.and(b.add(nibbles, b.shiftRight(nibbles, 4)), HALVES[2]);
    return b.toInt(b.shiftRight(b.multiply(bytes, 0x01010101), 24));
  }),

  rule('bitfieldReverse-by-swaps', op.bitfieldReverse, words, exact, (b, x) => {
    const swap = (bits: Node, mask: number, level: number): Node =>
      b.or(b.and(b.shiftRight(bits, 1 << level), mask), b.shiftLeft(b.and(bits, mask), 1 << level));
    const swapped = HALVES.reduce(swap, unsigned(b, x));
    return b.convert(scalarOf(x), b.or(b.shiftRight(swapped, 16), b.shiftLeft(swapped, 16)));
  }),

  rule('findLSB-from-exponent', op.findLSB, words, exact, (b, x) => exponentOf(b, unsigned(b, b.and(x, b.negate(x))))),

  // Clearing the bit under the leading one stops the conversion rounding up to the next power of two.
  rule('findMSB-from-exponent', op.findMSB, ['uint'], exact, (b, x) =>
    exponentOf(b, b.and(x, b.not(b.shiftRight(x, 1)))),
  ),

  rule('findMSB-without-sign', op.findMSB, ['int'], exact, (b, x) => b.findMSB(b.toUint(b.xor(x, signMask(b, x))))),

  rule('bitfieldExtract-by-shifts', op.bitfieldExtract, words, cutsField, (b, x, offset, size) => {
    const [start, length] = fieldOf(b, offset, size);
    const raised = b.shiftLeft(x, spare(b, b.add(start, length)));
    return b.select(b.equal(length, 0), 0, b.shiftRight(raised, spare(b, length)));
  }),

  rule('bitfieldInsert-by-mask', op.bitfieldInsert, words, cutsField, (b, base, inserted, offset, size) => {
    const [start, length] = fieldOf(b, offset, size);
    const count = b.and(start, 31);
    const ones = b.select(b.equal(length, 0), 0, b.shiftRight(like(b, length, -1), spare(b, length)));
    const mask = b.convert(scalarOf(base), b.shiftLeft(ones, count));
    return b.xor(base, b.and(b.xor(base, b.shiftLeft(inserted, count)), mask));
  }),

  // An unsigned sum has wrapped exactly when it is less than an operand.
  rule('carry-by-comparing', op.carry, ['uint'], exact, (b, x, y) => b.toUint(b.less(b.add(x, y), x))),

  rule('borrow-by-comparing', op.borrow, ['uint'], exact, (b, x, y) => b.toUint(b.less(x, y))),

  // The middle terms are added 16 bits at a time, so no sum overflows.
  ...alsoInPlace(
    rule('multiplyHigh-by-halves', op.multiplyHigh, ['uint'], exact, (b, x, y) => {
      const lower = (value: Node): Node => b.and(value, 0xffff);
      const upper = (value: Node): Node => b.shiftRight(value, 16);
      const first = b.add(b.multiply(upper(x), lower(y)), upper(b.multiply(lower(x), lower(y))));
      const second = b.add(b.multiply(lower(x), upper(y)), lower(first));
      return b.add(b.add(b.multiply(upper(x), upper(y)), upper(first)), upper(second));
    }),
    (_, y) => y.kind === 'constant',
  ),

  // Reading a negative operand as unsigned adds the other operand to the upper half.
  rule('multiplyHigh-from-unsigned', op.multiplyHigh, ['int', 'int64'], exact, (b, x, y) => {
    const product = b.convert(scalarOf(x), b.multiplyHigh(unsigned(b, x), unsigned(b, y)));
    return b.subtract(b.subtract(product, b.and(signMask(b, x), y)), b.and(signMask(b, y), x));
  }),
];
