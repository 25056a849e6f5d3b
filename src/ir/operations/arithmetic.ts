// Arithmetic, comparison and selection. Where GLSL leaves a result open, the comment says what lowbeam chose.

import { frexpExponent as exponentOf, fusedMultiplyAdd, roundEven as nearestEven, ldexp as scale } from '../ieee.ts';
import {
  binary,
  everyInteger,
  everyNumber,
  everyReal,
  type LaneEvaluator,
  lanewise,
  reals,
  rounding,
  type Signature,
  signed,
  ternary,
  unary,
} from '../operation.ts';
import type { ScalarKind } from '../scalars.ts';
import { isLong, isReal, promotedKind, scalarKinds } from '../scalars.ts';

const commutative = { commutative: true };
const comparison: Signature = ['T', 'T', 'bool'];

// JavaScript's operators mean the same on numbers and bigints, so one evaluator serves both.
// As in GLSL's formulas, the first operand wins when the second is NaN.
// biome-ignore lint/complexity/useMathMinMax: Math.min takes no bigints
const smaller = (x: number, y: number): number => (y < x ? y : x);
// biome-ignore lint/complexity/useMathMinMax: Math.max takes no bigints
const larger = (x: number, y: number): number => (x < y ? y : x);

export const add = lanewise('add', everyNumber, binary, () => (x: number, y: number) => x + y, commutative);
export const subtract = lanewise('subtract', everyNumber, binary, () => (x: number, y: number) => x - y);
export const negate = lanewise('negate', everyNumber, unary, () => (x: number) => -x);

export const multiply = lanewise(
  'multiply',
  everyNumber,
  binary,
  (scalar) => (scalar === 'int' || scalar === 'uint' ? Math.imul : (x: number, y: number) => x * y),
  commutative,
);

/** Integers round toward zero, and x / 0 has every bit set. */
export const divide = lanewise('divide', everyNumber, binary, (scalar) => {
  if (isLong(scalar)) return (x: bigint, y: bigint) => (y ? x / y : -1n);
  return (x: number, y: number) => (y || isReal(scalar) ? x / y : -1);
});

/** Has the dividend's sign, and x % 0 is x. */
export const remainder = lanewise('remainder', everyInteger, binary, () => (x: number, y: number) => (y ? x % y : x));

export const abs = lanewise('abs', signed, unary, (scalar) =>
  isLong(scalar) ? (x: bigint) => (x < 0 ? -x : x) : Math.abs,
);

/** NaN and both zeros give +0. */
export const sign = lanewise('sign', signed, unary, (scalar) => (x: number) => {
  const direction = x < 0 ? -1 : x > 0 ? 1 : 0;
  return isLong(scalar) ? BigInt(direction) : direction;
});

/** A GPU's own min and max give the other float when either is NaN, and shaders rely on that. */
const choosing = (choose: typeof smaller, scalar: ScalarKind): typeof smaller =>
  promotedKind(scalar) === 'float' ? (x, y) => (Number.isNaN(x) ? y : choose(x, y)) : choose;

export const min = lanewise('min', everyNumber, binary, (scalar) => choosing(smaller, scalar));
export const max = lanewise('max', everyNumber, binary, (scalar) => choosing(larger, scalar));

/** Gives `high` when the bounds cross. */
export const clamp = lanewise('clamp', everyNumber, ternary, (scalar) => {
  const [lower, raise] = [choosing(smaller, scalar), choosing(larger, scalar)];
  return (x: number, low: number, high: number) => lower(raise(x, low), high);
});

export const saturate = lanewise(
  'saturate',
  ['float', 'float16'],
  unary,
  () => (x: number) => (x > 0 ? smaller(x, 1) : 0),
);

export const floor = lanewise('floor', everyReal, unary, () => Math.floor);
/** For a rule whose operand cannot be infinite. Where `floor` is built from `fract`, this one can be a step shorter. */
export const floorFinite = lanewise(
  'floorFinite',
  ['float'],
  unary,
  () => (x: number) => (Number.isFinite(x) ? Math.floor(x) : Number.NaN),
);
export const ceil = lanewise('ceil', everyReal, unary, () => Math.ceil);
export const trunc = lanewise('trunc', everyReal, unary, () => Math.trunc);
export const roundEven = lanewise('roundEven', everyReal, unary, () => nearestEven);
/** As `roundEven`, but a register machine may send a tie upward. */
export const round = lanewise('round', everyReal, unary, () => nearestEven);
/** Rounds up to 1 for a tiny negative x. */
export const fract = lanewise('fract', everyReal, unary, () => (x: number) => x - Math.floor(x));

/** What `modf` returns; its whole part is `trunc`. It has x's sign, and is zero for an infinity. */
export const modf = lanewise('modf', everyReal, unary, () => (x: number) => (Number.isFinite(x) ? x % 1 : 1 / x));

export const mod = lanewise('mod', everyReal, binary, (scalar) => {
  const round = rounding(scalar);
  return (x: number, y: number) => x - round(y * Math.floor(round(x / y)));
});

export const mix = lanewise('mix', everyReal, ternary, (scalar) => {
  const round = rounding(scalar);
  return (x: number, y: number, weight: number) => round(x * round(1 - weight)) + round(y * weight);
});

export const step = lanewise('step', everyReal, binary, () => (edge: number, x: number) => (x < edge ? 0 : 1));

/** The formula's result, also when the edges are reversed. */
export const smoothstep = lanewise('smoothstep', everyReal, ternary, (scalar) => {
  const round = rounding(scalar);
  // No machine has this for halves, so it is made with their own `clamp`.
  const [lower, raise] = [smaller, larger].map((choose) => (scalar === 'float16' ? choosing(choose, scalar) : choose));
  return (start: number, end: number, x: number) => {
    const t = lower(raise(round(round(x - start) / round(end - start)), 0), 1);
    return round(t * t) * round(3 - 2 * t);
  };
});

/** A machine's own `smoothstep`, which gives NaN unless the first edge is below the second. */
export const smoothstepRising = lanewise('smoothstepRising', ['float'], ternary, () => {
  const formula = smoothstep.overloads.get('float')?.lane as LaneEvaluator;
  return (start: number, end: number, x: number) => (start < end ? formula(start, end, x) : Number.NaN);
});

export const reciprocal = lanewise('reciprocal', reals, unary, () => (x: number) => 1 / x);
export const sqrt = lanewise('sqrt', everyReal, unary, () => Math.sqrt);
export const inverseSqrt = lanewise('inverseSqrt', everyReal, unary, (scalar) => {
  const round = rounding(promotedKind(scalar));
  return (x: number) => round(1 / Math.sqrt(x));
});

function unfused(scalar: ScalarKind): (x: number, y: number, z: number) => number {
  const round = rounding(scalar);
  return (x, y, z) => round(x * y) + z;
}

/** A register machine's MAD, which rounds twice. */
export const multiplyAdd = lanewise('multiplyAdd', ['float'], ternary, unfused);
/** Fused for doubles. For floats and halves it rounds twice, which GLSL and WGSL both allow. */
export const fma = lanewise('fma', everyReal, ternary, (scalar) =>
  scalar === 'double' ? fusedMultiplyAdd : unfused(scalar),
);

/** Overflows to an infinity. A float too small to be normal becomes zero, as it does on GPUs. */
export const ldexp = lanewise('ldexp', everyReal, ['T', 'int', 'T'], (scalar) => (x: number, exponent: number) => {
  const scaled = scale(x, exponent);
  return scalar === 'float' && Math.abs(scaled) < 2 ** -126 ? scaled * 0 : scaled;
});
/** What `frexp` returns. Zero, infinity and NaN come back as they are, with the exponent 0. */
export const frexp = lanewise('frexp', everyReal, unary, () => (x: number) => scale(x, -exponentOf(x)));
export const frexpExponent = lanewise('frexpExponent', everyReal, ['T', 'int'], () => exponentOf);

export const isNan = lanewise('isNan', everyReal, ['T', 'bool'], () => Number.isNaN);
export const isInf = lanewise('isInf', everyReal, ['T', 'bool'], () => (x: number) => Math.abs(x) === Infinity);

// `>` and `>=` are these with the operands swapped. `==` on whole vectors is `all` of `equal`.
export const less = lanewise('less', everyNumber, comparison, () => (x: number, y: number) => x < y);
export const lessEqual = lanewise('lessEqual', everyNumber, comparison, () => (x: number, y: number) => x <= y);
export const equal = lanewise('equal', scalarKinds, comparison, () => (x: number, y: number) => x === y, commutative);
export const notEqual = lanewise(
  'notEqual',
  scalarKinds,
  comparison,
  () => (x: number, y: number) => x !== y,
  commutative,
);

/** `condition ? x : y` in each lane. The operand that is not chosen has no effect, even if it is NaN. */
export const select = lanewise(
  'select',
  scalarKinds,
  ['bool', 'T', 'T', 'T'],
  () => (condition: number, x: number, y: number) => (condition ? x : y),
  { principal: 1 },
);
