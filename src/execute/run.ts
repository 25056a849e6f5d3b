// Runs IR on given values, for tests of passes and rules: one procedure, or one stage without a rasteriser.

import type { Module } from '../ir/module.ts';
import type { Lane } from '../ir/operation.ts';
import { sourceOf } from '../ir/variable.ts';
import { type Scalar, StageBindings, type Values } from './host/bindings.ts';
import { BATCH_WIDTH } from './interpreter/batch.ts';
import { Interpreter, type InterpreterOptions } from './interpreter/interpreter.ts';
import type { Texture } from './textures/texture.ts';

/** For each parameter, its scalars in order. */
export type Arguments = readonly (readonly Scalar[])[];

export interface CallOptions extends InterpreterOptions {
  /** Each four invocations are a square of pixels, bottom row first. Otherwise every derivative is zero. */
  inQuads?: boolean;
}

export interface Callable {
  /** Calls it once for each list of arguments, and gives the scalars of each result. */
  callEach(calls: readonly Arguments[]): Lane[][];
  call(...operands: Arguments): Lane[];
  /** Scalar operations executed by all the calls so far. */
  readonly operations: number;
}

/** Compiles a procedure of the module, its entry by default, to be called any number of times. */
export function callable(module: Module, options: CallOptions = {}, procedure = module.entries[0]): Callable {
  const interpreter = new Interpreter({ ...module, entries: [procedure] }, BATCH_WIDTH, options);
  const [{ parameters }] = interpreter.module.entries;
  interpreter.batch.inQuads = options.inQuads ?? false;
  function callEach(calls: readonly Arguments[]): Lane[][] {
    return inBatches(calls, (batch) => {
      batch.forEach((operands, invocation) => {
        for (let index = 0; index < operands.length; index++) {
          interpreter.write(parameters[index], invocation, operands[index]);
        }
      });
      interpreter.run(batch.length);
      return batch.map((_, invocation) => interpreter.result(invocation));
    });
  }
  return {
    callEach,
    call: (...operands) => callEach([operands])[0],
    get operations() {
      return interpreter.operations;
    },
  };
}

export interface StageRun extends CallOptions {
  /** By leaf, such as `lights[1].pos`; or by variable, with all its scalars. Names that the stage lacks are ignored. */
  uniforms?: Values;
  /** One entry for each invocation, named as `uniforms` are. What is left out is zero. */
  inputs?: readonly Values[];
  /** By unit. */
  textures?: readonly (Texture | undefined)[];
}

export interface StageResult {
  /** For each invocation, the scalars of each output variable; undefined if it was discarded. */
  outputs: (Record<string, Lane[]> | undefined)[];
  /** Scalar operations executed, summed over the invocations. */
  operations: number;
}

export function runStage(module: Module, run: StageRun = {}): StageResult {
  const { uniforms = {}, inputs = [{}], textures = [], inQuads = false } = run;
  const stage = new Interpreter(module, Math.min(inputs.length, BATCH_WIDTH), run);
  const { batch } = stage;
  Object.assign(batch, { textures, inQuads });
  new StageBindings(stage, 'uniform').setAll(uniforms);
  const bindings = new StageBindings(stage, 'input');
  const written = module.variables.filter(({ storage }) => storage === 'output');
  const outputs = inBatches(inputs, (invocations) => {
    for (const { variable } of bindings.leaves.values()) stage.clear(variable);
    for (const [invocation, values] of invocations.entries()) bindings.setAll(values, invocation);
    batch.helpers.fill(0);
    stage.run(invocations.length);
    return invocations.map((_, invocation) =>
      batch.discarded[invocation]
        ? undefined
        : Object.fromEntries(written.map((output) => [sourceOf(output).name, stage.read(output, invocation)])),
    );
  });
  return { outputs, operations: stage.operations };
}

function inBatches<Input, Output>(inputs: readonly Input[], run: (batch: readonly Input[]) => Output[]): Output[] {
  const outputs: Output[] = [];
  for (let start = 0; start < inputs.length; start += BATCH_WIDTH) {
    outputs.push(...run(inputs.slice(start, start + BATCH_WIDTH)));
  }
  return outputs;
}
