// Turns values into the `uniforms` of a three.js ShaderMaterial, which mirror the emitted declarations: an object for
// a struct, a list for an array of structs or of samplers, and one flat list for an array of anything else.

import type { Reflection } from '../link/reflection.ts';
import { UniformStore, type UniformValues } from './uniform-store.ts';
import { shapeOf, wordCount } from './words.ts';

export type ThreeUniforms = Record<string, { value: unknown }>;

type Branch = Record<string, unknown>;

const stepsOf = (emittedName: string): string[] => emittedName.match(/\w+/g) as string[];

/** What holds the last step of a path, made where it is missing, and that step. */
function holderOf(uniforms: ThreeUniforms, [root, ...steps]: readonly string[]): [holder: Branch, key: string] {
  let holder: Branch = uniforms;
  let key = root;
  for (const step of ['value', ...steps]) {
    if (!Object.hasOwn(holder, key)) holder[key] = /^\d/.test(step) ? [] : {};
    [holder, key] = [holder[key] as Branch, step];
  }
  return [holder, key];
}

/**
 * Gives `uniforms` with `values` in it, so passing a material's own updates it. A sampler's value is a texture.
 * A uniform with neither a value nor an initializer is left out, for three.js sets its own matrices.
 */
export function threeUniforms(
  reflection: Reflection,
  values: Readonly<Record<string, unknown>>,
  uniforms: ThreeUniforms = {},
): ThreeUniforms {
  const given = new Map(Object.entries(values));
  for (const { name, emittedName } of reflection.samplers) {
    if (!Object.hasOwn(values, name)) continue;
    const [holder, key] = holderOf(uniforms, stepsOf(emittedName));
    holder[key] = values[name];
    given.delete(name);
  }
  const store = new UniformStore(reflection);
  store.set(Object.fromEntries(given) as UniformValues);
  const leaves = [...store.leaves.values()];
  // three.js walks the whole of a struct or an array, so all its leaves come in with the first.
  const added = new Set<string>();
  for (const { info, calls } of leaves) {
    if (given.has(info.name) && !calls.length && info.places?.length) {
      throw new Error(`'${info.name}' is in a uniform block, which three.js sets through a UniformsGroup`);
    }
    const root = calls[0] && stepsOf(calls[0].name)[0];
    if ((given.has(info.name) || info.initial) && root && !Object.hasOwn(uniforms, root)) added.add(root);
  }
  for (const { info, calls } of leaves) {
    for (const { name, type, data } of calls) {
      const steps = stepsOf(name);
      const [holder, key] = given.has(info.name) || added.has(steps[0]) ? holderOf(uniforms, steps) : [];
      if (!holder || !key) continue;
      if (!Array.isArray(holder)) holder[key] = data.length > 1 ? data : data[0];
      else for (const [lane, number] of data.entries()) holder[Number(key) * wordCount(shapeOf(type)) + lane] = number;
    }
  }
  return uniforms;
}
