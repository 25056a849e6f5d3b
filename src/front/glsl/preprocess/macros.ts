// Defines and expands macros, by the rules of C++ that GLSL takes over. A token from a macro's body points at the
// macro's use, and a token from an argument keeps its own place.

import { type Report, SourceFile, type Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { WEBGL } from '../../opengl/availability.ts';
import type { Dialect } from '../dialect/dialect.ts';
import { isName, Lexer, makeToken, type Token } from './lexer.ts';

interface Macro {
  readonly kind: 'macro';
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly body: readonly Token[];
  /** A misplaced `#` or `##` in the body. */
  readonly stray: Token | undefined;
  expanding: boolean;
}

/** One use of a macro. `last` is its `)`, or its name if it takes no arguments. */
interface Call {
  readonly args: Token[][];
  readonly last: Token;
}

type Reader = () => Token | undefined;

export const spell = (tokens: readonly Token[]): string =>
  tokens.map(({ text, gap }, index) => (index > 0 && gap !== 'none' ? ` ${text}` : text)).join('');

const describe = ({ parameters, body }: Macro): string => `${parameters && [...parameters.keys()]}:${spell(body)}`;

const explainStray = ({ text }: Token): string =>
  text === '#' ? "GLSL has no strings, so no '#' operator" : "'##' needs a token on each side";

const spansLines = (start: Span, end: Span): boolean =>
  start.file === end.file && start.file.text.slice(start.offset, end.offset).includes('\n');

export class Macros {
  readonly #table = new Map<string, Macro>();
  readonly #report: Report;
  readonly #dialect: Dialect;
  /** For a token from the body of a call that spans lines, the call's `)`, whose line is the value of `__LINE__`. */
  readonly #callEnds = new Map<Token, Span>();
  readonly #predefined: (name: Token) => number | undefined;
  #tokens = 0;
  #depth = 0;

  constructor(report: Report, dialect: Dialect, predefined: (name: Token) => number | undefined) {
    this.#report = report;
    this.#dialect = dialect;
    this.#predefined = predefined;
  }

  isDefined(name: Token): boolean {
    return this.#table.has(name.text) || this.#predefined(name) !== undefined;
  }

  undefine(name: Token): void {
    this.#table.delete(name.text);
  }

  /** `rest` is what follows the name in a `#define`. Returns false if it replaces a different macro. */
  define(name: Token, rest: Token[]): boolean {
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
    const macro: Macro = { kind: 'macro', parameters, body, stray, expanding: false };
    const earlier = this.#table.get(name.text);
    this.#table.set(name.text, macro);
    return !earlier || describe(earlier) === describe(macro);
  }

  /** Counts tokens against the limit, which bounds both the source and a macro that doubles at every level. */
  spend(span: Span, count: number): void {
    this.#tokens += count;
    if (this.#tokens > limits.tokens)
      this.#report.fail(span, `the shader has more than the limit of ${limits.tokens} tokens once macros are expanded`);
  }

  expandList(tokens: readonly Token[], inCondition = false): Token[] {
    const output: Token[] = [];
    let index = 0;
    if (++this.#depth > limits.nesting)
      this.#report.fail(tokens[0], `macro arguments nest deeper than the limit of ${limits.nesting}`);
    this.expand(() => tokens[index++], output, inCondition);
    this.#depth--;
    return output;
  }

  /** In a condition, the operand of `defined` is left as it is. */
  expand(read: Reader, output: Token[], inCondition = false): void {
    // The next token is on top. A macro lies under its own tokens, and may be expanded again once they are gone.
    const pending: (Token | Macro)[] = [];
    const next: Reader = () => {
      for (let top = pending.pop(); top; top = pending.pop()) {
        if (top.kind !== 'macro') return top;
        top.expanding = false;
      }
      return read();
    };
    const followsDefined = (): boolean => output.at(output.at(-1)?.text === '(' ? -2 : -1)?.text === 'defined';

    for (let token = next(); token; token = next()) {
      if (token.kind !== 'name' || (inCondition && followsDefined())) {
        output.push(token);
        continue;
      }
      const macro = this.#table.get(token.text);
      if (!macro) {
        const value = this.#predefined(
          token.text === '__LINE__' ? makeToken('name', token.text, this.#endOf(token)) : token,
        );
        output.push(value === undefined ? token : makeToken('number', `${value}`, token));
        continue;
      }
      if (macro.expanding) {
        output.push(makeToken('inert', token.text, token));
        continue;
      }
      const open = macro.parameters && next();
      if (macro.parameters && open?.text !== '(') {
        output.push(token);
        if (open) pending.push(open);
        continue;
      }
      const call = macro.parameters ? this.#readCall(token, macro.parameters.size, next) : { args: [], last: token };
      const replacement = this.#substitute(token, macro, call, inCondition);
      macro.expanding = true;
      pending.push(macro);
      for (let index = replacement.length - 1; index >= 0; index--) pending.push(replacement[index]);
    }
  }

  #endOf(token: Token): Span {
    return this.#callEnds.get(token) ?? token;
  }

  #readCall(name: Token, count: number, next: Reader): Call {
    const args: Token[][] = [[]];
    let last: Token;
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

  #substitute(use: Token, { parameters, body, stray }: Macro, { args, last }: Call, inCondition: boolean): Token[] {
    if (stray) this.#report.fail(use, `macro '${use.text}' cannot be expanded; ${explainStray(stray)}`);
    const end = this.#endOf(last);
    const endsLater = end !== use && spansLines(use, end);
    const result: Token[] = [];
    const expanded: Token[][] = [];
    // Where the left operand of a '##' starts. It may be an empty argument.
    let operandStart = 0;
    this.spend(use, body.length + 1);
    for (let index = 0; index < body.length; index++) {
      const pasting = body[index].text === '##';
      const { kind, text, gap } = body[pasting ? ++index : index];
      const position = parameters?.get(text);
      let tokens: Token[];
      if (position === undefined) {
        tokens = [makeToken(kind, text, use, gap)];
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

  #paste(use: Token, text: string): Token {
    this.spend(use, text.length);
    const token = text[0] === '/' && text !== '/=' ? undefined : new Lexer(new SourceFile(text), this.#report).upcoming;
    if (token?.text !== text) this.#report.fail(use, `'##' makes '${text}', which is not one token`);
    return makeToken(token.kind, text, use);
  }
}
