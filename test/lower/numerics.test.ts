// What the rule checker cannot know to ask of the numeric rules: counts, hard cases, and drivers that round badly.

import { describe, expect, test } from 'vitest';
import { codeSize, countOperations, lowered } from '../../bench/operations.ts';
import { compile } from '../../src/compiler/index.ts';
import { toWords } from '../../src/execute/host/bindings.ts';
import { callable } from '../../src/execute/run.ts';
import { operandTypes } from '../../src/explain/chain.ts';
import { bitsToDouble, bitsToFloat, floatToBits } from '../../src/ir/ieee.ts';
import { walkModule } from '../../src/ir/module.ts';
import { evaluate, fit } from '../../src/ir/operation.ts';
import * as op from '../../src/ir/operations.ts';
import { range } from '../../src/ir/types.ts';
import { overloadsCalled } from '../../src/lower/operation-names.ts';
import { operandSource, picker } from '../rules/checker/inputs.ts';

const overloadOf = (key) => overloadsCalled(key)[0];

/** Runs an operation on 64-bit scalars as WebGL 2 would, and gives the first cases that differ from its evaluator. */
function mismatches(key, cases, { constants, alter } = {}) {
  const overload = overloadOf(key);
  const types = operandTypes(overload, 1);
  const module = lowered(overload, types, { target: 'webgl2' }, constants);
  alter?.(module);
  const calls = cases.map((operands) => operands.map((lane) => toWords(overload.scalar, lane)));
  const results = callable(module, { poison: true }).callEach(calls);
  const isWrong = (operands, index) => {
    const bits = BigInt(results[index][0]) | (BigInt(results[index][1]) << 32n);
    const actual = overload.result === 'double' ? bitsToDouble(bits) : fit[overload.result](bits);
    return !Object.is(
      actual,
      evaluate(
        overload,
        operands.map((lane) => [lane]),
        types,
      )[0],
    );
  };
  return cases.filter(isWrong).slice(0, 3);
}

function randomCases(key, count) {
  const next = operandSource(operandTypes(overloadOf(key), 1));
  return range(count).map(() => next().flat());
}

describe('operation counts', () => {
  const counts = countOperations('webgl2', 2000);
  const rows = (key, isConstant = false) =>
    counts.filter(({ operation, operands }) => operation === key && operands.includes('constant') === isConstant);
  const most = (field, ...subject) =>
    rows(...subject)
      .map((row) => row[field])
      .reduce((x, y) => Math.max(x, y));

  test.for([
    ['divide.uint64', 200],
    ['divide.int64', 200],
    ['add.double', 80],
    ['multiply.double', 110],
    ['divide.double', 300],
    ['sqrt.double', 400],
  ])('%s executes at most %i', ([key, limit]) => {
    expect(most('executed', key)).toBeLessThanOrEqual(limit);
  });

  test.for(['divide.uint64', 'divide.int64'])('%s by a constant executes at most 100', (key) => {
    expect(most('executed', key, true)).toBeLessThanOrEqual(100);
  });

  test.for(['add.double', 'multiply.double'])('%s is at most 200 long', (key) => {
    expect(most('size', key)).toBeLessThanOrEqual(200);
  });

  test.for(['dot4', 'matrixTimesMatrix', 'determinant', 'inverse'])('%s of doubles loops', (name) => {
    const overload = overloadOf(`${name}.double`);
    const [entry] = lowered(overload, operandTypes(overload, 4), { target: 'webgl2' }).entries;
    expect(codeSize(entry)).toBeLessThan(8 * most('size', 'multiply.double'));
  });
});

describe('hard cases', () => {
  test.for(['divide.uint64', 'remainder.uint64', 'divide.int64', 'remainder.int64'])('%s by constants', (key) => {
    const wrap = fit[overloadOf(key).scalar];
    const divisors = [
      3n,
      7n,
      -7n,
      64n,
      -64n,
      65535n,
      65537n,
      1_000_000_011n,
      2n ** 32n + 1n,
      2n ** 63n,
      2n ** 63n - 1n,
      -1n,
    ];
    for (const divisor of divisors.map(wrap)) {
      // A reciprocal that is too coarse fails first beside the last multiple.
      const tops = [0n, divisor, 2n ** 63n, -(2n ** 63n), 2n ** 64n].flatMap((top) => [top, top - (top % divisor)]);
      const cases = tops.flatMap((top) => [-2n, -1n, 0n, 1n].map((step) => [wrap(top + step), divisor]));
      expect(mismatches(key, cases, { constants: [undefined, divisor] })).toEqual([]);
    }
  });

  test('fma keeps what a rounded product loses', () => {
    const cases = randomCases('multiply.double', 4000).map(([x, y]) => [x, y, -x * y]);
    expect(mismatches('fma.double', cases)).toEqual([]);
  });

  test('quotients and roots that are exact, or one place away', () => {
    const pick = picker();
    const pairs = range(1500).map(() => [pick(2 ** 26) + 1, pick(2 ** 26) + 1]);
    const near = (x) => [x, x * (1 + 2 ** -52), x * (1 - 2 ** -53)];
    expect(
      mismatches(
        'divide.double',
        pairs.flatMap(([x, y]) => near(x * y).map((top) => [top, y])),
      ),
    ).toEqual([]);
    expect(
      mismatches(
        'sqrt.double',
        pairs.flatMap(([x]) => near(x * x).map((square) => [square])),
      ),
    ).toEqual([]);
  });
});

describe('a driver whose floats are off', () => {
  /** Moves every float result that is not zero by this many places. */
  const skew = (places) => (module) =>
    walkModule(module, (node) => {
      if (node.kind !== 'operation' || node.data.result !== 'float') return;
      const own = node.data;
      const move = (lane) => lane && bitsToFloat(floatToBits(lane) + places);
      // A conversion takes one of the two nearest floats, which findMSB relies on.
      if (own.operation !== op.toFloat) node.data = { ...own, whole: (...all) => evaluate(own, ...all).map(move) };
    });

  test.for(['divide.uint64', 'divide.double', 'sqrt.double'])('still gets %s right', (key) => {
    const cases = randomCases(key, 3000);
    for (const places of [-4, 4]) expect(mismatches(key, cases, { alter: skew(places) })).toEqual([]);
  });

  test('is caught when it is off by far more', () => {
    expect(mismatches('divide.double', randomCases('divide.double', 300), { alter: skew(2000) })).not.toEqual([]);
  });
});

describe('a machine with its own doubles', () => {
  const withoutBits = ['low', 'high', 'joinDouble'];
  const operationsIn = (module) => {
    const keys = new Set();
    walkModule(module, (node) => node.kind === 'operation' && keys.add(node.data.key));
    return [...keys];
  };

  test.for([
    ['floor', [[-1e-300], [Infinity], [-0], [2 ** 52 + 1]]],
    ['ceil', [[-0.25], [-Infinity]]],
    ['trunc', [[-0.75], [-0], [1e300]]],
    ['roundEven', [[2 ** 52 + 1], [0.49999999999999994], [-0.5], [2.5], [-3.5], [Infinity]]],
    ['sign', [[Number.NaN], [-0], [-5e-324]]],
    ['mix', [[1e300, 0.25, 1]]],
  ])('gets %s in doubles, without the traps', ([name, cases]) => {
    const overload = overloadOf(`${name}.double`);
    const types = operandTypes(overload, 1);
    const module = lowered(overload, types, { target: 'tgsi', lower: withoutBits });
    expect(operationsIn(module).filter((key) => /int/.test(key))).toEqual([]);
    const calls = cases.map((operands) => operands.map((lane) => [lane]));
    expect(callable(module).callEach(calls)).toEqual(calls.map((operands) => evaluate(overload, operands, types)));
  });

  test('has only the missing operation lowered', () => {
    const source = `#version 400
      uniform double x; uniform int e; out vec4 color;
      void main() { color = vec4(ldexp(x * x + x, e) / x); }`;
    const { lowerings } = compile(source, { target: 'tgsi', stage: 'fragment' });
    expect(lowerings.map(({ operation }) => operation)).toEqual(['ldexp.double']);
  });
});
