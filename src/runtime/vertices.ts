// Interleaves attributes in one vertex buffer. A 64-bit attribute travels as words, four to a location.

import type { AttributeInfo, Reflection } from '../api/reflection.ts';
import { indexOfName } from '../support/nearest.ts';
import { checkCount, type NumericShape, parseTypeName, writeLane } from './encode-lanes.ts';
import { type NumericValue, scalarsIn } from './values.ts';

/** A `GPUVertexBufferLayout`, which `setVertexLayout` applies in WebGL. */
export interface VertexLayout {
  arrayStride: number;
  attributes: { shaderLocation: number; offset: number; format: GPUVertexFormat }[];
}

/** An array's elements count as more columns. */
function attributeNamed({ attributes }: Reflection, name: string): AttributeInfo & NumericShape {
  const attribute = attributes[indexOfName('attribute', name, attributes)];
  const [element, ...lengths] = attribute.type.split('[');
  const shape = parseTypeName(element);
  const columns = lengths.reduce((count, length) => count * Number.parseInt(length, 10), shape.columns);
  return { ...attribute, ...shape, columns };
}

/** The words that an attribute takes at each of its locations. */
function* slotsOf({
  location,
  rows,
  columns,
  width,
}: AttributeInfo & NumericShape): Generator<[location: number, words: number]> {
  for (let column = 0; column < columns; column++) {
    for (let left = rows * width; left > 0; left -= 4) yield [location++, Math.min(left, 4)];
  }
}

/**
 * The layout of a buffer that holds these attributes in this order, or else all that the program has. A location that
 * several attributes share by component comes once, with room for all of them.
 */
export function vertexLayout(
  reflection: Reflection,
  names = reflection.attributes.map(({ name }) => name),
): VertexLayout {
  const formats: [scalar: string, size: number, words: number][] = [];
  for (const { name, component = 0 } of reflection.attributes) {
    const attribute = attributeNamed(reflection, name);
    const { kind, size: bytes, width } = attribute;
    const own = kind[0] === 'f' ? 'float' : kind[0] === 'i' && width === 1 ? 'sint' : 'uint';
    for (const [location, words] of slotsOf(attribute)) {
      const [scalar, size, taken] = formats[location] ?? [own, bytes / width, 0];
      formats[location] = [scalar, size, Math.max(taken, component + words)];
    }
  }
  const layout: VertexLayout = { arrayStride: 0, attributes: [] };
  const wanted = new Map(names.flatMap((name) => [...slotsOf(attributeNamed(reflection, name))]));
  for (const [shaderLocation] of wanted) {
    const [scalar, size, words] = formats[shaderLocation];
    // Formats of 8 and 16 bits have two lanes or four.
    const count = size < 4 ? words + (words % 2) : words;
    const format = `${scalar}${size * 8}${count > 1 ? `x${count}` : ''}` as GPUVertexFormat;
    layout.attributes.push({ shaderLocation, offset: layout.arrayStride, format });
    layout.arrayStride += Math.ceil((count * size) / 4) * 4;
  }
  return layout;
}

/** Each list has all the lanes of one attribute, vertex after vertex. `count` is the number of vertices. */
export function encodeVertices(
  reflection: Reflection,
  values: Readonly<Record<string, ArrayLike<NumericValue>>>,
): { bytes: ArrayBuffer; count: number; layout: VertexLayout } {
  const names = Object.keys(values);
  const layout = vertexLayout(reflection, names);
  const attributes = names.map((name) => ({
    ...attributeNamed(reflection, name),
    list: scalarsIn(name, values[name]),
  }));
  const [first] = attributes;
  const count = first ? Math.ceil(first.list.length / (first.rows * first.columns)) : 0;
  const view = new DataView(new ArrayBuffer(count * layout.arrayStride));
  const starts = new Map(layout.attributes.map(({ shaderLocation, offset }) => [shaderLocation, offset]));
  for (const { name, location, component = 0, kind, rows, columns, size, width, list } of attributes) {
    const lanes = rows * columns;
    checkCount(name, list.length, count * lanes);
    for (let lane = 0; lane < list.length; lane++) {
      // The two locations of a long 64-bit column lie side by side.
      const column = location + Math.floor((lane % lanes) / rows) * Math.ceil((rows * width) / 4);
      const start = Math.floor(lane / lanes) * layout.arrayStride + (starts.get(column) as number);
      writeLane(view, start + (component + (lane % rows) * width) * (size / width), kind, list[lane]);
    }
  }
  return { bytes: view.buffer, count, layout };
}
