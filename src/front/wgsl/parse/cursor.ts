// The lowest part of the parser: a position among the tokens, syntax errors and recovery from them, and the nesting limit.

import type { Report, SourceFile, Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { END, type Lexeme, readTokens, TEMPLATE_END } from './lexer.ts';

/** Thrown once a syntax error is reported, and caught at the statement or declaration around it. */
class Malformed {}

/** What one level of nesting adds to `depth`. An operator adds 1, as it takes much less stack here and in every pass. */
export const LEVEL = 4;

/** What people who know other shading languages may have meant. */
const ADVICE = new Map([
  ['?', "WGSL has no '?:', so write select(ifFalse, ifTrue, condition)"],
  ['#', 'WGSL has no preprocessor, so expand such lines first'],
  ['++', "'++' is a statement of its own, after its variable"],
  ['--', "'--' is a statement of its own, after its variable"],
  ['do', "write 'loop' with 'break if' in its 'continuing' block"],
]);

/** A message quotes no more of the user's text than this. */
export const excerpt = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}…` : text);

export class Cursor {
  protected readonly file: SourceFile;
  protected readonly report: Report;
  protected readonly lexemes: Lexeme[];
  protected readonly offsets: number[];
  protected position = 0;
  /** The lexeme at `position`. */
  protected current: Lexeme;
  protected depth = 0;

  constructor(file: SourceFile, report: Report) {
    const { lexemes, offsets } = readTokens(file, report);
    this.file = file;
    this.report = report;
    this.lexemes = lexemes;
    this.offsets = offsets;
    this.current = lexemes[0];
  }

  protected here(): Span {
    return { file: this.file, offset: this.offsets[this.position] };
  }

  /** Moves past a token, and gives its offset. Must not be called at the end. */
  protected take(): number {
    this.current = this.lexemes[this.position + 1];
    return this.offsets[this.position++];
  }

  protected at(text: string): boolean {
    return this.current.text === text;
  }

  protected accept(text: string): boolean {
    if (this.current.text !== text) return false;
    this.current = this.lexemes[++this.position];
    return true;
  }

  protected expect(text: string, advice?: string): void {
    if (this.current.text !== text) this.unexpected(`'${text}'`, advice);
    this.current = this.lexemes[++this.position];
  }

  protected word(wanted = 'a name'): string {
    const { kind, text } = this.current;
    if (kind !== 'name') {
      if (kind === 'reserved' || (kind === 'keyword' && wanted === 'a name')) {
        const cause = text.startsWith('__')
          ? 'starts with two underscores'
          : `is a ${kind === 'keyword' ? kind : 'reserved word'}`;
        this.malformed(this.here(), `'${excerpt(text)}' ${cause}; ${ADVICE.get(text) ?? 'choose another name'}`);
      }
      this.unexpected(wanted);
    }
    this.current = this.lexemes[++this.position];
    return text;
  }

  /** After an item of a list, which may end in a comma: whether another follows. If not, this takes `end`. */
  protected hasMore(end: string, advice?: string): boolean {
    const separated = this.accept(',');
    if (end === '>' ? this.current !== TEMPLATE_END : this.current.text !== end)
      return separated || this.unexpected(`',' or '${end}'`, advice);
    this.take();
    return false;
  }

  protected malformed(span: Span, message: string): never {
    this.report.error(span, message);
    throw new Malformed();
  }

  protected unexpected(wanted: string, advice?: string): never {
    const { current, file, position } = this;
    const code = current.text.codePointAt(0) ?? 32;
    let span = this.here();
    if (current.kind === 'stray' && (code < 32 || code > 126)) {
      const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
      this.malformed(span, `the character ${name} may stand only in a comment; remove or retype it`);
    }
    // A forgotten semicolon belongs to the line above.
    const before = this.offsets[position - 1] + this.lexemes[position - 1]?.text.length;
    if (wanted === "';'" && file.text.slice(before, span.offset).includes('\n')) span = { file, offset: before };
    const found = current === END ? 'the shader ends' : `found '${excerpt(current.text)}'`;
    const help = ADVICE.get(current.text) ?? advice;
    return this.malformed(span, `expected ${wanted}, but ${found}${help ? `; ${help}` : ''}`);
  }

  /** The caller restores `depth`. */
  protected descend(levels: number): void {
    this.depth += levels;
    if (this.depth > limits.nesting * LEVEL)
      this.report.fail(this.here(), `the code nests deeper than the limit of ${limits.nesting}; split it up`);
  }

  /** After a syntax error at the present position, moves to the end of the statement or declaration that began at `start`. */
  protected recover(error: unknown, start: number): void {
    if (!(error instanceof Malformed)) throw error;
    // Once the source has ended, each enclosing block would only say so again.
    if (this.current === END) this.report.throwIfFailed();
    const failure = this.position;
    this.position = start;
    this.current = this.lexemes[start];
    const first = this.current.text;
    let braces = 0;
    let inHeader = false;
    while (this.current !== END) {
      const { text } = this.current;
      if (text === '}' && braces === 0 && this.position > start) return;
      const offset = this.take();
      if (text === '{') braces++;
      else if (text === '}') braces--;
      if (text === 'for' || text === '{') inHeader = text === 'for';
      const ends =
        first === '#'
          ? this.file.text.slice(offset, this.offsets[this.position]).includes('\n')
          : text === '}' || (text === ';' && !inHeader);
      if (ends && braces <= 0 && this.position > failure && !this.at('else')) return;
    }
    this.report.throwIfFailed();
  }
}
