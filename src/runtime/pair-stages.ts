// Joins two stages that were compiled apart, as a bundler compiles them, into what `link` would have given.

import type { PortInfo, Reflection } from '../api/reflection.ts';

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

/** A uniform that both stages have is then set once. */
export function pairStages<First, Second>(
  vertex: CompiledStage<First>,
  fragment: CompiledStage<Second>,
): Required<CompiledProgram<First & Second>> {
  const [first, second] = [vertex.reflection, fragment.reflection];
  const isWgsl = vertex.code.includes('@vertex');
  // WGSL's stages meet by location alone, so a mismatch would draw with the wrong values.
  for (const { name, location } of (isWgsl && second.varyings) || []) {
    if (first.varyings?.some((output) => output.name === name && output.location !== location)) {
      throw new Error(`'${name}' has a different location in each stage; link them`);
    }
  }
  // GLSL's stages meet by name, and may differ in where they sample.
  const meeting = isWgsl ? 'location' : 'emittedName';
  const manner = ({ interpolation, sampling }: PortInfo): string =>
    isWgsl && sampling ? `${interpolation} ${sampling}` : interpolation;
  for (const input of second.ports ?? []) {
    const output = first.ports?.find((port) => port[meeting] === input[meeting]);
    if (output && manner(output) !== manner(input)) {
      throw new Error(
        `'${input.name}' is ${manner(output)} in the vertex stage and ${manner(input)} in the fragment stage; give both one interpolation`,
      );
    }
  }
  const uniforms = new Map(first.uniforms.map((info) => [info.name, info]));
  for (const info of second.uniforms) {
    const known = uniforms.get(info.name);
    const places = (info.places ?? []).map((place) => ({ ...place, buffer: place.buffer + first.buffers.length }));
    uniforms.set(info.name, { ...known, ...info, places: places.concat(known?.places ?? []) });
  }
  const reflection: Reflection = {
    ...second,
    attributes: first.attributes,
    uniforms: [...uniforms.values()],
    samplers: [...first.samplers, ...second.samplers],
    images: [...first.images, ...second.images],
    buffers: [...first.buffers, ...second.buffers],
    ...(first.overrides && { overrides: [...first.overrides, ...(second.overrides ?? [])] }),
  };
  return { vertex, fragment, reflection: reflection as Reflection<First & Second> };
}
