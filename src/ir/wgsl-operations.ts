// The operations that only WGSL's reader makes. A machine with the feature `wgslFunctions` has them all, for the kinds
// that it keeps, so WGSL output calls the very function that the source did. Other machines use lower/rules/wgsl.ts.
//
// Most are variants of a common operation. Either WGSL defines another result for some operands, or the common one
// promises more than WGSL's function does, and would be lowered for that. The rest have the name of their function.

import { floatToHalf, halfToFloat, roundToHalf } from '../support/halves.ts';
import { ldexp as scale } from './ieee.ts';
import {
  binary,
  everyReal,
  fixedSizes,
  integers,
  type Lane,
  type LaneEvaluator,
  lanewise,
  numbers,
  type Operation,
  type Overload,
  rounding,
  type Signature,
  ternary,
  unary,
  type WholeEvaluator,
  whole,
  words,
} from './operation.ts';
import * as op from './operations.ts';
import { bitsOf, isLong, isReal, isSigned, type ScalarKind } from './scalars.ts';

const native = { feature: 'wgslFunctions' } as const;

const LARGEST_HALF = 65504;

/** The reals that a device may have. */
const floats = ['float', 'float16'] as const;

const overloadOf = (operation: Operation, scalar: ScalarKind): Overload => operation.overloads.get(scalar) as Overload;

/** It has the common operation's evaluator, unless it is given its own. */
function variant(
  common: Operation,
  scalars: readonly ScalarKind[],
  signature: Signature,
  meaning: Parameters<typeof lanewise>[3] = (scalar) => overloadOf(common, scalar).lane as LaneEvaluator,
): Operation {
  return lanewise(`${common.name}InWgsl`, scalars, signature, meaning, { ...native, variantOf: common });
}

/** x / 0 is x. So is the most negative integer divided by -1, which wraps. */
export const divide = variant(op.divide, integers, binary, () => (x: number, y: number) => (y ? x / y : x));

/** For integers, x % 0 is 0. For reals it is the formula that truncates the quotient. */
export const remainder = variant(op.remainder, [...numbers, 'float16'], binary, (scalar) => {
  if (!isReal(scalar)) return (x: number, y: number) => (y ? x % y : y);
  const round = rounding(scalar);
  return (x: number, y: number) => x - round(y * Math.trunc(round(x / y)));
});

/** The least and the greatest integer of one kind that a real of the other kind can hold. */
export function convertibleRange(from: ScalarKind, to: ScalarKind): [least: number, greatest: number] {
  if (from === 'float16') return [isSigned(to) ? -LARGEST_HALF : 0, LARGEST_HALF];
  const bits = bitsOf(to) - Number(isSigned(to));
  const gap = scale(1, Math.max(bits - (from === 'float' ? 24 : 53), 0));
  return [isSigned(to) ? -scale(1, bits) : 0, scale(1, bits) - gap];
}

const conversion = (common: Operation, to: ScalarKind): Operation =>
  variant(common, everyReal, ['T', to], (from) => (x: number): Lane => {
    const [least, greatest] = convertibleRange(from, to);
    const integer = Math.trunc(Math.max(least, Math.min(x, greatest))) || 0;
    return isLong(to) ? BigInt(integer) : integer;
  });

// Out of range, each gives the nearest integer that the operand's own type can hold. NaN gives 0.
export const toInt = conversion(op.toInt, 'int');
export const toUint = conversion(op.toUint, 'uint');
export const toInt64 = conversion(op.toInt64, 'int64');
export const toUint64 = conversion(op.toUint64, 'uint64');

export const clamp = variant(op.clamp, [...words, ...floats], ternary);
export const smoothstep = variant(op.smoothstep, floats, ternary);
export const tanh = variant(op.tanh, floats, unary);
export const asinh = variant(op.asinh, floats, unary);
export const ldexp = variant(op.ldexp, floats, ['T', 'int', 'T']);
export const frexp = variant(op.frexp, floats, unary);
export const frexpExponent = variant(op.frexpExponent, floats, ['T', 'int']);
export const modf = variant(op.modf, floats, unary);

// WGSL's counts and positions have their operand's type, and the bounds of its bit fields are unsigned.
export const bitCount = variant(op.bitCount, ['uint'], unary);
export const findLSB = variant(op.findLSB, ['uint'], unary);
export const findMSB = variant(op.findMSB, ['uint'], unary);
export const bitfieldExtract = variant(op.bitfieldExtract, words, ['T', 'uint', 'uint', 'T']);
export const bitfieldInsert = variant(op.bitfieldInsert, words, ['T', 'T', 'uint', 'uint', 'T']);

/** `count` takes the operand's binary digits, the highest first. */
const zeroCount = (name: string, count: (digits: string) => number): Operation =>
  lanewise(
    name,
    integers,
    unary,
    (scalar) => (x: Lane) => {
      const width = bitsOf(scalar);
      const zeros = x ? count(BigInt.asUintN(width, BigInt(x)).toString(2).padStart(width, '0')) : width;
      return isLong(scalar) ? BigInt(zeros) : zeros;
    },
    native,
  );

export const countLeadingZeros = zeroCount('countLeadingZeros', (digits) => digits.indexOf('1'));
export const countTrailingZeros = zeroCount(
  'countTrailingZeros',
  (digits) => digits.length - 1 - digits.lastIndexOf('1'),
);

export const quantizeToF16 = lanewise('quantizeToF16', ['float'], unary, () => roundToHalf, native);

const sumOfProducts: WholeEvaluator = ([x, y]) => [x.reduce((sum, lane, index) => sum + Math.imul(lane, y[index]), 0)];

export const dot = whole(
  'dot',
  words,
  binary,
  { operands: (n) => [[n], [n]], result: () => [1] },
  () => sumOfProducts,
  native,
);

/** Packs `count` lanes into a word, the first in its lowest bits. */
const packer = (name: string, from: ScalarKind, count: number, encode: (lane: number) => number): Operation =>
  whole(
    name,
    [from],
    ['T', 'uint'],
    fixedSizes([count], 1),
    () =>
      ([lanes]) => [lanes.reduce((word, lane) => (word >>> (32 / count)) | (encode(lane) << (32 - 32 / count)), 0)],
    native,
  );

const within = (least: number, most: number) => (x: number) => Math.max(least, Math.min(x, most));

/** A tie rounds upward, where GLSL's goes to even. */
const normalised = (least: number, steps: number) => (x: number) =>
  Math.floor(Math.fround(0.5 + Math.fround(steps * within(least, 1)(x))));

export const pack4x8unorm = packer('pack4x8unorm', 'float', 4, normalised(0, 255));
export const pack4x8snorm = packer('pack4x8snorm', 'float', 4, normalised(-1, 127));
export const pack2x16unorm = packer('pack2x16unorm', 'float', 2, normalised(0, 65535));
export const pack2x16snorm = packer('pack2x16snorm', 'float', 2, normalised(-1, 32767));
export const pack2x16float = packer('pack2x16float', 'float', 2, floatToHalf);
export const pack4xI8 = packer('pack4xI8', 'int', 4, Number);
export const pack4xU8 = packer('pack4xU8', 'uint', 4, Number);
export const pack4xI8Clamp = packer('pack4xI8Clamp', 'int', 4, within(-128, 127));
export const pack4xU8Clamp = packer('pack4xU8Clamp', 'uint', 4, within(0, 255));

const bytesOf = (word: number, kind: ScalarKind): number[] =>
  [24, 16, 8, 0].map((shift) => (kind === 'int' ? (word << shift) >> 24 : (word << shift) >>> 24));

const ofWords = (name: string, count: number, result: ScalarKind, rows: number, meaning: WholeEvaluator): Operation =>
  whole(
    name,
    ['uint'],
    count === 1 ? ['T', result] : ['T', 'T', result],
    fixedSizes(new Array(count).fill(1), rows),
    () => meaning,
    native,
  );

const byteUnpacker = (name: string, kind: ScalarKind): Operation =>
  ofWords(name, 1, kind, 4, ([[word]]) => bytesOf(word, kind));

const packedDot = (name: string, kind: ScalarKind): Operation =>
  ofWords(name, 2, kind, 1, ([[x], [y]], types) => sumOfProducts([bytesOf(x, kind), bytesOf(y, kind)], types));

export const unpack4xI8 = byteUnpacker('unpack4xI8', 'int');
export const unpack4xU8 = byteUnpacker('unpack4xU8', 'uint');
export const dot4I8Packed = packedDot('dot4I8Packed', 'int');
export const dot4U8Packed = packedDot('dot4U8Packed', 'uint');
export const unpack2x16float = ofWords('unpack2x16float', 1, 'float', 2, ([[word]]) =>
  [word & 0xffff, word >>> 16].map(halfToFloat),
);
