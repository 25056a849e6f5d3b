// Integer division. Only unsigned operands reach a machine's own divider, since WebGL leaves the others undefined.
// Constant divisors follow Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994),
// and Robison, "N-Bit Unsigned Division via N-Bit Multiply-Add" (2005).

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { exact, type Rule, routine, rule } from '../../pipeline/rule.ts';
import library from '../library/division.glsl';
import { alsoInPlace, magnitudeOf, negateIf, scalarOf, signedIntegers } from './common.ts';

const unsignedIntegers = ['uint', 'uint64'] as const;

/** The divisor's value if it is the same constant in every lane, and otherwise 0. */
const constantOf = (divisor: Node): bigint => BigInt(uniformLane(divisor) ?? 0);
const floorLog2 = (value: bigint): number => value.toString(2).length - 1;

const byConstant = (_: Node, y: Node): boolean => constantOf(y) !== 0n;
const byPowerOfTwo = (x: Node, y: Node): boolean => byConstant(x, y) && !(constantOf(y) & (constantOf(y) - 1n));
const byOtherConstant = (x: Node, y: Node): boolean => byConstant(x, y) && !byPowerOfTwo(x, y);

function divideByReciprocal(b: Builder, x: Node, y: Node): Node {
  const divisor = constantOf(y);
  const shift = floorLog2(divisor);
  const power = 1n << BigInt(64 + shift);
  const reciprocal = power / divisor;
  // One of the two roundings of the reciprocal is close enough. Rounding down needs x + 1, which may stop at the top.
  const product =
    divisor - (power % divisor) <= power >> 64n
      ? b.multiplyHigh(x, reciprocal + 1n)
      : b.multiplyHigh(b.add(x, b.toUint64(b.notEqual(b.and(b.low(x), b.high(x)), -1))), reciprocal);
  return b.shiftRight(product, shift);
}

/** Schoolbook division in digits of 32, 16 and 16 bits, so that each step fits a word. */
function divideByDigits(b: Builder, x: Node, y: Node): Node {
  const divisor = b.low(y);
  const bringDown = (above: Node, digit: Node): Node => b.or(b.shiftLeft(b.remainder(above, divisor), 16), digit);
  const middle = bringDown(b.high(x), b.shiftRight(b.low(x), 16));
  const last = bringDown(middle, b.and(b.low(x), 0xffff));
  const low = b.or(b.shiftLeft(b.divide(middle, divisor), 16), b.divide(last, divisor));
  return b.joinUint64(low, b.divide(b.high(x), divisor));
}

export const divisionRules: Rule[] = [
  routine('divide-by-estimates', op.divide, 'uint64', exact, library, 'divideUint64'),
  routine('remainder-by-estimates', op.remainder, 'uint64', exact, library, 'remainderUint64'),
  routine('divide-word-by-estimates', op.divide, 'uint', exact, library, 'divideUint'),

  rule(
    'divide-by-shifting',
    op.divide,
    unsignedIntegers,
    exact,
    (b, x, y) => b.shiftRight(x, floorLog2(constantOf(y))),
    byPowerOfTwo,
  ),
  rule(
    'remainder-by-masking',
    op.remainder,
    unsignedIntegers,
    exact,
    (b, x, y) => b.and(x, b.subtract(y, 1)),
    byPowerOfTwo,
  ),
  rule('divide-by-high-product', op.divide, ['uint64'], exact, divideByReciprocal, byOtherConstant),
  rule(
    'divide-by-digits',
    op.divide,
    ['uint64'],
    exact,
    divideByDigits,
    (x, y) => byOtherConstant(x, y) && constantOf(y) < 0x10000n,
  ),

  ...alsoInPlace(
    rule('remainder-from-quotient', op.remainder, unsignedIntegers, exact, (b, x, y) =>
      b.subtract(x, b.multiply(b.divide(x, y), y)),
    ),
    byConstant,
  ),

  // Division by zero gives -1 whatever the dividend's sign.
  ...alsoInPlace(
    rule('divide-magnitudes', op.divide, signedIntegers, exact, (b, x, y) => {
      const quotient = b.convert(scalarOf(x), b.divide(magnitudeOf(b, x), magnitudeOf(b, y)));
      return negateIf(b, b.and(b.less(b.xor(x, y), 0), b.notEqual(y, 0)), quotient);
    }),
    byConstant,
  ),

  ...alsoInPlace(
    rule('remainder-of-magnitudes', op.remainder, signedIntegers, exact, (b, x, y) =>
      negateIf(b, b.less(x, 0), b.convert(scalarOf(x), b.remainder(magnitudeOf(b, x), magnitudeOf(b, y)))),
    ),
    byConstant,
  ),
];
