// Keeps the bytes of buffers that hold 64-bit types. A scalar needs nothing, since the `vec2u` that it becomes has its
// size and alignment. A vector becomes an array of those, which is aligned less strictly, so in a storage buffer `@align`
// makes up the difference. A uniform buffer cannot have such an array, and becomes an array of words.

import { layOut } from '../../../ir/layout.ts';
import type { Module } from '../../../ir/module.ts';
import { isWide } from '../../../ir/scalars.ts';
import { contains, type Field, memberType, type Qualifiers, type StructType, type Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { storing } from '../../../lower/storage.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { Retyping, retype } from '../../../transform/retype.ts';
import { isIn, makeWholeBuffersRaw } from './make-buffers-raw.ts';
import { holdsWide, isWideType } from './wide-types.ts';

const isWideVector = (type: Type): boolean => isWideType(type) && type.rows > 1;

/** Three lanes take 24 bytes, and lie 32 apart in an array or a matrix. */
function paddingOf(type: Type): Qualifiers | undefined {
  if (type.kind !== 'array' && type.kind !== 'matrix') return undefined;
  const member = memberType(type, 0);
  return isWideType(member) && member.kind === 'vector' && member.rows === 3 ? { align: 32 } : undefined;
}

/** Takes a field as the source declares it. */
function alignedField(field: Field): Qualifiers {
  const { type, qualifiers } = field;
  if (qualifiers.align || !contains(type, isWideVector)) return qualifiers;
  return { ...qualifiers, align: layOut(type, 'wgsl').alignment };
}

function storeAsWords(module: Module): Module {
  const words = storing((scalar) => (isWide(scalar) ? 'words' : 'native'), true);
  const aligned = (stored: StructType, { fields }: StructType): StructType => ({
    ...stored,
    fields: stored.fields.map((field, index) => ({ ...field, qualifiers: alignedField(fields[index]) })),
  });
  const retyping = new Retyping({
    ...words,
    type: (type, original) =>
      type.kind === 'struct' && type !== original
        ? aligned(type, original as StructType)
        : (words.type?.(type, original) as Type),
    wrapping: paddingOf,
    only: (variable) => isIn('buffer', variable),
  });
  return retype(module, retyping);
}

export function layOutWideBuffers(source: Module, compilation: Compilation): Module {
  const needsRaw = ({ storage, type }: Variable): boolean => storage === 'uniform' && contains(type, isWideVector);
  const module = makeWholeBuffersRaw(source, needsRaw, compilation);
  // Fast doubles are pairs of floats in variables, and the host's bytes are not.
  const isFast = compilation.options.doubles === 'fast';
  const needsWords = ({ storage, type }: Variable): boolean =>
    storage === 'buffer' && (isFast ? holdsWide(type) : contains(type, isWideVector));
  return module.variables.some(needsWords) ? storeAsWords(module) : module;
}
