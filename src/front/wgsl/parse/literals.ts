// The values of numeric literals. The suffixes `lf`, `li` and `lu` give the 64-bit types.

import type { ExpressionOf } from './syntax.ts';

export type Literal =
  Pick<ExpressionOf<'int'>, 'kind' | 'first' | 'second'> | Pick<ExpressionOf<'float'>, 'kind' | 'first' | 'second'>;

const INTEGER = /^(0|[1-9]\d*|0[xX][\da-fA-F]+)(l?[iu]|)$/;
const DECIMAL_FLOAT = /^(0|[1-9]\d*|(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)(l?f|h|)$/;
const HEX_FLOAT = /^0[xX](?=\.?[\da-fA-F])([\da-fA-F]*)(?:\.([\da-fA-F]*))?(?:[pP]([+-]?\d+)(l?f|h|))?$/;

/** By suffix: what a message calls the type, and the bits of its largest value. */
const INTEGER_TYPES = {
  '': ['an abstract integer', 63n],
  i: ['i32', 31n],
  u: ['u32', 32n],
  li: ['i64', 63n],
  lu: ['u64', 64n],
} as const;

/** By suffix: what a message calls the type, the bits of its significand, and the exponent of its largest value. */
const FLOAT_TYPES = {
  '': ['an abstract float', 53, 1023],
  h: ['f16', 11, 15],
  f: ['f32', 24, 127],
  lf: ['f64', 53, 1023],
} as const;

/** Converting digits to a big integer takes more than linear time, and no type holds this many. */
const MOST_DIGITS = 1200;

function readInteger(digits: string, suffix: keyof typeof INTEGER_TYPES): Literal | string {
  const type = INTEGER_TYPES[suffix];
  const value = BigInt(digits);
  if (value >> type[1] === 0n) return { kind: 'int', first: value, second: suffix };
  const advice = value >> 64n ? 'write it as a float' : `give it the suffix ${value >> 32n ? "'lu'" : "'u' or 'li'"}`;
  return `is too large for ${type[0]}; ${advice}`;
}

function floatInRange(value: number, suffix: keyof typeof FLOAT_TYPES): Literal | string {
  const type = FLOAT_TYPES[suffix];
  const largest = (2 - 2 ** (1 - type[1])) * 2 ** type[2];
  return value <= largest
    ? { kind: 'float', first: value, second: suffix }
    : `is too large for ${type[0]}; the largest is ${largest}`;
}

function readHexFloat([, whole, fraction = '', power = '0', suffixText = '']: RegExpExecArray): Literal | string {
  const suffix = suffixText as keyof typeof FLOAT_TYPES;
  const [name, precision, largestExponent] = FLOAT_TYPES[suffix];
  const bits = BigInt(`0x${whole}${fraction}`).toString(2);
  const exponent = Number(power) - 4 * fraction.length + bits.length - 1;
  // A subnormal number has room for fewer bits.
  const room = precision + Math.min(0, exponent + largestExponent - 1);
  if (suffix && bits.includes('1', room))
    return `has more bits than ${name} holds; leave out the suffix to have it rounded`;
  const kept = bits.slice(0, Math.max(0, room));
  return floatInRange(kept.includes('1') ? Number(`0b${kept}`) * 2 ** (exponent - kept.length + 1) : 0, suffix);
}

/** Gives the literal, or the words that follow its text in an error. */
export function readNumber(text: string): Literal | string {
  const isShort = text.length <= MOST_DIGITS;
  const integer = isShort && INTEGER.exec(text);
  if (integer) return readInteger(integer[1], integer[2] as keyof typeof INTEGER_TYPES);
  const decimal = DECIMAL_FLOAT.exec(text);
  if (decimal) return floatInRange(Number(decimal[1]), decimal[2] as keyof typeof FLOAT_TYPES);
  if (!isShort) return 'has too many digits; shorten it';
  const hex = HEX_FLOAT.exec(text);
  if (hex) return readHexFloat(hex);
  return /^0\d+[a-z]*$/.test(text)
    ? 'starts with a zero, and WGSL has no octal numbers; remove the zero'
    : 'is not a number; an integer may end in i, u, li or lu, and a float in f, h or lf';
}
