// IEEE 754 arithmetic that JavaScript lacks, exact in every bit.

const view = new DataView(new ArrayBuffer(8));

export function floatToBits(value: number): number {
  view.setFloat32(0, value);
  return Number.isNaN(value) ? 0x7fc00000 : view.getUint32(0);
}

export function bitsToFloat(bits: number): number {
  view.setUint32(0, bits);
  return view.getFloat32(0);
}

export function doubleToBits(value: number): bigint {
  view.setFloat64(0, value);
  return Number.isNaN(value) ? 0x7ff8000000000000n : view.getBigUint64(0);
}

export function bitsToDouble(bits: bigint): number {
  view.setBigUint64(0, bits);
  return view.getFloat64(0);
}

/** The two words of a 64-bit pattern, the low one first. */
export const splitBits = (bits: bigint): number[] =>
  [bits, bits >> 32n].map((word) => Number(BigInt.asUintN(32, word)));

/** Depends on every bit, so that a table of tiny or huge numbers spreads as well as any other. */
export function hashNumber(value: number): number {
  if ((value | 0) === value) return value;
  view.setFloat64(0, Number.isNaN(value) ? 0 : value);
  const bits = view.getInt32(0) ^ Math.imul(view.getInt32(4), 31);
  return bits ^ (bits >>> 15);
}

export function roundEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 ? nearest - 1 : nearest;
}

/** A finite double as an integer times a power of two. */
function decompose(value: number): [integer: bigint, exponent: number] {
  const bits = doubleToBits(Math.abs(value));
  const field = Number(bits >> 52n);
  const integer = field ? BigInt.asUintN(52, bits) | (1n << 52n) : bits;
  return [value < 0 ? -integer : integer, (field || 1) - 1075];
}

const bitLength = (value: bigint): number => value.toString(2).length;

/** Rounds integer·2^exponent once, to nearest even, to a double with at most `precision` significant bits. */
export function compose(integer: bigint, exponent: number, precision = 53): number {
  if (integer < 0n) return -compose(-integer, exponent, precision);
  if (integer === 0n) return 0;
  const surplus = Math.max(bitLength(integer) - precision, -1074 - exponent, 0);
  const shift = BigInt(surplus);
  let kept = integer >> shift;
  const twiceTheRest = (integer - (kept << shift)) * 2n;
  if (twiceTheRest + (kept & 1n) > 1n << shift) kept++;
  const scale = exponent + surplus;
  // Built from bits, because `**` need not be exact.
  const power = bitsToDouble(scale < -1022 ? 1n << BigInt(scale + 1074) : BigInt(Math.min(scale, 1024) + 1023) << 52n);
  return Number(kept) * power;
}

export function ldexp(value: number, exponent: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const [integer, own] = decompose(value);
  return compose(integer, own + Math.max(-2200, Math.min(exponent, 2200)));
}

/** The e for which value / 2^e has a magnitude in [0.5, 1). It is 0 for zero, infinity and NaN. */
export function frexpExponent(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  const [integer, exponent] = decompose(Math.abs(value));
  return bitLength(integer) + exponent;
}

export function fusedMultiplyAdd(x: number, y: number, z: number): number {
  if (x === 0 || y === 0 || !Number.isFinite(x) || !Number.isFinite(y)) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const [[first, firstExponent], [second, secondExponent], [addend, addendExponent]] = [x, y, z].map(decompose);
  const productExponent = firstExponent + secondExponent;
  const least = Math.min(productExponent, addendExponent);
  const sum = ((first * second) << BigInt(productExponent - least)) + (addend << BigInt(addendExponent - least));
  return compose(sum, least);
}
