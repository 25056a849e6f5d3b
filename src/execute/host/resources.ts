// Gives a program the uniforms, buffers and textures that a caller names.

import { leavesOf } from '../../ir/leaves.ts';
import { isTexture } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { nearest } from '../../support/nearest.ts';
import { ExecutionError } from '../error.ts';
import { blockNames, layOutVariable, readVariable } from '../interpreter/memory.ts';
import { scalarCount } from '../interpreter/scalars.ts';
import { type Sampling, type Texture, withSampling } from '../textures/texture.ts';
import type { Scalar, Values } from './bindings.ts';
import type { Loaded } from './load.ts';
import { ProgramState } from './state.ts';

/** A scalar, the lanes of a leaf, or a whole array or struct. */
export type UniformValue = Scalar | ArrayLike<UniformValue> | { readonly [member: string]: UniformValue };

/** A buffer, a texture or a sampler goes by its name. One of WGSL may go by its group and binding instead, as in `'0:2'`. */
export interface Resources<Image = Texture> {
  uniforms?: Readonly<Record<string, UniformValue>>;
  /** Storage buffers, which are written in place, and WGSL's uniform buffers. Each is laid out as the source says. */
  buffers?: Readonly<Record<string, ArrayBuffer | ArrayBufferView>>;
  textures?: Readonly<Record<string, Image>>;
  /** WGSL's samplers. One that is left out samples each texture as that texture says. */
  samplers?: Readonly<Record<string, Sampling>>;
}

const viewOf = (bytes: ArrayBuffer | ArrayBufferView): DataView =>
  ArrayBuffer.isView(bytes) ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength) : new DataView(bytes);

const slotOf = ({ qualifiers }: Variable): string => `${qualifiers.set}:${qualifiers.binding}`;

/** Keys each entry by the names that it stands for. Variables that no entry point uses together may share a binding. */
function byName<Value>(given: Readonly<Record<string, Value>>, declared: readonly Variable[]): Map<string, Value> {
  return new Map(
    Object.entries(given).flatMap(([key, value]) => {
      if (!declared.length) return [[key, value]];
      const found = declared.filter((variable) => variable.name === key || slotOf(variable) === key);
      if (found.length) return found.map(({ name }): [string, Value] => [name, value]);
      const keys = declared.flatMap((variable) => [variable.name, slotOf(variable)]);
      throw new ExecutionError(`the source binds nothing as '${key}'; the nearest is '${nearest(key, keys)}'`);
    }),
  );
}

/** Takes arrays and structs apart, down to lists of scalars. */
function flatten(name: string, value: UniformValue): [string, Values[string]][] {
  if (typeof value !== 'object') return [[name, value]];
  if (!Array.isArray(value) && !ArrayBuffer.isView(value) && !(typeof value.length === 'number' && 0 in value))
    return Object.entries(value).flatMap(([member, inner]) => flatten(`${name}.${member}`, inner));
  const elements = Array.from(value as ArrayLike<UniformValue>);
  if (elements.every((element) => typeof element !== 'object')) return [[name, elements]];
  return elements.flatMap((element, index) => flatten(`${name}[${index}]`, element));
}

/** Each leaf is set by itself, since a target may keep them anywhere. */
function leavesIn(variable: Variable, bytes: DataView): [string, Values[string]][] {
  const { size } = layOutVariable(variable);
  if (bytes.byteLength < size)
    throw new ExecutionError(`'${variable.name}' takes ${size} bytes, and its buffer has ${bytes.byteLength}`);
  const lanes = readVariable(variable, bytes);
  return leavesOf(variable).map(({ name, type }) => [name, lanes.splice(0, scalarCount(type))]);
}

function bindTextures(state: ProgramState, { declared, pairs = [] }: Loaded, resources: Resources): void {
  const { textures = {}, samplers = {} } = resources;
  const bound = new Map<string, Texture>([
    ...byName(textures, declared),
    ...Array.from(byName(samplers, declared), ([name, sampling]): [string, Texture] => [
      name,
      { ...sampling, levels: [] },
    ]),
  ]);
  for (const [name, texture] of bound) {
    // A module's entry points share its resources, and each uses only some.
    const isSpare = declared.some((each) => each.name === name && isTexture(each.type)) && !state.leaf(name);
    if (!isSpare) state.bind(name, texture);
  }
  for (const { name, textureName = '', samplerName = '' } of pairs) {
    const texture = bound.get(textureName);
    if (texture) state.bind(name, withSampling(texture, bound.get(samplerName)));
  }
}

function bindStorage(program: Loaded, buffers: ReadonlyMap<string, ArrayBuffer | ArrayBufferView>): void {
  const named = [...buffers].flatMap(([name, bytes]) =>
    (program.views.find((names) => names.includes(name)) ?? [name]).map((each) => [each, bytes] as const),
  );
  const views = new Map([...named, ...buffers].map(([name, bytes]) => [program.blockName(name), viewOf(bytes)]));
  const find = (emitted: string): DataView => {
    const view = views.get(emitted);
    if (view) return view;
    const name = program.blocks?.find((each) => program.blockName(each) === emitted) ?? emitted;
    throw new ExecutionError(`the storage block '${name}' has no bytes; give them in buffers`);
  };
  for (const { module, batch } of Object.values(program.stages)) {
    for (const variable of module.variables.filter(({ storage }) => storage === 'buffer'))
      batch.memory.set(variable, blockNames(variable).map(find));
  }
}

/** The caller flushes the state that this gives. `uniforms` win over the bytes of a uniform buffer. */
export function bindResources(program: Loaded, resources: Resources): ProgramState {
  const { declared } = program;
  const state = new ProgramState(program);
  const buffers = byName(resources.buffers ?? {}, declared);
  bindTextures(state, program, resources);
  bindStorage(program, buffers);
  const uniformBuffers = declared.filter(({ storage, type }) => storage === 'uniform' && !isTexture(type));
  const fromBytes = uniformBuffers.flatMap((variable) => {
    const bytes = buffers.get(variable.name);
    return bytes ? leavesIn(variable, viewOf(bytes)) : [];
  });
  const fromValues = Object.entries(resources.uniforms ?? {}).flatMap(([name, value]) => flatten(name, value));
  const leaves = new Set(uniformBuffers.flatMap((variable) => leavesOf(variable).map(({ name }) => name)));
  for (const [name, value] of [...fromBytes, ...fromValues]) {
    const isSpare = !state.leaf(name) && (leaves.has(name) || leaves.has(`${name}[0]`));
    if (!isSpare) state.set(name, value);
  }
  return state;
}
