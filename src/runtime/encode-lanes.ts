// JavaScript values as the bytes that a shader reads. A 64-bit lane is two words, the low one first.

import type { Place } from '../api/reflection.ts';
import { floatToHalf, halfToFloat } from '../support/halves.ts';

export type Scalar = number | bigint | boolean;
export type Value = Scalar | ArrayLike<Scalar>;

export type LaneKind = keyof typeof STORAGE;

export interface NumericShape {
  readonly kind: LaneKind;
  readonly rows: number;
  readonly columns: number;
  /** Bytes in one lane, and the words that it takes where it is promoted or split. */
  readonly size: number;
  readonly width: 1 | 2;
}

/** Reads a type's name in GLSL or in WGSL, such as `uint64_t`, `dmat2x3` or `vec2<f64>`. */
export function parseTypeName(type: string): NumericShape {
  const [, size, rows = size] = /(?:vec|mat)(\d)(?:x(\d))?/.exec(type) ?? ['', '1'];
  const letter = /(?:^|<)([dbiu])/.exec(type)?.[1];
  const [bits = ''] = /8|16|64/.exec(type) ?? [];
  const kind = ((letter ?? 'f') + bits).replace('f64', 'd') as LaneKind;
  const bytes = kind === 'd' ? 8 : Number(bits) / 8 || 4;
  return {
    kind,
    rows: Number(rows),
    columns: type.includes('mat') ? Number(size) : 1,
    size: bytes,
    width: bytes > 4 ? 2 : 1,
  };
}

/** The word in the names of each kind's typed array and `DataView` methods. Not every engine has them for halves. */
export const STORAGE = {
  f: 'Float32',
  d: 'Float64',
  i: 'Int32',
  u: 'Uint32',
  b: 'Uint32',
  i64: 'BigInt64',
  u64: 'BigUint64',
  i8: 'Int8',
  u8: 'Uint8',
  i16: 'Int16',
  u16: 'Uint16',
  f16: 'Float32',
} as const;

export type Lanes = InstanceType<(typeof globalThis)[`${(typeof STORAGE)[LaneKind]}Array`]>;

export const allocateLanes = (kind: LaneKind, count: number): Lanes => new globalThis[`${STORAGE[kind]}Array`](count);

export function writeLane(view: DataView, offset: number, kind: LaneKind, lane: Scalar): void {
  if (kind === 'f') view.setFloat32(offset, Number(lane), true);
  else if (kind === 'd') view.setFloat64(offset, Number(lane), true);
  else if (kind === 'b') view.setUint32(offset, lane ? 1 : 0, true);
  else if (kind === 'f16') view.setUint16(offset, floatToHalf(Number(lane)), true);
  else if (kind.endsWith('64'))
    view.setBigUint64(offset, BigInt(typeof lane === 'number' ? Math.trunc(lane) : lane), true);
  else
    view[`set${STORAGE[kind as 'i']}`](
      offset,
      Number(typeof lane === 'bigint' ? BigInt.asUintN(32, lane) : lane),
      true,
    );
}

export const readLane = (view: DataView, offset: number, kind: LaneKind): number | bigint =>
  kind === 'f16' ? halfToFloat(view.getUint16(offset, true)) : view[`get${STORAGE[kind]}`](offset, true);

/** `name` is what the lanes are for. */
export function checkCount(name: string, given: number, wanted: number): void {
  if (given !== wanted) throw new RangeError(`'${name}' takes ${wanted} values, not ${given}`);
}

export function laneOffset(
  { offset, columnStride = 0, rowStride, promoted }: Place,
  { rows, size }: NumericShape,
  lane: number,
): number {
  return offset + Math.floor(lane / rows) * columnStride + (lane % rows) * (rowStride ?? (promoted ? 4 : size));
}
