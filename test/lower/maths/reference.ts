// The true values of the elementary functions, to more than 100 bits, in BigInt. It shares no code and no method with
// the library or with the script that derives its coefficients: its inverse functions come from Newton's method.

import { doubleToBits } from '../../../src/ir/ieee.ts';

/** The number `integer` · 2^`exponent`. */
export type Exact = readonly [integer: bigint, exponent: number];

const abs = (value: bigint) => (value < 0n ? -value : value);
const bitLength = (value: bigint) => (value === 0n ? 0 : abs(value).toString(2).length);

/** Significant bits that series and Newton's method aim for. */
const PRECISION = 200n;

/** Takes a finite double. */
export function exactOf(x: number): Exact {
  const bits = doubleToBits(Math.abs(x));
  const field = Number(bits >> 52n);
  const integer = field ? BigInt.asUintN(52, bits) + 2n ** 52n : bits;
  return [x < 0 ? -integer : integer, Math.max(field, 1) - 1075];
}

const halfPis = new Map<number, bigint>();

/** Fixed-point arithmetic with so many bits after the point. */
function fixedPoint(bits: number) {
  const shift = BigInt(bits);
  const one = 1n << shift;
  const of = (x: number) => exactOf(x)[0] << BigInt(exactOf(x)[1] + bits);
  const times = (x: bigint, y: bigint) => (x * y) >> shift;
  const over = (x: bigint, y: bigint) => (x << shift) / y;

  /** The terms of e^x, summed by their power modulo 4. */
  function taylor(x: bigint, precision = PRECISION) {
    const least = (abs(x) >> precision) + 1n;
    const sums = [0n, 0n, 0n, 0n];
    for (let term = one, power = 0; abs(term) > least; term = times(term, x) / BigInt(++power)) sums[power % 4] += term;
    return { exp: sums[0] + sums[1] + sums[2] + sums[3], sin: sums[1] - sums[3], cos: sums[0] - sums[2] };
  }

  /** The guess only saves steps: they go on until they no longer move it. */
  function solve(guess: number, step: (root: bigint) => bigint, precision = PRECISION) {
    for (let root = of(guess); ; ) {
      const move = step(root);
      root += move;
      if (abs(move) < (abs(root) >> (precision / 2n)) + 1024n) return root;
    }
  }

  function sqrt(x: bigint) {
    if (x === 0n) return x;
    for (let root = 1n << BigInt(Math.ceil((bitLength(x) + bits) / 2)); ; ) {
      const next = (root + over(x, root)) >> 1n;
      if (next >= root) return root;
      root = next;
    }
  }

  const roughly = (x: bigint) => Number(x >> (shift - 60n)) / 2 ** 60;
  const logNearOne = (x: bigint) => solve(Math.log(roughly(x)), (root) => times(x, taylor(-root).exp) - one);
  let knownLogOfTwo: bigint;
  const logOfTwo = () => (knownLogOfTwo ??= logNearOne(2n * one));

  function log([integer, exponent]: Exact) {
    const power = bitLength(integer) - 1;
    return logNearOne(integer << BigInt(bits - power)) + BigInt(power + exponent) * logOfTwo();
  }

  function exp(x: bigint): Exact {
    const whole = x / logOfTwo();
    return [taylor(x - whole * logOfTwo()).exp, Math.max(-5000, Math.min(Number(whole), 5000)) - bits];
  }

  function halfPi() {
    if (!halfPis.has(bits))
      halfPis.set(
        bits,
        solve(Math.PI / 2, (root) => taylor(root, shift).cos, shift),
      );
    return halfPis.get(bits);
  }

  function sinAndCos(x: bigint) {
    const quarters = x / halfPi();
    const { sin, cos } = taylor(x - quarters * halfPi());
    const around = [sin, cos, -sin, -cos];
    return [around[Number(quarters & 3n)], around[Number((quarters + 1n) & 3n)]];
  }

  /** Turns the point back by the angle found so far. What is left of its slope is the next step. */
  function atan2(y: bigint, x: bigint) {
    const scale = BigInt(bits - Math.max(bitLength(x), bitLength(y)));
    const [rise, run] = [y << scale, x << scale];
    return solve(Math.atan2(roughly(rise), roughly(run)), (root) => {
      const { sin, cos } = taylor(root);
      return over(rise * cos - run * sin, run * cos + rise * sin);
    });
  }

  const fixed = (x: bigint): Exact => [x, -bits];
  const logOf = (x: bigint) => log(fixed(x));
  function bothWays(x: bigint, combine: (grown: bigint, shrunk: bigint) => bigint) {
    const [grown, shrunk] = [exp(x), exp(-x)].map(([integer, exponent]) => integer << BigInt(exponent + bits));
    return fixed(combine(grown, shrunk));
  }
  const cosineOf = (x: bigint) => sqrt(one - times(x, x));
  const meanings: Record<string, (x: bigint, y: bigint) => Exact> = {
    radians: (x) => fixed(times(x, halfPi()) / 90n),
    degrees: (x) => fixed(over(x * 90n, halfPi())),
    sin: (x) => fixed(sinAndCos(x)[0]),
    cos: (x) => fixed(sinAndCos(x)[1]),
    tan: (x) => fixed(over(...(sinAndCos(x) as [bigint, bigint]))),
    asin: (x) => fixed(atan2(x, cosineOf(x))),
    acos: (x) => fixed(atan2(cosineOf(x), x)),
    atan: (x) => fixed(atan2(x, one)),
    atan2: (y, x) => fixed(atan2(y, x)),
    sinh: (x) => bothWays(x, (grown, shrunk) => (grown - shrunk) / 2n),
    cosh: (x) => bothWays(x, (grown, shrunk) => (grown + shrunk) / 2n),
    tanh: (x) => bothWays(x, (grown, shrunk) => over(grown - shrunk, grown + shrunk)),
    asinh: (x) => fixed(logOf(abs(x) + sqrt(times(x, x) + one)) * (x < 0n ? -1n : 1n)),
    acosh: (x) => fixed(logOf(x + sqrt(times(x, x) - one))),
    atanh: (x) => fixed((logOf(one + x) - logOf(one - x)) / 2n),
    exp,
    exp2: (x) => exp(times(x, logOfTwo())),
    log: (x) => fixed(logOf(x)),
    log2: (x) => fixed(over(logOf(x), logOfTwo())),
    pow(x, y) {
      const [integer, exponent] = exp(times(logOf(abs(x)), y));
      return [x < 0n && (y >> shift) & 1n ? -integer : integer, exponent];
    },
  };
  return (name: string, x: number, y: number) => meanings[name](of(x), of(y));
}

const byPrecision = new Map<number, ReturnType<typeof fixedPoint>>();

/** Takes finite operands inside the function's domain, and no pole. */
export function trueValue(name: string, x: number, y = 1): Exact {
  // Tiny operands give tiny results, and huge angles lose their leading bits, so both need a wider format.
  const reach = [x, y].reduce((sum, operand) => sum + (operand ? Math.abs(Math.log2(Math.abs(operand))) : 0), 0);
  const bits = 256 + 64 * Math.ceil(reach / 64);
  if (!byPrecision.has(bits)) byPrecision.set(bits, fixedPoint(bits));
  return byPrecision.get(bits)(name, x, y);
}

/** How far a double is from the true value, in units of the last place of that value. */
export function errorInUlps(result: number, [integer, exponent]: Exact): number {
  const power = integer === 0n ? -Infinity : bitLength(integer) - 1 + exponent;
  if (Number.isNaN(result)) return Infinity;
  if (power > 1023) return result === (integer < 0n ? -Infinity : Infinity) ? 0 : Infinity;
  // An infinity counts as the number after the largest.
  const [own, ownExponent] = Number.isFinite(result) ? exactOf(result) : [BigInt(Math.sign(result)), 1024];
  const unit = Math.max(power - 52, -1074) - 40;
  const gap = (own << BigInt(ownExponent - unit)) - (integer << BigInt(exponent - unit));
  return Math.abs(Number(gap)) / 2 ** 40;
}
