// Evaluates the attributes whose arguments are numbers. The parser has checked where each stands, and validate/ checks
// what they say about a stage's interface.

import type { Qualifiers } from '../../../ir/types.ts';
import type { Mutable } from '../../../support/mutable.ts';
import type { Attribute } from '../parse/syntax.ts';
import { wordQualifiers } from '../validate/built-in-values.ts';
import type { Context } from './context.ts';
import { checkEarlyValue, readInteger } from './sizes.ts';
import { CONSTANT } from './value.ts';

interface NumberAttribute {
  readonly qualifier: 'location' | 'index' | 'set' | 'binding' | 'id' | 'size' | 'align';
  readonly least: number;
  readonly most?: number;
}

const NUMBER_ATTRIBUTES: Partial<Record<string, NumberAttribute>> = {
  location: { qualifier: 'location', least: 0 },
  blend_src: { qualifier: 'index', least: 0, most: 1 },
  group: { qualifier: 'set', least: 0 },
  binding: { qualifier: 'binding', least: 0 },
  id: { qualifier: 'id', least: 0, most: 65535 },
  size: { qualifier: 'size', least: 1 },
  align: { qualifier: 'align', least: 1 },
};

export function readQualifiers(context: Context, attributes: readonly Attribute[]): Mutable<Qualifiers> {
  if (attributes.length === 0) return {};
  const qualifiers: Mutable<Qualifiers> = { ...wordQualifiers(attributes) };
  for (let index = 0; index < attributes.length; index++) {
    const { text, args } = attributes[index];
    const known = NUMBER_ATTRIBUTES[text];
    if (!known) continue;
    const { qualifier, least, most = 0xffffffff } = known;
    const what = `@${text}`;
    const value = readInteger(context, args[0], checkEarlyValue(context, args[0], what, CONSTANT), what, least);
    if (value > most) context.reject(args[0], `${what} must be at most ${most}, but is ${value}`);
    qualifiers[qualifier] = value;
  }
  return qualifiers;
}
