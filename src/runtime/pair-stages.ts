// Joins two stages that were compiled apart, as a bundler compiles them, into what `link` would have given.

import type { Reflection, UniformInfo } from '../link/reflection.ts';

/** What `link` gives, less what a host has no use for. */
export interface CompiledProgram<Uniforms = unknown> {
  vertex?: { code: string };
  fragment?: { code: string };
  reflection: Reflection<Uniforms>;
}

interface CompiledStage<Uniforms> {
  code: string;
  reflection: Reflection<Uniforms>;
}

/** WGSL's stages meet by location alone, so a mismatch would draw with the wrong values. */
function checkVaryings({ varyings: outputs = [] }: Reflection, { varyings: inputs = [] }: Reflection): void {
  for (const { name, location } of inputs) {
    const output = outputs.find((varying) => varying.name === name);
    if (!output || output.location === location) continue;
    throw new Error(
      `the stages put '${name}' at locations ${output.location} and ${location}; declare the same varyings in both, give them layout(location), or link the stages together`,
    );
  }
}

/** A uniform that both stages have is then set once. */
export function pairStages<First, Second>(
  vertex: CompiledStage<First>,
  fragment: CompiledStage<Second>,
): Required<CompiledProgram<First & Second>> {
  const [first, second] = [vertex.reflection, fragment.reflection];
  if (vertex.code.includes('@vertex')) checkVaryings(first, second);
  const moved = (info: UniformInfo): UniformInfo => ({
    ...info,
    places: info.places?.map((place) => ({ ...place, buffer: place.buffer + first.buffers.length })),
  });
  const uniforms = new Map(first.uniforms.map((info) => [info.name, info]));
  for (const info of second.uniforms.map(moved)) {
    const { name, type, initial, calls, places = [] } = uniforms.get(info.name) ?? { ...info, places: [] };
    if (type !== info.type) throw new Error(`'${name}' is a ${type} in one stage and a ${info.type} in the other`);
    uniforms.set(name, {
      name,
      type,
      initial: initial ?? info.initial,
      calls: calls ?? info.calls,
      places: [...places, ...(info.places ?? [])],
    });
  }
  const reflection: Reflection = {
    ...first,
    uniforms: [...uniforms.values()],
    samplers: [...first.samplers, ...second.samplers],
    images: [...first.images, ...second.images],
    buffers: [
      ...first.buffers,
      ...second.buffers.map((buffer) => ({ ...buffer, members: buffer.members?.map(moved) })),
    ],
    outputs: second.outputs,
  };
  return { vertex, fragment, reflection: reflection as Reflection<First & Second> };
}
