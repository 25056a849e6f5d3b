// The promises that rows for fast doubles make.

import type { Accuracy } from '../../pipeline/rule.ts';

const { abs, fround } = Math;

/** Below this range a tail would be flushed to zero, and above it splitting a float overflows. */
const isInRange = (x: number): boolean => x === 0 || (abs(x) >= 2 ** -70 && abs(x) <= 2 ** 110);

/** Whether a double is exactly the sum of two floats, within the range that the rows serve. */
export const isPair = (x: number): boolean => isInRange(x) && fround(x - fround(x)) === x - fround(x);

const RANGE = 'zero or have magnitudes from 2^-70 to 2^110';

/** Exact, for values that two floats hold. */
export const asPairs: Accuracy = {
  eitherZero: true,
  domain: {
    text: `the operands are sums of two floats, and are ${RANGE}`,
    test: (...lanes) => lanes.every(isPair),
  },
};

/** The error counts that of rounding the operands to pairs. 256 units of a double's last place leave 44 bits. */
export function closeTo(ulps: number, result: (...operands: number[]) => number): Accuracy {
  const test = (...lanes: number[]): boolean => [...lanes, result(...lanes)].every(isInRange);
  return { ulps, eitherZero: true, domain: { text: `the operands and the result are ${RANGE}`, test } };
}
