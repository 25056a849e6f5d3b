// Changes of type: by value, by bits, and between a value and the parts that stand for it on a machine without its type.

import { floatToHalf, halfToFloat } from '../../support/halves.ts';
import { bitsToDouble, bitsToFloat, compose, doubleToBits, floatToBits } from '../ieee.ts';
import { type Lane, lanewise, longs, type Operation, words } from '../operation.ts';
import type { ScalarKind } from '../scalars.ts';
import { bitsOf, isLong, isReal, isSmall, isUnsigned, promotedKind, scalarKinds } from '../scalars.ts';

/** Toward zero, and to the nearest end of the range when outside it. NaN gives 0. */
function saturating(to: ScalarKind): (x: number) => Lane {
  const width = BigInt(bitsOf(to));
  const least = isUnsigned(to) ? 0n : -(1n << (width - 1n));
  const most = least + (1n << width) - 1n;
  return (x) => {
    const bounded = x <= least ? least : x >= most ? most : Math.trunc(x) || 0;
    return isLong(to) ? BigInt(bounded) : Number(bounded);
  };
}

function converter(from: ScalarKind, to: ScalarKind): ((x: number) => Lane) | ((x: bigint) => Lane) {
  if (to === 'bool') return (x: number) => Number(Number(x) !== 0);
  // `Math.fround(Number(x))` would round twice.
  if (to === 'float' && isLong(from)) return (x: bigint) => compose(x, 0, 24);
  if (isReal(to)) return Number;
  if (isReal(from)) return saturating(to);
  if (isLong(to)) return BigInt;
  return isLong(from) ? (x: bigint) => Number(BigInt.asUintN(32, x)) : Number;
}

const conversion = (name: string, to: ScalarKind): Operation =>
  lanewise(
    name,
    scalarKinds.filter((from) => from !== to),
    ['T', to],
    (from) => converter(from, to),
  );

// `Builder.convert` picks among these. Integers wrap, and reals round to nearest even.
export const toBool = conversion('toBool', 'bool');
export const toInt = conversion('toInt', 'int');
export const toUint = conversion('toUint', 'uint');
export const toFloat = conversion('toFloat', 'float');
export const toInt64 = conversion('toInt64', 'int64');
export const toUint64 = conversion('toUint64', 'uint64');
export const toDouble = conversion('toDouble', 'double');
export const toInt8 = conversion('toInt8', 'int8');
export const toUint8 = conversion('toUint8', 'uint8');
export const toInt16 = conversion('toInt16', 'int16');
export const toUint16 = conversion('toUint16', 'uint16');
export const toFloat16 = conversion('toFloat16', 'float16');

// `Builder.bitcast` builds every other cast from these four, and from `low`, `high` and a join.
export const floatBitsToUint = lanewise('floatBitsToUint', ['float'], ['T', 'uint'], () => floatToBits);
export const uintBitsToFloat = lanewise('uintBitsToFloat', ['uint'], ['T', 'float'], () => bitsToFloat);
export const float16BitsToUint = lanewise('float16BitsToUint', ['float16'], ['T', 'uint16'], () => floatToHalf);
export const uintBitsToFloat16 = lanewise('uintBitsToFloat16', ['uint16'], ['T', 'float16'], () => halfToFloat);

const isPart = { isPart: true };

const word = (name: string, shift: bigint): Operation =>
  lanewise(
    name,
    [...longs, 'double'],
    ['T', 'uint'],
    () => (x: Lane) => Number(BigInt.asUintN(32, (typeof x === 'bigint' ? x : doubleToBits(x)) >> shift)),
    isPart,
  );

/** The two words of any 64-bit value, as `unpackUint2x32` and `unpackDouble2x32` give them. */
export const low = word('low', 0n);
export const high = word('high', 32n);

const joining = (name: string, to: ScalarKind): Operation =>
  lanewise(
    name,
    ['uint'],
    ['T', 'T', to],
    () => (lower: number, upper: number) => {
      const bits = (BigInt(upper) << 32n) | BigInt(lower);
      return to === 'double' ? bitsToDouble(bits) : bits;
    },
    { parts: [low, high] },
  );

// `Builder.join` picks among these.
export const joinInt64 = joining('joinInt64', 'int64');
export const joinUint64 = joining('joinUint64', 'uint64');
export const joinDouble = joining('joinDouble', 'double');

/** A double as the sum of two floats: the nearest one, and the nearest to what is left. */
export const head = lanewise('head', ['double'], ['T', 'float'], () => Number, isPart);
export const tail = lanewise(
  'tail',
  ['double'],
  ['T', 'float'],
  () => (x: number) => (Number.isFinite(Math.fround(x)) ? x - Math.fround(x) : 0),
  isPart,
);
/** A tail of zero keeps the sign of a head of zero. */
export const joinPair = lanewise(
  'joinPair',
  ['float'],
  ['T', 'T', 'double'],
  () => (x: number, y: number) => (y === 0 ? x : x + y),
  {
    parts: [head, tail],
  },
);

/** Gives its operand, in such a way that a driver can neither fuse nor regroup arithmetic across it. */
export const opaque = lanewise('opaque', ['float'], ['T', 'T'], () => Number);

/** The float that stands for a bool or an integer on a machine that has only floats. */
export const held = lanewise('held', ['bool', ...words], ['T', 'float'], () => Number, isPart);

const holding = (name: string, to: ScalarKind): Operation =>
  lanewise(name, ['float'], ['T', to], () => Number, { parts: [held] });

// `Builder.hold` picks among these. The float must already be whole, and for a bool 0 or 1.
export const holdBool = holding('holdBool', 'bool');
export const holdInt = holding('holdInt', 'int');
export const holdUint = holding('holdUint', 'uint');

/** A value of a small kind in the 32-bit kind of its class, which is how a machine without the small one keeps it. */
export const promote = lanewise('promote', scalarKinds.filter(isSmall), ['T', 'P'], () => Number, isPart);

const shrinking = (name: string, to: ScalarKind): Operation =>
  lanewise(name, [promotedKind(to)], ['T', to], () => Number, { parts: [promote] });

// `Builder.shrink` picks among these. The operand must already be a value of the small kind.
export const shrinkToInt8 = shrinking('shrinkToInt8', 'int8');
export const shrinkToUint8 = shrinking('shrinkToUint8', 'uint8');
export const shrinkToInt16 = shrinking('shrinkToInt16', 'int16');
export const shrinkToUint16 = shrinking('shrinkToUint16', 'uint16');
export const shrinkToFloat16 = shrinking('shrinkToFloat16', 'float16');
