// 64-bit integers as two words. Each row takes its operands apart and joins its result, and those steps cancel.

import type { Builder, Operand } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { longs, type Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { exact, type Rule, rule } from '../../pipeline/rule.ts';
import { alsoInPlace, like, scalarOf, signMask } from './common.ts';

type Words = [low: Operand, high: Operand];

/** A row whose result has the kind of its first operand. */
const byWords = (operation: Operation, words: (b: Builder, ...operands: Node[]) => Words): Rule =>
  rule(`${operation.name}-by-words`, operation, longs, exact, (b, x, ...others) =>
    b.join(scalarOf(x), ...words(b, x, ...others)),
  );

const wordByWord = (operation: Operation): Rule =>
  byWords(operation, (b, ...operands) => [
    b.apply(operation, ...operands.map((x) => b.low(x))),
    b.apply(operation, ...operands.map((x) => b.high(x))),
  ]);

/** The high word as an int or a uint, whichever has the value's sign. */
const top = (b: Builder, x: Node): Node => b.convert(scalarOf(x) === 'int64' ? 'int' : 'uint', b.high(x));

/** What a right shift brings in from above. */
const fill = (b: Builder, x: Node): Node =>
  scalarOf(x) === 'int64' ? b.convert('uint', signMask(b, top(b, x))) : like(b, x, 0, 'uint');

/** Shifts by 32 less a count below 32. That takes two steps, unless the count is known not to be zero. */
function shiftBack(b: Builder, shift: Operation, word: Node, count: Node): Node {
  if (uniformLane(count)) return b.apply(shift, word, b.subtract(32, count));
  return uniformLane(count) === 0 ? count : b.apply(shift, b.apply(shift, word, 1), b.xor(count, 31));
}

function shiftLeft(b: Builder, x: Node, wholeCount: Node): Words {
  const count = b.and(wholeCount, 31);
  const isFar = b.notEqual(b.and(wholeCount, 32), 0);
  const low = b.shiftLeft(b.low(x), count);
  const high = b.or(b.shiftLeft(b.high(x), count), shiftBack(b, op.shiftRight, b.low(x), count));
  return [b.select(isFar, 0, low), b.select(isFar, low, high)];
}

function shiftRight(b: Builder, x: Node, wholeCount: Node): Words {
  const count = b.and(wholeCount, 31);
  const isFar = b.notEqual(b.and(wholeCount, 32), 0);
  const high = b.convert('uint', b.shiftRight(top(b, x), count));
  const low = b.or(b.shiftRight(b.low(x), count), shiftBack(b, op.shiftLeft, b.high(x), count));
  return [b.select(isFar, high, low), b.select(isFar, fill(b, x), high)];
}

export const longRules: Rule[] = [
  ...[op.and, op.or, op.xor, op.not].map(wordByWord),

  rule('select-by-words', op.select, [...longs, 'double'], exact, (b, condition, x, y) =>
    b.join(scalarOf(x), b.select(condition, b.low(x), b.low(y)), b.select(condition, b.high(x), b.high(y))),
  ),

  byWords(op.add, (b, x, y) => [
    b.add(b.low(x), b.low(y)),
    b.add(b.add(b.high(x), b.high(y)), b.carry(b.low(x), b.low(y))),
  ]),

  byWords(op.subtract, (b, x, y) => [
    b.subtract(b.low(x), b.low(y)),
    b.subtract(b.subtract(b.high(x), b.high(y)), b.borrow(b.low(x), b.low(y))),
  ]),

  byWords(op.multiply, (b, x, y) => {
    const crossed = b.add(b.multiply(b.low(x), b.high(y)), b.multiply(b.high(x), b.low(y)));
    return [b.multiply(b.low(x), b.low(y)), b.add(b.multiplyHigh(b.low(x), b.low(y)), crossed)];
  }),

  // The middle terms are added a word at a time, so no sum overflows.
  ...alsoInPlace(
    rule('multiplyHigh-by-words', op.multiplyHigh, ['uint64'], exact, (b, x, y) => {
      const multiplyAdd = (left: Node, right: Node, addend: Node): Node =>
        b.add(b.joinUint64(b.multiply(left, right), b.multiplyHigh(left, right)), b.toUint64(addend));
      const first = multiplyAdd(b.high(x), b.low(y), b.multiplyHigh(b.low(x), b.low(y)));
      const second = multiplyAdd(b.low(x), b.high(y), b.low(first));
      return b.add(multiplyAdd(b.high(x), b.high(y), b.high(first)), b.toUint64(b.high(second)));
    }),
    (_, y) => y.kind === 'constant',
  ),

  byWords(op.shiftLeft, shiftLeft),
  byWords(op.shiftRight, shiftRight),

  byWords(op.bitfieldReverse, (b, x) => [b.bitfieldReverse(b.high(x)), b.bitfieldReverse(b.low(x))]),

  rule('bitCount-by-words', op.bitCount, longs, exact, (b, x) => b.add(b.bitCount(b.low(x)), b.bitCount(b.high(x)))),

  // A word without a one gives -1, which stays -1 when 32 is joined to it by `or`.
  rule('findLSB-by-words', op.findLSB, longs, exact, (b, x) =>
    b.toInt(b.min(b.toUint(b.findLSB(b.low(x))), b.or(b.toUint(b.findLSB(b.high(x))), 32))),
  ),
  rule('findMSB-by-words', op.findMSB, ['uint64'], exact, (b, x) =>
    b.max(b.findMSB(b.low(x)), b.or(b.findMSB(b.high(x)), 32)),
  ),

  rule('sign-by-words', op.sign, ['int64'], exact, (b, x) =>
    b.joinInt64(b.or(fill(b, x), b.min(b.or(b.low(x), b.high(x)), 1)), fill(b, x)),
  ),

  rule('equal-by-words', op.equal, longs, exact, (b, x, y) =>
    b.equal(b.or(b.xor(b.low(x), b.low(y)), b.xor(b.high(x), b.high(y))), 0),
  ),

  rule('less-by-words', op.less, longs, exact, (b, x, y) =>
    b.or(b.less(top(b, x), top(b, y)), b.and(b.less(b.low(x), b.low(y)), b.equal(b.high(x), b.high(y)))),
  ),

  rule('long-to-uint-by-words', op.toUint, longs, exact, (b, x) => b.low(x)),
  rule('long-to-int-by-words', op.toInt, longs, exact, (b, x) => b.toInt(b.low(x))),

  ...longs.flatMap((to, index) => {
    const conversion = [op.toInt64, op.toUint64][index];
    return [
      rule(`long-to-${to}-by-words`, conversion, [longs[1 - index]], exact, (b, x) => b.join(to, b.low(x), b.high(x))),
      rule(`word-to-${to}-by-extending`, conversion, ['bool', 'int', 'uint'], exact, (b, x) =>
        b.join(to, b.convert('uint', x), scalarOf(x) === 'int' ? b.toUint(signMask(b, x)) : 0),
      ),
    ];
  }),
];
