// The text of expressions in a C-like language. Parentheses go wherever either GLSL or WGSL needs them, which is also
// where a reader wants them: around mixed bitwise and logical operators, and around the operands of a shift.

export const binding = { conditional: 0, logical: 1, bitwise: 2, compare: 3, sum: 4, product: 5, unary: 6, atom: 7 };

const { logical, bitwise, compare, sum, product } = binding;

/** How tightly each binary operator binds. */
const OPERATOR_BINDINGS = {
  '&&': logical,
  '||': logical,
  '&': bitwise,
  '|': bitwise,
  '^': bitwise,
  '<<': bitwise,
  '>>': bitwise,
  '<': compare,
  '<=': compare,
  '>': compare,
  '>=': compare,
  '==': compare,
  '!=': compare,
  '+': sum,
  '-': sum,
  '*': product,
  '/': product,
  '%': product,
};

export type Operator = keyof typeof OPERATOR_BINDINGS;

export interface Code {
  readonly text: string;
  /** How tightly the outermost operator binds. */
  readonly binds: number;
  /** Set for a binary operator, with the text of its operands. */
  readonly operator?: Operator;
  readonly left?: string;
  readonly right?: string;
}

/** A name, a call or a literal, which may be negative. */
export const atom = (text: string): Code => ({ text, binds: text[0] === '-' ? binding.unary : binding.atom });

/** The text, in parentheses unless it binds at least as tightly as `least`. */
export const enclosed = ({ text, binds }: Code, least: number): string => (binds < least ? `(${text})` : text);

export function call(name: string, args: readonly Code[]): Code {
  let text = `${name}(`;
  for (let index = 0; index < args.length; index++) text += index ? `, ${args[index].text}` : args[index].text;
  return { text: `${text})`, binds: binding.atom };
}

/** Appends an index, a field or a swizzle. */
export const postfix = (base: Code, suffix: string): Code => ({
  text: enclosed(base, binding.atom) + suffix,
  binds: binding.atom,
});

export const prefix = (operator: string, operand: Code): Code => ({
  text: operator + enclosed(operand, binding.atom),
  binds: binding.unary,
});

export function infix(left: Code, operator: Operator, right: Code): Code {
  const binds = OPERATOR_BINDINGS[operator];
  // How tightly an operand must bind, unless it goes on with a chain.
  const least = binds === bitwise ? binding.unary : binds === logical ? compare : binds + 1;
  const chains =
    binds >= sum ? left.binds >= binds : left.operator === operator && binds !== compare && !isShift(operator);
  const text = `${chains ? left.text : enclosed(left, least)} ${operator} ${enclosed(right, least)}`;
  return { text, binds, operator, left: left.text, right: right.text };
}

export const isShift = (operator: Operator): boolean => operator === '<<' || operator === '>>';

export const isArithmetic = (operator: Operator): boolean => OPERATOR_BINDINGS[operator] >= sum;

export function laneNames(lanes: readonly number[]): string {
  let text = '';
  for (let index = 0; index < lanes.length; index++) text += 'xyzw'[lanes[index]];
  return text;
}
