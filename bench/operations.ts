// How many 32-bit operations the long lowerings take: executed on average, and written once every call is inlined.
// Copies, bit casts and packing are free, and a vector operation counts once for each lane.

import type { Options, Target } from '../src/api/options.ts';
import { startCompilation } from '../src/compiler/build-program.ts';
import { everything } from '../src/compiler/everything.ts';
import { toWords } from '../src/execute/host/bindings.ts';
import { operationCount } from '../src/execute/interpreter/operations.ts';
import { callable } from '../src/execute/run.ts';
import { operandTypes } from '../src/explain/chain.ts';
import { type Module, type Procedure, walk } from '../src/ir/module.ts';
import type { Lane, Operation, Overload } from '../src/ir/operation.ts';
import * as op from '../src/ir/operations.ts';
import type { ScalarKind } from '../src/ir/scalars.ts';
import { type NumericType, range } from '../src/ir/types.ts';
import { legalise } from '../src/lower/legalise.ts';
import { moduleComputing } from '../src/lower/trial.ts';
import { loweredFunction, meanOperations } from '../test/lower/maths/measure.ts';
import { FUNCTIONS } from '../test/lower/maths/samples.ts';
import { picker } from '../test/rules/checker/inputs.ts';

export interface OperationCount {
  /** Such as `divide.uint64`. */
  operation: string;
  /** How the operands are drawn. */
  operands: string;
  executed: number;
  size: number;
}

/** A function that draws an operand, or a constant that the compiler sees. */
type Draw = (() => Lane) | bigint;

/** The operations written in a procedure, with a callee's counted at every call, since drivers inline them. */
export function codeSize({ body }: Procedure): number {
  let size = 0;
  walk(body, (node) => {
    size += node.kind === 'operation' ? operationCount(node) : node.kind === 'call' ? codeSize(node.data) : 0;
  });
  return size;
}

/** A module whose entry computes one operation on the target. An operand with an entry in `constants` is that. */
export function lowered(
  overload: Overload,
  types: readonly NumericType[],
  options: Options,
  constants: readonly (Lane | undefined)[] = [],
): Module {
  const source = moduleComputing('subject', types, (b, operands) =>
    b.apply(overload.operation, ...operands.map((operand, index) => constants[index] ?? operand)),
  );
  return legalise(source, startCompilation(everything, options));
}

/** The target must keep 64-bit values as words. */
export function countOperations(target: Target = 'webgl2', samples = 20_000): OperationCount[] {
  const pick = picker();
  const bits = (width: number): bigint => range(width).reduce((all) => all * 2n + BigInt(pick(2)), 0n);
  const long = (): bigint => bits(64);
  const ofAnyWidth = (): bigint => (long() | (1n << 63n)) >> bits(6);
  const positive = (): number => (1 + Number(bits(52)) / 2 ** 52) * 2 ** (pick(41) - 20);
  const real = (): number => (pick(2) ? positive() : -positive());

  function count(operation: Operation, scalar: ScalarKind, operands: string, draws: Draw[]): OperationCount {
    const overload = operation.overloads.get(scalar) as Overload;
    const constants = draws.map((draw) => (typeof draw === 'bigint' ? draw : undefined));
    const module = lowered(overload, operandTypes(overload, 1), { target }, constants);
    const routine = callable(module);
    const call = (): number[][] => draws.map((draw) => toWords(scalar, typeof draw === 'bigint' ? draw : draw()));
    routine.callEach(range(samples).map(call));
    const [executed, size] = [routine.operations / samples, codeSize(module.entries[0])];
    return { operation: overload.key, operands, executed, size };
  }

  function countElementary(name: string): OperationCount {
    const { module } = loweredFunction(name, target);
    const [executed, size] = [meanOperations(name, target), codeSize(module.entries[0])];
    return { operation: `${name}.double`, operands: 'everyday arguments', executed, size };
  }

  const exponents = 'exponents within ±20';
  return [
    ...(['uint64', 'int64'] as const).flatMap((scalar) => [
      count(op.divide, scalar, '64 random bits by a divisor of 1 to 64 bits, each width as likely', [long, ofAnyWidth]),
      count(op.divide, scalar, '64 random bits by 32 random bits', [long, () => bits(32)]),
      // A short divisor, and two whose reciprocals round in opposite directions.
      ...[10n, 1_000_000_007n, 1_000_000_011n].map((divisor) =>
        count(op.divide, scalar, `64 random bits by the constant ${divisor}`, [long, divisor]),
      ),
    ]),
    ...[op.add, op.subtract, op.multiply, op.divide].map((each) => count(each, 'double', exponents, [real, real])),
    count(op.sqrt, 'double', exponents, [positive]),
    count(op.fma, 'double', exponents, [real, real, real]),
    ...FUNCTIONS.map(countElementary),
  ];
}
