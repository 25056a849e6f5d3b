// Lays values out as the bytes of a storage buffer or a uniform block, and reads such bytes back.
//
// A key is a leaf's name in the source with its indices left blank, such as `count` or `Particles.items[].mass`.
// Its value has the lanes of that leaf in every element, as one flat list.

import type { Place, Reflection } from '../api/reflection.ts';
import { indexOfName, unknownName } from '../support/nearest.ts';
import {
  allocateLanes,
  checkCount,
  type Lanes,
  laneOffset,
  type NumericShape,
  parseTypeName,
  readLane,
  writeLane,
} from './encode-lanes.ts';
import { type NumericValue, scalarsIn } from './values.ts';

/** A bool is 0 or 1. */
export type BufferValues = Record<string, number | bigint | Lanes>;

/** The leaves that one key stands for, within one element of a run-time sized array. */
interface Column {
  readonly shape: NumericShape;
  readonly places: Place[];
}

/** `start` is where the run-time sized array starts, or the size if there is none, and `stride` is that array's. */
function contentsOf(
  { buffers, uniforms }: Reflection,
  block: string,
): { columns: Map<string, Column>; start: number; stride: number } {
  const index = indexOfName('block', block, buffers);
  const { size, members } = buffers[index];
  const columns = new Map<string, Column>();
  let start = size;
  let stride = 0;
  for (const { name, type, places } of members ?? uniforms) {
    const place = places?.find(({ buffer }) => members || buffer === index);
    if (!place) continue;
    const key = name.replace(/\[\d+/g, '[');
    const column = columns.get(key) ?? { shape: parseTypeName(type), places: [] };
    columns.set(key, column);
    column.places.push(place);
    if (!place.arrayStride) continue;
    stride = place.arrayStride;
    start = Math.min(start, place.offset);
  }
  return { columns, start, stride };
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
 * elements, or as many as its longest list has if that is more. The bytes end on a whole word, as WebGPU asks.
 */
export function encodeBuffer(
  reflection: Reflection,
  block: string,
  values: Readonly<Record<string, NumericValue>> = {},
  length = 0,
): ArrayBuffer {
  const { columns, start, stride } = contentsOf(reflection, block);
  let elements = length;
  const lists = Object.entries(values).map(([key, value]) => {
    const column = columns.get(key);
    if (!column) throw unknownName('member', key, [...columns.keys()]);
    const lanes = scalarsIn(key, value);
    const count = lanesPerElement(column);
    const given = column.places[0].arrayStride ? Math.ceil(lanes.length / count) : undefined;
    checkCount(key, lanes.length, count * (given ?? 1));
    elements = Math.max(elements, given ?? 0);
    return { column, lanes };
  });
  const view = new DataView(new ArrayBuffer(Math.ceil((start + elements * stride) / 4) * 4));
  for (const { column, lanes } of lists) {
    for (let lane = 0; lane < lanes.length; lane++) {
      writeLane(view, offsetOf(column, lane), column.shape.kind, lanes[lane]);
    }
  }
  return view.buffer;
}

/** Gives a copy, so a mapped range can be unmapped at once. A scalar is a plain value, and all else a typed array. */
export function decodeBuffer(reflection: Reflection, block: string, bytes: ArrayBuffer): BufferValues {
  const { columns, start, stride } = contentsOf(reflection, block);
  const view = new DataView(bytes);
  const entries = [...columns].map(([key, column]) => {
    const { kind } = column.shape;
    const elements = column.places[0].arrayStride ? Math.floor((bytes.byteLength - start) / stride) : 1;
    const lanes = allocateLanes(kind, elements * lanesPerElement(column));
    for (let lane = 0; lane < lanes.length; lane++) lanes[lane] = readLane(view, offsetOf(column, lane), kind);
    return [key, lanes.length === 1 && !key.includes('[') ? lanes[0] : lanes];
  });
  return Object.fromEntries(entries);
}
