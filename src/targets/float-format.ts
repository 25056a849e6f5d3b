// Floats that are narrower than IEEE 754's 32 bits, as R300's fragment unit has them.

/** It has a sign and a hidden bit, keeps its highest exponent for infinities and NaN, and has no subnormal numbers. */
export interface FloatFormat {
  exponentBits: number;
  fractionBits: number;
}

export const FLOAT_32: FloatFormat = { exponentBits: 8, fractionBits: 23 };
export const FLOAT_24: FloatFormat = { exponentBits: 7, fractionBits: 16 };

const biasOf = ({ exponentBits }: FloatFormat): number => 2 ** (exponentBits - 1) - 1;

export const smallestIn = (format: FloatFormat): number => 2 ** (1 - biasOf(format));

export const largestIn = (format: FloatFormat): number => (2 - 2 ** -format.fractionBits) * 2 ** biasOf(format);

/** The magnitude up to which it holds every integer. */
export const exactUpTo = ({ fractionBits }: FloatFormat): number => 2 ** (fractionBits + 1);

/** The nearest number that is within the range, and is not zero unless `value` is. Its fraction stays as it is. */
export function intoRange(value: number, format: FloatFormat): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  return Math.sign(value) * Math.min(Math.max(Math.abs(value), smallestIn(format)), largestIn(format));
}

/**
 * The number as the format holds it. A constant is `cut` short on its way in, and a result is rounded to the `nearest`.
 * One that is too small becomes zero, and one that is too large the largest there is.
 */
export function narrowFloat(value: number, format: FloatFormat, rounding: 'cut' | 'nearest'): number {
  if (!Number.isFinite(value)) return value;
  const magnitude = Math.abs(value);
  if (magnitude < smallestIn(format)) return 0 * value;
  const unit = 2 ** (Math.floor(Math.log2(magnitude)) - format.fractionBits);
  return intoRange(Math.sign(value) * (rounding === 'cut' ? Math.floor : Math.round)(magnitude / unit) * unit, format);
}
