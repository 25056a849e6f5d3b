// Shows three.js a material's uniforms as the lowered program takes them. The user's own entries stay as they are, so
// a value can be set or changed in place at any time, as in any ShaderMaterial.

import type { Reflection, UniformInfo } from '../api/reflection.ts';
import { parseTypeName } from '../runtime/encode-lanes.ts';
import { type ThreeUniforms, threeUniforms } from '../runtime/three.ts';
import type { UniformValues } from '../runtime/uniform-store.ts';

/** A uniform that three cannot set as it stands: its name in the source, and a reflection of it alone. */
interface Converted {
  readonly name: string;
  readonly reflection: Reflection;
}

const rootOf = (path: string): string => path.split(/[.[]/)[0];

const needsConverting = ({ name, type, calls = [] }: UniformInfo): boolean =>
  parseTypeName(type).width > 1 || calls.some((call) => call.name !== name);

/** By their names in the output. */
function findConverted(whole: Reflection): Map<string, Converted> {
  const converted = new Map<string, Converted>();
  for (const name of new Set(whole.uniforms.filter(needsConverting).map((leaf) => rootOf(leaf.name)))) {
    const uniforms = whole.uniforms.filter((leaf) => rootOf(leaf.name) === name);
    const reflection = { ...whole, uniforms };
    for (const call of uniforms.flatMap(({ calls = [] }) => calls))
      converted.set(rootOf(call.name), { name, reflection });
  }
  return converted;
}

const known = new WeakMap<Reflection, Map<string, Converted>>();
const views = new WeakSet<ThreeUniforms>();

/** `currentReflection` is that of the program which three is about to draw with. */
export function viewForProgram(
  uniforms: ThreeUniforms,
  currentReflection: () => Reflection | undefined,
): ThreeUniforms {
  if (views.has(uniforms)) return uniforms;
  const find = (key: string | symbol): Converted | undefined => {
    const reflection = currentReflection();
    if (reflection && !known.has(reflection)) known.set(reflection, findConverted(reflection));
    return reflection && known.get(reflection)?.get(key as string);
  };
  const view = new Proxy(uniforms, {
    has: (own, key) => (find(key)?.name ?? key) in own,
    get(own, key) {
      const converted = find(key);
      const entry = own[converted?.name ?? (key as string)];
      if (!converted || !entry) return entry;
      const values = { [converted.name]: entry.value ?? undefined } as UniformValues;
      return threeUniforms(converted.reflection, values)[key as string] ?? { needsUpdate: false };
    },
  });
  views.add(view);
  return view;
}
