// The limits on a type's size. Real shaders give a storage buffer's array millions of elements, which costs nothing as
// long as code only reaches into it. So such a type may exist, and is refused wherever a value of it would.

import type { Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { checkNesting, measure } from '../../../ir/type-limits.ts';
import type { Context } from './context.ts';
import { type ArrayType, LARGE, type StructType, type Type } from './types.ts';

/** Takes a type that has just been made, and marks it if it is large. */
export function measured<Made extends ArrayType | StructType>(context: Context, span: Span, type: Made): Made {
  // Its name holds its element's, which an alias lets a short text repeat.
  context.spend(span, type.name.length >> 2, 'use shorter names');
  checkNesting(context.report, span, type.ir);
  if (type.size >= 2 ** 32) context.reject(span, `${type.name} takes ${type.size} bytes; the limit is 4 GiB`);
  const isLong = type.kind === 'array' && type.length > limits.arrayLength;
  return isLong || measure(type.ir).scalars > limits.typeSize ? { ...type, holds: type.holds | LARGE } : type;
}

export function refuseLarge(context: Context, span: Span, { name, holds }: Type): void {
  if (!(holds & LARGE)) return;
  const limit = `the limit of ${limits.arrayLength} elements in an array, or of ${limits.typeSize} scalars in a type`;
  context.reject(span, `${name} passes ${limit}; keep it in a storage buffer, and use its elements`);
}
