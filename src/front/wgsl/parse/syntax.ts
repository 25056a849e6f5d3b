// The syntax tree. Every node is a span. It knows no types: a type's name is a name like any other, and a constructor is
// a call. Scopes are a matter of syntax alone in WGSL, so each name already points at its declaration.

import type { Span } from '../../../ir/diagnostics.ts';

export interface Token extends Span {
  readonly text: string;
}

/** Every expression has these fields in this order, which keeps property accesses monomorphic. */
interface Form<Kind extends string, Text extends string, First = undefined, Second = undefined> extends Span {
  readonly kind: Kind;
  /** The operator, the name or the literal, which is where messages point. */
  readonly text: Text;
  readonly first: First;
  readonly second: Second;
}

export type UnaryOperator = '-' | '!' | '~' | '*' | '&';
/** Those that `=` can follow. */
export type CompoundOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
export type BinaryOperator = CompoundOperator | '&&' | '||' | '<' | '>' | '<=' | '>=' | '==' | '!=';

/** `first` is its template list, if it has one. `second` is its declaration: none if it is predeclared or unknown. */
export type Name = Form<'name', string, readonly Expression[] | undefined, Declaration | undefined>;

/** Parentheses leave no node. A flat chain such as `a + b + c + …` can be any length, so walk down `first` in a loop. */
export type Expression =
  | Name
  | Form<'bool', string, boolean>
  /** The value, which is in the range of the suffix's type or of a signed 64-bit integer, and the suffix. */
  | Form<'int', string, bigint, '' | 'i' | 'u' | 'li' | 'lu'>
  /** The nearest double, which is finite, and the suffix. It is not yet rounded to the suffix's type, but is in its range. */
  | Form<'float', string, number, '' | 'f' | 'h' | 'lf'>
  | Form<'unary', UnaryOperator, Expression>
  | Form<'binary', BinaryOperator, Expression, Expression>
  /** The callee, whose text this has too, and the arguments. */
  | Form<'call', string, Name, readonly Expression[]>
  | Form<'index', '[', Expression, Expression>
  /** A struct's member or a swizzle, which `text` names. */
  | Form<'member', string, Expression>;

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

/**
 * `text` has no `@`. The parser has checked that it may stand where it does, once, and with so many arguments. The
 * arguments of `builtin` and `interpolate` are words: names that stand for no declaration.
 */
export interface Attribute extends Token {
  readonly args: readonly Expression[];
  /** What a `diagnostic` has in place of arguments. */
  readonly filter: DiagnosticFilter | undefined;
}

export type Severity = 'error' | 'warning' | 'info' | 'off';

/** A `diagnostic` directive or attribute. `text` is the rule. */
export interface DiagnosticFilter extends Token {
  readonly severity: Severity;
}

/** Whatever has a name and a value. `text` is the name. */
export interface ValueDeclaration extends Token {
  readonly kind: 'var' | 'let' | 'const' | 'override' | 'parameter';
  readonly isGlobal: boolean;
  readonly attributes: readonly Attribute[];
  /** The address space and the access mode of a `var`. */
  readonly template: readonly Expression[] | undefined;
  readonly type: Name | undefined;
  readonly initializer: Expression | undefined;
}

export interface MemberSyntax extends Token {
  readonly attributes: readonly Attribute[];
  readonly type: Name;
}

export interface StructDeclaration extends Token {
  readonly kind: 'struct';
  /** At least one, each with a name of its own. */
  readonly members: readonly MemberSyntax[];
}

export interface AliasDeclaration extends Token {
  readonly kind: 'alias';
  readonly type: Name;
}

export interface FunctionDeclaration extends Token {
  readonly kind: 'fn';
  readonly attributes: readonly Attribute[];
  readonly parameters: readonly ValueDeclaration[];
  readonly result: Name | undefined;
  readonly resultAttributes: readonly Attribute[];
  readonly body: BlockStatement;
  /** Each use in it of a name that is not local. */
  readonly uses: readonly Name[];
  /** Those of them that some invocations might not reach: in a branch or a loop, after a `return`, or right of `&&` or `||`. */
  readonly conditionalUses: readonly Name[];
  /** Its first `discard`. */
  readonly discard: Span | undefined;
}

export interface ConstAssert extends Span {
  readonly kind: 'const_assert';
  readonly condition: Expression;
}

export type Declaration = ValueDeclaration | StructDeclaration | AliasDeclaration | FunctionDeclaration;

/** The only attribute that a statement can have is `diagnostic`. */
interface Filtered extends Span {
  readonly filters: readonly DiagnosticFilter[] | undefined;
}

export interface BlockStatement extends Filtered {
  readonly kind: 'block';
  readonly statements: readonly Statement[];
}

export interface IfClause extends Span {
  readonly condition: Expression;
  readonly body: BlockStatement;
}

export interface IfStatement extends Filtered {
  readonly kind: 'if';
  /** The `if` and each `else if`. A chain of more than `LONGEST_CHAIN` counts as that many levels of nesting. */
  readonly clauses: readonly IfClause[];
  readonly otherwise: BlockStatement | undefined;
}

export interface SwitchClause extends Span {
  /** Without `default`. */
  readonly selectors: readonly Expression[];
  /** Exactly one clause of a switch is. */
  readonly isDefault: boolean;
  readonly body: BlockStatement;
}

export interface SwitchStatement extends Filtered {
  readonly kind: 'switch';
  readonly selector: Expression;
  readonly clauses: readonly SwitchClause[];
  /** Those of the braces around the clauses. */
  readonly bodyFilters: readonly DiagnosticFilter[] | undefined;
}

export interface LoopStatement extends Filtered {
  readonly kind: 'loop';
  /** Without `continuing`, which sees what the body declares. */
  readonly body: BlockStatement;
  /** Without `break if`, which sees what this declares. */
  readonly continuing: BlockStatement | undefined;
  readonly breakIf: Expression | undefined;
}

/** A `while` has only a condition. */
export interface ForStatement extends Filtered {
  readonly kind: 'for';
  readonly initializer: Statement | undefined;
  readonly condition: Expression | undefined;
  readonly update: Statement | undefined;
  readonly body: BlockStatement;
}

/** Its span is that of the operator. */
export interface AssignStatement extends Span {
  readonly kind: 'assign';
  /** None for `_ = …`. */
  readonly target: Expression | undefined;
  /** None for a plain `=`. */
  readonly operator: CompoundOperator | undefined;
  readonly value: Expression;
}

export interface IncrementStatement extends Span {
  readonly kind: 'increment';
  readonly target: Expression;
  readonly operator: '+' | '-';
}

export interface ReturnStatement extends Span {
  readonly kind: 'return';
  readonly value: Expression | undefined;
}

/** The parser has checked that it may stand where it does. */
export interface JumpStatement extends Span {
  readonly kind: 'break' | 'continue' | 'discard';
}

export type Statement =
  | ValueDeclaration
  | ConstAssert
  | BlockStatement
  | IfStatement
  | SwitchStatement
  | LoopStatement
  | ForStatement
  | AssignStatement
  | IncrementStatement
  | ReturnStatement
  | JumpStatement
  | ExpressionOf<'call'>;

export type GlobalSyntax = Declaration | ConstAssert;

export interface ModuleSyntax {
  /** The extensions that `enable` names, each with its place. */
  readonly enabled: ReadonlyMap<string, Span>;
  /** The language features that `requires` names. */
  readonly required: ReadonlyMap<string, Span>;
  readonly filters: readonly DiagnosticFilter[];
  /** Whether there is a `@diagnostic` anywhere. */
  readonly hasLocalFilters: boolean;
  /** In the order of the text. */
  readonly declarations: readonly GlobalSyntax[];
  /** The same, each after all that it uses. There are no cycles. */
  readonly ordered: readonly GlobalSyntax[];
  /** For each declaration, the names in it that are not local. One that has no declaration is predeclared. */
  readonly uses: readonly (readonly Name[])[];
}

export function attributeNamed(attributes: readonly Attribute[], name: string): Attribute | undefined {
  for (let index = 0; index < attributes.length; index++) if (attributes[index].text === name) return attributes[index];
  return undefined;
}
