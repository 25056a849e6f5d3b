// Says what is wrong with a name that does not stand for what its place needs.

import { nearest } from '../../../support/nearest.ts';
import { builtInFunctionNames, isBuiltInFunction } from '../built-ins/index.ts';
import type { Declaration, Expression, Name } from '../parse/syntax.ts';
import type { Context } from './context.ts';
import { predeclaredTypes } from './predeclared-types.ts';

/** How many names a misspelt one is compared with. */
const MOST_COMPARED = 100;

export const DECLARATION_NAMES: Record<Declaration['kind'], string> = {
  var: 'a variable',
  let: "a 'let'",
  const: 'a constant',
  override: 'an override',
  parameter: 'a parameter',
  struct: 'a type',
  alias: 'a type',
  fn: 'a function',
};

/** What people write who come from GLSL or HLSL. */
const FOREIGN_NAMES = new Map([
  ['float', 'f32'],
  ['double', 'f64'],
  ['int', 'i32'],
  ['uint', 'u32'],
  ['int64_t', 'i64'],
  ['uint64_t', 'u64'],
]);

/** A name that starts alike and is about as long, if there is one. */
function suggestionFor({ syntax, values }: Context, { text }: Name): string | undefined {
  const isAlike = (other: string): boolean =>
    other !== text &&
    Math.abs(other.length - text.length) <= 2 &&
    other.slice(0, 2).toLowerCase() === text.slice(0, 2).toLowerCase();
  const declared = [...syntax.declarations, ...values.keys()].map((each) => ('text' in each ? each.text : ''));
  const names = [...declared.reverse(), ...predeclaredTypes().keys(), ...builtInFunctionNames()].filter(isAlike);
  return FOREIGN_NAMES.get(text) ?? nearest(text, names.slice(0, MOST_COMPARED));
}

export function rejectName(context: Context, name: Name, wanted: string): never {
  const { text, second: declaration } = name;
  const meaning = declaration
    ? DECLARATION_NAMES[declaration.kind]
    : predeclaredTypes().has(text)
      ? 'a type'
      : isBuiltInFunction(text) && 'a function';
  if (meaning) {
    const isCallable = meaning === 'a type' || meaning === 'a function';
    const advice = wanted === 'a value' && isCallable ? `; call it, as in ${text}(…)` : '';
    context.reject(name, `'${text}' is ${meaning}, where ${wanted} is needed${advice}`);
  }
  // Once is enough for a name that is used many times.
  if (context.unknownNames.has(text)) context.abandon();
  context.unknownNames.add(text);
  const suggestion = suggestionFor(context, name);
  context.reject(name, `'${text}' is not declared${suggestion ? `; did you mean '${suggestion}'?` : ''}`);
}

/** A word of a template list, such as an address space. A declaration of the same name hides it. */
export function readWord<Word extends string>(
  context: Context,
  expression: Expression,
  what: string,
  words: readonly Word[],
): Word {
  const { kind, text, first, second } = expression;
  const isWord = kind === 'name' && !first && words.includes(text as Word);
  if (isWord && !second) return text as Word;
  if (isWord) context.reject(expression, `a declaration of '${text}' hides ${what} of that name; rename it`);
  const choice = words.length > 8 ? `did you mean '${nearest(text, words)}'?` : `use one of ${words.join(', ')}`;
  context.reject(expression, `'${text}' is not ${what}; ${choice}`);
}
