// What several of the GLSL passes ask about a type.

import type { Type } from '../../ir/types.ts';
import { contains, elementType } from '../../ir/types.ts';

export const holdsArray = (type: Type): boolean => contains(type, ({ kind }) => kind === 'array');

/** A cell is what lies under all the dimensions of an array. Any other type is one cell. */
export const cellCount = (type: Type): number => (type.kind === 'array' ? type.length * cellCount(type.element) : 1);

/** A block counts as a struct, as it does in Chromium. */
export function structDepth(type: Type): number {
  const element = elementType(type);
  return element.kind === 'struct'
    ? 1 + element.fields.reduce((most, field) => Math.max(most, structDepth(field.type)), 0)
    : 0;
}
