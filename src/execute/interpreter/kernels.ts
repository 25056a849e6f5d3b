// The commonest operations as loops over a whole slot. A call through an evaluator boxes its numbers and is some twenty
// times slower; only a loop of its own lets the engine specialise. A test holds each kernel to its evaluator.

import type { Overload } from '../../ir/operation.ts';
import { isLong } from '../../ir/scalars.ts';

/** Computes `count` cells from `to` on, from the slots `x`, `y` and `z`. */
export type Kernel = (cells: Float64Array, count: number, to: number, x: number, y: number, z: number) => void;

const { fround, imul } = Math;

/** By overload, or by operation where one loop serves every kind but the 64-bit integers. */
const KERNELS: Record<string, Kernel> = {
  select(cells, count, to, x, y, z) {
    for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] ? cells[y + i] : cells[z + i];
  },
  less(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = Number(cells[x + i] < cells[y + i]);
  },
  lessEqual(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = Number(cells[x + i] <= cells[y + i]);
  },
  equal(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = Number(cells[x + i] === cells[y + i]);
  },
  notEqual(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = Number(cells[x + i] !== cells[y + i]);
  },
  'add.double'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] + cells[y + i];
  },
  'subtract.double'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] - cells[y + i];
  },
  'multiply.double'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] * cells[y + i];
  },
  'add.float'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = fround(cells[x + i] + cells[y + i]);
  },
  'subtract.float'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = fround(cells[x + i] - cells[y + i]);
  },
  'multiply.float'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = fround(cells[x + i] * cells[y + i]);
  },
  'divide.float'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = fround(cells[x + i] / cells[y + i]);
  },
  'floor.float'(cells, count, to, x) {
    for (let i = 0; i < count; i++) cells[to + i] = Math.floor(cells[x + i]);
  },
  toFloat(cells, count, to, x) {
    for (let i = 0; i < count; i++) cells[to + i] = fround(cells[x + i]);
  },
  'add.int'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] + cells[y + i]) | 0;
  },
  'subtract.int'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] - cells[y + i]) | 0;
  },
  'add.uint'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] + cells[y + i]) >>> 0;
  },
  'subtract.uint'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] - cells[y + i]) >>> 0;
  },
  'multiply.uint'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = imul(cells[x + i], cells[y + i]) >>> 0;
  },
  'and.uint': and,
  'and.bool': and,
  'or.uint': or,
  'or.bool': or,
  'xor.uint'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] ^ cells[y + i]) >>> 0;
  },
  'not.bool'(cells, count, to, x) {
    for (let i = 0; i < count; i++) cells[to + i] = 1 - cells[x + i];
  },
  'shiftLeft.uint'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] << cells[y + i]) >>> 0;
  },
  'shiftRight.uint'(cells, count, to, x, y) {
    for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] >>> cells[y + i];
  },
  'toInt.uint'(cells, count, to, x) {
    for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] | 0;
  },
  'toUint.int': toUint,
  'toUint.bool': toUint,
};

function and(cells: Float64Array, count: number, to: number, x: number, y: number): void {
  for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] & cells[y + i]) >>> 0;
}

function or(cells: Float64Array, count: number, to: number, x: number, y: number): void {
  for (let i = 0; i < count; i++) cells[to + i] = (cells[x + i] | cells[y + i]) >>> 0;
}

function toUint(cells: Float64Array, count: number, to: number, x: number): void {
  for (let i = 0; i < count; i++) cells[to + i] = cells[x + i] >>> 0;
}

export function kernelFor({ key, operation, scalar }: Overload): Kernel | undefined {
  return isLong(scalar) ? undefined : (KERNELS[key] ?? KERNELS[operation.name]);
}
