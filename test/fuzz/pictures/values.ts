// The types and values of programs that are written in GLSL and in WGSL at once. They share no code with the compiler.
// A scalar is a number or a boolean, and anything else is a list of its members.

import { times } from '../random.ts';

/** A value would not be exact on every machine. The generator then tries again. */
export class Inexact extends Error {}

const scalar = (glsl, wgsl) => ({ glsl, wgsl, scalar: glsl, size: 1 });

export const [FLOAT, INT, BOOL] = [scalar('float', 'f32'), scalar('int', 'i32'), scalar('bool', 'bool')];

const vectorsOf = (lane, prefix) => [
  lane,
  ...[2, 3, 4].map((size) => ({
    glsl: `${prefix}vec${size}`,
    wgsl: `vec${size}<${lane.wgsl}>`,
    scalar: lane.scalar,
    size,
    member: lane,
  })),
];

const VECTORS = { float: vectorsOf(FLOAT, ''), int: vectorsOf(INT, 'i') };

export const vector = (kind, size) => VECTORS[kind][size - 1];

const MATRICES = [2, 3, 4].map((size) => ({
  glsl: `mat${size}`,
  wgsl: `mat${size}x${size}f`,
  size,
  member: vector('float', size),
  isMatrix: true,
}));

export const matrix = (size) => MATRICES[size - 2];

export const ARRAYS = [FLOAT, INT, vector('float', 2)].map((member) => ({
  glsl: `${member.glsl}[3]`,
  wgsl: `array<${member.wgsl}, 3>`,
  size: 3,
  member,
  isArray: true,
}));

export const fill = (type, make) => (type.member ? times(type.size, () => fill(type.member, make)) : make(type));

/** Applies `operate` lane by lane, and repeats scalars to fit. */
export function lanewise(operate, ...values) {
  const widest = values.find(Array.isArray);
  if (!widest) return operate(...values);
  return widest.map((_, index) => lanewise(operate, ...values.map((value) => value[index] ?? value)));
}

/** 13 bits, so that R300's floats of 17 have room for a compiler to regroup a sum. */
export function exactly(value) {
  if (Math.abs(value) >= 1024 || !Number.isInteger(value * 8)) throw new Inexact();
  return value + 0;
}

export const dot = (x, y) => x.reduce((sum, lane, index) => exactly(sum + exactly(lane * y[index])), 0);
export const transpose = (columns) => columns.map((_, row) => columns.map((column) => column[row]));
export const transform = (columns, x) => transpose(columns).map((row) => dot(row, x));

export function spell(type, value, language) {
  if (type.member) return `${type[language]}(${value.map((part) => spell(type.member, part, language)).join(', ')})`;
  const digits = type === FLOAT ? value.toFixed(3).replace(/0?0$/, '') : String(value);
  const text = language === 'wgsl' && type !== BOOL ? digits + type.wgsl[0] : digits;
  return value < 0 ? `(${text})` : text;
}
