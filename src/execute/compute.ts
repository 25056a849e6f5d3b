// Runs a compute shader, one workgroup after another, each with all its invocations in lockstep.

import type { Source } from '../api/options.ts';
import type { BuiltIn } from '../ir/built-ins.ts';
import type { Module } from '../ir/module.ts';
import { range } from '../ir/types.ts';
import type { Storage, Variable } from '../ir/variable.ts';
import { ExecutionError } from './error.ts';
import { type LoadOptions, load } from './host/load.ts';
import { bindResources, type Resources } from './host/resources.ts';
import type { Interpreter } from './interpreter/interpreter.ts';
import { layOutVariable } from './interpreter/memory.ts';
import { inputsRead } from './raster/connect.ts';

/** A texture that is an image is its first level, and is written in place. */
export interface DispatchOptions extends LoadOptions, Resources, Omit<Source, 'source' | 'stage'> {
  /** How many along x, y and z; 1 where absent. */
  workgroups?: readonly number[];
}

/** The place of the nth cell of a grid, with x running fastest. */
const placeIn = ([width, height]: readonly number[], index: number): number[] => [
  index % width,
  Math.floor(index / width) % height,
  Math.floor(index / (width * height)),
];

/** Where an invocation stands in a dispatch. */
interface GridPlace {
  readonly counts: readonly number[];
  readonly size: readonly number[];
  readonly group: readonly number[];
  readonly local: readonly number[];
  readonly invocation: number;
}

const SYSTEM_VALUES: Partial<Record<BuiltIn, (place: GridPlace) => readonly number[]>> = {
  workgroupCount: ({ counts }) => counts,
  workgroupId: ({ group }) => group,
  localInvocationId: ({ local }) => local,
  localInvocationIndex: ({ invocation }) => [invocation],
  globalInvocationId: ({ group, size, local }) => local.map((lane, axis) => group[axis] * size[axis] + lane),
};

const variablesIn = ({ variables }: Module, storage: Storage): Variable[] =>
  variables.filter((own) => own.storage === storage);

/** Throws a CompileError or an ExecutionError. */
export function dispatch(source: string, options: DispatchOptions = {}): void {
  const { workgroups = [], fileName, language, entryPoint } = options;
  const program = load([{ source, stage: 'compute', fileName, language, entryPoint }], options);
  const stage = program.stages.compute as Interpreter;
  const { batch, module } = stage;
  bindResources(program, options).flush(0);

  const counts = range(3).map((axis) => workgroups[axis] ?? 1);
  const size = module.settings.workgroupSize ?? [1, 1, 1];
  const inputs = variablesIn(module, 'input');
  const unknown = [...inputsRead(module)].find(({ builtIn }) => builtIn && !SYSTEM_VALUES[builtIn]);
  if (unknown) throw new ExecutionError(`the executor lacks ${unknown.name}; test this shader on a GPU`);
  for (let index = 0; index < counts[0] * counts[1] * counts[2]; index++) {
    const group = placeIn(counts, index);
    for (const variable of variablesIn(module, 'shared')) {
      batch.memory.set(variable, [new DataView(new ArrayBuffer(layOutVariable(variable).size))]);
    }
    for (let invocation = 0; invocation < batch.width; invocation++) {
      const place = { counts, size, group, local: placeIn(size, invocation), invocation };
      for (const input of inputs) {
        const lanes = input.builtIn && SYSTEM_VALUES[input.builtIn]?.(place);
        if (lanes) stage.write(input, invocation, lanes);
      }
    }
    stage.run(batch.width);
  }
}
