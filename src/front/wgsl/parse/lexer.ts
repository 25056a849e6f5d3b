// Cuts a source into tokens, and finds its template lists on the way, as the specification's "template list discovery" does.

import type { Report, SourceFile } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { WGSL_KEYWORDS, WGSL_RESERVED_WORDS } from '../../../targets/wgsl-words.ts';

/** Operators of one group are parsed alike. */
export type OperatorGroup = 'product' | 'sum' | 'shift' | 'comparison' | 'logical' | 'bitwise';

/** What a symbol means to the search for template lists. */
type Effect = 'opens' | 'closes' | 'separates' | 'resets';

/** All the tokens with one text share a lexeme. */
export interface Lexeme {
  readonly text: string;
  readonly kind: 'name' | 'keyword' | 'reserved' | 'number' | 'symbol' | 'stray' | 'end';
  readonly group: OperatorGroup | undefined;
  readonly effect: Effect | undefined;
  readonly isAssignment: boolean;
}

/** The last token is `END`. */
export interface Tokens {
  readonly lexemes: Lexeme[];
  readonly offsets: number[];
}

const makeLexeme = (text: string, kind: Lexeme['kind']): Lexeme => ({
  text,
  kind,
  group: undefined,
  effect: undefined,
  isAssignment: false,
});

export const END = makeLexeme('', 'end');
/** These differ from the operators `<` and `>` by identity, and by having no group. */
export const TEMPLATE_START = makeLexeme('<', 'symbol');
export const TEMPLATE_END = makeLexeme('>', 'symbol');

const GROUPS: Record<OperatorGroup, string> = {
  product: '* / %',
  // `a--b` is a difference.
  sum: '+ - --',
  shift: '<< >>',
  comparison: '< > <= >= == !=',
  logical: '&& ||',
  bitwise: '& | ^',
};

const ASSIGNMENTS = '= += -= *= /= %= &= |= ^= <<= >>=';

const EFFECTS: Record<Effect, string> = {
  opens: '( [',
  closes: ') ]',
  separates: '&& ||',
  resets: `; { : ${ASSIGNMENTS}`,
};

let fixedLexemes: Map<string, Lexeme> | undefined;

function makeFixedLexemes(): Map<string, Lexeme> {
  const table = new Map<string, Lexeme>();
  const add = (list: string, kind: Lexeme['kind'], fields?: Partial<Lexeme>): void => {
    for (const text of list.split(/\s+/))
      table.set(text, Object.assign(table.get(text) ?? makeLexeme(text, kind), fields));
  };
  add(WGSL_KEYWORDS, 'keyword');
  add(WGSL_RESERVED_WORDS, 'reserved');
  add(ASSIGNMENTS, 'symbol', { isAssignment: true });
  add('} , . @ ! ~ ++ -> _', 'symbol');
  for (const group of Object.keys(GROUPS) as OperatorGroup[]) add(GROUPS[group], 'symbol', { group });
  for (const effect of Object.keys(EFFECTS) as Effect[]) add(EFFECTS[effect], 'symbol', { effect });
  return table;
}

/** Blank space, with the line comment that may follow it. */
const BLANK = /[ \t-\r\x85\u200e\u200f\u2028\u2029]*(?:\/\/[^\n-\r\x85\u2028\u2029]*)?/y;
const ASCII_WORD = /\w+/y;
/** Takes more than a literal may hold, so that `1.0d` and `007` are each one token with one message. */
const NUMBER = /0x[\da-f]*\.?[\da-f]*(?:p[+-]\d)?\w*|\d*\.?\d*(?:e[+-]\d)?\w*/iy;
const SYMBOL = /->|--|\+\+|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|./suy;
const COMMENT_MARK = /\/\*|\*\//g;

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

/** Kept apart from the ASCII pattern, as it is slow to compile and few sources need it. */
const endOfUnicodeWord = (text: string, start: number): number =>
  endOfMatch(/[_\p{XID_Start}]\p{XID_Continue}*/uy, text, start);

function endOfBlockComment(file: SourceFile, start: number, report: Report): number {
  COMMENT_MARK.lastIndex = start + 2;
  for (let open = 1; open > 0; ) {
    const mark = COMMENT_MARK.exec(file.text);
    if (!mark)
      report.fail({ file, offset: start }, "this comment is never closed; comments nest, so each '/*' needs a '*/'");
    open += mark[0] === '/*' ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

export function readTokens(file: SourceFile, report: Report): Tokens {
  const { text } = file;
  if (text.length > limits.sourceLength) {
    const message = `the source is longer than the limit of ${limits.sourceLength} characters; split it up`;
    report.fail({ file, offset: limits.sourceLength }, message);
  }
  if (text.includes('\0'))
    report.fail({ file, offset: text.indexOf('\0') }, 'WGSL allows no zero byte, not even in a comment; remove it');
  fixedLexemes ??= makeFixedLexemes();
  const known = new Map<string, Lexeme>();
  const lexemes: Lexeme[] = [];
  const offsets: number[] = [];
  // For each `<` that may yet start a template list: its position, and how many brackets were open at it.
  const candidates: number[] = [];
  const candidateDepths: number[] = [];
  let depth = 0;
  let previous = END;

  for (let start = 0; start < text.length; ) {
    const code = text.charCodeAt(start);
    let end = start + 1;
    if (code === 32 && text.charCodeAt(end) > 32) {
      start = end;
      continue;
    }
    let kind: Lexeme['kind'] = 'stray';
    if ((code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95) {
      kind = 'name';
      end = endOfMatch(ASCII_WORD, text, start);
      if (text.charCodeAt(end) > 127) end = endOfUnicodeWord(text, start);
    } else if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(end)))) {
      kind = 'number';
      end = endOfMatch(NUMBER, text, start);
    } else if (code === 62 && candidates.length > 0 && candidateDepths[candidates.length - 1] === depth) {
      lexemes[candidates.pop() as number] = TEMPLATE_START;
      previous = TEMPLATE_END;
      lexemes.push(previous);
      offsets.push(start++);
      continue;
    } else if (code !== 40 && code !== 41 && code !== 44 && code !== 46 && code !== 59) {
      // The commonest symbols, `(),.;`, start nothing longer and need none of this.
      if (code <= 32 || code === 47 || code > 127) {
        const opensComment = code === 47 && text.charCodeAt(end) === 42;
        end = opensComment ? endOfBlockComment(file, start, report) : endOfMatch(BLANK, text, start);
        if (end > start) {
          start = end;
          continue;
        }
      }
      end = code > 127 ? endOfUnicodeWord(text, start) : start;
      if (end > start) kind = 'name';
      else end = endOfMatch(SYMBOL, text, start);
    }

    const spelling = text.slice(start, end);
    let lexeme = known.get(spelling);
    if (!lexeme) {
      const isReserved = kind === 'name' && spelling.startsWith('__');
      lexeme = fixedLexemes.get(spelling) ?? makeLexeme(spelling, isReserved ? 'reserved' : kind);
      known.set(spelling, lexeme);
    }
    const { effect } = lexeme;
    if (effect === 'opens') depth++;
    else if (effect) {
      if (effect === 'resets') depth = 0;
      while (candidates.length > 0 && candidateDepths[candidates.length - 1] >= depth) candidates.pop();
      if (effect === 'closes' && depth > 0) depth--;
    } else if (code === 60 && end === start + 1 && (previous.kind === 'name' || previous.text === 'var')) {
      candidateDepths[candidates.length] = depth;
      candidates.push(lexemes.length);
    }
    if (lexemes.push(lexeme) > limits.tokens)
      report.fail(
        { file, offset: start },
        `the source has more tokens than the limit of ${limits.tokens}; split it up`,
      );
    offsets.push(start);
    previous = lexeme;
    start = end;
  }
  // A message about the end points just after the last token, and not at a blank line or a comment.
  offsets.push(lexemes.length > 0 ? offsets[offsets.length - 1] + previous.text.length : 0);
  lexemes.push(END);
  return { lexemes, offsets };
}
