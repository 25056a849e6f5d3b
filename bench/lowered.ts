// One operation, lowered for a target and ready to run on the CPU. Operands and results keep their source types.

import { Interpreter, type InterpreterOptions } from '../src/execute/interpreter/interpreter.ts';
import { operationCount } from '../src/execute/interpreter/operations.ts';
import { Builder } from '../src/ir/builder.ts';
import { bitsToDouble, doubleToBits } from '../src/ir/ieee.ts';
import { type Module, type Procedure, walk } from '../src/ir/module.ts';
import { fit, type Lane, type Overload, resultType } from '../src/ir/operation.ts';
import { isWide, type NumericType, range, type ScalarKind } from '../src/ir/types.ts';
import { legalise } from '../src/lower/legalise.ts';
import { moduleComputing } from '../src/lower/trial.ts';
import type { Options } from '../src/options.ts';
import { startCompilation } from '../src/pipeline.ts';

const BATCH = 1024;

/** One list of lanes for each operand. */
export type Operands = readonly (readonly Lane[])[];

/** The operations written in a procedure, with a callee's counted at every call, since drivers inline them. */
export function codeSize({ body }: Procedure): number {
  let size = 0;
  walk(body, (node) => {
    size += node.kind === 'operation' ? operationCount(node) : node.kind === 'call' ? codeSize(node.data) : 0;
  });
  return size;
}

export class Lowered {
  readonly module: Module;
  readonly #interpreter: Interpreter;
  readonly #types: readonly NumericType[];
  readonly #result: ScalarKind;
  readonly #isSplit: (scalar: ScalarKind) => boolean;
  readonly #usesPairs: boolean;

  /** An operand with an entry in `constants` is that constant in every lane, whatever `run` is given for it. */
  constructor(
    overload: Overload,
    types: readonly NumericType[],
    options: Options,
    constants: readonly (Lane | undefined)[] = [],
    mode: InterpreterOptions = { poison: true },
  ) {
    const compilation = startCompilation(options);
    const known = types.map((type, index) => {
      const b = new Builder();
      const constant = constants[index];
      return constant === undefined ? b.temporary('unknown', type) : b.literal(type, constant);
    });
    const source = moduleComputing(overload.operation.name, types, (b, all) => b.operate(overload, all), known);
    this.module = legalise(source, compilation);
    this.#interpreter = new Interpreter(this.module, BATCH, mode);
    this.#types = types;
    this.#result = resultType(overload, types).scalar;
    this.#isSplit = (scalar) => isWide(scalar) && !compilation.profile.fragment?.scalars.includes(scalar);
    this.#usesPairs = options.doubles === 'fast';
  }

  /** The 32-bit operations executed by every `run` so far. */
  get executed(): number {
    return this.#interpreter.operations;
  }

  run(cases: readonly Operands[]): Lane[][] {
    const interpreter = this.#interpreter;
    const { parameters } = this.module.entries[0];
    return range(Math.ceil(cases.length / BATCH)).flatMap((index) => {
      const batch = cases.slice(index * BATCH, (index + 1) * BATCH);
      batch.forEach((operands, invocation) => {
        operands.forEach((lanes, place) => {
          interpreter.write(parameters[place], invocation, this.#store(this.#types[place].scalar, lanes));
        });
      });
      interpreter.run(batch.length);
      return batch.map((_, invocation) => this.#load(interpreter.result(invocation)));
    });
  }

  #store(scalar: ScalarKind, lanes: readonly Lane[]): readonly Lane[] {
    if (!this.#isSplit(scalar)) return lanes;
    return lanes.flatMap((lane) => {
      if (typeof lane === 'number' && this.#usesPairs) return [lane, lane - Math.fround(lane) || 0];
      const bits = typeof lane === 'bigint' ? BigInt.asUintN(64, lane) : doubleToBits(lane);
      return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
    });
  }

  #load(stored: Lane[]): Lane[] {
    const scalar = this.#result;
    if (!this.#isSplit(scalar)) return stored;
    return range(stored.length / 2).map((lane) => {
      const [first, second] = stored.slice(2 * lane) as number[];
      if (scalar === 'double' && this.#usesPairs) return second ? first + second : first;
      const bits = BigInt(first) | (BigInt(second) << 32n);
      return scalar === 'double' ? bitsToDouble(bits) : fit[scalar](bits);
    });
  }
}
