// Runs the elementary functions of doubles as a target gets them, and measures their errors.

import type { Target } from '../../../src/api/options.ts';
import { startCompilation } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { toWords } from '../../../src/execute/host/bindings.ts';
import { callable } from '../../../src/execute/run.ts';
import { operandTypes } from '../../../src/explain/chain.ts';
import { bitsToDouble } from '../../../src/ir/ieee.ts';
import type { Overload } from '../../../src/ir/operation.ts';
import { legalise } from '../../../src/lower/legalise.ts';
import { operationsByName } from '../../../src/lower/operation-names.ts';
import { moduleComputing } from '../../../src/lower/trial.ts';
import { errorInUlps, trueValue } from './reference.ts';
import { everydayArguments } from './samples.ts';

export const overloadOf = (name: string) => operationsByName.get(name)?.overloads.get('double') as Overload;

/** The function on a target that keeps doubles as words, with what GLSL leaves undefined poisoned. */
export function loweredFunction(name: string, target: Target = 'webgl2') {
  const overload = overloadOf(name);
  const source = moduleComputing(name, operandTypes(overload, 1), (b, operands) => b.operate(overload, operands));
  const module = legalise(source, startCompilation(everything, { target }));
  const runner = callable(module, { poison: true });
  const results = (calls: readonly number[][]): number[] =>
    runner
      .callEach(calls.map((operands) => operands.map((operand) => toWords('double', operand))))
      .map(([low, high]) => bitsToDouble((BigInt(high) << 32n) | BigInt(low)));
  return { module, runner, results };
}

export function measureErrors(name: string, calls: readonly number[][]) {
  const errors = loweredFunction(name)
    .results(calls)
    .map((result, index) => errorInUlps(result, trueValue(name, calls[index][0], calls[index][1])));
  const worst = errors.reduce((most, error) => Math.max(most, error));
  const correct = errors.filter((error) => error <= 0.5).length / calls.length;
  return { worst, worstAt: calls[errors.indexOf(worst)], correct };
}

/** The mean number of 32-bit operations that a call with everyday arguments executes. */
export function meanOperations(name: string, target?: Target): number {
  const { runner, results } = loweredFunction(name, target);
  const { length } = results(everydayArguments(name, 256));
  return runner.operations / length;
}
