// Turns values into the `uniforms` of a three.js ShaderMaterial, which mirror the emitted declarations: an object for
// a struct, a list for an array of structs, and one flat list for an array of anything else.

import type { Reflection } from '../api/reflection.ts';
import { type EncodedCall, type StoredUniform, UniformStore, type UniformValues } from './uniform-store.ts';
import { scalarsIn } from './values.ts';

export type ThreeUniforms = Record<string, { value: unknown }>;

type Branch = Record<string, unknown>;

const isIndex = (step: string): boolean => /^\d/.test(step);

/** A cloned material shares its structs with the first, so a value is changed in a copy. */
function copyOf(name: string, held: unknown, [step, ...further]: string[]): Branch {
  if (!isIndex(step)) return Object.assign(Object.create(null), held);
  const list = further.length ? held : held && scalarsIn(name, held);
  return Array.from((list ?? []) as ArrayLike<unknown>) as unknown as Branch;
}

/**
 * Gives an entry for each uniform that has an initializer or a leaf in `values`; its other leaves are zero. The rest
 * are left out, since three.js sets its own matrices.
 *
 * With a material's `uniforms`, it updates and returns those: whatever `values` does not name keeps its value.
 */
export function threeUniforms(
  reflection: Reflection,
  values: UniformValues,
  uniforms: ThreeUniforms = {},
): ThreeUniforms {
  const store = new UniformStore(reflection);
  const given = new Set<StoredUniform>();
  store.set(values, (leaf) => given.add(leaf));
  const calls = [...store.leaves.values()].flatMap((leaf) =>
    leaf.calls.map(({ name, data }) => ({ leaf, data, path: name.match(/\w+/g) as string[] })),
  );
  const wanted = new Set<string>();
  for (const {
    leaf,
    path: [root],
  } of calls) {
    const needsEntry = leaf.info.initial || Object.hasOwn(values, leaf.info.name);
    if (given.has(leaf) || (needsEntry && !Object.hasOwn(uniforms, root))) wanted.add(root);
  }
  // For each struct and list that has been copied, how many numbers of it are done. The leaves come in order.
  const filled = new Map<unknown, number>();
  const put = ([root, ...steps]: string[], data: EncodedCall['data'], overwrites: boolean): void => {
    if (!Object.hasOwn(uniforms, root)) uniforms[root] = { value: undefined };
    // three.js keeps a reference to each entry, so only its `value` may be replaced.
    let holder: Branch = uniforms[root];
    let key = 'value';
    steps.forEach((step, depth) => {
      if (!filled.has(holder[key])) {
        holder[key] = copyOf(root, holder[key], steps.slice(depth));
        filled.set(holder[key], 0);
      }
      [holder, key] = [holder[key] as Branch, step];
    });
    const write = (place: string | number, value: unknown): void => {
      holder[place] = overwrites ? value : (holder[place] ?? value);
    };
    if (Array.isArray(holder)) {
      const start = filled.get(holder) as number;
      for (const [index, number] of data.entries()) write(start + index, number);
      filled.set(holder, start + data.length);
    } else write(key, data.length > 1 ? data : data[0]);
  };
  for (const { leaf, data, path } of calls) if (wanted.has(path[0])) put(path, data, given.has(leaf));
  return uniforms;
}
