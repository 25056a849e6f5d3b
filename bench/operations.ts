// How many 32-bit operations the long lowerings take: executed on average, and written once every call is inlined.
// Copies, bit casts and packing are free, and a vector operation counts once for each lane.

import { fit, type Lane, type Operation, type Overload } from '../src/ir/operation.ts';
import * as op from '../src/ir/operations.ts';
import { numericType, range, type ScalarKind } from '../src/ir/types.ts';
import type { Options } from '../src/options.ts';
import { codeSize, Lowered } from './lowered.ts';

export interface OperationCount {
  /** Such as `divide.uint64`. */
  operation: string;
  /** How the operands are drawn. */
  operands: string;
  executed: number;
  size: number;
}

/** A Weyl sequence through an integer hash: the same on every run. */
export function randomWords(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const first = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
    return (second ^ (second >>> 15)) >>> 0;
  };
}

export function countOperations(options: Options = { target: 'webgl2' }, samples = 20_000): OperationCount[] {
  const word = randomWords(1);
  const long = (): bigint => (BigInt(word()) << 32n) | BigInt(word());
  const ofAnyWidth = (): bigint => (long() | (1n << 63n)) >> BigInt(word() % 64);
  const positive = (): number => (1 + Number(long() >> 12n) / 2 ** 52) * 2 ** ((word() % 41) - 20);
  const real = (): number => (word() & 1 ? positive() : -positive());

  function count(
    operation: Operation,
    scalar: ScalarKind,
    operands: string,
    draws: (Lane | (() => Lane))[],
  ): OperationCount {
    const overload = operation.overloads.get(scalar) as Overload;
    const types = overload.operands.map((kind) => numericType(kind));
    const constants = draws.map((draw) => (typeof draw === 'function' ? undefined : draw));
    const lowered = new Lowered(overload, types, options, constants);
    lowered.run(
      range(samples).map(() => draws.map((draw) => [fit[scalar](typeof draw === 'function' ? draw() : draw)])),
    );
    const size = codeSize(lowered.module.entries[0]);
    return { operation: overload.key, operands, executed: lowered.executed / samples, size };
  }

  const exponents = 'exponents within ±20';
  return [
    ...(['uint64', 'int64'] as const).flatMap((scalar) => [
      count(op.divide, scalar, '64 random bits by a divisor of 1 to 64 bits, each width as likely', [long, ofAnyWidth]),
      count(op.divide, scalar, '64 random bits by 32 random bits', [long, () => BigInt(word())]),
      // A short divisor, and two whose reciprocals round in opposite directions.
      ...[10n, 1_000_000_007n, 1_000_000_011n].map((divisor) =>
        count(op.divide, scalar, `64 random bits by the constant ${divisor}`, [long, divisor]),
      ),
    ]),
    ...[op.add, op.subtract, op.multiply, op.divide].map((each) => count(each, 'double', exponents, [real, real])),
    count(op.sqrt, 'double', exponents, [positive]),
    count(op.fma, 'double', exponents, [real, real, real]),
  ];
}
