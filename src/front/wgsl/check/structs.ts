// Declares a struct: its members, and what `@size` and `@align` ask of its layout.

import { attributeNamed, type MemberSyntax, type StructDeclaration } from '../parse/syntax.ts';
import { qualifiersOfType } from './address-spaces.ts';
import { readQualifiers } from './attributes.ts';
import type { Context } from './context.ts';
import { measured } from './large-types.ts';
import { requirePlain, resolveType } from './type-syntax.ts';
import { type MemberDescription, RUNTIME_ARRAY, structType } from './types.ts';

function checkMember(context: Context, syntax: MemberSyntax, isLast: boolean): MemberDescription {
  const { text: name, attributes } = syntax;
  const type = resolveType(context, syntax.type);
  requirePlain(context, syntax.type, type, "a struct's member");
  const isOpenEnded = type.holds & RUNTIME_ARRAY;
  if (isOpenEnded && type.kind === 'struct')
    context.reject(
      syntax,
      `${type.name} ends in an array without a length, so no struct can hold it; move its members here`,
    );
  if (isOpenEnded && !isLast)
    context.reject(syntax, `only the last member can be an array without a length; move '${name}' to the end`);
  const qualifiers = Object.assign(readQualifiers(context, attributes), qualifiersOfType(type));
  const { size, align: alignment } = qualifiers;
  const refuse = (attribute: string, message: string): never =>
    context.reject(attributeNamed(attributes, attribute) ?? syntax, message);
  if (size && isOpenEnded) refuse('size', 'an array without a length has no fixed size; remove @size');
  if (size && size < type.size)
    refuse('size', `@size(${size}) is too small for ${type.name}; it needs ${type.size} bytes`);
  if (alignment && (alignment & (alignment - 1) || alignment < type.alignment))
    refuse(
      'align',
      `@align(${alignment}) does not suit ${type.name}; use a power of two that is at least ${type.alignment}`,
    );
  return { name, type, qualifiers, syntax, size, alignment };
}

export function declareStruct(context: Context, declaration: StructDeclaration): void {
  const { text, members } = declaration;
  const checked = members.map((member, index) =>
    context.attempt(() => checkMember(context, member, index === members.length - 1)),
  );
  if (checked.includes(undefined)) context.abandon();
  context.types.set(declaration, measured(context, declaration, structType(text, checked as MemberDescription[])));
}
