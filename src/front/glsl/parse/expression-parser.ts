// The lower half of the parser: a cursor over tokens, and expressions. A chain of binary operators or of `?:` is read
// in a loop, and everything else that nests is counted against the limit.

import { LONGEST_CHAIN } from '../../../ir/chains.ts';
import type { Report } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import type { Lexeme } from '../preprocess/lexemes.ts';
import { END } from '../preprocess/lexemes.ts';
import type { TokenList } from '../preprocess/tokens.ts';
import type { Token } from './syntax.ts';
import { type Expression, makeExpression } from './syntax.ts';

/** Thrown at a syntax error, and caught at the statement around it. */
export class Malformed {
  readonly token: Token;
  readonly message: string;

  constructor(token: Token, message: string) {
    this.token = token;
    this.message = message;
  }
}

/** What one level of nesting adds to the parser's `depth`. */
export const LEVEL = 4;
/** An operator or a parenthesis takes much less stack than a branch does, here and in every later pass. */
const OPERAND_LEVEL = 1;

export class ExpressionParser {
  protected readonly lexemes: readonly Lexeme[];
  protected readonly report: Report;
  protected position = 0;
  /** The lexeme at `position`. */
  protected current: Lexeme;
  protected depth = 0;
  readonly #tokens: TokenList;

  constructor(tokens: TokenList, report: Report) {
    this.#tokens = tokens;
    this.lexemes = tokens.lexemes;
    this.current = tokens.lexemes[0];
    this.report = report;
  }

  protected seek(position: number): void {
    this.position = position;
    this.current = this.lexemes[position];
  }

  protected peek(ahead: number): Lexeme {
    return this.lexemes[this.position + ahead] ?? END;
  }

  protected token(position = this.position): Token {
    return this.#tokens.token(position);
  }

  /** Must not be called at the end. */
  protected take(): Token {
    this.current = this.lexemes[++this.position];
    return this.#tokens.token(this.position - 1);
  }

  protected at(text: string): boolean {
    return this.current.text === text;
  }

  protected accept(text: string): boolean {
    if (this.current.text !== text) return false;
    this.current = this.lexemes[++this.position];
    return true;
  }

  protected expect(text: string): void {
    if (this.current.text !== text) this.unexpected(`'${text}'`);
    this.current = this.lexemes[++this.position];
  }

  protected name(wanted = 'a name'): Token {
    return this.current.kind === 'name' ? this.take() : this.unexpected(wanted);
  }

  protected unexpected(wanted: string): never {
    const { current, position } = this;
    const code = current.text.codePointAt(0) ?? 32;
    if (code < 32 || code > 126) {
      const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
      throw new Malformed(this.token(), `the character ${name} may stand only in a comment; use ASCII`);
    }
    // A forgotten semicolon belongs to the line above.
    const startsLine = this.#tokens.startsLine(position);
    throw new Malformed(
      this.token(wanted === "';'" && startsLine ? position - 1 : position),
      `expected ${wanted}, but ${current === END ? 'the shader ends' : `found '${current.text}'`}`,
    );
  }

  /** The caller restores `depth`. */
  protected descend(levels: number): void {
    this.depth += levels;
    if (this.depth > limits.nesting * LEVEL)
      this.report.fail(this.token(), `the code nests deeper than the limit of ${limits.nesting}; split it up`);
  }

  /** Whether anything but `void` stands between a call's or a function's parentheses. The first is already read. */
  protected hasItems(): boolean {
    if (this.current.text === 'void' && this.peek(1).text === ')') this.take();
    return this.current.text !== ')';
  }

  protected expression(): Expression {
    let left = this.assignment();
    while (this.current.text === ',') left = makeExpression('binary', this.take(), left, this.assignment());
    return left;
  }

  protected assignment(): Expression {
    this.descend(OPERAND_LEVEL);
    let result = this.#binary(0);
    if (this.current.text === '?') result = this.#choices(result);
    if (this.current.isAssignment) result = makeExpression('assign', this.take(), result, this.assignment());
    this.depth -= OPERAND_LEVEL;
    return result;
  }

  protected conditional(): Expression {
    const first = this.#binary(0);
    return this.at('?') ? this.#choices(first) : first;
  }

  /** A chain of `?:`, after its first condition. */
  #choices(first: Expression): Expression {
    const { depth } = this;
    const links: { token: Token; condition: Expression; accept: Expression }[] = [];
    let last = first;
    while (this.at('?')) {
      const token = this.take();
      if (links.length < LONGEST_CHAIN) this.descend(links.length ? LEVEL : LEVEL - OPERAND_LEVEL);
      links.push({ token, condition: last, accept: this.expression() });
      this.expect(':');
      last = this.#binary(0);
    }
    if (this.current.isAssignment) last = makeExpression('assign', this.take(), last, this.assignment());
    this.depth = depth;
    return links.reduceRight<Expression>(
      (reject, { token, condition, accept }) => makeExpression('conditional', token, condition, accept, reject),
      last,
    );
  }

  #binary(weakest: number): Expression {
    let left = this.#unary();
    while (this.current.precedence > weakest) {
      const { text, precedence } = this.current;
      const levels = text === '&&' || text === '||' ? LEVEL : OPERAND_LEVEL;
      this.descend(levels);
      left = makeExpression('binary', this.take(), left, this.#binary(precedence));
      this.depth -= levels;
    }
    return left;
  }

  #unary(): Expression {
    const { depth } = this;
    const { kind, isPrefix } = this.current;
    let result: Expression;
    if (kind === 'name') result = makeExpression(kind, this.take());
    else if (kind === 'number') result = makeExpression(kind, this.take());
    else if (isPrefix) {
      this.descend(OPERAND_LEVEL);
      result = makeExpression('prefix', this.take(), this.#unary());
    } else {
      if (!this.accept('(')) this.unexpected('an expression');
      this.descend(OPERAND_LEVEL);
      result = this.expression();
      this.expect(')');
    }
    while (this.current.isPostfix) {
      this.descend(OPERAND_LEVEL);
      result = this.#postfix(result);
    }
    this.depth = depth;
    return result;
  }

  #postfix(base: Expression): Expression {
    if (this.accept('.')) return makeExpression('field', this.name("a field's name"), base);
    if (this.accept('(')) {
      const args = this.hasItems() ? [this.assignment()] : [];
      while (this.accept(',')) args.push(this.assignment());
      this.expect(')');
      return makeExpression('call', base.token, base, args);
    }
    const token = this.take();
    if (token.text !== '[') return makeExpression('postfix', token, base);
    const index = this.at(']') ? undefined : this.expression();
    this.expect(']');
    return makeExpression('index', token, base, index);
  }
}
