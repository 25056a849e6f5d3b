// Filtering, by the formulas of the OpenGL 4.6 specification, sections 8.13 to 8.15 and 8.23.
// The faces of a cube are filtered apart, each clamped to its own edge.

import { roundEven } from '../../ir/ieee.ts';
import { coordinateCount, type TextureType } from '../../ir/types.ts';
import { type Comparison, type Level, readTexel, type Texture, type Wrap } from './texture.ts';

export interface SampleRequest {
  texture: Texture;
  type: TextureType;
  /** After projection. An array's layer is its last lane. */
  coordinate: readonly number[];
  shadowReference?: number;
  offset?: readonly number[];
}

const COMPARISONS: Record<Comparison, (reference: number, depth: number) => boolean> = {
  never: () => false,
  less: (reference, depth) => reference < depth,
  equal: (reference, depth) => reference === depth,
  lequal: (reference, depth) => reference <= depth,
  greater: (reference, depth) => reference > depth,
  notequal: (reference, depth) => reference !== depth,
  gequal: (reference, depth) => reference >= depth,
  always: () => true,
};

export const clampNumber = (value: number, low: number, high: number): number =>
  value > low ? Math.min(value, high) : low;

const modulo = (value: number, size: number): number => ((value % size) + size) % size || 0;

const WRAPS: Record<Wrap, (index: number, size: number) => number> = {
  repeat: modulo,
  mirrored_repeat: (index, size) => Math.min(modulo(index, 2 * size), modulo(-1 - index, 2 * size)),
  clamp_to_edge: (index, size) => clampNumber(index, 0, size - 1),
  clamp_to_border: (index) => index,
};

const sizeOf = ({ width, height, depth }: Level): number[] => [width, height, depth];

const blend = (first: number[], second: number[], weight: number): number[] =>
  first.map((channel, index) => channel * (1 - weight) + second[index] * weight);

/** +X, -X, +Y, -Y, +Z or -Z. */
function faceOf(direction: readonly number[]): number {
  const [x, y, z] = direction.map(Math.abs);
  const axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
  return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

function ontoFace(face: number, [x, y, z]: readonly number[]): number[] {
  const [s, t, major] = [
    [-z, -y, x],
    [z, -y, -x],
    [x, z, y],
    [x, -z, -y],
    [x, -y, z],
    [-x, -y, -z],
  ][face];
  return [(s / major + 1) / 2, (t / major + 1) / 2];
}

/** A point near the lookup's own, in texels of a level. */
function inTexels({ type, coordinate }: SampleRequest, level: Level, point = coordinate): number[] {
  const lanes = type.dimension === 'Cube' ? ontoFace(faceOf(coordinate), point) : point.slice(0, coordinateCount(type));
  return type.dimension === '2DRect' ? lanes : lanes.map((lane, axis) => Math.fround(lane * sizeOf(level)[axis]));
}

function layerOf({ type, coordinate }: SampleRequest, { depth }: Level): number {
  const faces = type.dimension === 'Cube' ? 6 : 1;
  const layer = type.arrayed ? roundEven(coordinate[coordinateCount(type)]) : 0;
  return faces * clampNumber(layer, 0, Math.max(depth / faces - 1, 0)) + (faces === 6 ? faceOf(coordinate) : 0);
}

/** One texel, after the offset, the wrap and the shadow comparison. */
function texelAt(lookup: SampleRequest, level: Level, indices: readonly number[]): number[] {
  const { texture, type, offset, shadowReference } = lookup;
  const [x, y = 0, z = layerOf(lookup, level)] = indices.map((index, axis) => {
    const wrap = (type.dimension !== 'Cube' && texture.wrap?.[axis]) || 'clamp_to_edge';
    return WRAPS[wrap](index + (offset?.[axis] ?? 0), sizeOf(level)[axis]);
  });
  const texel = readTexel(level, [x, y, z]) ?? [...(texture.border ?? [0, 0, 0, 0])];
  if (shadowReference === undefined) return texel;
  const passes = Number(COMPARISONS[texture.compare ?? 'lequal'](clampNumber(shadowReference, 0, 1), texel[0]));
  return [passes, passes, passes, 1];
}

function filter(lookup: SampleRequest, level: Level, isLinear: boolean): number[] {
  const point = inTexels(lookup, level);
  if (!isLinear) return texelAt(lookup, level, point.map(Math.floor));
  const along = (chosen: number[]): number[] => {
    if (chosen.length === point.length) return texelAt(lookup, level, chosen);
    const place = point[chosen.length] - 0.5;
    const below = Math.floor(place);
    return blend(along([...chosen, below]), along([...chosen, below + 1]), place - below || 0);
  };
  return along([]);
}

/** The level that the changes of the coordinate from one pixel to the next ask for. */
export function levelOfDetail(lookup: SampleRequest, gradients: readonly (readonly number[])[]): number {
  const [base] = lookup.texture.levels;
  const here = inTexels(lookup, base);
  const reach = (gradient: readonly number[]): number => {
    const moved = lookup.coordinate.map((lane, axis) => lane + (gradient[axis] ?? 0));
    return Math.hypot(...inTexels(lookup, base, moved).map((lane, axis) => lane - here[axis]));
  };
  return Math.log2(Math.max(...gradients.map(reach)));
}

/** The level that is read, which is fractional where two are blended. */
export function levelUsed({ min, levels }: Texture, detail: number): number {
  if (!min?.includes('mipmap')) return 0;
  return clampNumber(min.endsWith('nearest') ? Math.ceil(detail + 0.5) - 1 : detail, 0, levels.length - 1);
}

export function sample(lookup: SampleRequest, detail: number): number[] {
  const { texture } = lookup;
  const isLinear = (detail > 0 ? texture.min : texture.mag)?.startsWith('linear') ?? false;
  const level = levelUsed(texture, detail);
  const first = filter(lookup, texture.levels[Math.floor(level)], isLinear);
  if (Number.isInteger(level)) return first;
  return blend(first, filter(lookup, texture.levels[Math.ceil(level)], isLinear), level % 1);
}

export function gatherTexels(lookup: SampleRequest, channel: number): number[] {
  const [base] = lookup.texture.levels;
  const [x, y] = inTexels(lookup, base).map((lane) => Math.floor(lane - 0.5));
  const corners = [
    [x, y + 1],
    [x + 1, y + 1],
    [x + 1, y],
    [x, y],
  ];
  return corners.map((corner) => texelAt(lookup, base, corner)[channel]);
}

/** Integer coordinates as a place in a level. */
export function texelPlace(texture: Texture, type: TextureType, lanes: readonly number[], sampleIndex = 0): number[] {
  const count = coordinateCount(type);
  const [x, y = 0, z = lanes[count] ?? 0] = lanes.slice(0, count);
  return [x, y, z * (texture.samples ?? 1) + sampleIndex];
}

/** What `textureSize` and `imageSize` give. */
export function sizeQuery({ levels, samples = 1 }: Texture, type: TextureType, lod = 0): number[] {
  const level = levels[clampNumber(lod, 0, levels.length - 1)];
  const isCube = type.dimension === 'Cube';
  return [...sizeOf(level).slice(0, isCube ? 2 : coordinateCount(type)), level.depth / (isCube ? 6 : samples)];
}
