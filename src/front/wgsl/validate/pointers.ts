import type { Context } from '../check/context.ts';
import type { Expression, ValueDeclaration } from '../parse/syntax.ts';

/** No function returns a pointer and nothing holds one, so only `&` and a name can give one. */
export function isPointer({ values }: Context, expression: Expression): boolean {
  if (expression.kind === 'unary') return expression.text === '&';
  return expression.kind === 'name' && values.get(expression.second as ValueDeclaration)?.type.kind === 'pointer';
}
