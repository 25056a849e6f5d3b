// Turns values into the `uniforms` of a three.js ShaderMaterial, which mirror the emitted declarations: an object for
// a struct, a list for an array of structs, and one flat list for an array of anything else.

import type { Reflection } from '../link/reflection.ts';
import { UniformStore, type UniformValues } from './uniform-store.ts';

export type ThreeUniforms = Record<string, { value: unknown }>;

type Branch = Record<string, unknown>;

/**
 * Gives an entry for each uniform that has an initializer or a leaf in `values`; its other leaves are zero. The rest
 * are left out, since three.js sets its own matrices.
 */
export function threeUniforms(reflection: Reflection, values: UniformValues): ThreeUniforms {
  const store = new UniformStore(reflection);
  store.set(values);
  const all: Branch = Object.create(null);
  const wanted = new Set<string>();
  for (const { info, calls } of store.leaves.values()) {
    for (const { name, data } of calls) {
      const [root, ...steps] = name.match(/\w+/g) as string[];
      if (info.initial || Object.hasOwn(values, info.name)) wanted.add(root);
      let holder = all;
      let key = root;
      for (const step of steps) {
        holder[key] ??= /^\d/.test(step) ? [] : Object.create(null);
        [holder, key] = [holder[key] as Branch, step];
      }
      // The leaves come in order.
      if (Array.isArray(holder)) holder.push(...data);
      else holder[key] = data.length > 1 ? data : data[0];
    }
  }
  return Object.fromEntries([...wanted].map((root) => [root, { value: all[root] }]));
}
