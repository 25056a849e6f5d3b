// Runs the elementary functions of fast doubles as a target gets them, and measures their errors.

import type { Target } from '../../../src/api/options.ts';
import { startCompilation } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { callable } from '../../../src/execute/run.ts';
import { operandTypes } from '../../../src/explain/chain.ts';
import { range } from '../../../src/ir/types.ts';
import { legalise } from '../../../src/lower/legalise.ts';
import { pairFunctionRules } from '../../../src/lower/rules/pair-functions.ts';
import { moduleComputing } from '../../../src/lower/trial.ts';
import { picker } from '../../rules/checker/inputs.ts';
import { overloadOf } from './measure.ts';
import { errorInUlps, trueValue } from './reference.ts';
import { everydayArguments } from './samples.ts';

const split = (x: number): number[] => [Math.fround(x), Math.fround(x - Math.fround(x)) || 0];
export const nearestPair = (x: number): number => split(x)[0] + split(x)[1];

export function functionOnPairs(name: string, target: Target = 'webgl2', fastMath = false) {
  const overload = overloadOf(name);
  const source = moduleComputing(name, operandTypes(overload, 1), (b, operands) => b.operate(overload, operands));
  const module = legalise(source, startCompilation(everything, { target, doubles: 'fast' }));
  const runner = callable(module, { fastMath });
  const results = (calls: readonly number[][]): number[] =>
    runner.callEach(calls.map((operands) => operands.map(split))).map(([head, tail]) => Number(head) + Number(tail));
  return { module, runner, results };
}

/** Quick, and right to some 52 bits. */
export const hostFunction = (name: string): ((...operands: number[]) => number) =>
  ({
    radians: (x: number) => (x * Math.PI) / 180,
    degrees: (x: number) => (x * 180) / Math.PI,
    exp2: (x: number) => 2 ** x,
  })[name] ?? Math[name as 'pow'];

/** Operands inside the row's domain that have a result: of any size, everyday ones, and near 1 and multiples of pi/2. */
export function pairArguments(name: string, count: number): number[][] {
  const pick = picker();
  const fraction = (): number => (pick(2 ** 26) + pick(2 ** 26) / 2 ** 26) / 2 ** 26;
  const draws = [
    () => (1 + fraction()) * 2 ** (pick(180) - 70),
    () => fraction() * 2 ** pick(8),
    () => fraction() * 2 ** pick(21),
    () => 1 + (fraction() - 0.5) * 2 ** -pick(40),
    () => ((pick(40) * Math.PI) / 2) * (1 + fraction() * 2 ** -pick(24)),
  ];
  const draw = (): number => nearestPair(draws[pick(draws.length)]() * (pick(2) ? 1 : -1));
  const { accuracy } = pairFunctionRules.filter(({ operation }) => operation.name === name)[0];
  const calls: number[][] = [];
  while (calls.length < count) {
    const operands = range(overloadOf(name).operands.length).map(draw);
    const size = Math.abs(hostFunction(name)(...operands));
    if (accuracy.domain?.test(...operands) && size > 2 ** -70 && size < 2 ** 110) calls.push(operands);
  }
  return calls;
}

/** The fewest right bits in any result, by the BigInt reference. An error of n ulps is at most n * 2^-52 of the value. */
export function fewestBits(name: string, count: number, target?: Target, fastMath?: boolean): number {
  const calls = pairArguments(name, count);
  const errors = functionOnPairs(name, target, fastMath)
    .results(calls)
    .map((result, index) => errorInUlps(result, trueValue(name, calls[index][0], calls[index][1])));
  return 52 - Math.log2(errors.reduce((most, error) => Math.max(most, error)));
}

/** The mean number of 32-bit operations that a call with everyday arguments executes. */
export function meanOperationsOnPairs(name: string, target?: Target): number {
  const { runner, results } = functionOnPairs(name, target);
  const { length } = results(everydayArguments(name, 256));
  return runner.operations / length;
}
