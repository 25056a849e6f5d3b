// Parses declarations and statements. It never reports a syntax error itself: the error takes the place of the
// statement, so that the checker reports all faults in the order of the text.

import { LONGEST_CHAIN } from '../../../ir/chains.ts';
import type { Report } from '../../../ir/diagnostics.ts';
import { splitWords } from '../../opengl/word-lists.ts';
import type { Dialect } from '../dialect/dialect.ts';
import { QUALIFIERS } from '../dialect/keywords.ts';
import type { Lexeme } from '../preprocess/lexemes.ts';
import { END } from '../preprocess/lexemes.ts';
import type { TokenList } from '../preprocess/tokens.ts';
import { ExpressionParser, LEVEL, Malformed } from './expression-parser.ts';
import type { Token } from './syntax.ts';
import {
  type ArraySizes,
  type Condition,
  type Declarator,
  type Expression,
  type Initializer,
  type LayoutItem,
  type QualifierSyntax,
  type StatementOf,
  type StatementSyntax,
  type TypeSyntax,
  tokenAt,
  type VariablesSyntax,
} from './syntax.ts';

const CONTROL_WORDS = new Set(splitWords('{ if for while do switch case default return break continue discard else'));

const NONE: readonly never[] = [];

/** The position of the `}` that closes a block which is open at `start`, or -1. */
function closingBrace(lexemes: readonly Lexeme[], start: number): number {
  for (let position = start, open = 1; position < lexemes.length; position++) {
    const { text } = lexemes[position];
    if (text === '{') open++;
    else if (text === '}' && --open === 0) return position;
  }
  return -1;
}

export class Parser extends ExpressionParser {
  readonly #dialect: Dialect;
  /** Where the last declaration at the top level ends, however much of its body has been read since. */
  #end = 0;

  constructor(tokens: TokenList, dialect: Dialect, report: Report) {
    super(tokens, report);
    this.#dialect = dialect;
  }

  /** The next declaration at the top level, or nothing at the end of the source. */
  next(): StatementSyntax | undefined {
    this.seek(this.#end);
    while (this.at(';')) this.take();
    const declaration = this.current === END ? undefined : this.#recovering(true);
    this.#end = this.position;
    return declaration;
  }

  #recovering(global: boolean): StatementSyntax {
    const { position, depth } = this;
    try {
      return global ? this.#declaration() : this.#statement();
    } catch (error) {
      // Once the source has ended, each enclosing statement would only say so again.
      if (!(error instanceof Malformed) || (!global && this.current === END)) throw error;
      this.depth = depth;
      this.#skipStatement(position);
      const names = this.lexemes.slice(position, this.position).map(({ text }) => text);
      return { kind: 'malformed', token: error.token, message: error.message, names };
    }
  }

  /** Moves from `start` to the end of the statement that holds the error at the present position. */
  #skipStatement(start: number): void {
    const error = this.position;
    let braces = 0;
    let inHeader = this.lexemes[start].text === 'for';
    for (this.seek(start); this.current !== END; ) {
      if (this.at('}') && braces === 0 && this.position > start) return;
      const { text } = this.take();
      if (text === '{') braces++;
      else if (text === '}') braces--;
      if (text === '{' || text === ')') inHeader = false;
      const ends = text === ';' ? !inHeader : text === '}' && this.peek(1).text !== ';';
      if (ends && braces <= 0 && this.position > error && !this.at('else')) return;
    }
  }

  #atQualifier(): boolean {
    const { text } = this.current;
    const qualifier = QUALIFIERS.get(text);
    if (!qualifier) return false;
    if (this.#dialect.has(qualifier.availability)) return true;
    // The word is a free name in this version, but where no name could stand it earns a better message as a qualifier.
    return text === 'layout'
      ? this.depth === 0 && this.peek(1).text === '('
      : this.peek(1).kind === 'name' && this.peek(2).kind === 'name';
  }

  #atDeclaration(): boolean {
    const { kind, text } = this.current;
    if (kind !== 'name') return false;
    if (this.peek(1).kind === 'name' || text === 'struct' || this.#atQualifier()) return true;
    let ahead = 1;
    for (let open = 0; open > 0 || this.peek(ahead).text === '['; ahead++) {
      const inner = this.peek(ahead);
      if (inner === END || inner.text === ';') return false;
      open += inner.text === '[' ? 1 : inner.text === ']' ? -1 : 0;
    }
    return ahead > 1 && this.peek(ahead).kind === 'name';
  }

  #qualifiers(): readonly QualifierSyntax[] {
    if (!this.#atQualifier()) return NONE;
    const qualifiers: QualifierSyntax[] = [];
    do {
      const token = this.take();
      if (QUALIFIERS.get(token.text)?.group === 'unsupported')
        this.report.fail(
          token,
          'lowbeam has no subroutines or tessellation; it reads plain vertex, fragment and compute shaders',
        );
      qualifiers.push({ token, layout: token.text === 'layout' ? this.#layout() : undefined });
    } while (this.#atQualifier());
    return qualifiers;
  }

  #layout(): LayoutItem[] {
    const items: LayoutItem[] = [];
    this.expect('(');
    do items.push({ name: this.name('a layout qualifier'), value: this.accept('=') ? this.conditional() : undefined });
    while (this.accept(','));
    this.expect(')');
    return items;
  }

  #sizes(): ArraySizes {
    if (this.current.text !== '[') return NONE;
    const sizes: (Expression | undefined)[] = [];
    while (this.accept('[')) {
      sizes.push(this.at(']') ? undefined : this.conditional());
      this.expect(']');
    }
    return sizes;
  }

  #type(): TypeSyntax {
    let name = this.name('a type');
    let members: VariablesSyntax[] | undefined;
    if (name.text === 'struct') {
      if (!this.at('{')) name = this.name();
      members = this.#members();
    } else if (name.text === 'unsigned' && this.#dialect.has('- - EXT_gpu_shader4') && this.accept('int'))
      name = tokenAt('uint', name);
    return { name, members, sizes: this.#sizes() };
  }

  #members(): VariablesSyntax[] {
    const members: VariablesSyntax[] = [];
    this.expect('{');
    this.descend(LEVEL);
    do {
      members.push(this.#variables(this.token(), this.#qualifiers(), this.#type()));
      this.expect(';');
    } while (!this.accept('}'));
    this.depth -= LEVEL;
    return members;
  }

  #initializer(): Initializer {
    if (!this.at('{')) return this.assignment();
    const token = this.take();
    const items: Initializer[] = [];
    this.descend(LEVEL);
    while ((items.length === 0 || this.accept(',')) && !this.at('}')) items.push(this.#initializer());
    this.expect('}');
    this.depth -= LEVEL;
    return { kind: 'list', token, items };
  }

  #declarator(): Declarator {
    return { name: this.name(), sizes: this.#sizes(), initializer: this.accept('=') ? this.#initializer() : undefined };
  }

  #variables(token: Token, qualifiers: readonly QualifierSyntax[], type: TypeSyntax, several = true): VariablesSyntax {
    const declarators: Declarator[] = [];
    if (several ? !this.at(';') : this.current.kind === 'name') {
      do declarators.push(this.#declarator());
      while (several && this.accept(','));
    }
    return { kind: 'variables', token, qualifiers, type, declarators };
  }

  #singleVariable(): VariablesSyntax {
    return this.#variables(this.token(), this.#qualifiers(), this.#type(), false);
  }

  #declaration(): StatementSyntax {
    const declaration = this.#declarationBeforeSemicolon();
    if (declaration.kind !== 'function' || !declaration.body) this.expect(';');
    return declaration;
  }

  #declarationBeforeSemicolon(): StatementSyntax {
    const token = this.token();
    if (this.accept('precision')) return { kind: 'precision', token: this.name('a precision'), type: this.#type() };
    const qualifiers = this.#qualifiers();
    if (qualifiers.length > 0 && !this.at('struct')) {
      const after = this.peek(1).text;
      if (after === '{') {
        return {
          kind: 'block',
          token: this.name(),
          qualifiers,
          members: this.#members(),
          instance: this.at(';') ? undefined : this.#declarator(),
        };
      }
      const names: Token[] = [];
      if ((token.text === 'invariant' || token.text === 'precise') && (after === ';' || after === ',')) {
        do names.push(this.name());
        while (this.accept(','));
      }
      if (this.at(';')) return { kind: 'qualify', token, qualifiers, names };
    }
    const type = this.#type();
    // The grammar lets a list of names start with an empty declaration, as in `float, x;`.
    if (this.at(',') && this.peek(1).kind === 'name') this.take();
    if (this.peek(1).text !== '(') return this.#variables(token, qualifiers, type);
    const name = this.name();
    this.expect('(');
    const parameters = this.hasItems() ? [this.#singleVariable()] : [];
    while (this.accept(',')) parameters.push(this.#singleVariable());
    this.expect(')');
    return {
      kind: 'function',
      token: name,
      qualifiers,
      type,
      parameters,
      body: this.at('{') ? this.#body() : undefined,
    };
  }

  /** Moves past a function's body, and gives a reader of its statements. */
  #body(): () => StatementSyntax | undefined {
    let next = this.position + 1;
    const end = closingBrace(this.lexemes, next);
    // A body that never ends is one syntax error, which parsing it finds.
    if (end < 0) this.#braced();
    else this.seek(end + 1);
    return () => {
      if (next >= end) return undefined;
      this.seek(next);
      const statement = this.#recovering(false);
      next = this.position;
      return statement;
    };
  }

  #braced(): StatementSyntax[] {
    const body: StatementSyntax[] = [];
    this.expect('{');
    while (!this.accept('}')) {
      if (this.current === END) this.unexpected("'}'");
      body.push(this.#recovering(false));
    }
    return body;
  }

  #bracketed(): Expression {
    this.expect('(');
    const expression = this.expression();
    this.expect(')');
    return expression;
  }

  /** Reads what stands before `closer`, if anything does, and then `closer`. */
  #optional<Item>(closer: string, item: () => Item): Item | undefined {
    const result = this.at(closer) ? undefined : item();
    this.expect(closer);
    return result;
  }

  #condition(): Condition {
    if (!this.#atDeclaration()) return this.expression();
    const declaration = this.#singleVariable();
    return declaration.declarators[0]?.initializer ? declaration : this.unexpected("'='");
  }

  #statement(): StatementSyntax {
    const { depth } = this;
    this.descend(LEVEL);
    const statement = (CONTROL_WORDS.has(this.current.text) && this.#control()) || this.#simpleStatement();
    this.depth = depth;
    return statement;
  }

  #simpleStatement(): StatementSyntax {
    if (this.#atDeclaration()) return this.#declaration();
    const token = this.token();
    if (this.accept(';')) return { kind: 'compound', token, body: [] };
    const expression = this.expression();
    this.expect(';');
    return { kind: 'expression', token, expression };
  }

  #control(): StatementSyntax | undefined {
    const token = this.token();
    switch (token.text) {
      case '{':
        return { kind: 'compound', token, body: this.#braced() };
      case 'if':
        return this.#if();
      case 'for':
      case 'while':
      case 'do':
        return this.#loop();
      case 'switch':
        return { kind: 'switch', token: this.take(), selector: this.#bracketed(), body: this.#braced() };
      case 'case':
      case 'default': {
        // Before there was a switch, 'case' was a free name.
        if (token.text === 'case' && !this.#dialect.has('130 300') && this.peek(1).kind === 'symbol') return undefined;
        const value = this.take().text === 'case' ? this.expression() : undefined;
        this.expect(':');
        return { kind: 'case', token, value };
      }
      case 'return':
        return { kind: 'jump', token: this.take(), value: this.#optional(';', () => this.expression()) };
      case 'else':
        throw new Malformed(token, "this 'else' has no 'if'");
      default:
        this.take();
        this.expect(';');
        return { kind: 'jump', token, value: undefined };
    }
  }

  #if(): StatementSyntax {
    const statement: StatementOf<'if'> = { kind: 'if', token: this.token(), branches: [], otherwise: undefined };
    while (this.accept('if')) {
      if (statement.branches.length > 0 && statement.branches.length < LONGEST_CHAIN) this.descend(LEVEL);
      statement.branches.push({ condition: this.#bracketed(), body: this.#statement() });
      if (!this.accept('else')) return statement;
    }
    statement.otherwise = this.#statement();
    return statement;
  }

  #loop(): StatementSyntax {
    const token = this.take();
    let start: StatementSyntax | undefined;
    let condition: Condition | undefined;
    let step: Expression | undefined;
    if (token.text === 'do') {
      const body = this.#statement();
      this.expect('while');
      condition = this.#bracketed();
      this.expect(';');
      return { kind: 'loop', token, start, condition, step, body };
    }
    this.expect('(');
    if (token.text === 'for') {
      start = this.#simpleStatement();
      condition = this.#optional(';', () => this.#condition());
      step = this.#optional(')', () => this.expression());
    } else {
      condition = this.#condition();
      this.expect(')');
    }
    return { kind: 'loop', token, start, condition, step, body: this.#statement() };
  }
}
