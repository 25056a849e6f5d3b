// Makes each uniform and buffer something that WGSL can lay out as std140 or std430 does. Most keep their members'
// names and need at most some padding, with bools kept as uints. The others become arrays of words.

import { type Layout, layOut, layOutBlock, roundUp } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { isWide } from '../../ir/scalars.ts';
import {
  contains,
  isNumeric,
  isScalarOrVector,
  isTexture,
  numericType,
  type StructType,
  type Type,
} from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { makeBuffersRaw } from '../../lower/raw-buffers.ts';
import { Retyping, retype } from '../../transform/retype.ts';
import { mixedWithAtomics } from './memory.ts';

/** For each field of a struct, the `@size` that moves what follows to its place. 0 where it gets there unaided. */
export type Padding = Map<StructType, readonly number[]>;

/** Where WGSL has a layout for a type, its alignments are those of std430. */
const alignmentOf = (type: Type): number => layOut(type, 'std430').alignment;

/** Whether WGSL can have this layout. A struct is declared once, so all its layouts must need the same padding. */
export function fitLayout({ type, size, stride, members }: Layout, padding: Padding): boolean {
  if (isScalarOrVector(type)) return !isWide(type.scalar) && stride === 4;
  if (!members.every(({ layout }) => fitLayout(layout, padding))) return false;
  if (type.kind !== 'struct') {
    const { layout } = members[0];
    return stride === roundUp(layout.size, alignmentOf(layout.type));
  }
  const sizes = members.map(({ offset, layout }, index) => {
    const next = members.at(index + 1);
    const end = next?.offset ?? size;
    const unaided = roundUp(offset + layout.size, alignmentOf(next?.layout.type ?? type));
    // A run-time sized array has no size, and takes no padding.
    return end === unaided || !layout.size ? 0 : end < unaided ? -1 : end - offset;
  });
  if (members[0].offset > 0 || sizes.includes(-1)) return false;
  if (!padding.has(type)) padding.set(type, sizes);
  return `${padding.get(type)}` === `${sizes}`;
}

const isInBuffer = ({ storage, type }: Variable): boolean =>
  storage === 'buffer' || (storage === 'uniform' && !isTexture(type));

const isBool = (type: Type): boolean => isNumeric(type) && type.scalar === 'bool';

/** Takes modules whose resources are split. Stages that shared a variable share what it becomes. */
export function layOutBuffers(modules: readonly Module[]): Module[] {
  const padding: Padding = new Map();
  const mixed = new Set(modules.flatMap(mixedWithAtomics));
  const raw = makeBuffersRaw(
    modules,
    (variable) => mixed.has(variable) || (isInBuffer(variable) && !fitLayout(layOutBlock(variable), padding)),
  );
  const holdsBool = (variable: Variable): boolean => isInBuffer(variable) && contains(variable.type, isBool);
  const bools = new Retyping({
    type: (type) => (isNumeric(type) && isBool(type) ? numericType('uint', type.rows) : type),
    pack: (b, value) => b.toUint(value),
    unpack: (b, stored) => b.notEqual(stored, 0),
    only: holdsBool,
  });
  return raw.map((module) => retype(module, bools));
}
