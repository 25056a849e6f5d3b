// Parses statements, and checks that each jump stands where it may.

import { LONGEST_CHAIN } from '../../../ir/chains.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import { AttributeParser } from './attribute-parser.ts';
import { LEVEL } from './cursor.ts';
import { NONE } from './expression-parser.ts';
import { END, TEMPLATE_START } from './lexer.ts';
import type {
  Attribute,
  BlockStatement,
  CompoundOperator,
  ConstAssert,
  DiagnosticFilter,
  Expression,
  IfClause,
  Statement,
  SwitchClause,
  ValueDeclaration,
} from './syntax.ts';

type Filters = readonly DiagnosticFilter[] | undefined;

/** A statement that a jump can leave, or may not. */
interface Enclosing {
  readonly kind: 'loop' | 'switch' | 'continuing';
  firstContinue?: Span;
}

export class StatementParser extends AttributeParser {
  /** The first `discard` of the function that is being read. */
  protected discard: Span | undefined;
  readonly #enclosing: Enclosing[] = [];

  /** A `var`, `let`, `const` or `override`, without its semicolon. */
  protected valueDeclaration(isGlobal: boolean, attributes: readonly Attribute[]): ValueDeclaration {
    const kind = this.current.text as ValueDeclaration['kind'];
    this.take();
    const template = kind === 'var' && this.current === TEMPLATE_START ? this.templateList() : undefined;
    const offset = this.offsets[this.position];
    const text = this.word();
    const type = this.accept(':') ? this.name('a type') : undefined;
    const initializer = this.accept('=') ? this.expression() : undefined;
    if (!initializer && (kind === 'let' || kind === 'const')) this.unexpected("'='", `a '${kind}' needs a value`);
    if (!initializer && !type) this.unexpected("':' or '='", `'${text}' needs a type or a value`);
    const declaration = { kind, file: this.file, offset, text, isGlobal, attributes, template, type, initializer };
    if (!isGlobal) this.scopes.declare(declaration, this.report);
    return declaration;
  }

  protected constAssert(): ConstAssert {
    return { kind: 'const_assert', file: this.file, offset: this.take(), condition: this.expression() };
  }

  /** Reads `{` and statements into the scope that is open, up to a `}`, a `continuing` or a `break if`. */
  protected openBlock(filters: Filters): BlockStatement {
    const offset = this.offsets[this.position];
    this.expect('{', 'WGSL needs braces even around a single statement');
    const statements: Statement[] = [];
    const { depth, scopes, skipped } = this;
    const mark = scopes.mark();
    const enclosing = this.#enclosing.length;
    const skips = skipped.length;
    for (;;) {
      const { text } = this.current;
      if (text === '}' || text === 'continuing' || this.#atBreakIf()) break;
      const start = this.position;
      try {
        if (text === ';') this.take();
        else statements.push(this.#statement());
      } catch (error) {
        this.recover(error, start);
        scopes.unwind(mark);
        this.depth = depth;
        this.#enclosing.length = enclosing;
        skipped.length = skips;
      }
    }
    return { kind: 'block', file: this.file, offset, filters, statements };
  }

  #atBreakIf(): boolean {
    return this.current.text === 'break' && this.lexemes[this.position + 1].text === 'if';
  }

  protected closeBlock(): void {
    if (this.current.text === 'continuing')
      this.malformed(this.here(), "'continuing' cannot stand here; it goes last in the body of a 'loop'");
    if (this.#atBreakIf())
      this.malformed(
        this.here(),
        "'break if' goes last in a 'continuing' block; elsewhere write if condition { break; }",
      );
    this.expect('}');
  }

  #block(filters = this.filters()): BlockStatement {
    this.descend(LEVEL);
    this.scopes.open();
    const block = this.openBlock(filters);
    this.closeBlock();
    this.scopes.close();
    this.depth -= LEVEL;
    return block;
  }

  #statement(): Statement {
    const filters = this.filters();
    const { file } = this;
    const { text } = this.current;
    if (text === '{') return this.#block(filters);
    let statement: Statement;
    if (text === 'if' || text === 'switch' || text === 'loop' || text === 'for' || text === 'while') {
      this.conditions++;
      if (text === 'if') statement = this.#if(filters);
      else if (text === 'switch') statement = this.#switch(filters);
      else statement = text === 'loop' ? this.#loop(filters) : this.#for(filters);
      this.conditions--;
      return statement;
    }
    if (filters) this.unexpected("'{', 'if', 'switch' or a loop after an attribute");
    if (text === 'return') {
      statement = { kind: text, file, offset: this.take(), value: this.at(';') ? undefined : this.expression() };
      this.conditions++;
      if (this.#enclosing.some(({ kind }) => kind === 'continuing'))
        this.report.error(statement, "a 'continuing' block cannot return; move this into the loop's body");
    } else if (text === 'break' || text === 'continue' || text === 'discard') {
      statement = { kind: text, file, offset: this.take() };
      if (text === 'discard') this.discard ??= statement;
      else this.#checkJump(text, statement);
    } else statement = text === 'const_assert' ? this.constAssert() : this.#simpleStatement(true);
    this.expect(';');
    return statement;
  }

  #checkJump(word: 'break' | 'continue', span: Span): void {
    const target = this.#enclosing.findLast(({ kind }) => word === 'break' || kind !== 'switch');
    if (!target) this.report.error(span, `'${word}' can stand only in a loop${word === 'break' ? ' or a switch' : ''}`);
    else if (target.kind === 'continuing')
      this.report.error(span, `'${word}' cannot leave a 'continuing' block; only a 'break if' at its end can`);
    else if (word === 'continue') target.firstContinue ??= span;
  }

  /** One that may also stand in the header of a `for`, without its semicolon. */
  #simpleStatement(mayDeclare: boolean): Statement {
    const { file } = this;
    const { kind, text } = this.current;
    if (mayDeclare && (text === 'let' || text === 'var' || text === 'const')) return this.valueDeclaration(false, NONE);
    if (this.accept('_')) {
      const offset = this.offsets[this.position];
      this.expect('=');
      return { kind: 'assign', file, offset, target: undefined, operator: undefined, value: this.expression() };
    }
    if (kind !== 'name' && kind !== 'reserved' && text !== '(' && text !== '*' && text !== '&') {
      const isGlobal = text === 'fn' || text === 'struct' || text === 'alias' || text === 'override';
      this.unexpected(
        this.current === END ? "'}'" : 'a statement',
        isGlobal ? 'that can stand only outside a function' : undefined,
      );
    }
    const target = this.unary();
    const next = this.current;
    if (next.text === '++' || next.text === '--')
      return { kind: 'increment', file, offset: this.take(), target, operator: next.text === '++' ? '+' : '-' };
    if (next.isAssignment) {
      const operator = (next.text.slice(0, -1) || undefined) as CompoundOperator | undefined;
      return { kind: 'assign', file, offset: this.take(), target, operator, value: this.expression() };
    }
    if (target.kind === 'call' && kind === 'name') return target;
    const declares = target.kind === 'name' && next.kind === 'name';
    return this.unexpected(
      'an assignment or a call',
      declares ? `a variable is declared as var ${next.text}: type` : undefined,
    );
  }

  #if(filters: Filters): Statement {
    const { file, depth } = this;
    const clauses: IfClause[] = [];
    let otherwise: BlockStatement | undefined;
    for (;;) {
      clauses.push({ file, offset: this.take(), condition: this.expression(), body: this.#block() });
      if (!this.accept('else')) break;
      if (!this.at('if')) {
        otherwise = this.#block();
        break;
      }
      if (clauses.length < LONGEST_CHAIN) this.descend(LEVEL);
    }
    this.depth = depth;
    return { kind: 'if', file, offset: clauses[0].offset, filters, clauses, otherwise };
  }

  #switch(filters: Filters): Statement {
    const { file } = this;
    const offset = this.take();
    const selector = this.expression();
    const bodyFilters = this.filters();
    this.expect('{');
    this.#enclosing.push({ kind: 'switch' });
    const clauses: SwitchClause[] = [];
    const defaults: Span[] = [];
    while (!this.accept('}')) {
      const start = this.offsets[this.position];
      const defaultsBefore = defaults.length;
      const selectors: Expression[] = [];
      const isList = this.accept('case');
      if (!isList && !this.at('default'))
        this.unexpected("'case', 'default' or '}'", "a case's statements all go inside its braces");
      do {
        if (this.at('default')) defaults.push({ file, offset: this.take() });
        else selectors.push(this.expression());
      } while (isList && this.accept(',') && !this.at(':') && !this.at('{') && !this.at('@'));
      this.accept(':');
      clauses.push({
        file,
        offset: start,
        selectors,
        isDefault: defaults.length > defaultsBefore,
        body: this.#block(),
      });
    }
    this.#enclosing.pop();
    if (defaults.length === 0) this.report.error({ file, offset }, "a switch needs a 'default'; add default {}");
    if (defaults.length > 1) this.report.error(defaults[1], "this switch already has a 'default'; remove one");
    return { kind: 'switch', file, offset, filters, selector, clauses, bodyFilters };
  }

  #loop(filters: Filters): Statement {
    const { scopes } = this;
    const offset = this.take();
    const loop: Enclosing = { kind: 'loop' };
    this.descend(LEVEL);
    this.#enclosing.push(loop);
    scopes.open();
    const body = this.openBlock(this.filters());
    let continuing: BlockStatement | undefined;
    let breakIf: Expression | undefined;
    if (this.at('continuing')) {
      const to = this.take();
      if (loop.firstContinue) this.skipped.push({ from: loop.firstContinue, to });
      this.descend(LEVEL);
      this.#enclosing.push({ kind: 'continuing' });
      scopes.open();
      continuing = this.openBlock(this.filters());
      if (this.accept('break')) {
        this.take();
        breakIf = this.expression();
        do this.expect(';');
        while (this.at(';'));
        this.expect('}', "'break if' goes last in its block");
      } else this.closeBlock();
      scopes.close();
      this.#enclosing.pop();
      this.depth -= LEVEL;
      if (loop.firstContinue) this.skipped.pop();
      this.expect('}', "'continuing' goes last in its loop");
    } else this.closeBlock();
    scopes.close();
    this.#enclosing.pop();
    this.depth -= LEVEL;
    return { kind: 'loop', file: this.file, offset, filters, body, continuing, breakIf };
  }

  #for(filters: Filters): Statement {
    const isWhile = this.at('while');
    const offset = this.take();
    let initializer: Statement | undefined;
    let condition: Expression | undefined;
    let update: Statement | undefined;
    this.scopes.open();
    if (isWhile) condition = this.expression();
    else {
      this.expect('(');
      if (!this.at(';')) initializer = this.#simpleStatement(true);
      this.expect(';');
      if (!this.at(';')) condition = this.expression();
      this.expect(';');
      if (!this.at(')')) update = this.#simpleStatement(false);
      this.expect(')');
    }
    this.#enclosing.push({ kind: 'loop' });
    const body = this.#block();
    this.#enclosing.pop();
    this.scopes.close();
    return { kind: 'for', file: this.file, offset, filters, initializer, condition, update, body };
  }
}
