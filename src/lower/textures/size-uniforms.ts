// Names the uniforms through which the host gives a sampler's width and height, where the shader cannot ask for them.

import { identifierFor } from '../../interface/port.ts';

const isPlain = (sampler: string): boolean => identifierFor(sampler) === sampler;

/**
 * Takes the names of all of a program's samplers, in any order, and gives each one's uniform. Where several would have
 * the same, as `a_b` and `a.b` would, a plain name keeps it and the others are numbered in alphabetical order.
 */
export function nameSizeUniforms(samplers: Iterable<string>): Map<string, string> {
  const sorted = [...new Set(samplers)].sort();
  const counts = new Map<string, number>();
  const uniforms = new Map<string, string>();
  for (const sampler of [...sorted.filter(isPlain), ...sorted.filter((name) => !isPlain(name))]) {
    const name = `${identifierFor(sampler)}_size`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    uniforms.set(sampler, count === 1 ? name : `${name}_${count}`);
  }
  return uniforms;
}
