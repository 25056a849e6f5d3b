// What attributes and storage buffers hold before a program runs.

import type { BufferInfo, Reflection } from '../../src/api/reflection.ts';
import { parseTypeName } from '../../src/runtime/encode-lanes.ts';
import { decodeBuffer, encodeBuffer, encodeVertices } from '../../src/runtime/index.ts';
import type { Settings } from '../state.ts';
import type { Job, Runnable } from './machine.ts';
import { parseLanes } from './values.ts';

/** Two triangles, counterclockwise. */
const CORNERS = [0, 1, 2, 2, 1, 3].map((corner) => [corner & 1, corner >> 1]);

export const usualCount = ({ compute, reflection }: Runnable): number =>
  compute ? 1 : reflection.attributes.length ? CORNERS.length : 3;

function attributeAt(name: string, [u, v]: number[]): number[] {
  if (/colou?r/i.test(name)) return [1, 1, 1, 1];
  if (/normal/i.test(name)) return [0, 0, 1, 0];
  return /uv|tex/i.test(name) ? [u, v, 0, 1] : [2 * u - 1, 2 * v - 1, 0, 1];
}

/** A square over the whole picture. What an attribute gets depends on its name. */
export function squareFor({ program: { reflection }, count }: Job): ReturnType<typeof encodeVertices> {
  const corners = Array.from({ length: count }, (_, vertex) => CORNERS[vertex % CORNERS.length]);
  const lists = reflection.attributes.map(({ name, type }) => {
    const { rows, columns } = parseTypeName(type);
    const identity = Array.from({ length: rows * columns }, (_, lane) => Number(lane % (rows + 1) === 0));
    return [name, corners.flatMap((corner) => (columns > 1 ? identity : attributeAt(name, corner).slice(0, rows)))];
  });
  return encodeVertices(reflection, Object.fromEntries(lists));
}

export const storageBuffersOf = ({ buffers }: Reflection): BufferInfo[] =>
  buffers.filter(({ kind }) => kind === 'storage');

export const settingFor = (buffer: string, member: string): string => `${buffer}:${member}`;

/** A run-time sized array gets an element for each invocation. */
export const elementCount = ({ program: { reflection }, count }: Job): number =>
  (reflection.workgroupSize ?? [256]).reduce((product, size) => product * size, reflection.workgroupSize ? count : 1);

/** Each member of a buffer, with the number of lanes that it has in all the elements together. */
export function membersOf(reflection: Reflection, buffer: string, elements: number): [key: string, lanes: number][] {
  const zeros = decodeBuffer(reflection, buffer, encodeBuffer(reflection, buffer, {}, elements));
  return Object.entries(zeros).map(([key, value]) => [key, typeof value === 'object' ? value.length : 1]);
}

/** The user's values repeat until a member is full. Without any, it counts from 0. */
export function fillBuffer(reflection: Reflection, buffer: string, elements: number, settings: Settings): ArrayBuffer {
  const lists = membersOf(reflection, buffer, elements).map(([key, length]) => {
    const given = parseLanes(settings[settingFor(buffer, key)]);
    return [key, Array.from({ length }, (_, lane) => (given ? given[lane % given.length] : lane))];
  });
  return encodeBuffer(reflection, buffer, Object.fromEntries(lists), elements);
}
