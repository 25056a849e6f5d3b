// Where the members of a block lie, by the std140 and std430 rules of the OpenGL specification, section 7.6.2.2,
// or by WGSL's. Those are std430's, except that the alignment which a field asks for is its struct's too.
// In Vulkan's scalar layout, everything is aligned as its widest scalar is, and no padding is part of a size.
// It always works on the types that the source declared.

import { bytesOf } from './scalars.ts';
import {
  elementType,
  isNumeric,
  memberType,
  type NumericType,
  numericType,
  type StructType,
  type Type,
} from './types.ts';
import type { Variable } from './variable.ts';
import { sourceOf } from './variable.ts';

export type Packing = 'std140' | 'std430' | 'scalar' | 'wgsl';

/** In bytes. */
export interface Layout {
  readonly type: Type;
  readonly size: number;
  readonly alignment: number;
  /** From one lane, column or element to the next. */
  readonly stride: number;
  /** A struct's fields. Anything else with members has one entry, at offset 0, that stands for all of them. */
  readonly members: readonly { readonly offset: number; readonly layout: Layout }[];
}

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

/** There are only so many scalar and vector types, and every uniform asks for theirs. */
const vectorLayouts = new Map<NumericType, Layout>();

function layOutVector(type: NumericType, packing?: Packing): Layout {
  if (packing === 'scalar') return { ...layOutVector(type), alignment: bytesOf(type.scalar) };

  let layout = vectorLayouts.get(type);
  if (!layout) {
    const width = bytesOf(type.scalar);
    const members = type.rows > 1 ? [{ offset: 0, layout: layOutVector(numericType(type.scalar)) }] : [];
    layout = {
      type,
      size: width * type.rows,
      alignment: width * (type.rows === 3 ? 4 : type.rows),
      stride: width,
      members,
    };
    vectorLayouts.set(type, layout);
  }
  return layout;
}

function layOutSequence(type: Type, element: Layout, count: number, packing: Packing): Layout {
  const alignment = packing === 'std140' ? roundUp(element.alignment, 16) : element.alignment;
  const stride = roundUp(element.size, alignment);
  const padding = packing === 'scalar' && count ? stride - element.size : 0;
  return { type, size: stride * count - padding, alignment, stride, members: [{ offset: 0, layout: element }] };
}

function layOutMatrix(type: NumericType, packing: Packing, rowMajor: boolean): Layout {
  const column = memberType(type, 0) as NumericType;
  if (!rowMajor) return layOutSequence(type, layOutVector(column, packing), type.columns, packing);
  const row = layOutVector(numericType(type.scalar, type.columns), packing);
  const rows = layOutSequence(type, row, type.rows, packing);
  return {
    ...rows,
    stride: row.stride,
    members: [{ offset: 0, layout: { ...layOutVector(column), stride: rows.stride } }],
  };
}

function layOutStruct(type: StructType, packing: Packing, rowMajor: boolean): Layout {
  let end = 0;
  let alignment = packing === 'std140' ? 16 : 1;
  const members = type.fields.map(({ type, qualifiers }) => {
    const layout = layOut(type, packing, qualifiers.rowMajor ?? rowMajor);
    const offset = roundUp(qualifiers.offset ?? end, Math.max(layout.alignment, qualifiers.align ?? 0));
    end = offset + (qualifiers.size ?? layout.size);
    alignment = Math.max(alignment, layout.alignment, packing === 'wgsl' ? (qualifiers.align ?? 0) : 0);
    return { offset, layout };
  });
  return { type, size: packing === 'scalar' ? end : roundUp(end, alignment), alignment, stride: 0, members };
}

export function layOut(type: Type, packing: Packing, rowMajor = false): Layout {
  if (type.kind === 'struct') return layOutStruct(type, packing, rowMajor);
  if (type.kind === 'array') return layOutSequence(type, layOut(type.element, packing, rowMajor), type.length, packing);
  if (!isNumeric(type)) throw new Error(`${type.name} has no layout`);
  return type.columns > 1 ? layOutMatrix(type, packing, rowMajor) : layOutVector(type, packing);
}

/** `shared` and `packed` leave the layout to the implementation, and lowbeam's is std140, or std430 for storage. */
export function packingOf({ storage, qualifiers: { packing } }: Variable): Packing {
  if (packing && packing !== 'shared' && packing !== 'packed') return packing;
  return storage === 'uniform' ? 'std140' : 'std430';
}

/** The layout of one block, also for an array of blocks, or of a variable that is no block. */
export function layOutBlock(variable: Variable): Layout {
  const source = sourceOf(variable);
  return layOut(source.block ? elementType(source.type) : source.type, packingOf(source), source.qualifiers.rowMajor);
}

export function memberAt({ type, stride, members }: Layout, index: number): Layout['members'][number] {
  return type.kind === 'struct' ? members[index] : { offset: index * stride, layout: members[0].layout };
}

/** Whether two layouts of one type put every member in the same place. */
export const placesAlike = (first: Layout, second: Layout): boolean =>
  first.stride === second.stride &&
  first.members.every(({ offset, layout }, index) => {
    const other = second.members[index];
    return offset === other.offset && placesAlike(layout, other.layout);
  });
