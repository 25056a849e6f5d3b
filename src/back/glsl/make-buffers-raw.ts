// A block that GLSL cannot declare with the layout that the source gave it becomes an array of words.

import type { Module } from '../../ir/module.ts';
import { bitsOf } from '../../ir/scalars.ts';
import type { Type } from '../../ir/types.ts';
import { contains, isNumeric } from '../../ir/types.ts';
import { makeBuffersRaw } from '../../lower/raw-buffers.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { dialectOf } from './dialect.ts';
import { structDepth } from './type-measures.ts';

const isBeyondGlsl = (type: Type): boolean =>
  type.kind === 'struct'
    ? type.fields.some(({ qualifiers: { offset, align } }) => offset !== undefined || align !== undefined)
    : isNumeric(type) && bitsOf(type.scalar) !== 32;

export function makeAwkwardBuffersRaw(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const { deepestStruct = Infinity } = dialectOf(compilation);
  return makeBuffersRaw(modules, ({ type, storage, qualifiers, block }) => {
    if (storage !== 'buffer' && (storage !== 'uniform' || !block)) return false;
    const hasOtherPacking =
      qualifiers.packing === 'wgsl' ||
      qualifiers.packing === 'scalar' ||
      (storage === 'uniform' && qualifiers.packing === 'std430');
    return hasOtherPacking || contains(type, isBeyondGlsl) || structDepth(type) > deepestStruct;
  });
}
