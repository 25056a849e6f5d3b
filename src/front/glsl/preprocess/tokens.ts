// Tokens as the preprocessor handles them one by one, and the list in which it hands them to the parser.

import type { SourceFile, Span } from '../../../ir/diagnostics.ts';
import type { Lexeme } from './lexemes.ts';

/** What separates a token from the one before. */
export type Gap = 'none' | 'space' | 'line';

export interface RawToken extends Span {
  readonly lexeme: Lexeme;
  readonly text: string;
  readonly gap: Gap;
  /** A macro's name that was met inside that macro is never expanded again. */
  readonly isInert: boolean;
}

export const isName = ({ lexeme }: RawToken): boolean => lexeme.kind === 'name';

export function rawToken(lexeme: Lexeme, { file, offset }: Span, gap: Gap = 'space', isInert = false): RawToken {
  return { lexeme, text: lexeme.text, file, offset, gap, isInert };
}

const FIRST_CAPACITY = 4096;

/**
 * The whole source is preprocessed before any is parsed, since a late `#extension` holds for the code above it too.
 * An object for each token would then outweigh the IR, so the list keeps only a lexeme and two integers.
 */
export class TokenList {
  readonly lexemes: Lexeme[] = [];
  /** One entry each time that the file changes. */
  readonly #files: SourceFile[] = [];
  #file: SourceFile | undefined;
  /** For each token its place in `#files`, and then twice its offset, plus 1 if it is the first of its line. */
  #places = new Int32Array(FIRST_CAPACITY);

  push({ lexeme, file, offset, gap }: Pick<RawToken, 'lexeme' | 'file' | 'offset' | 'gap'>): void {
    const slot = 2 * this.lexemes.length;
    if (slot === this.#places.length) {
      const longer = new Int32Array(2 * slot);
      longer.set(this.#places);
      this.#places = longer;
    }
    if (file !== this.#file) this.#files.push(file);
    this.#file = file;
    this.lexemes.push(lexeme);
    this.#places[slot] = this.#files.length - 1;
    this.#places[slot + 1] = 2 * offset + (gap === 'line' ? 1 : 0);
  }

  token(position: number): Span & { readonly text: string } {
    const places = this.#places;
    return {
      text: this.lexemes[position].text,
      file: this.#files[places[2 * position]],
      offset: places[2 * position + 1] >> 1,
    };
  }

  startsLine(position: number): boolean {
    return (this.#places[2 * position + 1] & 1) === 1;
  }
}
