// States a claim in unbounded integers, where products can be multiplied out. Circuits cannot compare two ways of
// multiplying 32 bits, but as polynomials the two differ only by carries, and Z3 can reason about those linearly.
// A float that is known to be whole is an integer here too, which serves the machines that hold integers in floats.
// Any other is left to `estimates.ts`.

import type { Overload } from '../../src/ir/operation.ts';
import { bitsOf, isReal, isSigned, type ScalarKind } from '../../src/ir/scalars.ts';
import { Estimates, mayHaveFraction } from './estimates.ts';
import { isConversion, t } from './meanings/lanes.ts';
import { POLYNOMIALS } from './meanings/significands.ts';
import { type Bounds, Polynomials, type Value } from './polynomials.ts';
import { Inexpressible, isConstant, primitive, type Term, unknown } from './terms.ts';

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

/** Little is known of the bits of an `or`, so a mask, a shift or a test for zero is done on each of its operands instead. */
function distributed(term: Term): Term {
  const { name, args, overload } = term;
  const place = isConstant(args[1] ?? term) ? 0 : 1;
  const fixed = args[1 - place]?.value;
  const distributes =
    name === 'and' || (name === 'shiftRight' && place === 0) || (name === 'equal' && Number(fixed) === 0);
  if (!overload || !distributes || fixed === undefined) return term;
  const merged = distributed(args[place]);
  if (merged.name !== 'or') return term;
  const [x, y] = merged.args.map((part) => primitive(overload, args.with(place, part)));
  return name === 'equal' ? t.and(x, y) : t.or(x, y);
}

/** The x and y of `x < y || x == y`. No value here is NaN, so one comparison will do, which bounds can often decide. */
function orderedBy({ name, args }: Term): readonly Term[] | undefined {
  const less = name === 'or' && args.find((arg) => arg.name === 'less');
  return less && args.includes(t.equal(...less.args)) ? less.args : undefined;
}

export class Arithmetic {
  readonly polynomials = new Polynomials();
  readonly #estimates = new Estimates(this.polynomials, (term) => this.value(term));
  readonly #values = new Map<Term, Value>();
  readonly #truths = new Map<Term, Truth>();
  readonly #bounds: ReadonlyMap<Term, Bounds>;

  /** `bounds` narrows some of the unknowns. */
  constructor(bounds: ReadonlyMap<Term, Bounds>) {
    this.#bounds = bounds;
  }

  truth(term: Term): Truth {
    if (!this.#truths.has(term)) {
      const truth = this.#decide(distributed(term));
      this.#truths.set(term, typeof truth === 'boolean' ? truth : this.polynomials.name(truth));
    }
    return this.#truths.get(term) as Truth;
  }

  value(term: Term): Value {
    if (!this.#values.has(term)) this.#values.set(term, this.#compute(distributed(term)));
    return this.#values.get(term) as Value;
  }

  #decide(term: Term): Truth {
    const p = this.polynomials;
    const [x, y, z] = term.args;
    if (term.value !== undefined) return Boolean(term.value);
    if (term.name === 'unknown') return p.less(p.constant(0n), this.value(term));
    if (term.name === 'not') return not(this.truth(x));
    // What the bounds rule out is never stated, since it may not be possible to: a division by either sign, say.
    if (term.name === 'and') return this.truth(x) && and(this.truth(x), this.truth(y));
    const ordered = orderedBy(term);
    if (ordered) return not(this.truth(t.less(ordered[1], ordered[0])));
    if (term.name === 'or') return this.truth(x) === true || or(this.truth(x), this.truth(y));
    if (term.name === 'select') return or(this.truth(t.and(x, y)), this.truth(t.and(t.not(x), z)));
    if (x.scalar === 'bool') {
      const [first, second] = [this.truth(x), this.truth(y)];
      const isEqual = or(and(first, second), and(not(first), not(second)));
      return term.name === 'xor' ? not(isEqual) : isEqual;
    }
    if (term.name === 'less' && y.value === Infinity) return Boolean(this.#whole(x));
    const [left, right] = term.args.some(mayHaveFraction) ? this.#ranks(x, y) : [this.value(x), this.value(y)];
    return term.name === 'less' ? p.less(left, right) : and(not(p.less(left, right)), not(p.less(right, left)));
  }

  /** A float with its fraction cut off. */
  #whole(term: Term): Value {
    return mayHaveFraction(term) ? this.#estimates.floor(term) : this.value(term);
  }

  /** Integers that compare as two floats do, of which one is whole. The other's fraction counts as none, or as a half. */
  #ranks(x: Term, y: Term): Value[] {
    const p = this.polynomials;
    if ([x, y].every(mayHaveFraction)) throw new Inexpressible('it compares floats that are not whole');
    return [x, y].map((side) => {
      const hasFraction = mayHaveFraction(side) ? this.value(unknown('bool', `fraction ${side.id}`)) : p.constant(0n);
      return p.add(p.scale(this.#whole(side), 2n), hasFraction);
    });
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
      const [whole, { low, high }] = [this.#whole(args[0]), boundsOfKind(scalar)];
      return p.clamp(whole, low, high);
    }
    if (term.name === 'floor') return this.#whole(args[0]);
    const exact = isConversion(overload) ? this.value(args[0]) : this.#exact(overload, args);
    return isReal(scalar) ? this.#rounded(exact, scalar) : p.wrap(exact, boundsOfKind(scalar));
  }

  /** All that is assumed of rounding: a whole number stays whole, keeps its sign, and stays as it is if the format has room for it. */
  #rounded(exact: Value, scalar: ScalarKind): Value {
    const p = this.polynomials;
    const room = scalar === 'float' ? 2n ** 24n : scalar === 'double' ? 2n ** 53n : 0n;
    const reach = 2n * (exact.high > -exact.low ? exact.high : -exact.low);
    if (!room || reach > 2n ** 127n) throw new Inexpressible('a float may overflow');
    const fits = and(not(p.less(p.constant(room), exact)), not(p.less(exact, p.constant(-room))));
    const bounds = { low: exact.low > 0n ? 1n : -reach, high: exact.high < 0n ? -1n : reach };
    return fits === true ? exact : p.choose(String(fits), exact, p.variable(bounds));
  }

  /** The result before it is wrapped or rounded. */
  #exact(overload: Overload, args: readonly Term[]): Value {
    const p = this.polynomials;
    const {
      operation: { name },
      scalar,
      key,
    } = overload;
    const [x, y] = args.map((arg) => this.value(arg));
    const special = POLYNOMIALS.get(overload);
    if (special) return special(p, x, y);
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
      ...Object.fromEntries(['ceil', 'trunc', 'roundEven'].map((rounding) => [rounding, () => x])),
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

  /** `x & y`, where one is a constant or the two lie apart. Of any other, only bounds are known. */
  #shared(x: Value, y: Value, scalar: ScalarKind): Value {
    const p = this.polynomials;
    if (y.low === y.high) return p.mask(x, y.low);
    if (x.low === x.high) return p.mask(y, x.low);
    const alignmentOf = (value: Value): bigint => p.alignment(value, 1n << BigInt(bitsOf(scalar)));
    const [upper, lower] = alignmentOf(x) > alignmentOf(y) ? [x, y] : [y, x];
    const areApart = lower.low >= 0n && p.less(lower, p.constant(alignmentOf(upper)));
    if (areApart === true) return p.constant(0n);
    const shared = p.variable(
      x.low >= 0n && y.low >= 0n ? { low: 0n, high: x.high < y.high ? x.high : y.high } : boundsOfKind(scalar),
    );
    return areApart ? p.choose(areApart, p.constant(0n), shared) : shared;
  }

  /** Of `x ^ y`, only the sign is known. */
  #differing(x: Value, y: Value, scalar: ScalarKind): Value {
    const { low, high } = boundsOfKind(scalar);
    if ([x, y].some((own) => own.low < 0n && own.high >= 0n)) return this.polynomials.variable({ low, high });
    return this.polynomials.variable(x.low < 0n === y.low < 0n ? { low: 0n, high } : { low, high: -1n });
  }
}
