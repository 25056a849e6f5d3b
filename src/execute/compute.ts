// Runs a compute shader, one workgroup after another, each with all its invocations in lockstep.

import type { Source } from '../api/options.ts';
import type { BuiltIn } from '../ir/built-ins.ts';
import type { Module } from '../ir/module.ts';
import { range } from '../ir/types.ts';
import type { Storage, Variable } from '../ir/variable.ts';
import { ExecutionError } from './error.ts';
import type { Values } from './host/bindings.ts';
import { type LoadOptions, load } from './host/load.ts';
import { ProgramState } from './host/state.ts';
import type { Interpreter } from './interpreter/interpreter.ts';
import { blockNames, layOutVariable } from './interpreter/memory.ts';
import type { Texture } from './textures/texture.ts';

export interface DispatchOptions extends LoadOptions, Pick<Source, 'fileName'> {
  /** How many along x, y and z; 1 where absent. */
  workgroups?: readonly number[];
  uniforms?: Values;
  /** By the block's name, laid out as the source says. They are written in place. */
  buffers?: Readonly<Record<string, ArrayBuffer | ArrayBufferView>>;
  /** By the name of the sampler or the image. An image is its first level, and is written in place. */
  textures?: Readonly<Record<string, Texture>>;
}

const viewOf = (bytes: ArrayBuffer | ArrayBufferView): DataView =>
  ArrayBuffer.isView(bytes) ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength) : new DataView(bytes);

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
  const { workgroups = [], uniforms = {}, buffers = {}, textures = {}, fileName } = options;
  const program = load([{ source, stage: 'compute', fileName }], options);
  const stage = program.stages.compute as Interpreter;
  const { batch, module } = stage;
  const state = new ProgramState(program);
  for (const [name, texture] of Object.entries(textures)) state.bind(name, texture);
  for (const [name, value] of Object.entries(uniforms)) state.set(name, value);
  state.flush(0);

  const views = new Map(Object.entries(buffers).map(([name, bytes]) => [program.blockName(name), viewOf(bytes)]));
  for (const variable of variablesIn(module, 'buffer')) {
    const find = (name: string): DataView => {
      const view = views.get(name);
      if (!view) throw new ExecutionError(`the storage block '${name}' has no bytes; give them in buffers`);
      return view;
    };
    batch.memory.set(variable, blockNames(variable).map(find));
  }

  const counts = range(3).map((axis) => workgroups[axis] ?? 1);
  const size = module.settings.workgroupSize ?? [1, 1, 1];
  const inputs = variablesIn(module, 'input');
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
