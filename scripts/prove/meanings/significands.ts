// The product and the quotient of doubles, written around one operation on their significands. The SAT solver cannot
// compare two multipliers or dividers of 53 bits. So that operation has no circuit: a lemma shows by arithmetic that a
// routine computes it, and the solver is left with the exponents, the rounding and the special values.

import { binary, type Lane, lanewise, type Overload, type Traits } from '../../../src/ir/operation.ts';
import { range } from '../../../src/ir/types.ts';
import type { Polynomials, Value } from '../polynomials.ts';
import { primitive, type Term } from '../terms.ts';
import { anyOf, hasSignBit, t } from './lanes.ts';

/** A quotient of integers that are too wide for any term, and its remainder. */
interface Fraction {
  whole(x: Term, y: Term): Term;
  rest(x: Term, y: Term): Term;
}

/** What the operations of this file are as polynomials, before they are wrapped. */
export const POLYNOMIALS = new Map<Overload, (p: Polynomials, x: Value, y: Value) => Value>();

function fraction(
  name: string,
  ofLanes: (x: bigint, y: bigint) => [dividend: bigint, divisor: bigint],
  ofValues: (p: Polynomials, x: Value, y: Value) => [dividend: Value, divisor: Value],
  traits?: Traits,
): Fraction {
  const part = (
    suffix: string,
    divide: (dividend: bigint, divisor: bigint) => bigint,
    divideValues: (p: Polynomials, dividend: Value, divisor: Value) => Value,
  ): Fraction['whole'] => {
    const lane = (x: Lane, y: Lane): Lane => divide(...ofLanes(BigInt(x), BigInt(y)));
    const [overload] = lanewise(`${name}${suffix}`, ['uint64'], binary, () => lane, traits).overloads.values();
    POLYNOMIALS.set(overload, (p, x, y) => divideValues(p, ...ofValues(p, x, y)));
    return (x, y) => primitive(overload, [x, y]);
  };
  return {
    whole: part(
      'Whole',
      (x, y) => (y ? x / y : 0n),
      (p, x, y) => p.quotient(x, y),
    ),
    rest: part(
      'Rest',
      (x, y) => (y ? x % y : 0n),
      (p, x, y) => p.remainder(x, y, p.quotient(x, y)),
    ),
  };
}

/** x * y / 2^51 */
export const product = fraction(
  'product',
  (x, y) => [x * y, 2n ** 51n],
  (p, x, y) => [p.multiply(x, y), p.constant(2n ** 51n)],
  { commutative: true },
);

/** x * 2^(14 n) / y, for each number n of digits up to the four that a quotient needs. */
export const quotients = range(5).map((digits) => {
  const scale = 2n ** BigInt(14 * digits);
  return fraction(
    `quotient${digits}`,
    (x, y) => [x * scale, y],
    (p, x, y) => [p.scale(x, scale), y],
  );
});

const LEADING = 2n ** 52n;

/** With its leading one at bit 52. */
function significandOf(x: Term): Term {
  const normal = t.frexp(x);
  return t.or(t.and(t.joinUint64(t.low(normal), t.high(normal)), LEADING - 1n), LEADING);
}

/** The double nearest to a fraction times 2^power. The whole part has 54 bits or more: a double's, and one to round by. */
function nearest(whole: Term, rest: Term, power: Term): Term {
  const dropped = t.max(t.subtract(t.findMSB(whole), 52), t.subtract(-1074, power));
  const belowHalf = t.min(t.subtract(dropped, 1), 63);
  const halves = t.shiftRight(whole, belowHalf);
  const isInexact = t.or(t.toBool(rest), t.notEqual(t.shiftLeft(halves, belowHalf), whole));
  const goesUp = t.and(t.toBool(t.and(halves, 1)), t.or(isInexact, t.toBool(t.and(halves, 2))));
  const kept = t.add(t.shiftRight(halves, 1), t.toUint64(goesUp));
  // The leading one adds 1 to the exponent's field, and a carry adds another.
  const field = t.add(t.add(power, dropped), 1074);
  const bits = t.add(t.shiftLeft(t.toUint64(field), 52), kept);
  return t.select(t.less(field, 2046), t.joinDouble(t.low(bits), t.high(bits)), Infinity);
}

const isZero = (x: Term): Term => t.equal(x, 0);

function combining(
  { whole, rest }: Fraction,
  powerOf: (first: Term, second: Term) => Term,
  extremesOf: (x: Term, y: Term) => { isZero: Term; isInfinite: Term },
): (x: Term, y: Term) => Term {
  return (x, y) => {
    const [first, second] = [x, y].map(significandOf);
    // No bit is lost. It tells the solver the size of a result that no lemma speaks of, as when both are subnormal.
    const bounded = t.and(whole(first, second), 2n ** 57n - 1n);
    const ordinary = nearest(bounded, rest(first, second), powerOf(t.frexpExponent(x), t.frexpExponent(y)));
    const extremes = extremesOf(x, y);
    const size = t.select(extremes.isZero, 0, t.select(extremes.isInfinite, Infinity, ordinary));
    const isNan = anyOf([t.isNan(x), t.isNan(y), t.and(extremes.isZero, extremes.isInfinite)]);
    return t.select(isNan, Number.NaN, t.select(t.xor(hasSignBit(x), hasSignBit(y)), t.negate(size), size));
  };
}

/** By the overload's key. A significand is 2^53 times what `frexp` gives. */
export const BY_SIGNIFICANDS: Record<string, (x: Term, y: Term) => Term> = {
  'multiply.double': combining(
    product,
    (first, second) => t.add(t.add(first, second), 51 - 2 * 53),
    (x, y) => ({ isZero: t.or(isZero(x), isZero(y)), isInfinite: t.or(t.isInf(x), t.isInf(y)) }),
  ),
  'divide.double': combining(
    quotients[4],
    (first, second) => t.subtract(t.subtract(first, second), 56),
    (x, y) => ({ isZero: t.or(isZero(x), t.isInf(y)), isInfinite: t.or(t.isInf(x), isZero(y)) }),
  ),
};
