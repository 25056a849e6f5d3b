// 8-bit and 16-bit kinds, kept in the 32-bit kind of their class. An operation runs on the promoted values, and its
// result is converted back, which wraps an integer and rounds a half.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { type Operation, type Overload, smallIntegers, words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { bitsOf, isInteger, isSigned, isSmall, promotedKind, type ScalarKind } from '../../ir/scalars.ts';
import { type Accuracy, type Expansion, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { operationsByName } from '../operation-names.ts';
import { like, SIGN, scalarOf } from './common.ts';
import { notNaN } from './float-terms.ts';

const smallKindsOf = ({ overloads }: Operation): ScalarKind[] => [...overloads.keys()].filter(isSmall);

/** `staysInRange` says that the small kind holds every result as it is. */
export const byPromoting = (operation: Operation, staysInRange = false, accuracy = exact): Rule =>
  rule(`${operation.name}-by-promoting`, operation, smallKindsOf(operation), accuracy, (b, ...operands) => {
    const { scalar, result } = operation.overloads.get(scalarOf(operands[operation.principal ?? 0])) as Overload;
    const promoted = operands.map((x) => (isSmall(scalarOf(x)) ? b.promote(x) : x));
    if (operation === op.shiftLeft || operation === op.shiftRight) promoted[1] = b.and(promoted[1], bitsOf(scalar) - 1);
    const value = b.apply(operation, ...promoted);
    // A half and its opposite are both halves, but the most negative integer has no opposite.
    const isExact = staysInRange || (!isInteger(scalar) && (operation === op.negate || operation === op.abs));
    return isExact && isSmall(result) ? b.shrink(result, value) : b.convert(result, value);
  });

const IN_RANGE = `remainder sign min max clamp saturate floor ceil trunc round roundEven modf step frexp frexpExponent isNan
  isInf less lessEqual equal notEqual select and or xor shiftRight`;
const MAY_LEAVE_RANGE = `add subtract negate abs not shiftLeft fract ldexp inverseSqrt radians degrees sin cos tan asin acos atan
  atan2 sinh cosh tanh asinh acosh atanh exp log exp2 log2 pow`;

const operationsNamed = (names: string): Operation[] =>
  names.split(/\s+/).map((name) => operationsByName.get(name) as Operation);

/** A float has more than twice a half's digits, so rounding to it first never changes which half is the nearest. */
const roundsOnce: Accuracy = { proviso: "the machine's own result for floats is correctly rounded" };

const inHalves = (operation: Operation, body: Expansion): Rule =>
  rule(`${operation.name}-in-halves`, operation, ['float16'], exact, body);

const arithmetic: Rule[] = [
  ...operationsNamed(IN_RANGE).map((operation) => byPromoting(operation, true)),
  ...operationsNamed(MAY_LEAVE_RANGE).map((operation) => byPromoting(operation)),
  ...[op.divide, op.sqrt].map((operation) => byPromoting(operation, false, roundsOnce)),
  // Where integers are held in floats, a product of 16-bit numbers would be rounded before it could wrap.
  { ...byPromoting(op.multiply), suits: ({ scalars }) => scalars.includes('uint') },
  inHalves(op.fma, (b, x, y, z) => b.add(b.multiply(x, y), z)),
];

/** Whether every value of a small kind is one of another small kind too. */
const isWithin = (from: ScalarKind, to: ScalarKind): boolean =>
  bitsOf(from) < bitsOf(to) && (!isSigned(from) || promotedKind(to) !== 'uint');

function fromSmall(operation: Operation): Rule {
  const [{ result }] = operation.overloads.values();
  return rule(`${operation.name}-of-promoted`, operation, smallKindsOf(operation), exact, (b, x) =>
    isSmall(result) && isWithin(scalarOf(x), result)
      ? b.shrink(result, b.convert(promotedKind(result), b.promote(x)))
      : b.convert(result, b.promote(x)),
  );
}

const TO_INTEGERS = [op.toInt8, op.toUint8, op.toInt16, op.toUint16];

function toSmallInteger(to: ScalarKind, index: number): Rule[] {
  const operation = TO_INTEGERS[index];
  const kind = promotedKind(to);
  const least = isSigned(to) ? -(2 ** (bitsOf(to) - 1)) : 0;
  const most = least + 2 ** bitsOf(to) - 1;
  const row = (how: string, from: readonly ScalarKind[], accuracy: Accuracy, body: Expansion): Rule =>
    rule(`${operation.name}-by-${how}`, operation, from, accuracy, (b, x) => b.shrink(to, body(b, x)));
  return [
    row('wrapping', [...words, 'int64', 'uint64'], exact, (b, x) => {
      const [word, spare] = [b.convert(kind, x), 32 - bitsOf(to)];
      return least ? b.shiftRight(b.shiftLeft(word, spare), spare) : b.and(word, most);
    }),
    row('widening', ['bool'], exact, (b, x) => b.convert(kind, x)),
    row('clamping', ['float'], { domain: notNaN }, (b, x) => b.convert(kind, b.clamp(x, least, most))),
    row('saturating', ['double'], exact, (b, x) => b.clamp(b.convert(kind, x), least, most)),
  ];
}

/** The bits of a float that is the least normal half, and of the largest half. */
const [LEAST_NORMAL, LARGEST] = [0x38800000, 0x477fe000];
const INFINITE = 0x7f800000;

/** Drivers' own conversions fail at the extremes, and may round toward zero. */
function roundInBits(b: Builder, x: Node): Node {
  const bits = b.floatBitsToUint(x);
  const magnitude = b.and(bits, ~SIGN);
  const normal = b.and(b.add(magnitude, b.add(b.and(b.shiftRight(magnitude, 13), 1), 0xfff)), ~0x1fff);
  const subnormal = b.floatBitsToUint(b.multiply(b.roundEven(b.multiply(b.abs(x), 2 ** 24)), 2 ** -24));
  const special = b.select(b.less(INFINITE, magnitude), like(b, bits, 0x7fc00000), INFINITE);
  const large = b.select(b.less(LARGEST, normal), special, normal);
  const rounded = b.select(b.less(magnitude, LEAST_NORMAL), subnormal, large);
  return b.shrinkToFloat16(b.uintBitsToFloat(b.or(rounded, b.and(bits, SIGN))));
}

/** The float for each half that lies in the low bits of a uint. A NaN keeps its payload. */
export function floatFromHalfBits(b: Builder, halves: Node): Node {
  const magnitude = b.and(halves, 0x7fff);
  const bias = b.select(b.less(magnitude, 0x7c00), like(b, halves, 112 << 23), 224 << 23);
  const subnormal = b.floatBitsToUint(b.multiply(b.toFloat(magnitude), 2 ** -24));
  const bits = b.select(b.less(magnitude, 0x400), subnormal, b.add(b.shiftLeft(magnitude, 13), bias));
  return b.uintBitsToFloat(b.or(bits, b.shiftLeft(b.xor(halves, magnitude), 16)));
}

const halves: Rule[] = [
  rule('float-to-half-in-bits', op.toFloat16, ['float'], exact, roundInBits),
  // A float holds every integer that does not overflow a half.
  rule('integer-to-half-as-float', op.toFloat16, ['bool', ...words, 'int64', 'uint64'], exact, (b, x) =>
    b.toFloat16(b.toFloat(x)),
  ),
  // The high word fits in a float unrounded. One more bit, set for all of the low word, is enough to break a tie.
  rule('double-to-half-by-sticky-bit', op.toFloat16, ['double'], exact, (b, x) =>
    b.toFloat16(b.toFloat(b.joinDouble(0, b.or(b.high(x), b.min(b.low(x), 1))))),
  ),

  rule('half-from-bits', op.uintBitsToFloat16, ['uint16'], exact, (b, x) =>
    b.shrinkToFloat16(floatFromHalfBits(b, b.promote(x))),
  ),
  // An infinity's exponent field is all ones in both formats, and so needs no new bias.
  rule('bits-of-half', op.float16BitsToUint, ['float16'], exact, (b, x) => {
    const bits = b.floatBitsToUint(b.promote(x));
    const magnitude = b.and(bits, ~SIGN);
    const bias = b.select(b.less(magnitude, INFINITE), like(b, bits, 112 << 10), 224 << 10);
    const tiny = b.uintBitsToFloat(b.min(magnitude, LEAST_NORMAL));
    const normal = b.subtract(b.shiftRight(magnitude, 13), bias);
    const half = b.select(b.less(magnitude, LEAST_NORMAL), b.toUint(b.multiply(tiny, 2 ** 24)), normal);
    return b.shrinkToUint16(b.or(half, b.and(b.shiftRight(bits, 16), 0x8000)));
  }),

  // A machine that has halves of its own may still lack an operation on them.
  rule('promote-by-converting', op.promote, ['float16'], exact, (b, x) => b.toFloat(x)),
  rule('shrink-by-converting', op.shrinkToFloat16, ['float'], exact, (b, x) => b.toFloat16(x)),
];

export const smallKindRules: Rule[] = [
  ...arithmetic,
  ...[op.toBool, op.toInt, op.toUint, op.toFloat, op.toInt64, op.toUint64, op.toDouble].map(fromSmall),
  ...[...TO_INTEGERS, op.toFloat16].map(fromSmall),
  ...smallIntegers.flatMap(toSmallInteger),
  ...halves,
];
