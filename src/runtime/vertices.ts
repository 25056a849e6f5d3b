// Interleaves attributes in one vertex buffer. A 64-bit attribute travels as words, four to a location.

import type { AttributeInfo, Reflection } from '../link/reflection.ts';
import { indexOfName } from './nearest.ts';
import { checkCount, type Scalar, type Shape, shapeOf, writeLane } from './words.ts';

/** A `GPUVertexBufferLayout`, which `setVertexLayout` applies in WebGL. */
export interface VertexLayout {
  arrayStride: number;
  attributes: { shaderLocation: number; offset: number; format: GPUVertexFormat }[];
}

/** An array's elements count as more columns. */
function attributeNamed({ attributes }: Reflection, name: string): AttributeInfo & Shape {
  const attribute = attributes[indexOfName('attribute', name, attributes)];
  const [element, ...lengths] = attribute.type.split('[');
  const shape = shapeOf(element);
  const columns = lengths.reduce((count, length) => count * Number.parseInt(length, 10), shape.columns);
  return { ...attribute, ...shape, columns };
}

/** The layout of a buffer that holds these attributes in this order, or else all that the program has. */
export function vertexLayout(
  reflection: Reflection,
  names = reflection.attributes.map(({ name }) => name),
): VertexLayout {
  const layout: VertexLayout = { arrayStride: 0, attributes: [] };
  for (const name of names) {
    const { location, kind, rows, columns, width } = attributeNamed(reflection, name);
    const scalar = kind === 'f' ? 'float32' : kind === 'i' ? 'sint32' : 'uint32';
    let shaderLocation = location;
    for (let column = 0; column < columns; column++) {
      for (let left = rows * width; left > 0; left -= 4) {
        const words = Math.min(left, 4);
        const format = (words > 1 ? `${scalar}x${words}` : scalar) as GPUVertexFormat;
        layout.attributes.push({ shaderLocation: shaderLocation++, offset: layout.arrayStride, format });
        layout.arrayStride += words * 4;
      }
    }
  }
  return layout;
}

/** Each list has all the lanes of one attribute, vertex after vertex. `count` is the number of vertices. */
export function encodeVertices(
  reflection: Reflection,
  values: Readonly<Record<string, ArrayLike<Scalar>>>,
): { bytes: ArrayBuffer; count: number; layout: VertexLayout } {
  const names = Object.keys(values);
  const layout = vertexLayout(reflection, names);
  const attributes = names.map((name) => attributeNamed(reflection, name));
  const [first] = attributes;
  const count = first ? Math.ceil(values[first.name].length / (first.rows * first.columns)) : 0;
  const view = new DataView(new ArrayBuffer(count * layout.arrayStride));
  let start = 0;
  for (const { name, kind, rows, columns, width } of attributes) {
    const list = values[name];
    const lanes = rows * columns;
    checkCount(name, list.length, count * lanes);
    for (let lane = 0; lane < list.length; lane++) {
      const offset = Math.floor(lane / lanes) * layout.arrayStride + start + (lane % lanes) * width * 4;
      writeLane(view, offset, kind, list[lane]);
    }
    start += lanes * width * 4;
  }
  return { bytes: view.buffer, count, layout };
}
