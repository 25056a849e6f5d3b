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

/**
 * The whole source is preprocessed before any is parsed, since a late `#extension` holds for the code above it too.
 * An object for each token would then outweigh the IR, so the list is three arrays.
 */
export class TokenList {
  readonly lexemes: Lexeme[] = [];
  readonly files: SourceFile[] = [];
  /** Twice the token's offset, plus 1 if it is the first of its line. */
  readonly places: number[] = [];

  push({ lexeme, file, offset, gap }: Pick<RawToken, 'lexeme' | 'file' | 'offset' | 'gap'>): void {
    const { length } = this.lexemes;
    this.lexemes[length] = lexeme;
    this.files[length] = file;
    this.places[length] = 2 * offset + (gap === 'line' ? 1 : 0);
  }
}
