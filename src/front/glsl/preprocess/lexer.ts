// Cuts a file into tokens, one at a time. Comments and line continuations vanish, and nothing but an unclosed comment
// is an error here: a stray character may stand in a skipped branch or an unused macro.

import type { Report, SourceFile } from '../../../ir/diagnostics.ts';
import type { Lexeme, Lexicon } from './lexemes.ts';
import { END } from './lexemes.ts';
import type { Gap, RawToken, TokenList } from './tokens.ts';
import { rawToken } from './tokens.ts';

const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 34;
const STAR = 42;
const DOT = 46;
const SLASH = 47;
const EQUALS = 61;
const BACKSLASH = 92;

const isBlank = (code: number): boolean => code === SPACE || (code >= 9 && code <= 12);
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;

function skipWord(text: string, start: number): number {
  let end = start;
  for (; end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (!isLetter(code) && !isDigit(code)) break;
  }
  return end;
}

function skipDigits(text: string, start: number): number {
  let end = start;
  while (isDigit(text.charCodeAt(end))) end++;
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

/** A cursor: its `lexeme`, `offset` and `gap` are those of the token that `next` will give. */
export class Lexer {
  lexeme = END;
  offset = 0;
  gap: Gap = 'line';
  readonly file: SourceFile;
  readonly #lexicon: Lexicon;
  readonly #report: Report;
  /** The file's text without its line continuations, and the places in it where they stood. */
  readonly #text: string;
  readonly #joins: number[] = [];
  #joinsPassed = 0;
  #position = 0;
  /** Where the first line after the previous token starts, which is the line that a `#line` numbers. */
  nextLineOffset = 0;

  constructor(file: SourceFile, lexicon: Lexicon, report: Report) {
    this.#lexicon = lexicon;
    this.file = file;
    this.#report = report;
    this.#text = file.text.replaceAll('\\\n', (_, offset: number) => {
      this.#joins.push(offset - 2 * this.#joins.length);
      return '';
    });
    this.#scan('line');
  }

  next(): RawToken {
    const token = rawToken(this.lexeme, this, this.gap);
    this.#scan('none');
    return token;
  }

  /** Copies tokens until one needs the preprocessor, but no more than `most`. Returns how many. */
  copyPlain(output: TokenList, most: number): number {
    let count = 0;
    for (; this.lexeme.isPlain && count < most; count++) {
      output.push(this);
      this.#scan('none');
    }
    return count;
  }

  restOfLine(): RawToken[] {
    const tokens: RawToken[] = [];
    while (this.gap !== 'line') tokens.push(this.next());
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

  #scan(initialGap: Gap): void {
    const text = this.#text;
    const file = this.file;
    let gap = initialGap;
    let start = this.#position;
    let code = 0;
    for (; start < text.length; start++) {
      code = text.charCodeAt(start);
      if (code > SPACE && code !== SLASH && code !== BACKSLASH) break;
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
    if (start >= text.length) {
      this.lexeme = END;
      this.offset = file.text.trimEnd().length;
      this.gap = 'line';
      return;
    }

    let kind: Lexeme['kind'] = 'symbol';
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
    this.lexeme = this.#lexicon.lexeme(kind, text.slice(start, end));
    this.offset = this.#offsetOf(start);
    this.gap = gap;
  }
}
