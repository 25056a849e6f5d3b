// Reads the value and the type of a number token.

import type { ScalarKind } from '../../../ir/scalars.ts';
import { skipDecimal } from './lexer.ts';

export interface Literal {
  scalar: ScalarKind;
  /** An integer that may be large is a bigint, so that it can be checked against its type's range. */
  value: number | bigint;
  suffix: string;
}

const INTEGER_SUFFIXES = new Map<string, ScalarKind>([
  ['', 'int'],
  ['u', 'uint'],
  ['U', 'uint'],
  ['l', 'int64'],
  ['L', 'int64'],
  ['ul', 'uint64'],
  ['UL', 'uint64'],
  ['s', 'int16'],
  ['S', 'int16'],
  ...['us', 'US', 'uS', 'Us'].map((suffix) => [suffix, 'uint16'] as const),
]);

const REAL_SUFFIXES = new Map<string, ScalarKind>([
  ['', 'float'],
  ['f', 'float'],
  ['F', 'float'],
  ['lf', 'double'],
  ['LF', 'double'],
  ['hf', 'float16'],
  ['HF', 'float16'],
]);

/** No integer type needs more digits, and BigInt takes quadratic time over a huge number of them. */
const LONGEST_INTEGER = 100;

const SMALL_INTEGER = /^(0|[1-9]\d*)$/;

export function readLiteral(text: string): Literal | undefined {
  if (text.length < 10 && SMALL_INTEGER.test(text)) return { scalar: 'int', value: Number(text), suffix: '' };
  const hexadecimal = text[1] === 'x' || text[1] === 'X';
  const digits = hexadecimal ? (/^0x[\da-f]+/i.exec(text)?.[0] ?? '') : text.slice(0, skipDecimal(text, 0));
  const suffix = text.slice(digits.length);
  if (!hexadecimal && (digits.includes('.') || digits.includes('e') || digits.includes('E'))) {
    const scalar = REAL_SUFFIXES.get(suffix);
    return scalar && { scalar, value: Number(digits), suffix };
  }
  const scalar = INTEGER_SUFFIXES.get(suffix);
  const octal = !hexadecimal && digits.length > 1 && digits[0] === '0';
  if (!scalar || digits.length > LONGEST_INTEGER || (octal && /[89]/.test(digits))) return undefined;
  return { scalar, value: BigInt(octal ? `0o${digits}` : digits), suffix };
}

/** A float keeps at least this many decimal digits. */
const SAFE_DIGITS = 6;

/** Whether a real literal, once rounded to a float, no longer has the digits that were written. */
export function losesDigits(text: string, value: number): boolean {
  const rounded = Math.fround(value);
  if (rounded === value) return false;
  if (rounded === 0 || rounded === Infinity) return true;
  if (text.length <= SAFE_DIGITS) return false;
  const digits = value.toExponential().replace(/e.*|\./g, '').length;
  return Number(rounded.toPrecision(digits)) !== value;
}
