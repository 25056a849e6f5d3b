// JavaScript values as the 32-bit words that a shader reads. A 64-bit lane is two words, the low one first.

import type { Place, UniformInfo } from '../link/reflection.ts';

export type Scalar = number | bigint | boolean;
export type Value = Scalar | ArrayLike<Scalar>;

export interface Shape {
  /** `f`, `d`, `i`, `u`, `b`, `i64` or `u64`. */
  readonly kind: string;
  readonly rows: number;
  readonly columns: number;
  /** Words in one lane. */
  readonly width: 1 | 2;
}

/** Reads a GLSL type name, such as `uint64_t` or `dmat2x3`. */
export function shapeOf(type: string): Shape {
  const [, size, rows = size] = /(?:vec|mat)(\d)(?:x(\d))?/.exec(type) ?? ['', '1'];
  const kind = (/^[dbiu]/.exec(type)?.[0] ?? 'f') + (type.includes('64') ? '64' : '');
  return {
    kind,
    rows: Number(rows),
    columns: type.includes('mat') ? Number(size) : 1,
    width: kind === 'd' || kind.length > 1 ? 2 : 1,
  };
}

export const wordCount = ({ rows, columns, width }: Shape): number => rows * columns * width;

export function writeLane(view: DataView, offset: number, kind: string, lane: Scalar): void {
  if (kind === 'f') view.setFloat32(offset, Number(lane), true);
  else if (kind === 'd') view.setFloat64(offset, Number(lane), true);
  else if (kind === 'b') view.setUint32(offset, lane ? 1 : 0, true);
  else if (kind.length > 1)
    view.setBigUint64(offset, typeof lane === 'number' ? BigInt(Math.trunc(lane)) : BigInt(lane), true);
  else view.setUint32(offset, typeof lane === 'bigint' ? Number(BigInt.asUintN(32, lane)) : Number(lane), true);
}

/** Writes a leaf's lanes side by side, from the start of `view`. */
export function writeWords(view: DataView, { name, type }: UniformInfo, shape: Shape, value: Value): void {
  const count = shape.rows * shape.columns;
  const isList = typeof value === 'object';
  if ((isList ? value.length : 1) !== count) {
    throw new RangeError(
      `'${name}' is a ${type} and takes ${count} value${count > 1 ? 's' : ''}, not ${isList ? value.length : 1}`,
    );
  }
  for (let lane = 0; lane < count; lane++)
    writeLane(view, lane * shape.width * 4, shape.kind, isList ? value[lane] : value);
}

export function laneOffset(
  { offset, columnStride = 0, rowStride }: Place,
  { rows, width }: Shape,
  lane: number,
): number {
  return offset + Math.floor(lane / rows) * columnStride + (lane % rows) * (rowStride ?? width * 4);
}
