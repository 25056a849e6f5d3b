// Everything else is checked against the evaluators, so they are checked against BigInt and the host's own doubles.

import { describe, expect, test } from 'vitest';
import { operandTypes } from '../../src/explain/chain.ts';
import { bitsToDouble, bitsToFloat, doubleToBits, floatToBits } from '../../src/ir/ieee.ts';
import { evaluate, integers, type Lane, reals } from '../../src/ir/operation.ts';
import * as op from '../../src/ir/operations.ts';
import type { ScalarKind } from '../../src/ir/scalars.ts';
import { isLong } from '../../src/ir/scalars.ts';
import { range } from '../../src/ir/types.ts';
import { floatToHalf, halfToFloat } from '../../src/support/halves.ts';
import { edgeOperands, operandSource } from './checker/inputs.ts';

const overloadOf = (name: string, scalar: ScalarKind) =>
  Object.values(op)
    .find((operation) => operation.name === name)
    ?.overloads.get(scalar);

/** `expected` gives undefined where it has nothing to say. */
function hold(name: string, scalar: ScalarKind, expected) {
  const overload = overloadOf(name, scalar);
  const types = operandTypes(overload, 1);
  let compared = 0;
  const drawn = [operandSource(types), operandSource(types, ['pattern', 'unit'])].flatMap((next) =>
    range(1000).map(next),
  );
  for (const operands of [...edgeOperands(types, 2000), ...drawn]) {
    const wanted = expected(...operands.flat());
    if (wanted === undefined) continue;
    compared++;
    const [actual] = evaluate(overload, operands, types);
    if (!Object.is(actual, wanted)) expect(actual, `${overload.key}(${operands.join(', ')})`).toBe(wanted);
  }
  expect(compared).toBeGreaterThan(200);
}

const widthOf = (scalar: ScalarKind) => (isLong(scalar) ? 64n : 32n);

function wrapped(scalar: ScalarKind, value: bigint | boolean): Lane {
  if (scalar === 'bool') return Number(value);
  const kept = (scalar.startsWith('u') ? BigInt.asUintN : BigInt.asIntN)(Number(widthOf(scalar)), BigInt(value));
  return isLong(scalar) ? kept : Number(kept);
}

describe.for(integers)('%s against BigInt', (scalar) => {
  const width = widthOf(scalar);
  const places = range(Number(width)).map(BigInt);
  const ones = (x: bigint) => places.filter((place) => (x >> place) & 1n);
  const isField = (offset: bigint, size: bigint) => offset >= 0n && size >= 0n && offset + size <= width;
  const meanings = {
    add: (x, y) => x + y,
    subtract: (x, y) => x - y,
    multiply: (x, y) => x * y,
    divide: (x, y) => (y ? x / y : -1n),
    remainder: (x, y) => (y ? x - (x / y) * y : x),
    negate: (x) => -x,
    abs: (x) => (x < 0n ? -x : x),
    sign: (x) => BigInt(x > 0n) - BigInt(x < 0n),
    min: (x, y) => [x, y].sort((a, b) => Number(a - b))[0],
    max: (x, y) => [x, y].sort((a, b) => Number(a - b))[1],
    and: (x, y) => x & y,
    or: (x, y) => x | y,
    xor: (x, y) => x ^ y,
    not: (x) => -1n - x,
    shiftLeft: (x, count) => x * 2n ** (count % width),
    shiftRight: (x, count) => x >> (count % width),
    less: (x, y) => x < y,
    lessEqual: (x, y) => x <= y,
    equal: (x, y) => x === y,
    carry: (x, y) => (x + y) >> width,
    borrow: (x, y) => -((x - y) >> width),
    multiplyHigh: (x, y) => (x * y) >> width,
    bitCount: (x) => BigInt(ones(x).length),
    bitfieldReverse: (x) => ones(x).reduce((sum, place) => sum + 2n ** (width - 1n - place), 0n),
    findLSB: (x) => ones(x)[0] ?? -1n,
    findMSB: (x) => ones(x < 0n ? ~x : x).at(-1) ?? -1n,
    bitfieldExtract: (x, offset, size) =>
      isField(offset, size)
        ? (scalar.startsWith('int') ? BigInt.asIntN : BigInt.asUintN)(Number(size), x >> offset)
        : undefined,
    bitfieldInsert: (base, inserted, offset, size) =>
      isField(offset, size)
        ? base + ((BigInt.asUintN(Number(size), inserted) - BigInt.asUintN(Number(size), base >> offset)) << offset)
        : undefined,
    ...Object.fromEntries(['toInt', 'toUint', 'toInt64', 'toUint64'].map((name) => [name, (x) => x])),
  };

  test.for(Object.keys(meanings).filter((name) => overloadOf(name, scalar)))('%s', (name) => {
    hold(name, scalar, (...lanes: Lane[]) => {
      const value = meanings[name](...lanes.map(BigInt));
      return value === undefined ? undefined : wrapped(overloadOf(name, scalar).result, value);
    });
  });
});

/** Every finite double is a whole multiple of 2^-1074. */
const UNIT = 1074n;

function scaled(x: number): bigint {
  const bits = doubleToBits(Math.abs(x));
  const field = bits >> 52n;
  const magnitude = field ? ((bits & (2n ** 52n - 1n)) + 2n ** 52n) << (field - 1n) : bits;
  return x < 0 ? -magnitude : magnitude;
}

/** The value nearest to numerator / denominator, by bisection over the bit patterns, which are in order. */
function nearest(scalar: ScalarKind, numerator: bigint, denominator: bigint): number {
  if (denominator < 0n) return nearest(scalar, -numerator, -denominator);
  if (numerator < 0n) return -nearest(scalar, -numerator, denominator);
  const decode = (bits: bigint) => (scalar === 'float' ? bitsToFloat(Number(bits)) : bitsToDouble(bits));
  const infinity = scalar === 'float' ? BigInt(floatToBits(Infinity)) : doubleToBits(Infinity);
  const at = (bits: bigint) =>
    bits === infinity ? 2n ** (UNIT + (scalar === 'float' ? 128n : 1024n)) : scaled(decode(bits));
  const target = numerator << UNIT;
  const whole = target / denominator;
  let [low, high] = [0n, infinity];
  while (high - low > 1n) {
    const middle = (low + high) / 2n;
    if (at(middle) <= whole) low = middle;
    else high = middle;
  }
  const excess = 2n * target - (at(low) + at(high)) * denominator;
  return decode(excess > 0n || (excess === 0n && low % 2n === 1n) ? high : low);
}

describe.for(reals)('%s against exact fractions', (scalar) => {
  const one = 1n << UNIT;
  const floor = (x: bigint) => (x >> UNIT) << UNIT;
  /** Each takes multiples of 2^-1074, and gives a numerator and a denominator. */
  const meanings = {
    add: (x, y) => [x + y, one],
    subtract: (x, y) => [x - y, one],
    multiply: (x, y) => [x * y, one * one],
    divide: (x, y) => [x, y],
    floor: (x) => [floor(x), one],
    ceil: (x) => [-floor(-x), one],
    trunc: (x) => [x / one, 1n],
    fract: (x) => [x - floor(x), one],
    modf: (x) => [x % one, one],
    roundEven: (x) => [floor(x + one / 2n - ((x >> UNIT) & 1n ? 0n : 1n)), one],
    ...(scalar === 'double' && { fma: (x, y, z) => [x * y + z * one, one * one] }),
  };

  test.for(Object.keys(meanings))('%s', (name) => {
    hold(name, scalar, (...lanes: number[]) => {
      if (!lanes.every(Number.isFinite)) return undefined;
      const [numerator, denominator] = meanings[name](...lanes.map(scaled));
      return numerator && denominator ? nearest(scalar, numerator, denominator) : undefined;
    });
  });

  test('ldexp', () => {
    hold('ldexp', scalar, (x: number, power: number) => {
      if (!x || !Number.isFinite(x) || Math.abs(power) > 3000) return undefined;
      const result = nearest(scalar, scaled(x) << BigInt(3000 + power), one << 3000n);
      return scalar === 'float' && Math.abs(result) <= 2 ** -126 ? undefined : result;
    });
  });

  test('frexp and its exponent', () => {
    const length = (x: number) => BigInt(scaled(Math.abs(x)).toString(2).length);
    const isOrdinary = (x: number) => x !== 0 && Number.isFinite(x);
    hold('frexp', scalar, (x: number) => (isOrdinary(x) ? nearest(scalar, scaled(x), 1n << length(x)) : x));
    hold('frexpExponent', scalar, (x: number) => (isOrdinary(x) ? Number(length(x) - UNIT) : 0));
  });

  test.for(integers)('to and from %s', (integer) => {
    const name = (kind: string) => `to${kind[0].toUpperCase()}${kind.slice(1)}`;
    hold(name(scalar), integer, (x: Lane) => nearest(scalar, BigInt(x), 1n));
    const least = integer.startsWith('u') ? 0n : -(2n ** (widthOf(integer) - 1n));
    const most = least + 2n ** widthOf(integer) - 1n;
    hold(name(integer), scalar, (x: number) => {
      if (!Number.isFinite(x)) return wrapped(integer, x > 0 ? most : x < 0 ? least : 0n);
      return wrapped(integer, [least, scaled(x) / one, most].sort((a, b) => Number(a - b))[1]);
    });
  });
});

test("fma agrees with the host's doubles on zeros, infinities and NaN", () => {
  const isSpecial = (x: number) => x === 0 || !Number.isFinite(x);
  hold('fma', 'double', (x: number, y: number, z: number) => (isSpecial(x) || isSpecial(y) ? x * y + z : undefined));
});

test('every half survives a round trip, and the float between two goes to the even one', () => {
  for (let bits = 0; bits < 0x7c00; bits++) {
    const value = bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25);
    const between = (value + (bits === 0x7bff ? 65536 : halfToFloat(bits + 1))) / 2;
    const above = bitsToFloat(floatToBits(between) + 1);
    const actual = [
      halfToFloat(bits),
      floatToHalf(value),
      floatToHalf(-value),
      floatToHalf(between),
      floatToHalf(above),
    ];
    const expected = [value, bits, bits + 0x8000, bits + (bits % 2), bits + 1];
    if (actual.join() !== expected.join()) expect(actual).toEqual(expected);
  }
  expect([0x7c00, 0xfc00, 0x7e00].map(halfToFloat)).toEqual([Infinity, -Infinity, Number.NaN]);
});
