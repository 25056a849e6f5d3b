// A value of any type as a flat list of scalars: fields and elements in order, and a matrix column by column.

import type { ScalarKind } from '../../ir/scalars.ts';
import { isNumeric, isTexture, type Type } from '../../ir/types.ts';

/** The kind of each scalar in a type, in order. A sampler or an image is one int: its unit. */
export function scalarsOf(type: Type): ScalarKind[] {
  if (isNumeric(type)) return new Array(type.rows * type.columns).fill(type.scalar);
  if (type.kind === 'struct') return type.fields.flatMap((field) => scalarsOf(field.type));
  if (type.kind === 'array') return new Array(type.length).fill(scalarsOf(type.element)).flat();
  return isTexture(type) ? ['int'] : [];
}

export function scalarCount(type: Type): number {
  if (type.kind === 'struct') return scalarOffset(type, type.fields.length);
  return type.kind === 'array' ? type.length * scalarCount(type.element) : scalarsOf(type).length;
}

/** How many scalars come before a lane, column, element or field. */
export function scalarOffset(type: Type, member: number): number {
  if (type.kind === 'struct')
    return type.fields.slice(0, member).reduce((sum, field) => sum + scalarCount(field.type), 0);
  if (type.kind === 'array') return member * scalarCount(type.element);
  return type.kind === 'matrix' ? member * type.rows : member;
}
