// Floats that need not be whole, for the arithmetic method. Each is known only to lie near a ratio of two integers.
// Every step is given all the error that GLSL allows a driver, so a proof does not rest on how the executor rounds.

import { ldexp } from '../../src/ir/ieee.ts';
import { isReal } from '../../src/ir/scalars.ts';
import type { Polynomials, Value } from './polynomials.ts';
import { Inexpressible, type Term } from './terms.ts';

/** A float that is not negative, from `least` to `most` times the ratio. Those two are in units of 1 / ONE. */
interface Estimate {
  readonly numerator: Value;
  readonly denominator: Value;
  readonly least: bigint;
  readonly most: bigint;
}

const ONE = 2n ** 40n;

/** A unit in the last place is at most this share of a float. */
const ULP = ONE >> 23n;
const DIVISION_ERROR = (5n * ULP) / 2n;

/** Inside this range and its reciprocal, no float overflows or is flushed to zero. */
const RANGE = 2n ** 120n;

const down = (x: bigint, y: bigint): bigint => (x * y) / ONE;
const up = (x: bigint, y: bigint): bigint => (x * y + ONE - 1n) / ONE;

const isPowerOfTwo = ({ low, high }: Value): boolean => low === high && !(low & (low - 1n));

/** Whether a float may have a fraction, and so can only be estimated. */
export function mayHaveFraction({ scalar, name, value, args }: Term): boolean {
  if (!isReal(scalar)) return false;
  if (value !== undefined) return Number.isFinite(value) && !Number.isInteger(value);
  return name === 'divide' || (['add', 'multiply', 'abs'].includes(name) && args.some(mayHaveFraction));
}

export class Estimates {
  readonly #polynomials: Polynomials;
  readonly #valueOf: (term: Term) => Value;
  readonly #floors = new Map<Term, Value>();

  /** `valueOfTerm` gives an integer, or a float that is whole. */
  constructor(polynomials: Polynomials, valueOfTerm: (term: Term) => Value) {
    this.#polynomials = polynomials;
    this.#valueOf = valueOfTerm;
  }

  floor(term: Term): Value {
    if (!this.#floors.has(term)) {
      const p = this.#polynomials;
      const { numerator, denominator, least, most } = this.#estimate(term);
      const [lower, upper] = [least, most].map((factor) => p.scale(numerator, factor));
      this.#floors.set(term, p.quotientBetween(lower, upper, p.scale(denominator, ONE)));
    }
    return this.#floors.get(term) as Value;
  }

  #estimate(term: Term): Estimate {
    const p = this.#polynomials;
    const { scalar, name, value, args } = term;
    if (scalar !== 'float') throw new Inexpressible('it has a double that is not whole');
    if (value !== undefined) return this.#constant(Number(value));
    if (name === 'toFloat' && !isReal(args[0].scalar)) return this.#rounded(this.#whole(args[0]));
    if (name === 'abs' && mayHaveFraction(term)) return this.#estimate(args[0]);
    if (!['add', 'multiply', 'divide'].includes(name)) return this.#whole(term);

    const [x, y] = args.map((arg) => this.#estimate(arg));
    const [crossed, common] = [p.multiply(x.numerator, y.denominator), p.multiply(x.denominator, y.denominator)];
    if (name === 'add') {
      const numerator = p.add(crossed, p.multiply(y.numerator, x.denominator));
      const [least, most] = [x.least < y.least ? x.least : y.least, x.most > y.most ? x.most : y.most];
      return this.#rounded({ numerator, denominator: common, least, most });
    }
    if (name === 'multiply') {
      const numerator = p.multiply(x.numerator, y.numerator);
      return this.#rounded({ numerator, denominator: common, least: down(x.least, y.least), most: up(x.most, y.most) });
    }
    const denominator = p.multiply(x.denominator, y.numerator);
    const [least, most] = [(x.least * ONE) / y.most, (x.most * ONE) / y.least + 1n];
    return this.#widened({ numerator: crossed, denominator, least, most }, DIVISION_ERROR);
  }

  #constant(value: number): Estimate {
    if (!(value >= 0 && value < Infinity)) throw new Inexpressible('it estimates a float that may be negative');
    let places = 0;
    while (!Number.isInteger(ldexp(value, places))) places++;
    const [numerator, denominator] = [BigInt(ldexp(value, places)), 1n << BigInt(places)].map((part) =>
      this.#polynomials.constant(part),
    );
    return { numerator, denominator, least: ONE, most: ONE };
  }

  #whole(term: Term): Estimate {
    const numerator = this.#valueOf(term);
    if (numerator.low < 0n) throw new Inexpressible('it estimates a float that may be negative');
    return { numerator, denominator: this.#polynomials.constant(1n), least: ONE, most: ONE };
  }

  /** A result that a float has room for needs no rounding. */
  #rounded(exact: Estimate): Estimate {
    const { numerator, denominator, least, most } = exact;
    const fits = least === most && isPowerOfTwo(denominator) && numerator.high <= 2n ** 24n;
    return this.#widened(exact, fits ? 0n : ULP);
  }

  #widened({ numerator, denominator, least, most }: Estimate, error: bigint): Estimate {
    if (denominator.low <= 0n || denominator.high > RANGE || numerator.high > RANGE)
      throw new Inexpressible('a float may overflow');
    return { numerator, denominator, least: down(least, ONE - error), most: up(most, ONE + error) };
  }
}
