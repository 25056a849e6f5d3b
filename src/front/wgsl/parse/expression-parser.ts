// Parses expressions. WGSL orders only some of its operators, and asks for parentheses between the others.

import type { Span } from '../../../ir/diagnostics.ts';
import { Cursor, excerpt, LEVEL } from './cursor.ts';
import { type Lexeme, TEMPLATE_START } from './lexer.ts';
import { type Literal, readNumber } from './literals.ts';
import { LocalScopes } from './scopes.ts';
import type { Expression, Name } from './syntax.ts';

export const NONE: readonly never[] = [];

export class ExpressionParser extends Cursor {
  protected readonly scopes = new LocalScopes();
  /** The names that are not local, in the module-scope declaration that is being read. */
  protected uses: Name[] = [];
  protected conditionalUses: Name[] = [];
  /** How many reasons there are why some invocations might not reach the present position. */
  protected conditions = 0;
  /** For each `continuing` block around the position whose loop has a `continue`: the first one, and where the block starts. */
  protected readonly skipped: { from: Span; to: number }[] = [];
  readonly #literals = new Map<Lexeme, Literal>();

  #make(kind: Expression['kind'], offset: number, text: string, first: unknown, second?: unknown): Expression {
    return { kind, file: this.file, offset, text, first, second } as Expression;
  }

  /** A name that stands for no declaration, such as a built-in value's. */
  protected plainName(): Name {
    return this.#make('name', this.offsets[this.position], this.word(), undefined) as Name;
  }

  /** A name with its template list, which is also how a type is written. */
  protected name(wanted: string): Name {
    const offset = this.offsets[this.position];
    const text = this.word(wanted);
    const local = this.scopes.visible.get(text);
    const name = this.#make(
      'name',
      offset,
      text,
      this.current === TEMPLATE_START ? this.templateList() : undefined,
      local,
    ) as Name;
    if (!local) {
      this.uses.push(name);
      if (this.conditions > 0) this.conditionalUses.push(name);
    } else if (this.skipped.length > 0) this.#checkDeclared(name, local.offset);
    return name;
  }

  #checkDeclared(name: Name, declared: number): void {
    const jump = this.skipped.find(({ from, to }) => from.offset < declared && declared < to)?.from;
    if (!jump) return;
    const message = `this 'continue' skips the declaration of '${name.text}', which the 'continuing' block uses; declare it earlier`;
    this.report.error(jump, message);
  }

  protected templateList(): Expression[] {
    this.take();
    this.descend(LEVEL - 1);
    const items = [this.expression()];
    while (this.hasMore('>')) items.push(this.expression());
    this.depth -= LEVEL - 1;
    return items;
  }

  protected expression(): Expression {
    this.descend(1);
    let left = this.unary();
    const first = this.current;
    if (first.group) {
      if (first.group === 'bitwise') {
        while (this.current === first) left = this.#make('binary', this.take(), first.text, left, this.unary());
      } else {
        left = this.#comparison(left);
        const logical = this.current;
        if (logical.group === 'logical') {
          this.descend(LEVEL);
          this.conditions++;
          while (this.current === logical)
            left = this.#make('binary', this.take(), logical.text, left, this.#comparison(this.unary()));
          this.conditions--;
          this.depth -= LEVEL;
        }
      }
      if (this.current.group) this.#reportMixing(left);
    }
    this.depth--;
    return left;
  }

  #reportMixing(left: Expression): never {
    const { text } = this.current;
    const pair = left.text === text ? `one '${text}' follow another` : `'${text}' follow '${left.text}'`;
    return this.malformed(
      this.here(),
      `WGSL does not let ${pair} without parentheses; add them to say which comes first`,
    );
  }

  // Each of these takes its first operand, which is already read.

  #comparison(first: Expression): Expression {
    const left = this.#shiftOrSum(first);
    const { group, text } = this.current;
    return group === 'comparison'
      ? this.#make('binary', this.take(), text, left, this.#shiftOrSum(this.unary()))
      : left;
  }

  #shiftOrSum(first: Expression): Expression {
    const { group, text } = this.current;
    if (group === 'shift') return this.#make('binary', this.take(), text, first, this.unary());
    let left = this.#product(first);
    while (this.current.group === 'sum') {
      const operator = this.current.text;
      const offset = this.take();
      if (operator === '--' && (this.at(';') || this.at(')') || this.at(']')))
        this.malformed({ file: this.file, offset }, "'--' gives no value; make it a statement of its own");
      const operand = operator === '--' ? this.#make('unary', offset + 1, '-', this.unary()) : this.unary();
      left = this.#make('binary', offset, operator[0], left, this.#product(operand));
    }
    return left;
  }

  #product(first: Expression): Expression {
    let left = first;
    while (this.current.group === 'product') {
      const { text } = this.current;
      left = this.#make('binary', this.take(), text, left, this.unary());
    }
    return left;
  }

  protected unary(): Expression {
    const { depth } = this;
    const { kind, text } = this.current;
    let result: Expression;
    if (kind === 'name' || kind === 'reserved') {
      result = this.name('an expression');
      if (this.current.text === '(') result = this.#make('call', result.offset, text, result, this.#arguments());
    } else if (kind === 'number') result = this.#number();
    else if (text === '(') {
      this.descend(1);
      this.take();
      result = this.expression();
      this.expect(')');
    } else if (text === 'true' || text === 'false') result = this.#make('bool', this.take(), text, text === 'true');
    else if (text === '--') {
      this.descend(2);
      const offset = this.take();
      result = this.#make('unary', offset, '-', this.#make('unary', offset + 1, '-', this.unary()));
    } else {
      if (text !== '-' && text !== '!' && text !== '~' && text !== '*' && text !== '&')
        this.unexpected('an expression', text === '+' ? "WGSL has no unary '+', so leave it out" : undefined);
      this.descend(1);
      result = this.#make('unary', this.take(), text, this.unary());
    }
    for (let next = this.current.text; next === '.' || next === '['; next = this.current.text) {
      this.descend(1);
      const offset = this.take();
      if (next === '.')
        result = this.#make('member', this.offsets[this.position], this.word("a member's name"), result);
      else {
        result = this.#make('index', offset, next, result, this.expression());
        this.expect(']');
      }
    }
    this.depth = depth;
    return result;
  }

  #arguments(): readonly Expression[] {
    this.take();
    if (this.accept(')')) return NONE;
    this.descend(1);
    const items = [this.expression()];
    while (this.hasMore(')')) items.push(this.expression());
    return items;
  }

  #number(): Expression {
    const lexeme = this.current;
    let literal = this.#literals.get(lexeme);
    if (!literal) {
      const read = readNumber(lexeme.text);
      if (typeof read === 'string') this.malformed(this.here(), `'${excerpt(lexeme.text)}' ${read}`);
      literal = read;
      this.#literals.set(lexeme, literal);
    }
    return this.#make(literal.kind, this.take(), lexeme.text, literal.first, literal.second);
  }
}
