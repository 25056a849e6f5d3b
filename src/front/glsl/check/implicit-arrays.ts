// Arrays declared without a size. Each is as long as its highest constant index needs, or as a later declaration says.

import type { Node } from '../../../ir/module.ts';
import { type ArrayType, arrayType, type Field, type Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { CheckContext } from './context.ts';

export interface ImplicitArray {
  /** The length that the indices so far need. */
  length: number;
  readonly most: number;
  readonly references: Set<Node>;
}

export const isUnsized = (type: Type): type is ArrayType => type.kind === 'array' && type.length === 0;

export function trackImplicitArray(context: CheckContext, holder: Variable | Field, most: number): void {
  const references = new Set('storage' in holder ? [context.b.reference(holder)] : []);
  context.implicitArrays.set(holder, { length: 1, most, references });
}

/**
 * Such an array can only be indexed, so the references to it are the only nodes that have its type, and correcting
 * them saves a second pass over every shader that names gl_TexCoord.
 */
export function settleLength(context: CheckContext, holder: Variable | Field, length: number): void {
  const type = arrayType((holder.type as ArrayType).element, length);
  for (const typed of [holder, ...(context.implicitArrays.get(holder)?.references ?? [])])
    Object.assign(typed, { type });
  context.implicitArrays.delete(holder);
}

export function settleImplicitArrays(context: CheckContext): void {
  for (const [holder, { length }] of context.implicitArrays) {
    settleLength(context, holder, length);
    if ('storage' in holder) context.implicitlySized.add(holder);
  }
}
