// What each address space may hold, and what the IR calls it.

import type { Span } from '../../../ir/diagnostics.ts';
import { roundUp } from '../../../ir/layout.ts';
import { texelFormats } from '../../../ir/texel-formats.ts';
import type { Qualifiers } from '../../../ir/types.ts';
import type { Referent } from '../../../ir/variable.ts';
import type { Expression } from '../parse/syntax.ts';
import type { Context } from './context.ts';
import { refuseLarge } from './large-types.ts';
import { readWord } from './names.ts';
import {
  type Access,
  type AddressSpace,
  ATOMIC,
  BOOL,
  OPAQUE,
  OVERRIDE_ARRAY,
  RUNTIME_ARRAY,
  strideOf,
  type Type,
} from './types.ts';

export const STORAGE_OF: Record<AddressSpace, Referent['storage']> = {
  function: 'local',
  private: 'private',
  workgroup: 'shared',
  uniform: 'uniform',
  storage: 'buffer',
  handle: 'uniform',
};

/** What a type may hold, the address spaces that take it, and what to say in the others. */
const RESTRICTIONS: [number, AddressSpace[], string][] = [
  [OPAQUE, [], 'a pointer cannot be stored, and a texture or a sampler is a global with no address space'],
  [BOOL, ['function', 'private', 'workgroup'], 'bool has no layout in a buffer, so use u32'],
  [ATOMIC, ['workgroup', 'storage'], "an atomic needs 'workgroup' or 'storage, read_write'"],
  [RUNTIME_ARRAY, ['storage'], "an array without a length needs 'storage'"],
  [OVERRIDE_ARRAY, ['workgroup'], "an array whose length is an override needs 'workgroup'"],
];

export const readAddressSpace = (context: Context, word: Expression): AddressSpace =>
  readWord(context, word, 'an address space', ['function', 'private', 'workgroup', 'uniform', 'storage']);

export function readAccess(context: Context, space: AddressSpace, word: Expression | undefined): Access {
  if (!word) return space === 'uniform' || space === 'storage' || space === 'handle' ? 'read' : 'read_write';
  if (space !== 'storage') context.reject(word, `'${space}' takes no access mode, as only 'storage' does; remove it`);
  return readWord(context, word, "an access mode of 'storage'", ['read', 'read_write']);
}

export function checkStoreType(context: Context, span: Span, type: Type, space: AddressSpace, access: Access): void {
  if (!type.holds) return;
  if (space !== 'storage') refuseLarge(context, span, type);
  for (const [held, spaces, advice] of RESTRICTIONS) {
    if (type.holds & held && (!spaces.includes(space) || (held === ATOMIC && access === 'read')))
      context.reject(
        span,
        `${type.name} cannot be in '${space}${space === 'storage' ? `, ${access}` : ''}' memory; ${advice}`,
      );
  }
}

/** The first thing in a type that is not on the 16-byte grid which uniform buffers first had to keep to. */
function findUnaligned(type: Type): string | undefined {
  if (type.kind === 'array')
    return strideOf(type.element) % 16 ? `the elements of ${type.name}` : findUnaligned(type.element);
  if (type.kind !== 'struct') return undefined;
  let free = 0;
  for (const { name, type: inner, offset } of type.members) {
    const isComposite = inner.kind === 'struct' || inner.kind === 'array';
    const found = offset < free || (isComposite && offset % 16) ? `'${name}' in ${type.name}` : findUnaligned(inner);
    if (found) return found;
    free = inner.kind === 'struct' ? offset + roundUp(inner.size, 16) : 0;
  }
  return undefined;
}

/** Some browsers take any layout that a storage buffer may have, and so this is no error. */
export function warnOfUniformLayout({ syntax, report }: Context, span: Span, type: Type): void {
  const feature = 'uniform_buffer_standard_layout';
  const unaligned = !syntax.required.has(feature) && findUnaligned(type);
  if (!unaligned) return;
  const cause = `browsers without ${feature} need ${unaligned} at a multiple of 16 bytes`;
  report.warn(span, `${cause}; use @align(16) or vec4 elements, or add 'requires ${feature};'`);
}

const holdsAtomics = (type: Type): boolean =>
  type.kind === 'array' ? holdsAtomics(type.element) : type.kind === 'atomic';

/** What the IR says with qualifiers, and WGSL in the type. */
export function qualifiersOfType(type: Type): Qualifiers | undefined {
  if (type.kind !== 'storageTexture') return holdsAtomics(type) ? { atomic: true } : undefined;
  const format = texelFormats().find(({ webGpuName }) => webGpuName === type.format)?.name;
  return type.access === 'read_write'
    ? { format }
    : { format, memory: [type.access === 'read' ? 'readonly' : 'writeonly'] };
}
