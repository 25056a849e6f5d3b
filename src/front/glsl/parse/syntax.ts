// The syntax tree. It knows no types or scopes: a type's name is a name like any other, and a constructor is a call.

import type { Span } from '../../../ir/diagnostics.ts';

export interface Token extends Span {
  readonly text: string;
}

export const tokenAt = (text: string, { file, offset }: Span): Token => ({ text, file, offset });

/** Every expression has these fields in this order, which keeps the checker's property accesses monomorphic. */
interface Form<Kind extends string, First = undefined, Second = undefined, Third = undefined> {
  readonly kind: Kind;
  /** The operator or the name, which is where messages point. */
  readonly token: Token;
  /** The operands, from left to right. */
  readonly first: First;
  readonly second: Second;
  readonly third: Third;
}

export type Expression =
  | Form<'number'>
  | Form<'name'>
  | Form<'prefix', Expression>
  | Form<'postfix', Expression>
  | Form<'field', Expression>
  | Form<'binary', Expression, Expression>
  | Form<'assign', Expression, Expression>
  | Form<'conditional', Expression, Expression, Expression>
  /** `a[]` has no index. */
  | Form<'index', Expression, Expression | undefined>
  /** The callee, and the arguments. */
  | Form<'call', Expression, Expression[]>;

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

export function makeExpression<Kind extends string, First = undefined, Second = undefined, Third = undefined>(
  kind: Kind,
  token: Token,
  first?: First,
  second?: Second,
  third?: Third,
): Form<Kind, NoInfer<First>, NoInfer<Second>, NoInfer<Third>> {
  return { kind, token, first, second, third } as Form<Kind, First, Second, Third>;
}

export type Initializer = Expression | { kind: 'list'; token: Token; items: Initializer[] };

export interface LayoutItem {
  name: Token;
  value: Expression | undefined;
}

export interface QualifierSyntax {
  token: Token;
  layout: LayoutItem[] | undefined;
}

/** The outermost dimension comes first, and `[]` is undefined. */
export type ArraySizes = readonly (Expression | undefined)[];

export interface TypeSyntax {
  /** For a struct without a name, the word `struct`. */
  name: Token;
  members: VariablesSyntax[] | undefined;
  sizes: ArraySizes;
}

export interface Declarator {
  name: Token;
  sizes: ArraySizes;
  initializer: Initializer | undefined;
}

/** Also a struct's member, and a parameter, which has one declarator or none. */
export interface VariablesSyntax {
  kind: 'variables';
  token: Token;
  qualifiers: readonly QualifierSyntax[];
  type: TypeSyntax;
  declarators: Declarator[];
}

/** A loop may declare the bool that it tests. */
export type Condition = Expression | VariablesSyntax;

export type StatementSyntax =
  | VariablesSyntax
  | {
      kind: 'function';
      token: Token;
      qualifiers: readonly QualifierSyntax[];
      type: TypeSyntax;
      parameters: VariablesSyntax[];
      /** Parses the body's next statement, so that the tree of a long function never exists as a whole. */
      body: (() => StatementSyntax | undefined) | undefined;
    }
  | {
      kind: 'block';
      token: Token;
      qualifiers: readonly QualifierSyntax[];
      members: VariablesSyntax[];
      instance: Declarator | undefined;
    }
  | { kind: 'precision'; token: Token; type: TypeSyntax }
  /** `invariant a, b;`, or with no names a default such as `layout(std140) uniform;`. */
  | { kind: 'qualify'; token: Token; qualifiers: readonly QualifierSyntax[]; names: Token[] }
  | { kind: 'compound'; token: Token; body: StatementSyntax[] }
  | { kind: 'expression'; token: Token; expression: Expression }
  /** A whole `else if` chain is one statement, so that its length costs no stack. */
  | {
      kind: 'if';
      token: Token;
      branches: { condition: Expression; body: StatementSyntax }[];
      otherwise: StatementSyntax | undefined;
    }
  | { kind: 'switch'; token: Token; selector: Expression; body: StatementSyntax[] }
  | { kind: 'case'; token: Token; value: Expression | undefined }
  | {
      kind: 'loop';
      token: Token;
      start: StatementSyntax | undefined;
      condition: Condition | undefined;
      step: Expression | undefined;
      body: StatementSyntax;
    }
  | { kind: 'jump'; token: Token; value: Expression | undefined }
  /** Text that does not parse. It may have been meant to declare any of `names`. */
  | { kind: 'malformed'; token: Token; message: string; names: string[] };

export type StatementOf<Kind extends StatementSyntax['kind']> = Extract<StatementSyntax, { kind: Kind }>;
