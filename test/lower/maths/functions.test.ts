// The elementary functions of doubles, as WebGL 2 gets them, against their true values.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CONSTANTS_FILE, constantsFile } from '../../../scripts/maths/constants.ts';
import { ldexp } from '../../../src/ir/ieee.ts';
import { range } from '../../../src/ir/types.ts';
import { edgesOf } from '../../rules/checker/inputs.ts';
import { loweredFunction, measureErrors, overloadOf } from './measure.ts';
import { errorInUlps, trueValue } from './reference.ts';
import { everydayArguments, FUNCTIONS, mixedArguments } from './samples.ts';

/** JavaScript's functions, which have the special cases of C99's Annex F but for those of `pow` with a base of ±1. */
const HOST = {
  radians: (x) => x * (Math.PI / 180),
  degrees: (x) => x * (180 / Math.PI),
  exp2: (x) => 2 ** x,
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
};
const host = (name: string, operands: number[]): number => (HOST[name] ?? Math[name])(...operands);

const EDGES = edgesOf('double') as number[];
const FEWER_EDGES = [
  0,
  5e-324,
  0.5,
  1 - 2 ** -53,
  1,
  1.5,
  2,
  3,
  2 ** 53 - 1,
  2 ** 53,
  2 ** 64,
  Number.MAX_VALUE,
  Infinity,
]
  .flatMap((x) => [x, -x])
  .concat(Number.NaN);

test('the constants are those that their script derives', () => {
  expect(readFileSync(CONSTANTS_FILE, 'utf8')).toBe(constantsFile());
});

describe.for(FUNCTIONS)('%s', (name) => {
  test('has a reference that agrees with JavaScript, and that notices an error', () => {
    for (const [x, y] of everydayArguments(name, 10)) {
      const result = host(name, [x, y]);
      expect(errorInUlps(result, trueValue(name, x, y))).toBeLessThan(2);
      expect(errorInUlps(result * (1 + 2 ** -50), trueValue(name, x, y))).toBeGreaterThan(2);
    }
  });

  test('errs by little more than its rounding', () => {
    const { worst, worstAt, correct } = measureErrors(name, mixedArguments(name, 400));
    expect(worst, `at ${worstAt}`).toBeLessThan(0.6);
    expect(correct).toBeGreaterThan(0.98);
  });

  test('treats zeros, infinities, NaN and the ends of the range as C does', () => {
    const isBinary = overloadOf(name).operands.length === 2;
    const calls = isBinary ? FEWER_EDGES.flatMap((x) => FEWER_EDGES.map((y) => [x, y])) : EDGES.map((x) => [x]);
    const isSpecial = (x: number) => x === 0 || !Number.isFinite(x);
    const results = loweredFunction(name).results(calls);
    const wrong = calls.filter(([x, y = 1], index) => {
      const expected = host(name, calls[index]);
      if ([x, y, expected].some(isSpecial)) return !Object.is(results[index], expected);
      return errorInUlps(results[index], trueValue(name, x, y)) > 0.6;
    });
    expect(wrong).toEqual([]);
  });
});

test('the angle that comes nearest to a multiple of π/2 keeps all its bits', () => {
  const nearest = ldexp(6381956970095103, 797);
  for (const name of ['sin', 'cos', 'tan']) expect(measureErrors(name, [[nearest], [1e300], [1e22]]).correct).toBe(1);
});

test('a power of two with a fraction just under 1 does not wrap', () => {
  const calls = range(400).map((step) => [-ldexp(1 + (step % 16) / 16, -50 - (step >> 4))]);
  for (const name of ['exp', 'exp2']) expect(measureErrors(name, calls).worst).toBeLessThan(0.6);
});

describe('an exact result is exact:', () => {
  /** Each case is the operands, and then the result. */
  function hold(name: string, cases: number[][]) {
    expect(loweredFunction(name).results(cases.map((own) => own.slice(0, -1)))).toEqual(cases.map((own) => own.at(-1)));
  }
  const powers = range(2098).map((index) => [index - 1074, ldexp(1, index - 1074)]);

  test('exp2 and log2 at every power of two', () => {
    hold('exp2', [...powers, [-1075, 0], [1024, Infinity]]);
    hold(
      'log2',
      powers.map(([power, value]) => [value, power]),
    );
  });

  test('pow of two and of a half', () => {
    hold('pow', [
      ...powers.map(([power, value]) => (power % 2 ? [2, power, value] : [0.5, -power, value])),
      ...[2, 0.5].map((base) => [base, -1075 * Math.log2(base), 0]),
    ]);
  });

  test('whole powers and their roots', () => {
    const wholes = range(200).flatMap((index) => {
      const base = 3 + 2 * index;
      const count = Math.floor(53 / Math.log2(base));
      return range(count).map((less) => [base, less + 1, Number(BigInt(base) ** BigInt(less + 1))]);
    });
    hold('pow', [
      ...wholes,
      ...wholes.map(([base, power, value]) => [-base, power, power % 2 ? -value : value]),
      ...wholes.map(([base, power, value]) => [base * base, power / 2, value]),
      ...wholes
        .filter(([, power]) => [2, 4, 8].includes(power))
        .map(([base, power, value]) => [value, 1 / power, base]),
      ...range(23).map((power) => [10, power, Number(`1e${power}`)]),
      ...mixedArguments('log', 500).map(([x]) => [x, 1, x]),
    ]);
  });
});
