// What every host of emitted code does alike, from the reflection alone.

import type { AttributeInfo, Reflection } from '../../api/reflection.ts';
import { numericTypeNamed } from '../../front/opengl/numeric-types.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isWide } from '../../ir/scalars.ts';
import { type NumericType, range } from '../../ir/types.ts';
import { encodeUniforms } from '../../runtime/encode-uniforms.ts';
import { ExecutionError } from '../error.ts';
import { type Scalar, toWords, type Values } from './bindings.ts';
import { DEFAULT_LANES, type Executable, type VertexSource } from './executable.ts';

/** The four lanes at each location, as a host's vertex buffers would hold them. `convert` takes each lane as it is given. */
export function attributeLocations(
  attributes: readonly AttributeInfo[],
  source: VertexSource,
  convert = (lane: Scalar, _: ScalarKind): Scalar => lane,
): Scalar[][] {
  const locations: Scalar[][] = [];
  for (const { name, type, location, emittedType } of attributes) {
    const [element, ...lengths] = type.split(/[[\]]+/).filter(Boolean);
    const { scalar, rows, columns } = numericTypeNamed(element) as NumericType;
    const asWords = isWide(scalar) && /^u|\du$/.test(emittedType);
    const names = lengths.reduce(
      (outer, length) => outer.flatMap((prefix) => range(Number(length)).map((index) => `${prefix}[${index}]`)),
      [name],
    );
    let next = location;
    for (const given of names.flatMap((own) => range(columns).map((column) => source(own, column)))) {
      const lanes = (given ?? DEFAULT_LANES).map((lane) => convert(lane, scalar));
      const stored = asWords ? lanes.flatMap((lane) => toWords(scalar, lane)) : [...lanes];
      // Another attribute at the same location may have been given for both.
      if (given || !locations[next]) locations[next] = stored.slice(0, 4);
      next++;
      if (asWords && rows > 2) locations[next++] = stored.slice(4);
    }
  }
  return locations;
}

export function describeProgram(reflection: Reflection): Omit<Executable, 'stages' | `set${string}`> {
  const { uniforms, samplers, images, attributes, buffers } = reflection;
  return {
    uniforms: new Map([...uniforms, ...samplers, ...images].map(({ name, type }) => [name, type])),
    units: new Map([...samplers, ...images].map((info) => [info.name, 'unit' in info ? info.unit : info.binding])),
    attributes: attributes.toSorted((first, second) => first.location - second.location).map(({ name }) => name),
    pairs: samplers.filter(({ textureName }) => textureName),
    blocks: buffers.map(({ name }) => name),
    blockName: (name) => buffers.find((buffer) => buffer.name === name)?.emittedName ?? name,
  };
}

/** Encodes the values that are not samplers or images. */
export function encode(reflection: Reflection, values: Values): ReturnType<typeof encodeUniforms> {
  const given = reflection.uniforms.filter(({ name }) => Object.hasOwn(values, name));
  try {
    return encodeUniforms(reflection, Object.fromEntries(given.map(({ name }) => [name, values[name]])));
  } catch (error) {
    throw error instanceof RangeError ? new ExecutionError(error.message) : error;
  }
}
