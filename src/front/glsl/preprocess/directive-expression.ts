// Evaluates the integer expressions of `#if` and `#line`, after macro expansion, in 64 bits as C does.

import type { Report, Span } from '../../../ir/diagnostics.ts';
import { limits } from '../../../ir/limits.ts';
import { isReal } from '../../../ir/scalars.ts';
import type { Dialect } from '../dialect/dialect.ts';
import { END } from './lexemes.ts';
import { readLiteral } from './literals.ts';
import type { Macros } from './macros.ts';
import type { RawToken } from './tokens.ts';
import { isName, rawToken } from './tokens.ts';

const UNARY = new Map<string, (x: bigint) => bigint | boolean>([
  ['+', (x) => x],
  ['-', (x) => -x],
  ['~', (x) => ~x],
  ['!', (x) => !x],
]);

const BINARY = new Map<string, (x: bigint, y: bigint) => bigint | boolean>([
  ['||', (x, y) => !!(x || y)],
  ['&&', (x, y) => !!(x && y)],
  ['|', (x, y) => x | y],
  ['^', (x, y) => x ^ y],
  ['&', (x, y) => x & y],
  ['==', (x, y) => x === y],
  ['!=', (x, y) => x !== y],
  ['<', (x, y) => x < y],
  ['>', (x, y) => x > y],
  ['<=', (x, y) => x <= y],
  ['>=', (x, y) => x >= y],
  ['<<', (x, y) => x << (y & 63n)],
  ['>>', (x, y) => x >> (y & 63n)],
  ['+', (x, y) => x + y],
  ['-', (x, y) => x - y],
  ['*', (x, y) => x * y],
  ['/', (x, y) => y && x / y],
  ['%', (x, y) => y && x % y],
]);

interface Surroundings {
  report: Report;
  dialect: Dialect;
  macros: Macros;
}

/** Gives the value of each expression in `tokens`: from one to `most` of them, as `#line` may have two. */
export function evaluateDirective(
  { report, dialect, macros }: Surroundings,
  directive: Span,
  tokens: readonly RawToken[],
  most: number,
): bigint[] {
  const end = rawToken(END, tokens.at(-1) ?? directive);
  let position = 0;
  const peek = (): RawToken => tokens[position] ?? end;
  const take = (): RawToken => tokens[position++] ?? end;
  const unexpected = (token: RawToken, wanted: string): never =>
    report.fail(token, `expected ${wanted}, but ${token === end ? 'the line ends' : `found '${token.text}'`}`);
  const close = (): void => {
    if (peek().text !== ')') unexpected(peek(), "')'");
    position++;
  };

  /** `live` is false on the side of `&&` or `||` that is skipped, where nothing can go wrong. */
  function operand(live: boolean, depth: number): bigint {
    const token = take();
    if (depth > limits.nesting) report.fail(token, `this expression nests deeper than the limit of ${limits.nesting}`);
    const unary = UNARY.get(token.text);
    if (unary) return BigInt(unary(operand(live, depth + 1)));
    if (token.text === '(') {
      const value = expression(0, live, depth + 1);
      close();
      return value;
    }
    if (token.text === 'defined') {
      const bracketed = peek().text === '(' && take();
      const name = isName(peek()) ? take() : unexpected(peek(), "a macro's name");
      if (bracketed) close();
      return BigInt(macros.isDefined(name));
    }
    if (isName(token)) {
      if (live && dialect.es) dialect.tolerate(token, `'${token.text}' is not defined; test it with 'defined'`);
      return 0n;
    }
    const literal = token.lexeme.kind === 'number' ? readLiteral(token.text) : undefined;
    return literal && !isReal(literal.scalar) ? BigInt(literal.value) : unexpected(token, 'an integer');
  }

  function expression(weakest: number, live: boolean, depth: number): bigint {
    let left = operand(live, depth);
    for (;;) {
      const operator = peek();
      const { text, precedence } = operator.lexeme;
      const apply = BINARY.get(text);
      if (!apply || precedence <= weakest) return left;
      position++;
      const right = expression(precedence, live && text !== (left ? '||' : '&&'), depth + 1);
      if (live && !right && (text === '/' || text === '%')) report.error(operator, 'this divides by zero');
      left = BigInt.asIntN(64, BigInt(apply(left, right)));
    }
  }

  const values: bigint[] = [];
  do values.push(expression(0, true, 0));
  while (position < tokens.length && values.length < most);
  return position < tokens.length ? unexpected(peek(), 'an operator') : values;
}
