// Lays values out as the bytes of a storage buffer or a uniform block, and reads such bytes back.
//
// A key is a leaf's name in the source, such as `count` or `Particles.items[3].mass`. With its indices left blank, as
// in `items[].mass`, it stands for that leaf of every element, and its lanes are one flat list.

import type { Place, Reflection } from '../link/reflection.ts';
import { unknownName } from './nearest.ts';
import { laneOffset, type Scalar, type Shape, shapeOf, type Value, writeLane } from './words.ts';

type Lanes = Float32Array | Float64Array | Int32Array | Uint32Array | BigInt64Array | BigUint64Array;

/** A single bool is a boolean, and those of a vector or an array are 0 or 1. */
export type BufferValues = Record<string, Scalar | Lanes>;

/** The leaves that one key stands for, within one element of a run-time sized array. */
interface Column {
  readonly shape: Shape;
  readonly places: Place[];
}

interface Contents {
  readonly columns: Map<string, Column>;
  /** The keys that cover every leaf once. */
  readonly keys: Set<string>;
  /** Where the run-time sized array starts, or the size if there is none. */
  start: number;
  stride: number;
}

function contentsOf({ buffers, uniforms }: Reflection, block: string): Contents {
  const names = buffers.map(({ name }) => name);
  const index = names.indexOf(block);
  if (index < 0) throw unknownName('block', block, names);
  const { size, members = uniforms } = buffers[index];
  const contents: Contents = { columns: new Map(), keys: new Set(), start: size, stride: 0 };
  for (const { name, type, places } of members) {
    const place = places?.find(({ buffer }) => buffer === index);
    if (!place) continue;
    // The index of a block in an array of blocks stays.
    const start = name.startsWith(`${block}.`) ? block.length : 0;
    const key = name.slice(0, start) + name.slice(start).replace(/\[\d+/g, '[');
    contents.keys.add(key);
    for (const own of new Set([key, name])) {
      const column = contents.columns.get(own) ?? { shape: shapeOf(type), places: [] };
      contents.columns.set(own, column);
      column.places.push(place);
    }
    if (!place.arrayStride) continue;
    contents.stride = place.arrayStride;
    contents.start = Math.min(contents.start, place.offset);
  }
  return contents;
}

const lanesPerElement = ({ shape, places }: Column): number => shape.rows * shape.columns * places.length;

function offsetOf({ shape, places }: Column, lane: number): number {
  const count = shape.rows * shape.columns;
  const leaf = Math.floor(lane / count);
  const place = places[leaf % places.length];
  return laneOffset(place, shape, lane % count) + Math.floor(leaf / places.length) * (place.arrayStride ?? 0);
}

/**
 * `block` is the block's name in the source. What `values` leaves out is zero. A run-time sized array gets `length`
 * elements, or as many as its longest list has if that is more.
 */
export function encodeBuffer(
  reflection: Reflection,
  block: string,
  values: Readonly<Record<string, Value>> = {},
  length = 0,
): ArrayBuffer {
  const { columns, keys, start, stride } = contentsOf(reflection, block);
  let elements = length;
  const lists = Object.entries(values).map(([key, value]) => {
    const column = columns.get(key);
    if (!column) throw unknownName('member', key, [...keys]);
    const lanes = typeof value === 'object' ? value : [value];
    const count = lanesPerElement(column);
    const isOpen = column.places[0].arrayStride;
    if (isOpen ? lanes.length % count : lanes.length !== count) {
      throw new RangeError(`'${key}' takes ${isOpen ? 'a multiple of ' : ''}${count} values, not ${lanes.length}`);
    }
    if (isOpen) elements = Math.max(elements, lanes.length / count);
    return { column, lanes };
  });
  const view = new DataView(new ArrayBuffer(start + elements * stride));
  for (const { column, lanes } of lists) {
    for (let lane = 0; lane < lanes.length; lane++) {
      writeLane(view, offsetOf(column, lane), column.shape.kind, lanes[lane]);
    }
  }
  return view.buffer;
}

const READERS = {
  f: [Float32Array, 'getFloat32'],
  d: [Float64Array, 'getFloat64'],
  i: [Int32Array, 'getInt32'],
  u: [Uint32Array, 'getUint32'],
  b: [Uint32Array, 'getUint32'],
  i64: [BigInt64Array, 'getBigInt64'],
  u64: [BigUint64Array, 'getBigUint64'],
} as const;

/** Gives a copy, so a mapped range can be unmapped at once. A scalar is a plain value, and all else a typed array. */
export function decodeBuffer(
  reflection: Reflection,
  block: string,
  bytes: ArrayBuffer | ArrayBufferView,
): BufferValues {
  const { columns, keys, start, stride } = contentsOf(reflection, block);
  const view = ArrayBuffer.isView(bytes)
    ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new DataView(bytes);
  if (view.byteLength < start) throw new RangeError(`'${block}' takes at least ${start} bytes, not ${view.byteLength}`);
  const entries = [...keys].map((key) => {
    const column = columns.get(key) as Column;
    const { kind } = column.shape;
    const [List, read] = READERS[kind as keyof typeof READERS];
    const elements = column.places[0].arrayStride ? Math.floor((view.byteLength - start) / stride) : 1;
    const lanes: Lanes = new List(elements * lanesPerElement(column));
    for (let lane = 0; lane < lanes.length; lane++) lanes[lane] = view[read](offsetOf(column, lane), true);
    return [key, lanes.length !== 1 || key.includes('[]') ? lanes : kind === 'b' ? lanes[0] !== 0 : lanes[0]];
  });
  return Object.fromEntries(entries);
}
