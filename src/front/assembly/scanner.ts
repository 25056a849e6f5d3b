// Steps through assembly text, for both parsers. Blanks may stand between any two things that it reads.

import type { Report, SourceFile, Span } from '../../ir/diagnostics.ts';
import type { Stage } from '../../ir/module.ts';

const LONGEST_TEXT = 1 << 24;
const MOST_INSTRUCTIONS = 65536;
/** In one register file, or one constant buffer. */
export const MOST_REGISTERS = 4096;

const WORD = /[\w$]+/y;

export class Scanner {
  readonly #file: SourceFile;
  readonly #report: Report;
  readonly #blank: RegExp;
  #offset = 0;

  /** `blank` matches one run of white space, or one comment. Every pattern given to a Scanner must be sticky. */
  constructor(file: SourceFile, report: Report, blank: RegExp) {
    this.#file = file;
    this.#report = report;
    this.#blank = blank;
    if (file.text.length > LONGEST_TEXT) this.fail(`the text is over ${LONGEST_TEXT} characters long; shorten it`);
    this.#moveTo(0);
  }

  get span(): Span {
    return { file: this.#file, offset: this.#offset };
  }

  get atEnd(): boolean {
    return this.#offset === this.#file.text.length;
  }

  fail(message: string, span = this.span): never {
    return this.#report.fail(span, message);
  }

  /** Fails, saying what should have come next. */
  expected(what: string): never {
    const invisible = this.peek(/\p{C}/uy)?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    if (invisible) this.fail(`expected ${what}, found the invisible character U+${invisible}; remove it`);
    const found = this.peek(WORD) ?? this.peek(/./suy);
    return this.fail(`expected ${what}, found ${found ? `'${found.slice(0, 40)}'` : 'the end of the text'}`);
  }

  peek(pattern = WORD): string | undefined {
    pattern.lastIndex = this.#offset;
    return pattern.exec(this.#file.text)?.[0];
  }

  match(pattern: RegExp): string | undefined {
    const text = this.peek(pattern);
    if (text) this.#moveTo(this.#offset + text.length);
    return text;
  }

  accept(punctuation: string): boolean {
    const isNext = this.#file.text.startsWith(punctuation, this.#offset);
    if (isNext) this.#moveTo(this.#offset + punctuation.length);
    return isNext;
  }

  expect(punctuation: string): void {
    if (!this.accept(punctuation)) this.expected(`'${punctuation}'`);
  }

  word(what: string): string {
    return this.match(WORD) ?? this.expected(what);
  }

  /** A whole number from 0 to `most`. */
  integer(what: string, most: number): number {
    const { span } = this;
    const value = Number(this.match(/\d+/y) ?? this.expected(what));
    return value <= most ? value : this.fail(`${value} is too large for ${what}; use at most ${most}`, span);
  }

  /** One item, or several with commas between them. */
  list<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.accept(',')) items.push(read());
    return items;
  }

  /** The lanes that the letters of a write mask name, as bits. They must come in the order of `alphabet`. */
  mask(letters: string, alphabet: string, span: Span): number {
    const lanes = [...letters].map((letter) => alphabet.indexOf(letter));
    if (lanes.some((lane, place) => lane <= (lanes[place - 1] ?? -1)))
      this.fail(`'${letters}' is no write mask; list letters of ${alphabet} once each, in that order`, span);
    return lanes.reduce((mask, lane) => mask | (1 << lane), 0);
  }

  requireStage(declared: Stage, wanted: Stage | undefined, span: Span): void {
    if (wanted && declared !== wanted)
      this.fail(`the header says that this is a ${declared} shader, not a ${wanted} shader; change one of them`, span);
  }

  requireRoom(instructions: readonly unknown[]): void {
    if (instructions.length >= MOST_INSTRUCTIONS)
      this.fail(`the program has over ${MOST_INSTRUCTIONS} instructions; shorten it`);
  }

  #moveTo(offset: number): void {
    this.#offset = offset;
    for (let blank = this.peek(this.#blank); blank; blank = this.peek(this.#blank)) this.#offset += blank.length;
  }
}
