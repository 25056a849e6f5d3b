// Makes each uniform and buffer something that WGSL can lay out as std140 or std430 does. Most keep their members'
// names and need at most some padding, with bools kept as uints. The others become arrays of words.

import { type Layout, layOut, layOutBlock, roundUp } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { bitsOf, bytesOf } from '../../ir/scalars.ts';
import { summaryOf } from '../../ir/summary.ts';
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
import { sourceOf } from '../../ir/variable.ts';
import { makeBuffersRaw } from '../../lower/raw-buffers.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { Retyping, retype } from '../../transform/retype.ts';
import { mixedWithAtomics } from './atomics.ts';
import { findViews } from './merge-buffer-views.ts';

/** For each field of a struct, the `@size` that moves what follows to its place. 0 where it gets there unaided. */
export type Padding = Map<StructType, readonly number[]>;

/** Where WGSL has a layout for a type, its alignments are those of std430. */
const alignmentOf = (type: Type): number => layOut(type, 'std430').alignment;

/** Whether WGSL can have this layout, if it has the scalars. A struct is declared once, so all its layouts must need the same padding. */
export function fitLayout({ type, size, stride, members }: Layout, padding: Padding): boolean {
  if (isScalarOrVector(type)) return stride === bytesOf(type.scalar);
  if (!members.every(({ layout }) => fitLayout(layout, padding))) return false;
  if (type.kind !== 'struct') {
    const { layout } = members[0];
    return stride === roundUp(layout.size, alignmentOf(layout.type));
  }
  const sizes = members.map(({ offset, layout }, index) => {
    const next = members[index + 1] as Layout['members'][number] | undefined;
    const end = next?.offset ?? size;
    const unaided = roundUp(offset + layout.size, alignmentOf(next?.layout.type ?? type));
    // A run-time sized array has no size, and takes no padding.
    return end === unaided || !layout.size ? 0 : end < unaided ? -1 : end - offset;
  });
  if (members[0].offset > 0 || sizes.includes(-1)) return false;
  const known = padding.get(type);
  if (!known) padding.set(type, sizes);
  return !known || known.every((size, index) => size === sizes[index]);
}

const isInBuffer = ({ storage, type }: Variable): boolean =>
  storage === 'buffer' || (storage === 'uniform' && !isTexture(type));

const isBool = (type: Type): boolean => isNumeric(type) && type.scalar === 'bool';

/** Most uniforms are like this. A matrix of two rows is not, since std140 pads its columns. */
const isNative = (type: Type): boolean =>
  isNumeric(type) && type.scalar !== 'bool' && bitsOf(type.scalar) === 32 && (type.columns === 1 || type.rows > 2);

const needsCheck = (variable: Variable): boolean =>
  variable.storage === 'shared' ||
  (isInBuffer(variable) && !(isNative(sourceOf(variable).type) && !variable.qualifiers.rowMajor));

/** WGSL aligns the arrays and structs of a uniform buffer to 16 bytes, as only std140 is sure to. */
const isTightUniform = ({ storage, qualifiers: { packing } }: Variable): boolean =>
  storage === 'uniform' && (packing === 'std430' || packing === 'scalar');

const holdsBool = (variable: Variable): boolean => isInBuffer(variable) && contains(variable.type, isBool);

/** Takes modules whose resources are split. Stages that shared a variable share what it becomes. */
export function layOutBuffers(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const views = modules.flatMap((module) => findViews(module, compilation).flat());
  if (!views.length && !modules.some(({ variables }) => variables.some(needsCheck))) return modules;
  // A loose uniform that no code names gets no place in the buffer.
  const isPlaced = (variable: Variable): boolean =>
    variable.block !== undefined || modules.some((module) => summaryOf(module).globals.has(variable));
  const { scalars } = machineFor(modules[0], compilation);
  const isLacking = (type: Type): boolean => isNumeric(type) && !scalars.includes(type.scalar);
  const padding: Padding = new Map();
  const mixed = new Set([...views, ...modules.flatMap(mixedWithAtomics)]);
  const raw = makeBuffersRaw(
    modules,
    (variable) =>
      mixed.has(variable) ||
      isTightUniform(variable) ||
      (isInBuffer(variable) &&
        needsCheck(variable) &&
        isPlaced(variable) &&
        (contains(sourceOf(variable).type, isLacking) || !fitLayout(layOutBlock(variable), padding))),
  );
  if (!raw.some(({ variables }) => variables.some(holdsBool))) return raw;
  const bools = new Retyping({
    type: (type) => (isNumeric(type) && isBool(type) ? numericType('uint', type.rows) : type),
    pack: (b, value) => b.toUint(value),
    unpack: (b, stored) => b.notEqual(stored, 0),
    only: holdsBool,
  });
  return raw.map((module) => retype(module, bools));
}
