// The text of expressions in a C-like language. Parentheses go wherever either GLSL or WGSL needs them, which is also
// where a reader wants them: around mixed bitwise and logical operators, and around the operands of a shift.

export const binding = { conditional: 0, logical: 1, bitwise: 2, compare: 3, sum: 4, product: 5, unary: 6, atom: 7 };

export interface Code {
  readonly text: string;
  /** How tightly the outermost operator binds. */
  readonly binds: number;
  /** Set for a binary operator. */
  readonly parts?: readonly [left: Code, operator: string, right: Code];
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

function bindingOf(operator: string): number {
  if (operator === '+' || operator === '-') return binding.sum;
  if (operator === '*' || operator === '/' || operator === '%') return binding.product;
  if (operator === '&&' || operator === '||') return binding.logical;
  return /^([&|^]|<<|>>)$/.test(operator) ? binding.bitwise : binding.compare;
}

export function infix(left: Code, operator: string, right: Code): Code {
  const binds = bindingOf(operator);
  // How tightly an operand must bind, unless it goes on with a chain.
  const least = binds === binding.bitwise ? binding.unary : binds === binding.logical ? binding.compare : binds + 1;
  const chains = binds >= binding.sum ? left.binds >= binds : left.parts?.[1] === operator && /[&|^]/.test(operator);
  const text = `${chains ? left.text : enclosed(left, least)} ${operator} ${enclosed(right, least)}`;
  const parts = [left, operator, right] as const;
  return { text, binds, parts };
}

export const laneNames = (lanes: readonly number[]): string => lanes.reduce((text, lane) => text + 'xyzw'[lane], '');
