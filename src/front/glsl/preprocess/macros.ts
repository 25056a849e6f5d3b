// Defines and expands macros, by the rules of C++ that GLSL takes over. A token from a macro's body points at the
// macro's use, and a token from an argument keeps its own place.

import { type Report, SourceFile, type Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { WEBGL } from '../../opengl/availability.ts';
import type { Dialect } from '../dialect/dialect.ts';
import type { Lexicon } from './lexemes.ts';
import { END } from './lexemes.ts';
import { Lexer } from './lexer.ts';
import type { RawToken } from './tokens.ts';
import { isName, rawToken } from './tokens.ts';

interface Macro {
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly body: readonly RawToken[];
  /** A misplaced `#` or `##` in the body. */
  readonly stray: RawToken | undefined;
  expanding: boolean;
}

/** One use of a macro. `last` is its `)`, or its name if it takes no arguments. */
interface Call {
  readonly args: RawToken[][];
  readonly last: RawToken;
}

type Reader = () => RawToken | undefined;

interface Input {
  readonly read: Reader;
  /** Moves the tokens ahead that cannot be macros straight to the output. */
  readonly copyPlain?: () => void;
  /** Only in a condition. Whether the next token is the operand of `defined`. */
  readonly isShielded?: () => boolean;
}

export const spell = (tokens: readonly RawToken[]): string =>
  tokens.map(({ text, gap }, index) => (index > 0 && gap !== 'none' ? ` ${text}` : text)).join('');

const describe = ({ parameters, body }: Macro): string => `${parameters && [...parameters.keys()]}:${spell(body)}`;

const explainStray = ({ text }: RawToken): string =>
  text === '#' ? "GLSL has no strings, so no '#' operator" : "'##' needs a token on each side";

const spansLines = (start: Span, end: Span): boolean =>
  start.file === end.file && start.file.text.slice(start.offset, end.offset).includes('\n');

export class Macros {
  readonly #table = new Map<string, Macro>();
  readonly #report: Report;
  readonly #dialect: Dialect;
  readonly #lexicon: Lexicon;
  /** For a token from the body of a call that spans lines, the call's `)`, whose line is the value of `__LINE__`. */
  readonly #callEnds = new Map<RawToken, Span>();
  readonly #predefined: (name: RawToken) => number | undefined;
  #tokens = 0;
  #depth = 0;

  constructor(report: Report, dialect: Dialect, lexicon: Lexicon, predefined: (name: RawToken) => number | undefined) {
    this.#report = report;
    this.#dialect = dialect;
    this.#lexicon = lexicon;
    this.#predefined = predefined;
  }

  isDefined(name: RawToken): boolean {
    return this.#table.has(name.text) || this.#predefined(name) !== undefined;
  }

  /** The tokens, and those in the body of every macro that they lead to. */
  withBodies(tokens: readonly RawToken[]): Set<RawToken> {
    const all = new Set(tokens);
    for (const { text } of all) for (const token of this.#table.get(text)?.body ?? []) all.add(token);
    return all;
  }

  undefine(name: RawToken): void {
    this.#table.delete(name.text);
  }

  /** `rest` is what follows the name in a `#define`. Returns false if it replaces a different macro. */
  define(name: RawToken, rest: RawToken[]): boolean {
    let body = rest;
    let parameters: Map<string, number> | undefined;
    if (rest[0]?.text === '(' && rest[0].gap === 'none') {
      const close = rest.findIndex(({ text }) => text === ')');
      const list = rest.slice(1, close);
      parameters = new Map(list.filter(isName).map(({ text }, index) => [text, index]));
      if (close < 0 || list.map(({ text }) => text).join(' ') !== [...parameters.keys()].join(' , '))
        this.#report.fail(rest[0], "a macro's parameters are different names, as in '(a, b)'");
      body = rest.slice(close + 1);
    }
    const stray = body.find(
      ({ text }, index) =>
        (text === '#' && parameters) || (text === '##' && (index === 0 || index === body.length - 1)),
    );
    // Browsers mind it only once the macro is used.
    if (stray && this.#dialect.has(WEBGL)) this.#report.warn(stray, explainStray(stray));
    else if (stray) this.#report.fail(stray, explainStray(stray));
    const macro: Macro = { parameters, body, stray, expanding: false };
    const earlier = this.#table.get(name.text);
    this.#table.set(name.text, macro);
    name.lexeme.isPlain = false;
    return !earlier || describe(earlier) === describe(macro);
  }

  /** How many more tokens the limit allows. */
  get allowance(): number {
    return limits.tokens - this.#tokens;
  }

  /** Counts tokens against the limit, which bounds both the source and a macro that doubles at every level. */
  spend(span: Span, count: number): void {
    this.#tokens += count;
    if (this.#tokens > limits.tokens)
      this.#report.fail(span, `the shader has more than the limit of ${limits.tokens} tokens once macros are expanded`);
  }

  /** In a condition, the operand of `defined` is left as it is. */
  expandList(tokens: readonly RawToken[], inCondition = false): RawToken[] {
    const output: RawToken[] = [];
    let index = 0;
    if (++this.#depth > limits.nesting)
      this.#report.fail(tokens[0], `macro arguments nest deeper than the limit of ${limits.nesting}`);
    const isShielded = (): boolean => output.at(output.at(-1)?.text === '(' ? -2 : -1)?.text === 'defined';
    this.expand({ read: () => tokens[index++], isShielded: inCondition ? isShielded : undefined }, output);
    this.#depth--;
    return output;
  }

  expand({ read, copyPlain, isShielded }: Input, output: { push(token: RawToken): void }): void {
    // The next token is on top. A macro lies under its own tokens, and may be expanded again once they are gone.
    const pending: (RawToken | Macro)[] = [];
    const next: Reader = () => {
      for (let top = pending.pop(); top; top = pending.pop()) {
        if ('lexeme' in top) return top;
        top.expanding = false;
      }
      return read();
    };
    for (;;) {
      if (pending.length === 0) copyPlain?.();
      const token = next();
      if (!token) return;
      if (token.lexeme.isPlain || token.isInert || isShielded?.()) {
        output.push(token);
        continue;
      }
      const macro = this.#table.get(token.text);
      if (!macro) {
        const value = this.#predefined(token.text === '__LINE__' ? rawToken(token.lexeme, this.#endOf(token)) : token);
        output.push(value === undefined ? token : rawToken(this.#lexicon.lexeme('number', `${value}`), token));
        continue;
      }
      if (macro.expanding) {
        output.push(rawToken(token.lexeme, token, 'space', true));
        continue;
      }
      const open = macro.parameters && next();
      if (macro.parameters && open?.text !== '(') {
        output.push(token);
        if (open) pending.push(open);
        continue;
      }
      const call = macro.parameters ? this.#readCall(token, macro.parameters.size, next) : { args: [], last: token };
      const replacement = this.#substitute(token, macro, call, !!isShielded);
      macro.expanding = true;
      pending.push(macro);
      for (let index = replacement.length - 1; index >= 0; index--) pending.push(replacement[index]);
    }
  }

  #endOf(token: RawToken): Span {
    return this.#callEnds.get(token) ?? token;
  }

  #readCall(name: RawToken, count: number, next: Reader): Call {
    const args: RawToken[][] = [[]];
    let last: RawToken;
    for (let depth = 0; ; ) {
      const token = next() ?? this.#report.fail(name, `the arguments of macro '${name.text}' never end; add ')'`);
      last = token;
      this.spend(name, 1);
      if (token.text === '(') depth++;
      else if (token.text === ')' && depth-- === 0) break;
      if (token.text === ',' && depth === 0) args.push([]);
      else args[args.length - 1].push(token);
    }
    const given = count === 0 && args.length === 1 && args[0].length === 0 ? 0 : args.length;
    if (given !== count) this.#report.fail(name, `macro '${name.text}' takes ${count} arguments, not ${given}`);
    return { args, last };
  }

  #substitute(
    use: RawToken,
    { parameters, body, stray }: Macro,
    { args, last }: Call,
    inCondition: boolean,
  ): RawToken[] {
    if (stray) this.#report.fail(use, `macro '${use.text}' cannot be expanded; ${explainStray(stray)}`);
    const end = this.#endOf(last);
    const endsLater = end !== use && spansLines(use, end);
    const result: RawToken[] = [];
    const expanded: RawToken[][] = [];
    // Where the left operand of a '##' starts. It may be an empty argument.
    let operandStart = 0;
    this.spend(use, body.length + 1);
    for (let index = 0; index < body.length; index++) {
      const pasting = body[index].text === '##';
      const { lexeme, text, gap } = body[pasting ? ++index : index];
      const position = parameters?.get(text);
      let tokens: RawToken[];
      if (position === undefined) {
        tokens = [rawToken(lexeme, use, gap)];
        if (endsLater) this.#callEnds.set(tokens[0], end);
      } else if (pasting || body[index + 1]?.text === '##' || args[position].length === 0) tokens = args[position];
      else tokens = expanded[position] ??= this.expandList(args[position], inCondition);
      this.spend(use, tokens.length);
      if (!pasting) operandStart = result.length;
      const left = pasting && tokens.length > 0 && result.length > operandStart ? result.pop() : undefined;
      tokens.forEach((token, place) => {
        result.push(left && place === 0 ? this.#paste(use, left.text + token.text) : token);
      });
    }
    return result;
  }

  #paste(use: RawToken, text: string): RawToken {
    this.spend(use, text.length);
    const startsComment = text[0] === '/' && text !== '/=';
    const lexeme = startsComment ? END : new Lexer(new SourceFile(text), this.#lexicon, this.#report).lexeme;
    if (lexeme.text !== text) this.#report.fail(use, `'##' makes '${text}', which is not one token`);
    return rawToken(lexeme, use);
  }
}
