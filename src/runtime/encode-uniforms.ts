// Turns values, keyed by the names in the source, into what the graphics API takes.

import type { Reflection } from '../link/reflection.ts';
import { nearest } from './nearest.ts';
import { placeWords, shapeOf, type Value, wordCount, writeWords } from './words.ts';

export interface EncodedUniforms {
  /** GLSL: one `gl.uniform*` call each, by emitted name and type. */
  calls: { name: string; type: string; data: Float32Array | Int32Array | Uint32Array }[];
  /** GLSL: a block, by its emitted name. WGSL: a `var<uniform>`. Register machines: a stage's constant registers. */
  buffers: { name?: string; group?: number; binding?: number; bytes: ArrayBuffer }[];
}

export function unknownUniform({ uniforms, samplers }: Reflection, key: string): Error {
  if (samplers.some(({ name }) => name === key))
    return new Error(`'${key}' is a sampler; bind it through reflection.samplers`);
  const suggestion = nearest(
    key,
    uniforms.map(({ name }) => name),
  );
  return new Error(
    `the program has no uniform '${key}'; ${suggestion ? `the nearest is '${suggestion}'` : 'it has none at all'}`,
  );
}

/** A missing key takes the uniform's initializer, else zero. A key that the program does not have throws. */
export function encodeUniforms(reflection: Reflection, values: Record<string, Value>): EncodedUniforms {
  const given = new Map(Object.entries(values));
  const views = reflection.buffers.map(({ kind, size, literals = [] }) => {
    const bytes = new ArrayBuffer(kind === 'uniform' ? size : 0);
    for (const { offset, words } of literals) new Uint32Array(bytes).set(words, offset / 4);
    return new DataView(bytes);
  });
  const calls: EncodedUniforms['calls'] = [];
  for (const uniform of reflection.uniforms) {
    const shape = shapeOf(uniform.type);
    const words = new Uint32Array(uniform.initial ?? new Array(wordCount(shape)));
    const value = given.get(uniform.name);
    if (value !== undefined) writeWords(new DataView(words.buffer), uniform, shape, value);
    given.delete(uniform.name);
    for (const place of uniform.places ?? []) placeWords(views[place.buffer], place, shape, words);
    let start = 0;
    for (const { name, type, words: count } of uniform.calls ?? []) {
      const { kind } = shapeOf(type);
      const own = words.slice(start, start + count);
      start += count;
      // WebGL 1 keeps a uint in a float.
      const asFloats = shape.kind === 'u' ? new Float32Array(own) : new Float32Array(own.buffer);
      calls.push({ name, type, data: kind === 'f' ? asFloats : kind === 'u' ? own : new Int32Array(own.buffer) });
    }
  }
  for (const key of given.keys()) throw unknownUniform(reflection, key);
  const buffers = reflection.buffers.flatMap(({ kind, name, emittedName, group, binding }, index) =>
    kind === 'uniform' ? { name: emittedName ?? name, group, binding, bytes: views[index].buffer } : [],
  );
  return { calls, buffers };
}
