// Exact doubles, on the two words of their IEEE 754 form. What must round is a routine in library/doubles.glsl.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { type Expansion, exact, type Rule, routine, rule } from '../../pipeline/rule.ts';
import library from '../library/doubles.glsl';
import { like, SIGN, signMask } from './common.ts';

// The high words of three doubles whose low words are zero.
const INFINITY = 0x7ff00000;
const ONE = 0x3ff00000;
const HALF = 0x3fe00000;

const withHigh = (b: Builder, x: Node, high: Node): Node => b.joinDouble(b.low(x), high);

/** The magnitude in one word, which compares with that of any double whose low word is zero as the whole would. */
const sizeOf = (b: Builder, x: Node): Node => b.or(b.and(b.high(x), ~SIGN), b.min(b.low(x), 1));

const largerSize = (b: Builder, x: Node, y: Node): Node => b.max(sizeOf(b, x), sizeOf(b, y));

/** An int64 that orders doubles as they are ordered, but for NaN, and for -0, which comes before +0. */
function rankOf(b: Builder, x: Node): Node {
  const flip = b.toUint(signMask(b, b.toInt(b.high(x))));
  return b.joinInt64(b.xor(b.low(x), flip), b.xor(b.high(x), b.shiftRight(flip, 1)));
}

/** Neither is NaN, and not both are zero, so their ranks decide. */
const areRanked = (b: Builder, x: Node, y: Node): Node => b.less(b.subtract(largerSize(b, x, y), 1), INFINITY);

const areZeros = (b: Builder, x: Node, y: Node): Node => b.equal(largerSize(b, x, y), 0);

/**
 * Rounds to a whole number, by adding to the bits and clearing those of the fraction. A carry runs into the exponent,
 * as it should. Below 1 the exponent is in the way, and `isOne` tells whether the magnitude becomes 1 or 0.
 */
function roundBits(b: Builder, x: Node, isOne: Node, nudge: (fraction: Node, bits: Node) => Node | number): Node {
  const bits = b.bitcast('uint64', x);
  const power = b.subtract(b.shiftRight(sizeOf(b, x), 20), 1023);
  const fraction = b.shiftRight(like(b, bits, 0xfffffffffffffn), b.min(power, 52));
  const large = b.and(b.add(bits, nudge(fraction, bits)), b.not(fraction));
  const small = b.or(b.and(b.high(x), SIGN), b.select(isOne, like(b, power, ONE), 0));
  return b.bitcast('double', b.select(b.less(sizeOf(b, x), ONE), b.joinUint64(0, small), large));
}

const inIntegers = (operation: Operation, name: string): Rule =>
  routine(`${operation.name}-in-integers`, operation, 'double', exact, library, name);

const onWords = (operation: Operation, body: Expansion): Rule =>
  rule(`${operation.name}-on-double-words`, operation, ['double'], exact, body);

const areSame = (x: Node, y: Node): boolean => x === y;

export const softDoubleRules: Rule[] = [
  inIntegers(op.add, 'addDoubles'),
  inIntegers(op.multiply, 'multiplyDoubles'),
  inIntegers(op.divide, 'divideDoubles'),
  inIntegers(op.sqrt, 'sqrtDouble'),
  inIntegers(op.fma, 'fmaDoubles'),
  inIntegers(op.ldexp, 'ldexpDouble'),
  inIntegers(op.frexp, 'frexpDouble'),
  inIntegers(op.frexpExponent, 'exponentOfDouble'),

  routine('square-in-integers', op.multiply, 'double', exact, library, 'squareDouble', areSame),
  routine('twice-in-integers', op.add, 'double', exact, library, 'twiceDouble', areSame),
  routine(
    'ldexp-by-one-in-integers',
    op.ldexp,
    'double',
    exact,
    library,
    'twiceDouble',
    (_, power) => uniformLane(power) === 1,
  ),

  onWords(op.negate, (b, x) => withHigh(b, x, b.xor(b.high(x), SIGN))),
  onWords(op.abs, (b, x) => withHigh(b, x, b.and(b.high(x), ~SIGN))),
  onWords(op.isNan, (b, x) => b.less(INFINITY, sizeOf(b, x))),
  onWords(op.isInf, (b, x) => b.equal(sizeOf(b, x), INFINITY)),

  onWords(op.sign, (b, x) => b.joinDouble(0, b.select(areRanked(b, x, x), b.or(b.and(b.high(x), SIGN), ONE), 0))),

  onWords(op.equal, (b, x, y) => {
    const sameBits = b.equal(b.bitcast('uint64', x), b.bitcast('uint64', y));
    return b.or(areZeros(b, x, y), b.and(sameBits, b.lessEqual(sizeOf(b, x), INFINITY)));
  }),

  onWords(op.less, (b, x, y) => b.and(areRanked(b, x, y), b.less(rankOf(b, x), rankOf(b, y)))),

  onWords(op.lessEqual, (b, x, y) =>
    b.or(areZeros(b, x, y), b.and(areRanked(b, x, y), b.lessEqual(rankOf(b, x), rankOf(b, y)))),
  ),

  onWords(op.trunc, (b, x) => roundBits(b, x, like(b, x, false, 'bool'), () => 0)),

  onWords(op.floor, (b, x) => {
    const isNegative = b.less(SIGN, b.or(b.high(x), sizeOf(b, x)));
    return roundBits(b, x, isNegative, (fraction) => b.select(isNegative, fraction, 0));
  }),

  // Just under a half is added, and one more if the whole part is odd.
  onWords(op.roundEven, (b, x) =>
    roundBits(b, x, b.less(HALF, sizeOf(b, x)), (fraction, bits) => {
      const isOdd = b.toUint64(b.toBool(b.and(bits, b.add(fraction, 1))));
      return b.and(b.add(b.shiftRight(fraction, 1), isOdd), fraction);
    }),
  ),
];
