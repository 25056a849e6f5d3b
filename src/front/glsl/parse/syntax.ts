// The syntax tree. It knows no types or scopes: a type's name is a name like any other, and a constructor is a call.

import type { Token } from '../preprocess/lexer.ts';

/** `token` is the operator or the name, which is where messages point. */
export type Expression =
  | { kind: 'number' | 'name'; token: Token }
  | { kind: 'prefix' | 'postfix'; token: Token; operand: Expression }
  | { kind: 'binary'; token: Token; left: Expression; right: Expression }
  | { kind: 'assign'; token: Token; left: Expression; right: Expression }
  | { kind: 'conditional'; token: Token; condition: Expression; accept: Expression; reject: Expression }
  | { kind: 'index'; token: Token; base: Expression; index: Expression | undefined }
  | { kind: 'field'; token: Token; base: Expression }
  | { kind: 'call'; token: Token; callee: Expression; args: Expression[] };

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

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
export type Sizes = (Expression | undefined)[];

export interface TypeSyntax {
  /** For a struct without a name, the word `struct`. */
  name: Token;
  members: Variables[] | undefined;
  sizes: Sizes;
}

export interface Declarator {
  name: Token;
  sizes: Sizes;
  initializer: Initializer | undefined;
}

/** Also a struct's member, and a parameter, which has one declarator or none. */
export interface Variables {
  kind: 'variables';
  token: Token;
  qualifiers: QualifierSyntax[];
  type: TypeSyntax;
  declarators: Declarator[];
}

/** A loop may declare the bool that it tests. */
export type Condition = Expression | Variables;

export type Statement =
  | Variables
  | {
      kind: 'function';
      token: Token;
      qualifiers: QualifierSyntax[];
      type: TypeSyntax;
      parameters: Variables[];
      body: Statement[] | undefined;
    }
  | {
      kind: 'block';
      token: Token;
      qualifiers: QualifierSyntax[];
      members: Variables[];
      instance: Declarator | undefined;
    }
  | { kind: 'precision'; token: Token; type: TypeSyntax }
  /** `invariant a, b;`, or with no names a default such as `layout(std140) uniform;`. */
  | { kind: 'qualify'; token: Token; qualifiers: QualifierSyntax[]; names: Token[] }
  | { kind: 'compound'; token: Token; body: Statement[] }
  | { kind: 'expression'; token: Token; expression: Expression }
  /** A whole `else if` chain is one statement, so that its length costs no stack. */
  | {
      kind: 'if';
      token: Token;
      branches: { condition: Expression; body: Statement }[];
      otherwise: Statement | undefined;
    }
  | { kind: 'switch'; token: Token; selector: Expression; body: Statement[] }
  | { kind: 'case'; token: Token; value: Expression | undefined }
  | {
      kind: 'loop';
      token: Token;
      start: Statement | undefined;
      condition: Condition | undefined;
      step: Expression | undefined;
      body: Statement;
    }
  | { kind: 'jump'; token: Token; value: Expression | undefined }
  /** Text that does not parse. It may have been meant to declare any of `names`. */
  | { kind: 'malformed'; token: Token; message: string; names: string[] };

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;

/** A chain of `else if` or of `?:` nests in the IR, so a longer one than this is cut into pieces that follow one another. */
export const LONGEST_CHAIN = 24;

/** How tightly each binary operator binds, in shaders and in `#if`. */
export const PRECEDENCE = new Map(
  ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((level, index) =>
    level.split(' ').map((operator) => [operator, index + 1] as const),
  ),
);
