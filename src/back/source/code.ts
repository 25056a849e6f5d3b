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

export const call = (name: string, args: readonly Code[]): Code =>
  atom(`${name}(${args.map(({ text }) => text).join(', ')})`);

/** Appends an index, a field or a swizzle. */
export const postfix = (base: Code, suffix: string): Code => atom(enclosed(base, binding.atom) + suffix);

export const prefix = (operator: string, operand: Code): Code => ({
  text: operator + enclosed(operand, binding.atom),
  binds: binding.unary,
});

/** How tightly the operator binds, and how tightly its right operand must. */
function bindingsOf(operator: string): [own: number, right: number] {
  if (operator === '+' || operator === '-') return [binding.sum, binding.product];
  if (operator === '*' || operator === '/' || operator === '%') return [binding.product, binding.unary];
  if (operator === '&&' || operator === '||') return [binding.logical, binding.compare];
  return /^([&|^]|<<|>>)$/.test(operator) ? [binding.bitwise, binding.unary] : [binding.compare, binding.sum];
}

export function infix(left: Code, operator: string, right: Code): Code {
  const [binds, least] = bindingsOf(operator);
  const chains = binds >= binding.sum ? left.binds >= binds : left.parts?.[1] === operator && /[&|^]/.test(operator);
  const text = `${chains ? left.text : enclosed(left, least)} ${operator} ${enclosed(right, least)}`;
  return { text, binds, parts: [left, operator, right] };
}

export const laneNames = (lanes: readonly number[]): string => lanes.map((lane) => 'xyzw'[lane]).join('');

const LARGEST_FLOAT = 2 ** 128 - 2 ** 104;

/** The shortest decimal that reads back as this finite binary32. It always has a point or an exponent. */
export function floatText(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 32) return `${Object.is(value, -0) ? '-0' : value}.0`;
  for (let digits = 1; ; digits++) {
    const decimal = Number(value.toPrecision(digits));
    // A decimal next to a tie reads differently in a driver that rounds it once and in one that goes through a double.
    const isSafe = Math.fround(decimal * (1 - 2 ** -50)) === value && Math.fround(decimal * (1 + 2 ** -50)) === value;
    // Some drivers read whatever lies above the largest float as infinity, even if it would round down.
    if (isSafe && Math.abs(decimal) <= LARGEST_FLOAT)
      return Number.isInteger(decimal) ? decimal.toExponential() : String(decimal);
  }
}
