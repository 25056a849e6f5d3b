// Turns values, keyed by the names in the source, into what the graphics API takes.

import type { Reflection } from '../api/reflection.ts';
import { type EncodedCall, UniformStore, type UniformValues } from './uniform-store.ts';

export interface EncodedUniforms {
  /** GLSL: one `gl.uniform*` call each, by emitted name and type. */
  calls: EncodedCall[];
  /** GLSL: a block, by its emitted name. WGSL: a `var<uniform>`. Register machines: a stage's constant registers. */
  buffers: { name?: string; group?: number; binding?: number; bytes: ArrayBuffer }[];
}

/** A missing key takes the uniform's initializer, else zero. A key that the program does not have throws. */
export function encodeUniforms<Uniforms>(
  reflection: Reflection<Uniforms>,
  values: UniformValues<Uniforms>,
): EncodedUniforms {
  const store = new UniformStore(reflection);
  store.set(values as UniformValues);
  const buffers = reflection.buffers.flatMap(({ kind, name, emittedName, group, binding }, index) =>
    kind === 'uniform' ? { name: emittedName ?? name, group, binding, bytes: store.blocks[index].view.buffer } : [],
  );
  return { calls: [...store.leaves.values()].flatMap(({ calls }) => calls), buffers };
}
