// Takes the layout qualifiers that only Vulkan has out of a declaration, which the checker then reads as OpenGL's.

import type { CheckContext } from '../check/context.ts';
import { constantInteger } from '../check/expressions.ts';
import type { LayoutItem, QualifierSyntax } from '../parse/syntax.ts';

export const findLayout = (qualifiers: readonly QualifierSyntax[], id: string): LayoutItem | undefined =>
  qualifiers.flatMap(({ layout = [] }) => layout).findLast(({ name }) => name.text.toLowerCase() === id);

export const withoutLayout = (qualifiers: readonly QualifierSyntax[], ids: RegExp): QualifierSyntax[] =>
  qualifiers.map(({ token, layout }) => ({
    token,
    layout: layout?.filter(({ name }) => !ids.test(name.text.toLowerCase())),
  }));

export function layoutValue(context: CheckContext, { name, value }: LayoutItem): number {
  if (!value) context.reject(name, `'${name.text}' needs a value, as in '${name.text} = 0'`);
  const number = constantInteger(context, value, `the value of '${name.text}'`);
  return number >= 0 ? number : context.reject(name, `'${name.text}' cannot be negative`);
}

export const hasQualifier = (qualifiers: readonly QualifierSyntax[], word: string): boolean =>
  qualifiers.some(({ token }) => token.text === word);
