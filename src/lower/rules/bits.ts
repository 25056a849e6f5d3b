// GLSL's bit functions and extended arithmetic, in shifts, logic and 32-bit products.
// The counting and reversing tricks are those of Warren, Hacker's Delight, chapters 5 and 7.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { integers, words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { alsoInPlace, bitWidthOf, like, scalarOf, signedIntegers, signMask, unsigned } from './common.ts';

/** The lower half of each group of 2, 4, 8 and 16 bits. */
const HALVES = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff];

/** The exponent of the nearest float to a uint, or -1 for zero. */
function exponentOf(b: Builder, x: Node): Node {
  const field = b.shiftRight(b.bitcast('int', b.toFloat(x)), 23);
  return b.max(b.subtract(field, 127), -1);
}

/** Where a bit field starts and how long it is, once it has been cut to fit x. */
function fieldOf(b: Builder, x: Node, offset: Node, size: Node): [start: Node, length: Node] {
  const start = b.min(b.toUint(offset), bitWidthOf(x));
  return [start, b.min(b.toUint(size), b.subtract(bitWidthOf(x), start))];
}

/** The bits of x that a length leaves over. A length of 0 gives 0, since a shift by the whole width is undefined. */
const spare = (b: Builder, x: Node, length: Node): Node => b.and(b.subtract(bitWidthOf(x), length), bitWidthOf(x) - 1);

const unsignedIntegers = ['uint', 'uint64'] as const;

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

  rule('findMSB-without-sign', op.findMSB, signedIntegers, exact, (b, x) =>
    b.findMSB(unsigned(b, b.xor(x, signMask(b, x)))),
  ),

  rule('bitfieldExtract-by-shifts', op.bitfieldExtract, integers, cutsField, (b, x, offset, size) => {
    const [start, length] = fieldOf(b, x, offset, size);
    const raised = b.shiftLeft(x, spare(b, x, b.add(start, length)));
    return b.select(b.equal(length, 0), 0, b.shiftRight(raised, spare(b, x, length)));
  }),

  rule('bitfieldInsert-by-mask', op.bitfieldInsert, integers, cutsField, (b, base, inserted, offset, size) => {
    const [start, length] = fieldOf(b, base, offset, size);
    const count = b.and(start, bitWidthOf(base) - 1);
    const ones = b.select(b.equal(length, 0), 0, b.shiftRight(like(b, unsigned(b, base), -1), spare(b, base, length)));
    const mask = b.convert(scalarOf(base), b.shiftLeft(ones, count));
    return b.xor(base, b.and(b.xor(base, b.shiftLeft(inserted, count)), mask));
  }),

  // An unsigned sum has wrapped exactly when it is less than an operand.
  rule('carry-by-comparing', op.carry, unsignedIntegers, exact, (b, x, y) =>
    b.convert(scalarOf(x), b.less(b.add(x, y), x)),
  ),

  rule('borrow-by-comparing', op.borrow, unsignedIntegers, exact, (b, x, y) => b.convert(scalarOf(x), b.less(x, y))),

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
