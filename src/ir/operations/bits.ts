// Logic on bools and on the bits of integers.

import { binary, integers, lanewise, type Operation, unary, whole, words } from '../operation.ts';
import { isLong } from '../scalars.ts';

const logical = ['bool', ...integers] as const;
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
export const shiftLeft = lanewise('shiftLeft', integers, ['T', 'uint', 'T'], (scalar) =>
  isLong(scalar) ? (x: bigint, count: bigint) => x << (BigInt(count) & 63n) : (x: number, count: number) => x << count,
);

/** Copies the sign into a signed value. */
export const shiftRight = lanewise('shiftRight', integers, ['T', 'uint', 'T'], (scalar) => {
  if (isLong(scalar)) return (x: bigint, count: bigint) => x >> (BigInt(count) & 63n);
  return (x: number, count: number) => (scalar === 'int' ? x >> count : x >>> count);
});

const digits = (x: number): string[] => [...(x >>> 0).toString(2).padStart(32, '0')];

export const bitCount = lanewise(
  'bitCount',
  words,
  ['T', 'int'],
  () => (x: number) => digits(x).filter((digit) => digit === '1').length,
);

export const bitfieldReverse = lanewise(
  'bitfieldReverse',
  words,
  unary,
  () => (x: number) => Number.parseInt(digits(x).reverse().join(''), 2),
);

/** Index of the lowest 1, or -1 when there is none. */
export const findLSB = lanewise('findLSB', words, ['T', 'int'], () => (x: number) => 31 - Math.clz32(x & -x));

/** Index of the highest bit that differs from the sign, or -1 when there is none. */
export const findMSB = lanewise('findMSB', words, ['T', 'int'], () => (x: number) => 31 - Math.clz32(x < 0 ? ~x : x));

/** A field that sticks out of the word is cut to fit, with a negative offset or size read as unsigned: WGSL's rule. */
function field(offset: number, size: number): [start: number, length: number] {
  const start = Math.min(offset >>> 0, 32);
  return [start, Math.min(size >>> 0, 32 - start)];
}

export const bitfieldExtract = lanewise(
  'bitfieldExtract',
  words,
  ['T', 'int', 'int', 'T'],
  (scalar) => (x: number, offset: number, size: number) => {
    const [start, length] = field(offset, size);
    if (length === 0) return 0;
    const raised = x << (32 - start - length);
    return scalar === 'int' ? raised >> (32 - length) : raised >>> (32 - length);
  },
);

export const bitfieldInsert = lanewise(
  'bitfieldInsert',
  words,
  ['T', 'T', 'int', 'int', 'T'],
  () => (base: number, inserted: number, offset: number, size: number) => {
    const [start, length] = field(offset, size);
    const mask = length ? (-1 >>> (32 - length)) << start : 0;
    return (base & ~mask) | ((inserted << start) & mask);
  },
);

/** The second result of `uaddCarry`; the first is `add`. */
export const carry = lanewise('carry', ['uint'], binary, () => (x: number, y: number) => x + y > 0xffffffff);

/** The second result of `usubBorrow`; the first is `subtract`. */
export const borrow = lanewise('borrow', ['uint'], binary, () => (x: number, y: number) => x < y);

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
