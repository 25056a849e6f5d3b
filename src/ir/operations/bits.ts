// Logic on bools and on the bits of integers.

import {
  binary,
  everyInteger,
  integers,
  type Lane,
  lanewise,
  longs,
  type Operation,
  type Signature,
  unary,
  whole,
} from '../operation.ts';
import { bitsOf, isLong, isSigned, isUnsigned } from '../scalars.ts';

const logical = ['bool', ...everyInteger] as const;
const commutative = { commutative: true };

export const and = lanewise('and', logical, binary, () => (x: number, y: number) => x & y, commutative);
export const or = lanewise('or', logical, binary, () => (x: number, y: number) => x | y, commutative);
export const xor = lanewise('xor', logical, binary, () => (x: number, y: number) => x ^ y, commutative);
export const not = lanewise('not', logical, unary, (scalar) => (x: number) => (scalar === 'bool' ? !x : ~x));

const reduction = (name: string, test: (lanes: readonly number[]) => boolean): Operation =>
  whole(name, ['bool'], unary, { operands: (n) => [[n]], result: () => [1] }, () => ([lanes]) => [Number(test(lanes))]);

export const any = reduction('any', (lanes) => lanes.includes(1));
export const all = reduction('all', (lanes) => !lanes.includes(0));

/** The count is always a uint, and is taken modulo the width. */
export const shiftLeft = lanewise('shiftLeft', everyInteger, ['T', 'uint', 'T'], (scalar) => {
  if (isLong(scalar)) return (x: bigint, count: bigint) => x << (BigInt(count) & 63n);
  const most = bitsOf(scalar) - 1;
  return (x: number, count: number) => x << (count & most);
});

/** Copies the sign into a signed value. */
export const shiftRight = lanewise('shiftRight', everyInteger, ['T', 'uint', 'T'], (scalar) => {
  if (isLong(scalar)) return (x: bigint, count: bigint) => x >> (BigInt(count) & 63n);
  const most = bitsOf(scalar) - 1;
  if (isSigned(scalar)) return (x: number, count: number) => x >> (count & most);
  return (x: number, count: number) => x >>> (count & most);
});

const extended = { onlyByKey: longs };

/** A function of the bits of any integer. `meaning` takes every operand as a bigint, after the width. */
const onBits = (
  name: string,
  signature: Signature,
  meaning: (width: bigint, ...lanes: bigint[]) => bigint,
): Operation =>
  lanewise(
    name,
    integers,
    signature,
    (scalar) => {
      const width = isLong(scalar) ? 64n : 32n;
      const givesLong = isLong(scalar) && signature.at(-1) === 'T';
      return (x: Lane, y: Lane = 0, z: Lane = 0, w: Lane = 0) => {
        const result = meaning(width, BigInt(x), BigInt(y), BigInt(z), BigInt(w));
        return givesLong ? result : Number(BigInt.asIntN(32, result));
      };
    },
    extended,
  );

const digits = (width: bigint, x: bigint): string[] => [
  ...BigInt.asUintN(Number(width), x).toString(2).padStart(Number(width), '0'),
];

export const bitCount = onBits('bitCount', ['T', 'int'], (width, x) =>
  BigInt(digits(width, x).filter((digit) => digit === '1').length),
);

export const bitfieldReverse = onBits('bitfieldReverse', unary, (width, x) =>
  BigInt(`0b${digits(width, x).reverse().join('')}`),
);

/** Takes no negative bigint. */
function highestOne(x: Lane): number {
  if (typeof x === 'number') return 31 - Math.clz32(x);
  return x ? x.toString(2).length - 1 : -1;
}

/** Index of the lowest 1, or -1 when there is none. */
export const findLSB = lanewise('findLSB', integers, ['T', 'int'], () => (x: number) => highestOne(x & -x), extended);

/** Index of the highest bit that differs from the sign, or -1 when there is none. */
export const findMSB = lanewise(
  'findMSB',
  integers,
  ['T', 'int'],
  () => (x: number) => highestOne(x < 0 ? ~x : x),
  extended,
);

/** A field that sticks out of the value is cut to fit, with a negative offset or size read as unsigned: WGSL's rule. */
function field(width: bigint, offset: bigint, size: bigint): [start: bigint, length: bigint] {
  const start = offset < 0 || offset > width ? width : offset;
  return [start, size < 0 || size > width - start ? width - start : size];
}

export const bitfieldExtract = lanewise(
  'bitfieldExtract',
  integers,
  ['T', 'int', 'int', 'T'],
  (scalar) => (x: Lane, offset: Lane, size: Lane) => {
    const [start, length] = field(isLong(scalar) ? 64n : 32n, BigInt(offset), BigInt(size));
    const bits = (isUnsigned(scalar) ? BigInt.asUintN : BigInt.asIntN)(Number(length), BigInt(x) >> start);
    return isLong(scalar) ? bits : Number(bits);
  },
  extended,
);

export const bitfieldInsert = onBits(
  'bitfieldInsert',
  ['T', 'T', 'int', 'int', 'T'],
  (width, base, inserted, offset, size) => {
    const [start, length] = field(width, offset, size);
    const mask = ((1n << length) - 1n) << start;
    return (base & ~mask) | ((inserted << start) & mask);
  },
);

const unsigned = ['uint', 'uint64'] as const;

/** The second result of `uaddCarry`; the first is `add`. */
export const carry = lanewise(
  'carry',
  unsigned,
  binary,
  (scalar) =>
    isLong(scalar) ? (x: bigint, y: bigint) => (x + y) >> 64n : (x: number, y: number) => x + y > 0xffffffff,
  extended,
);

/** The second result of `usubBorrow`; the first is `subtract`. */
export const borrow = lanewise(
  'borrow',
  unsigned,
  binary,
  (scalar) => (isLong(scalar) ? (x: bigint, y: bigint) => BigInt(x < y) : (x: number, y: number) => x < y),
  extended,
);

/** The upper half of the full product, as in `umulExtended` and `imulExtended`; the lower half is `multiply`. */
export const multiplyHigh = lanewise(
  'multiplyHigh',
  integers,
  binary,
  (scalar) =>
    isLong(scalar)
      ? (x: bigint, y: bigint) => (x * y) >> 64n
      : (x: number, y: number) => Number((BigInt(x) * BigInt(y)) >> 32n),
  commutative,
);
