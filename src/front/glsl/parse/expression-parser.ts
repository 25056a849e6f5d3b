// The lower half of the parser: a cursor over tokens, and expressions. A chain of binary operators or of `?:` is read
// in a loop, and everything else that nests is counted against the limit.

import type { Report } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { isName, type Token } from '../preprocess/lexer.ts';
import { type Expression, type ExpressionOf, LONGEST_CHAIN, PRECEDENCE } from './syntax.ts';

/** Thrown at a syntax error, and caught at the statement around it. */
export class Malformed {
  readonly token: Token;
  readonly message: string;

  constructor(token: Token, message: string) {
    this.token = token;
    this.message = message;
  }
}

/** An operator or a parenthesis takes much less stack than a branch does, here and in every later pass. */
const OPERAND_LEVEL = 0.25;

const PREFIX_OPERATORS = new Set(['+', '-', '!', '~', '++', '--']);
const POSTFIX_OPERATORS = new Set(['.', '(', '[', '++', '--']);
const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=']);

export class ExpressionParser {
  protected readonly tokens: readonly Token[];
  protected readonly report: Report;
  protected position = 0;
  protected depth = 0;

  constructor(tokens: readonly Token[], report: Report) {
    this.tokens = tokens;
    this.report = report;
  }

  protected peek(ahead = 0): Token {
    return this.tokens[ahead ? Math.min(this.position + ahead, this.tokens.length - 1) : this.position];
  }

  protected take(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.position++;
    return token;
  }

  protected at(text: string): boolean {
    return this.tokens[this.position].text === text;
  }

  protected accept(text: string): boolean {
    const found = this.at(text);
    if (found) this.position++;
    return found;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  protected name(wanted = 'a name'): Token {
    return isName(this.peek()) ? this.take() : this.unexpected(wanted);
  }

  protected unexpected(wanted: string): never {
    const token = this.peek();
    const code = token.text.codePointAt(0) ?? 32;
    if (code < 32 || code > 126) {
      const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
      throw new Malformed(token, `the character ${name} may stand only in a comment; use ASCII`);
    }
    // A forgotten semicolon belongs to the line above.
    const place = wanted === "';'" && token.gap === 'line' ? this.peek(-1) : token;
    throw new Malformed(
      place,
      `expected ${wanted}, but ${token.kind === 'end' ? 'the shader ends' : `found '${token.text}'`}`,
    );
  }

  /** The caller restores `depth`. */
  protected descend(levels = 1): void {
    this.depth += levels;
    if (this.depth > limits.nesting)
      this.report.fail(this.peek(), `the code nests deeper than the limit of ${limits.nesting}; split it up`);
  }

  /** Reads what stands between a call's or a function's parentheses, after the first. */
  protected parenthesized<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    if (this.at('void') && this.peek(1).text === ')') this.position++;
    if (!this.at(')')) {
      do items.push(item());
      while (this.accept(','));
    }
    this.expect(')');
    return items;
  }

  protected expression(): Expression {
    let left = this.assignment();
    while (this.at(',')) left = { kind: 'binary', token: this.take(), left, right: this.assignment() };
    return left;
  }

  protected assignment(): Expression {
    const { depth } = this;
    this.descend(OPERAND_LEVEL);
    const result = this.#maybeAssigned(this.conditional());
    this.depth = depth;
    return result;
  }

  #maybeAssigned(left: Expression): Expression {
    if (!ASSIGNMENTS.has(this.peek().text)) return left;
    return { kind: 'assign', token: this.take(), left, right: this.assignment() };
  }

  protected conditional(): Expression {
    const { depth } = this;
    let last = this.#binary(0);
    if (!this.at('?')) return last;
    const links: Omit<ExpressionOf<'conditional'>, 'reject'>[] = [];
    while (this.at('?')) {
      const token = this.take();
      if (links.length < LONGEST_CHAIN) this.descend(links.length ? 1 : 1 - OPERAND_LEVEL);
      links.push({ kind: 'conditional', token, condition: last, accept: this.expression() });
      this.expect(':');
      last = this.#binary(0);
    }
    last = this.#maybeAssigned(last);
    this.depth = depth;
    return links.reduceRight((reject, link) => ({ ...link, reject }), last);
  }

  #binary(weakest: number): Expression {
    let left = this.#unary();
    for (;;) {
      const precedence = PRECEDENCE.get(this.peek().text) ?? 0;
      if (precedence <= weakest) return left;
      const levels = this.at('&&') || this.at('||') ? 1 : OPERAND_LEVEL;
      this.descend(levels);
      left = { kind: 'binary', token: this.take(), left, right: this.#binary(precedence) };
      this.depth -= levels;
    }
  }

  #unary(): Expression {
    const { depth } = this;
    const token = this.peek();
    let result: Expression;
    if (token.kind === 'symbol' && PREFIX_OPERATORS.has(token.text)) {
      this.descend(OPERAND_LEVEL);
      result = { kind: 'prefix', token: this.take(), operand: this.#unary() };
    } else {
      result = this.#primary();
      while (POSTFIX_OPERATORS.has(this.peek().text)) {
        this.descend(OPERAND_LEVEL);
        result = this.#postfix(result);
      }
    }
    this.depth = depth;
    return result;
  }

  #primary(): Expression {
    if (this.peek().kind === 'number') return { kind: 'number', token: this.take() };
    if (!this.accept('(')) return { kind: 'name', token: this.name('an expression') };
    this.descend(OPERAND_LEVEL);
    const inner = this.expression();
    this.expect(')');
    return inner;
  }

  #postfix(base: Expression): Expression {
    const token = this.peek();
    if (this.accept('.')) return { kind: 'field', token: this.name("a field's name"), base };
    if (this.accept('('))
      return { kind: 'call', token: base.token, callee: base, args: this.parenthesized(() => this.assignment()) };
    if (!this.accept('[')) return { kind: 'postfix', token: this.take(), operand: base };
    const index = this.at(']') ? undefined : this.expression();
    this.expect(']');
    return { kind: 'index', token, base, index };
  }
}
