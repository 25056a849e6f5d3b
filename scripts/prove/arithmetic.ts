// States a claim in unbounded integers, where products can be multiplied out. Circuits cannot compare two ways of
// multiplying 32 bits, but as polynomials the two differ only by carries, and Z3 can reason about those linearly.
// A float that is known to be whole is an integer here too, which serves the machines that hold integers in floats.

import type { Overload } from '../../src/ir/operation.ts';
import { bitsOf, isReal, isSigned, type ScalarKind } from '../../src/ir/scalars.ts';
import { isConversion } from './meanings/lanes.ts';
import { type Bounds, Polynomials, type Value } from './polynomials.ts';
import { Inexpressible, type Term } from './terms.ts';

/** A condition in SMT-LIB, unless the bounds decide it. */
type Truth = boolean | string;

export function boundsOfKind(scalar: ScalarKind): Bounds {
  const count = scalar === 'bool' ? 2n : 1n << BigInt(bitsOf(scalar));
  const low = isSigned(scalar) ? -count / 2n : 0n;
  return { low, high: low + count - 1n };
}

const not = (x: Truth): Truth => (typeof x === 'boolean' ? !x : `(not ${x})`);
const and = (x: Truth, y: Truth): Truth => (x === true ? y : y === true ? x : x && y && `(and ${x} ${y})`);
const or = (x: Truth, y: Truth): Truth => not(and(not(x), not(y)));

export class Arithmetic {
  readonly polynomials = new Polynomials();
  readonly #values = new Map<Term, Value>();
  readonly #truths = new Map<Term, Truth>();
  readonly #bounds: ReadonlyMap<Term, Bounds>;

  /** `bounds` narrows some of the unknowns. */
  constructor(bounds: ReadonlyMap<Term, Bounds>) {
    this.#bounds = bounds;
  }

  truth(term: Term): Truth {
    if (!this.#truths.has(term)) {
      const truth = this.#decide(term);
      this.#truths.set(term, typeof truth === 'boolean' ? truth : this.polynomials.name(truth));
    }
    return this.#truths.get(term) as Truth;
  }

  value(term: Term): Value {
    if (!this.#values.has(term)) this.#values.set(term, this.#compute(term));
    return this.#values.get(term) as Value;
  }

  #decide(term: Term): Truth {
    const p = this.polynomials;
    const [x, y, z] = term.args;
    if (term.value !== undefined) return Boolean(term.value);
    if (term.name === 'unknown') return p.less(p.constant(0n), this.value(term));
    if (term.name === 'not') return not(this.truth(x));
    if (term.name === 'and') return and(this.truth(x), this.truth(y));
    if (term.name === 'or') return or(this.truth(x), this.truth(y));
    if (term.name === 'select') return or(and(this.truth(x), this.truth(y)), and(not(this.truth(x)), this.truth(z)));
    if (x.scalar === 'bool') {
      const [first, second] = [this.truth(x), this.truth(y)];
      const isEqual = or(and(first, second), and(not(first), not(second)));
      return term.name === 'xor' ? not(isEqual) : isEqual;
    }
    if (term.name === 'less')
      return y.value === Infinity && this.value(x) ? true : p.less(this.value(x), this.value(y));
    return and(not(p.less(this.value(x), this.value(y))), not(p.less(this.value(y), this.value(x))));
  }

  #compute(term: Term): Value {
    const p = this.polynomials;
    const { scalar, value, overload, args } = term;
    if (value !== undefined) {
      if (!Number.isInteger(Number(value))) throw new Inexpressible('it has a float that is not whole');
      return p.constant(BigInt(value));
    }
    if (!overload) {
      if (isReal(scalar)) throw new Inexpressible('it has a float that is not whole');
      return p.variable(this.#bounds.get(term) ?? boundsOfKind(scalar), term);
    }
    if (term.name === 'select') {
      const test = this.truth(args[0]);
      return typeof test === 'boolean'
        ? this.value(args[test ? 1 : 2])
        : p.choose(test, this.value(args[1]), this.value(args[2]));
    }
    if (isReal(overload.scalar) && isConversion(overload) && !isReal(scalar)) {
      const [whole, { low, high }] = [this.value(args[0]), boundsOfKind(scalar)];
      return p.clamp(whole, low, high);
    }
    const exact = isConversion(overload) ? this.value(args[0]) : this.#exact(overload, args);
    return isReal(scalar) ? this.#rounded(exact, scalar) : p.wrap(exact, boundsOfKind(scalar));
  }

  /** All that is assumed of rounding: a whole number stays whole, and stays as it is if the format has room for it. */
  #rounded(exact: Value, scalar: ScalarKind): Value {
    const p = this.polynomials;
    const room = scalar === 'float' ? 2n ** 24n : scalar === 'double' ? 2n ** 53n : 0n;
    const reach = 2n * (exact.high > -exact.low ? exact.high : -exact.low);
    if (!room || reach > 2n ** 127n) throw new Inexpressible('a float may overflow');
    const fits = and(not(p.less(p.constant(room), exact)), not(p.less(exact, p.constant(-room))));
    return fits === true ? exact : p.choose(String(fits), exact, p.variable({ low: -reach, high: reach }));
  }

  /** The result before it is wrapped or rounded. */
  #exact({ operation: { name }, scalar, key }: Overload, args: readonly Term[]): Value {
    const p = this.polynomials;
    const [x, y] = args.map((arg) => this.value(arg));
    const size = 1n << BigInt(bitsOf(scalar));
    const power = (): bigint => {
      if (y.low !== y.high) throw new Inexpressible('it shifts by an unknown count');
      return 1n << (y.low % BigInt(bitsOf(scalar)));
    };
    const common: Record<string, () => Value> = {
      add: () => p.add(x, y),
      multiply: () => p.multiply(x, y),
      negate: () => p.scale(x, -1n),
      abs: () => p.abs(x),
      ...Object.fromEntries(['floor', 'ceil', 'trunc', 'roundEven'].map((rounding) => [rounding, () => x])),
    };
    const integers: Record<string, () => Value> = {
      ...common,
      subtract: () => p.subtract(x, y),
      not: () => p.subtract(p.constant(-1n), x),
      multiplyHigh: () => p.floorDivide(p.multiply(x, y), size),
      shiftLeft: () => p.scale(x, power()),
      shiftRight: () => p.floorDivide(x, power()),
      divide: () => this.#quotient(x, y),
      remainder: () => p.remainder(x, y, this.#quotient(x, y)),
      and: () => this.#shared(x, y, scalar),
      or: () => p.subtract(p.add(x, y), this.#shared(x, y, scalar)),
      xor: () => this.#differing(x, y, scalar),
      low: () => x,
      high: () => p.floorDivide(x, 2n ** 32n),
      joinInt64: () => p.add(x, p.scale(y, 2n ** 32n)),
      joinUint64: () => p.add(x, p.scale(y, 2n ** 32n)),
    };
    const compute = (isReal(scalar) ? common : integers)[name];
    if (!compute) throw new Inexpressible(`${key} is not arithmetic`);
    return compute();
  }

  #quotient(x: Value, y: Value): Value {
    const p = this.polynomials;
    if (y.low === 0n && y.high === 0n) return p.constant(-1n);
    if ((y.low <= 0n && y.high >= 0n) || (x.low < 0n && x.high > 0n))
      throw new Inexpressible('it divides by either sign');
    return p.scale(p.quotient(p.abs(x), p.abs(y)), x.low < 0n === y.low < 0n ? 1n : -1n);
  }

  /** `x & y`, where one is a constant or the two lie apart. Of any other, only the kind's bounds are known. */
  #shared(x: Value, y: Value, scalar: ScalarKind): Value {
    const p = this.polynomials;
    for (const [value, mask] of [
      [x, y],
      [y, x],
    ]) {
      if (mask.low >= 0n && p.isMultiple(value, 1n << BigInt(mask.high.toString(2).length))) return p.constant(0n);
      if (mask.low === mask.high) return p.mask(value, mask.low);
    }
    return p.variable(
      x.low >= 0n && y.low >= 0n ? { low: 0n, high: x.high < y.high ? x.high : y.high } : boundsOfKind(scalar),
    );
  }

  /** Of `x ^ y`, only the sign is known. */
  #differing(x: Value, y: Value, scalar: ScalarKind): Value {
    const { low, high } = boundsOfKind(scalar);
    if ([x, y].some((own) => own.low < 0n && own.high >= 0n)) return this.polynomials.variable({ low, high });
    return this.polynomials.variable(x.low < 0n === y.low < 0n ? { low: 0n, high } : { low, high: -1n });
  }
}
