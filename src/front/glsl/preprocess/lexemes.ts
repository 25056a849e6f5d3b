// What a token's text says by itself. Each text is looked up once, and all its tokens then share the answer.

import { splitWords } from '../../opengl/word-lists.ts';

export interface Lexeme {
  readonly kind: 'name' | 'number' | 'string' | 'symbol' | 'end';
  readonly text: string;
  /** How tightly it binds as a binary operator, in shaders and in `#if`. 0 if it is none. */
  readonly precedence: number;
  readonly isPrefix: boolean;
  readonly isPostfix: boolean;
  readonly isAssignment: boolean;
  /** False if the preprocessor must look at it: it may be a macro, start a directive, or end the file. */
  isPlain: boolean;
}

const BINARY = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].map(splitWords);
const PREFIX = splitWords('+ - ! ~ ++ --');
const POSTFIX = splitWords('. ( [ ++ --');
const ASSIGNMENT = splitWords('= += -= *= /= %= <<= >>= &= |= ^=');

function makeLexeme(kind: Lexeme['kind'], text: string, isPlain: boolean): Lexeme {
  const isSymbol = kind === 'symbol';
  return {
    kind,
    text,
    precedence: isSymbol ? BINARY.findIndex((level) => level.includes(text)) + 1 : 0,
    isPrefix: isSymbol && PREFIX.includes(text),
    isPostfix: isSymbol && POSTFIX.includes(text),
    isAssignment: isSymbol && ASSIGNMENT.includes(text),
    isPlain,
  };
}

export const END = makeLexeme('end', '', false);

/** The symbols of ASCII characters, which are few and the same in every source. */
const symbols = new Map<string, Lexeme>();

/** The lexemes of one source, with its includes. */
export class Lexicon {
  readonly #lexemes = new Map<string, Lexeme>();

  lexeme(kind: Lexeme['kind'], text: string): Lexeme {
    const table = kind === 'symbol' && text.charCodeAt(0) < 128 ? symbols : this.#lexemes;
    let lexeme = table.get(text);
    if (!lexeme) {
      const mayBePredefined = text.startsWith('__') || text.startsWith('GL_');
      lexeme = makeLexeme(kind, text, text !== '#' && !mayBePredefined);
      table.set(text, lexeme);
    }
    return lexeme;
  }
}
