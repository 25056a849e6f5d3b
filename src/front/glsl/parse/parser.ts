// Parses declarations and statements. It never reports a syntax error itself: the error takes the place of the
// statement, so that the checker reports all faults in the order of the text.

import type { Report } from '../../../ir/diagnostics.ts';
import type { Dialect } from '../dialect/dialect.ts';
import { QUALIFIERS } from '../dialect/keywords.ts';
import { isName, makeToken, type Token } from '../preprocess/lexer.ts';
import { ExpressionParser, Malformed } from './expression-parser.ts';
import {
  type Condition,
  type Declarator,
  type Expression,
  type Initializer,
  type LayoutItem,
  LONGEST_CHAIN,
  type QualifierSyntax,
  type Sizes,
  type Statement,
  type StatementOf,
  type TypeSyntax,
  type Variables,
} from './syntax.ts';

export class Parser extends ExpressionParser {
  readonly #dialect: Dialect;

  constructor(tokens: readonly Token[], dialect: Dialect, report: Report) {
    super(tokens, report);
    this.#dialect = dialect;
  }

  /** The next declaration at the top level, or nothing at the end of the source. */
  next(): Statement | undefined {
    while (this.at(';')) this.take();
    return this.peek().kind === 'end' ? undefined : this.#recovering(true);
  }

  #recovering(global: boolean): Statement {
    const { position, depth } = this;
    try {
      return global ? this.#declaration() : this.#statement();
    } catch (error) {
      // Once the source has ended, each enclosing statement would only say so again.
      if (!(error instanceof Malformed) || (!global && this.peek().kind === 'end')) throw error;
      this.depth = depth;
      this.#skipStatement(position);
      const names = this.tokens.slice(position, this.position).map(({ text }) => text);
      return { kind: 'malformed', token: error.token, message: error.message, names };
    }
  }

  /** Moves from `start` to the end of the statement that holds the error at the present position. */
  #skipStatement(start: number): void {
    const error = this.position;
    let braces = 0;
    let inHeader = this.tokens[start].text === 'for';
    for (this.position = start; this.peek().kind !== 'end'; ) {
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
    const { text } = this.peek();
    const qualifier = QUALIFIERS.get(text);
    if (!qualifier) return false;
    if (this.#dialect.has(qualifier.availability)) return true;
    // The word is a free name in this version, but where no name could stand it earns a better message as a qualifier.
    return text === 'layout'
      ? this.depth === 0 && this.peek(1).text === '('
      : isName(this.peek(1)) && isName(this.peek(2));
  }

  #atDeclaration(): boolean {
    if (!isName(this.peek())) return false;
    if (this.at('struct') || this.#atQualifier()) return true;
    let ahead = 1;
    for (let open = 0; open > 0 || this.peek(ahead).text === '['; ahead++) {
      const { kind, text } = this.peek(ahead);
      if (kind === 'end' || text === ';') return false;
      open += text === '[' ? 1 : text === ']' ? -1 : 0;
    }
    return isName(this.peek(ahead));
  }

  #qualifiers(): QualifierSyntax[] {
    const qualifiers: QualifierSyntax[] = [];
    while (this.#atQualifier()) {
      const token = this.take();
      if (QUALIFIERS.get(token.text)?.group === 'unsupported')
        this.report.fail(
          token,
          'lowbeam has no subroutines or tessellation; it reads plain vertex, fragment and compute shaders',
        );
      qualifiers.push({ token, layout: token.text === 'layout' ? this.#layout() : undefined });
    }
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

  #sizes(): Sizes {
    const sizes: Sizes = [];
    while (this.accept('[')) {
      sizes.push(this.at(']') ? undefined : this.conditional());
      this.expect(']');
    }
    return sizes;
  }

  #type(): TypeSyntax {
    let name = this.name('a type');
    let members: Variables[] | undefined;
    if (name.text === 'struct') {
      if (!this.at('{')) name = this.name();
      members = this.#members();
    } else if (name.text === 'unsigned' && this.#dialect.has('- - EXT_gpu_shader4') && this.accept('int'))
      name = makeToken('name', 'uint', name);
    return { name, members, sizes: this.#sizes() };
  }

  #members(): Variables[] {
    const members: Variables[] = [];
    this.expect('{');
    this.descend();
    do {
      members.push(this.#variables(this.peek(), this.#qualifiers(), this.#type()));
      this.expect(';');
    } while (!this.accept('}'));
    this.depth--;
    return members;
  }

  #initializer(): Initializer {
    if (!this.at('{')) return this.assignment();
    const token = this.take();
    const items: Initializer[] = [];
    this.descend();
    do items.push(this.#initializer());
    while (this.accept(',') && !this.at('}'));
    this.expect('}');
    this.depth--;
    return { kind: 'list', token, items };
  }

  #declarator(): Declarator {
    return { name: this.name(), sizes: this.#sizes(), initializer: this.accept('=') ? this.#initializer() : undefined };
  }

  #variables(token: Token, qualifiers: QualifierSyntax[], type: TypeSyntax, several = true): Variables {
    const declarators: Declarator[] = [];
    if (several ? !this.at(';') : isName(this.peek())) {
      do declarators.push(this.#declarator());
      while (several && this.accept(','));
    }
    return { kind: 'variables', token, qualifiers, type, declarators };
  }

  #singleVariable(): Variables {
    return this.#variables(this.peek(), this.#qualifiers(), this.#type(), false);
  }

  #declaration(): Statement {
    const declaration = this.#declarationBeforeSemicolon();
    if (declaration.kind !== 'function' || !declaration.body) this.expect(';');
    return declaration;
  }

  #declarationBeforeSemicolon(): Statement {
    const token = this.peek();
    if (this.accept('precision')) return { kind: 'precision', token: this.name('a precision'), type: this.#type() };
    const qualifiers = this.#qualifiers();
    if (qualifiers.length > 0 && !this.at('struct')) {
      const after = this.peek(1).text;
      if (after === '{') {
        const [name, members] = [this.name(), this.#members()];
        return {
          kind: 'block',
          token: name,
          qualifiers,
          members,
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
    if (this.at(',') && isName(this.peek(1))) this.take();
    if (this.peek(1).text !== '(') return this.#variables(token, qualifiers, type);
    const name = this.name();
    this.expect('(');
    const parameters = this.parenthesized(() => this.#singleVariable());
    return {
      kind: 'function',
      token: name,
      qualifiers,
      type,
      parameters,
      body: this.at('{') ? this.#braced() : undefined,
    };
  }

  #braced(): Statement[] {
    const body: Statement[] = [];
    this.expect('{');
    while (!this.accept('}')) {
      if (this.peek().kind === 'end') this.unexpected("'}'");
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

  #statement(): Statement {
    const { depth } = this;
    this.descend();
    const statement = this.#control() ?? this.#simpleStatement();
    this.depth = depth;
    return statement;
  }

  #simpleStatement(): Statement {
    const token = this.peek();
    if (this.accept(';')) return { kind: 'compound', token, body: [] };
    if (this.#atDeclaration()) return this.#declaration();
    const expression = this.expression();
    this.expect(';');
    return { kind: 'expression', token, expression };
  }

  #control(): Statement | undefined {
    const token = this.peek();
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
      case 'break':
      case 'continue':
      case 'discard':
        this.take();
        this.expect(';');
        return { kind: 'jump', token, value: undefined };
      case 'else':
        throw new Malformed(token, "this 'else' has no 'if'");
      default:
        return undefined;
    }
  }

  #if(): Statement {
    const statement: StatementOf<'if'> = { kind: 'if', token: this.peek(), branches: [], otherwise: undefined };
    while (this.accept('if')) {
      if (statement.branches.length > 0 && statement.branches.length < LONGEST_CHAIN) this.descend();
      statement.branches.push({ condition: this.#bracketed(), body: this.#statement() });
      if (!this.accept('else')) return statement;
    }
    statement.otherwise = this.#statement();
    return statement;
  }

  #loop(): Statement {
    const token = this.take();
    let start: Statement | undefined;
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
