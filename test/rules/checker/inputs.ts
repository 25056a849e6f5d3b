// Seeded operands for an overload: edge values first, then values from fast-check that are heavy on edges too.

import fc from 'fast-check';
import { bitsToDouble, bitsToFloat, doubleToBits, floatToBits } from '../../../src/ir/ieee.ts';
import { fit, type Lane } from '../../../src/ir/operation.ts';
import type { ScalarKind } from '../../../src/ir/scalars.ts';
import { bitsOf, isLong, isReal, isSmall } from '../../../src/ir/scalars.ts';
import { type NumericType, range } from '../../../src/ir/types.ts';
import { floatToHalf, halfToFloat } from '../../../src/support/halves.ts';

export type Operands = Lane[][];

const SEED = 20_240_229;
const POOL_SIZE = 4096;

const signed = (values: number[]): number[] => values.flatMap((value) => [value, -value]);
const around = (powers: number[]): bigint[] =>
  powers.flatMap((power) => [-1n, 0n, 1n].map((step) => (1n << BigInt(power)) + step));

const WHOLE_EDGES = [0n, 3n, 5n, 10n, 41n, ...around([1, 5, 6, 8, 16, 24, 31, 32, 53, 63])].flatMap((x) => [x, -x]);
const REAL_EDGES = [
  Number.NaN,
  ...signed([0, 1, 2, 3, 0.5, 1.5, 2.5, 41, 0.1, Math.PI, Math.PI / 2, 65504, 65520, 1e8, Infinity]),
  ...signed([2 ** -14, 2 ** -25, 2 ** -126, 2 ** -149, 2 ** 23 + 1, 2 ** 24, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64]),
  ...signed([0.5 - 2 ** -25, 1 - 2 ** -24, 1024 - 2 ** -14, 3.4028234663852886e38]),
];
const HALF_EDGES = signed([2 ** -24, 2 ** -14 - 2 ** -24, 1 - 2 ** -11, 1 + 2 ** -10, 2047, 2048, 2050]);
const DOUBLE_EDGES = signed([
  ...[Number.MIN_VALUE, 2 ** -1022, 2 ** -1022 - 2 ** -1074, 1e-200, 2 ** -53, 0.5 - 2 ** -54, 1 + 2 ** -52],
  ...[1048576.5, 2 ** 31 - 0.5, 2 ** 52 - 0.5, 2 ** 52 + 1, 2 ** 1023, Number.MAX_VALUE],
]);

const fromWhole = (scalar: ScalarKind, value: bigint): Lane =>
  fit[scalar](isLong(scalar) ? value : Number(BigInt.asIntN(isReal(scalar) ? 64 : 32, value)));

export const fromBits = (scalar: ScalarKind, bits: bigint): Lane => {
  if (!isReal(scalar)) return fromWhole(scalar, bits);
  if (scalar === 'float16') return halfToFloat(Number(BigInt.asUintN(16, bits)));
  return scalar === 'float' ? bitsToFloat(Number(BigInt.asUintN(32, bits))) : bitsToDouble(BigInt.asUintN(64, bits));
};

export function toBits(scalar: ScalarKind, lane: Lane): bigint {
  if (!isReal(scalar)) return BigInt.asUintN(bitsOf(scalar), BigInt(lane));
  return BigInt((scalar === 'float16' ? floatToHalf : scalar === 'float' ? floatToBits : doubleToBits)(Number(lane)));
}

/** Numbers the values of a kind in their order, so that neighbours differ by 1. NaN comes after infinity. */
export function rankOf(scalar: ScalarKind, lane: Lane): bigint {
  if (!isReal(scalar)) return BigInt(lane);
  const magnitude = toBits(scalar, Math.abs(Number(lane)));
  return magnitude === toBits(scalar, lane) ? magnitude : ~magnitude;
}

export const fromRank = (scalar: ScalarKind, rank: bigint): Lane =>
  isReal(scalar) && rank < 0n ? -fromBits(scalar, ~rank) : fromBits(scalar, rank);

export function edgesOf(scalar: ScalarKind): Lane[] {
  if (scalar === 'bool') return [0, 1];
  const wholes = [...WHOLE_EDGES, ...(isSmall(scalar) ? around([7, 15]) : [])];
  if (!isReal(scalar)) return [...new Set(wholes.map((value) => fromWhole(scalar, value)))];
  if (scalar === 'float16') return [...new Set([...REAL_EDGES, ...HALF_EDGES].map(fit[scalar])), -0];
  return [...REAL_EDGES, ...(scalar === 'double' ? DOUBLE_EDGES : [])].map(fit[scalar]);
}

/** Long runs of equal bits, which is where carries, ties and sticky bits go wrong. */
function bitPatterns(width: number): fc.Arbitrary<bigint> {
  const place = fc.integer({ min: 0, max: width });
  const any = fc.bigInt({ min: 0n, max: (1n << BigInt(width)) - 1n });
  const runs = fc
    .array(place, { maxLength: 5 })
    .map((ends) => ends.reduce((bits, end) => bits ^ ((1n << BigInt(end)) - 1n), 0n));
  return fc.oneof(
    any,
    runs,
    fc.tuple(any, place).map(([bits, shift]) => bits >> BigInt(shift)),
    fc.tuple(any, place).map(([bits, shift]) => BigInt.asUintN(width, bits << BigInt(shift))),
  );
}

function realPatterns(scalar: ScalarKind): fc.Arbitrary<bigint> {
  const [width, bias] = scalar === 'float16' ? [10, 15] : scalar === 'float' ? [23, 127] : [52, 1023];
  const near = (centre: number, reach: number) =>
    fc.integer({ min: Math.max(centre - reach, 0), max: Math.min(centre + reach, 2 * bias + 1) });
  const fields = fc.oneof(near(bias, bias + 1), near(bias, 66), near(bias, 6), near(0, width), near(2 * bias, 2));
  return fc
    .tuple(fc.boolean(), fields, bitPatterns(width))
    .map(
      ([isNegative, field, fraction]) =>
        (BigInt(field + Number(isNegative) * 2 * (bias + 1)) << BigInt(width)) | fraction,
    );
}

const within = (scalar: ScalarKind, low: number, high: number): fc.Arbitrary<Lane> =>
  fc.integer().map((step) => {
    const value = low + (high - low) * (step / 2 ** 32 + 0.5) * (1 - 2 ** -45);
    return isReal(scalar) ? fit[scalar](value) : fromWhole(scalar, BigInt(Math.floor(value)));
  });

const FAMILIES = {
  edge: (scalar) => fc.constantFrom(...edgesOf(scalar)),
  pattern: (scalar) =>
    (isReal(scalar) ? realPatterns(scalar) : bitPatterns(bitsOf(scalar))).map((bits) => fromBits(scalar, bits)),
  unit: (scalar) => (isReal(scalar) ? within(scalar, 0, 1) : within(scalar, 0, 34)),
  ordinary: (scalar) => (isReal(scalar) ? within(scalar, -4, 4) : within(scalar, -3000, 3000)),
  whole: (scalar) => fc.integer({ min: -70, max: 70 }).map((value) => fromWhole(scalar, BigInt(value))),
} satisfies Record<string, (scalar: ScalarKind) => fc.Arbitrary<Lane>>;

export type Family = keyof typeof FAMILIES;

const ALL_FAMILIES: readonly Family[] = ['edge', 'pattern', 'pattern', 'pattern', 'unit', 'ordinary', 'whole'];

const pools = new Map<string, Lane[]>();

/** Drawing from fast-check costs more than running a rule, so each family is drawn once and then combined. */
export function poolOf(scalar: ScalarKind, family: Family, size = POOL_SIZE): Lane[] {
  const key = `${scalar} ${family} ${size}`;
  if (!pools.has(key)) {
    const seed = SEED + Object.keys(FAMILIES).indexOf(family);
    pools.set(
      key,
      scalar === 'bool' ? [0, 1] : fc.sample(FAMILIES[family](scalar), { seed, numRuns: size, unbiased: true }),
    );
  }
  return pools.get(key) as Lane[];
}

/** Gives whole numbers below a bound, the same on every run (Marsaglia's xorshift). */
export function picker(seed = SEED): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

/** A few last places from `value` or from its negative, or half its last place: what cancels, and what ties. */
function relativeOf(scalar: ScalarKind, value: Lane, pick: (bound: number) => number): Lane {
  if (scalar === 'bool') return value;
  const other = pick(2) ? value : fit[scalar](-value);
  if (!isReal(scalar)) return fromWhole(scalar, BigInt(other) + BigInt(pick(5) - 2));
  if (pick(3) === 0) return fit[scalar](Number(other) * 2 ** -pick(scalar === 'float' ? 27 : 57));
  if (scalar === 'float16') return halfToFloat(floatToHalf(Number(other)) + pick(5) - 2);
  const bits = scalar === 'float' ? BigInt(floatToBits(Number(other))) : doubleToBits(Number(other));
  return fromBits(scalar, bits + BigInt(pick(5) - 2));
}

/** Every combination of edge values, or `most` of them. Each lane of a vector starts elsewhere in the list. */
export function edgeOperands(types: readonly NumericType[], most: number): Operands[] {
  const pick = picker();
  const edges = types.map(({ scalar }) => edgesOf(scalar));
  const count = edges.reduce((product, { length }) => product * length, 1);
  return range(Math.min(count, most)).map((index) => {
    let rest = count > most ? pick(count) : index;
    return types.map(({ rows, columns }, operand) => {
      const own = edges[operand];
      const place = rest % own.length;
      rest = Math.floor(rest / own.length);
      return range(rows * columns).map((lane) => own[(place + 7 * lane) % own.length]);
    });
  });
}

/** An endless supply. Mostly all the operands are of one family, so that narrow domains are met too. */
export function operandSource(
  types: readonly NumericType[],
  families = ALL_FAMILIES,
  poolSize = POOL_SIZE,
): () => Operands {
  const pick = picker();
  const choices = types.map(({ scalar }) => families.map((family) => poolOf(scalar, family, poolSize)));
  const mixes = families.length > 1;
  return () => {
    const common = pick(families.length);
    const operands: Operands = [];
    for (const [index, { scalar, rows, columns }] of types.entries()) {
      const isRelative = mixes && index > 0 && scalar === types[0].scalar && pick(5) === 0;
      const pool = choices[index][pick(4) ? common : pick(families.length)];
      const lanes: Lane[] = [];
      for (let lane = 0; lane < rows * columns; lane++) {
        lanes.push(
          isRelative ? relativeOf(scalar, operands[0][lane % operands[0].length], pick) : pool[pick(pool.length)],
        );
      }
      operands.push(lanes);
    }
    return operands;
  };
}
