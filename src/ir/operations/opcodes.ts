// What four-component machines compute and GLSL has no name for.

import { frexpExponent, ldexp } from '../ieee.ts';
import { binary, fixedSizes, lanewise, type Operation, ternary, unary, whole } from '../operation.ts';

const { fround } = Math;

const setWhen = (name: string, test: (x: number, y: number) => boolean): Operation =>
  lanewise(name, ['float'], binary, () => test);

// SLT, SGE, SEQ and SNE: 1.0 or 0.0. SGT and SLE swap the operands.
export const setLess = setWhen('setLess', (x, y) => x < y);
export const setGreaterEqual = setWhen('setGreaterEqual', (x, y) => x >= y);
export const setEqual = setWhen('setEqual', (x, y) => x === y);
export const setNotEqual = setWhen('setNotEqual', (x, y) => x !== y);

/** CMP. */
export const selectNegative = lanewise(
  'selectNegative',
  ['float'],
  ternary,
  () => (test: number, x: number, y: number) => (test < 0 ? x : y),
);

// A machine's own sine has a name of its own, so that no angle is reduced twice. Outside its range it gives NaN.
const inTurns = (name: string, wave: (x: number) => number): Operation =>
  lanewise(name, ['float'], unary, () => (x: number) => (x >= 0 && x <= 1 ? wave(2 * Math.PI * x) : Number.NaN));

const inHalfTurn = (name: string, wave: (x: number) => number): Operation =>
  lanewise(name, ['float'], unary, () => (x: number) => (Math.abs(x) <= fround(Math.PI) ? wave(x) : Number.NaN));

export const sinTurns = inTurns('sinTurns', Math.sin);
export const cosTurns = inTurns('cosTurns', Math.cos);
export const sinReduced = inHalfTurn('sinReduced', Math.sin);
export const cosReduced = inHalfTurn('cosReduced', Math.cos);

const compound = (
  name: string,
  operands: number[],
  result: number,
  meaning: (...operands: (readonly number[])[]) => number[],
): Operation =>
  whole(
    name,
    ['float'],
    operands.length > 1 ? binary : unary,
    fixedSizes(operands, result),
    () => (lanes) => meaning(...lanes),
  );

/** SCS. */
export const cosSin = compound('cosSin', [1], 2, ([x]) => [Math.cos(x), Math.sin(x)]);

/** DPH. */
export const dotHomogeneous = compound('dotHomogeneous', [3, 4], 1, (x, y) => [
  x.reduce((sum, lane, index) => fround(sum + fround(lane * y[index])), 0) + y[3],
]);

/** DST. */
export const distanceVector = compound('distanceVector', [4, 4], 4, (x, y) => [1, x[1] * y[1], x[2], y[3]]);

/** EXP. */
export const expParts = compound('expParts', [1], 4, ([x]) => [2 ** Math.floor(x), x - Math.floor(x), 2 ** x, 1]);

/** LOG. */
export const logParts = compound('logParts', [1], 4, ([x]) => {
  const magnitude = Math.abs(x);
  const logarithm = Math.log2(magnitude);
  if (!Number.isFinite(logarithm)) return [logarithm, Number.NaN, logarithm, 1];
  const exponent = frexpExponent(magnitude) - 1;
  return [exponent, ldexp(magnitude, -exponent), logarithm, 1];
});

const limited = (power: number): number => Math.min(Math.max(power, -128), 128);
const lighting = (diffuse: number, highlight: number): number[] => [
  1,
  Math.max(diffuse, 0),
  diffuse > 0 ? highlight : 0,
  1,
];

/** LIT, in which 0 to the power 0 is 1. */
export const lit = compound('lit', [4], 4, ([diffuse, specular, , power]) =>
  lighting(diffuse, Math.max(specular, 0) ** limited(power)),
);

/** LIT as Direct3D defines it and a Radeon computes it: a base that is not positive gives 0, whatever the power. */
export const litPositive = compound('litPositive', [4], 4, ([diffuse, specular, , power]) =>
  lighting(diffuse, specular > 0 ? specular ** limited(power) : 0),
);

/** ARL. */
export const floorToInt = lanewise(
  'floorToInt',
  ['float'],
  ['T', 'int'],
  () => (x: number) => Math.min(Math.max(Math.floor(x), -(2 ** 31)), 2 ** 31 - 1),
);
