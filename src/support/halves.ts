// IEEE 754 numbers of 16 bits, which not every JavaScript engine has.

/** The distance from a half of this magnitude to the next, in units of the least one, 2^-24, as a power of two. */
const spacingAt = (magnitude: number): number => Math.max(31 - Math.clz32(magnitude * 2 ** 14), 0);

/** The bits of the nearest half. A tie goes to the even one. */
export function floatToHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const magnitude = Math.min(Math.abs(value), 65520);
  const spacing = spacingAt(magnitude);
  // A double of 2^52 or more has no fraction, so the sum rounds. A significand of 2048 carries into the exponent.
  const significand = (magnitude * 2 ** 24) / (1 << spacing) + 2 ** 52 - 2 ** 52;
  return (value < 0 || 1 / value < 0 ? 0x8000 : 0) | (significand + spacing * 1024);
}

export function halfToFloat(bits: number): number {
  const field = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const special = fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  const magnitude = field === 31 ? special : (field ? (fraction + 1024) * (1 << (field - 1)) : fraction) / 2 ** 24;
  return bits & 0x8000 ? -magnitude : magnitude;
}

export const roundToHalf = (value: number): number => halfToFloat(floatToHalf(value));
