// Cuts a file into tokens, one at a time. Comments and line continuations vanish, and nothing but an unclosed comment
// is an error here: a stray character may stand in a skipped branch or an unused macro.

import type { Report, SourceFile, Span } from '../../../ir/diagnostics.ts';

export interface Token extends Span {
  /** An `inert` token is a macro's name met inside that macro, which is never expanded again. */
  readonly kind: 'name' | 'inert' | 'number' | 'string' | 'symbol' | 'end';
  readonly text: string;
  /** What separates it from the token before. */
  readonly gap: 'none' | 'space' | 'line';
}

export const isName = ({ kind }: Token): boolean => kind === 'name' || kind === 'inert';

export function makeToken(
  kind: Token['kind'],
  text: string,
  { file, offset }: Span,
  gap: Token['gap'] = 'space',
): Token {
  return { kind, text, file, offset, gap };
}

const NEWLINE = 10;
const QUOTE = 34;
const STAR = 42;
const DOT = 46;
const SLASH = 47;
const EQUALS = 61;
const BACKSLASH = 92;

const isBlank = (code: number): boolean => code === 32 || (code >= 9 && code <= 12);
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;

function skipDigits(text: string, start: number): number {
  let end = start;
  while (isDigit(text.charCodeAt(end))) end++;
  return end;
}

function skipWord(text: string, start: number): number {
  let end = start;
  for (let code = text.charCodeAt(end); isLetter(code) || isDigit(code); ) code = text.charCodeAt(++end);
  return end;
}

/** The end of a decimal number, without its suffix. */
export function skipDecimal(text: string, start: number): number {
  let end = skipDigits(text, start);
  if (text[end] === '.') end = skipDigits(text, end + 1);
  if (text[end] !== 'e' && text[end] !== 'E') return end;
  const digits = text[end + 1] === '+' || text[end + 1] === '-' ? end + 2 : end + 1;
  return isDigit(text.charCodeAt(digits)) ? skipDigits(text, digits) : end;
}

function skipSymbol(text: string, start: number): number {
  const first = text[start];
  const next = text.charCodeAt(start + 1);
  if (next === EQUALS) return '+-*/%<>=!&|^'.includes(first) ? start + 2 : start + 1;
  if (next === text.charCodeAt(start) && '+-&|^#<>'.includes(first))
    return (first === '<' || first === '>') && text[start + 2] === '=' ? start + 3 : start + 2;
  return (text.codePointAt(start) as number) > 0xffff ? start + 2 : start + 1;
}

export class Lexer {
  readonly file: SourceFile;
  readonly #report: Report;
  /** The file's text without its line continuations, and the places in it where they stood. */
  readonly #text: string;
  readonly #joins: number[] = [];
  #joinsPassed = 0;
  #position = 0;
  /** The token that `next` will give. */
  upcoming: Token;
  /** Where the first line after the token before `upcoming` starts, which is the line that a `#line` numbers. */
  nextLineOffset = 0;

  constructor(file: SourceFile, report: Report) {
    this.file = file;
    this.#report = report;
    this.#text = file.text.replaceAll('\\\n', (_, offset: number) => {
      this.#joins.push(offset - 2 * this.#joins.length);
      return '';
    });
    this.upcoming = this.#scan('line');
  }

  next(): Token {
    const token = this.upcoming;
    this.upcoming = this.#scan('none');
    return token;
  }

  restOfLine(): Token[] {
    const tokens: Token[] = [];
    while (this.upcoming.gap !== 'line') tokens.push(this.next());
    return tokens;
  }

  #offsetOf(position: number): number {
    while (this.#joinsPassed < this.#joins.length && this.#joins[this.#joinsPassed] <= position) this.#joinsPassed++;
    return position + 2 * this.#joinsPassed;
  }

  #skipLineComment(start: number): number {
    const text = this.#text;
    const offset = this.#offsetOf(start);
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    const join = this.#joins[this.#joinsPassed];
    if (join < end && /^\s*[^\s/]/.test(text.slice(join, end)))
      this.#report.warn(
        { file: this.file, offset },
        'this comment ends in a backslash, so the next line is part of it',
      );
    return end;
  }

  #scan(initialGap: Token['gap']): Token {
    const text = this.#text;
    const file = this.file;
    let gap = initialGap;
    let start = this.#position;
    let code = 0;
    for (; start < text.length; start++) {
      code = text.charCodeAt(start);
      if (code === NEWLINE) {
        if (gap !== 'line') this.nextLineOffset = this.#offsetOf(start) + 1;
        gap = 'line';
      } else if (code === SLASH && text.charCodeAt(start + 1) === SLASH) {
        start = this.#skipLineComment(start) - 1;
      } else if (code === SLASH && text.charCodeAt(start + 1) === STAR) {
        const end = text.indexOf('*/', start + 2);
        if (end < 0) this.#report.fail({ file, offset: this.#offsetOf(start) }, "this comment never ends; add '*/'");
        start = end + 1;
      } else if (code === BACKSLASH) {
        // An editor may leave blanks after a line continuation.
        let end = start + 1;
        while (text[end] === ' ' || text[end] === '\t') end++;
        if (text[end] !== '\n') break;
        start = end;
      } else if (!isBlank(code)) break;
      if (gap === 'none') gap = 'space';
    }
    if (start >= text.length) return makeToken('end', '', { file, offset: file.text.trimEnd().length }, 'line');

    let kind: Token['kind'] = 'symbol';
    let end = start + 1;
    if (isLetter(code)) {
      kind = 'name';
      end = skipWord(text, end);
    } else if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(end)))) {
      kind = 'number';
      end = skipWord(text, skipDecimal(text, start));
    } else if (code === QUOTE) {
      while (end < text.length && text[end] !== '"' && text[end] !== '\n') end++;
      if (text[end] === '"') {
        kind = 'string';
        end++;
      }
    } else end = skipSymbol(text, start);
    this.#position = end;
    return { kind, text: text.slice(start, end), file, offset: this.#offsetOf(start), gap };
  }
}
