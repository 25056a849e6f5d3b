// Integers as polynomials with known bounds, and the facts about their variables, in SMT-LIB.
// Each product of variables is a variable of its own to the solver, so what it is asked is linear.

import { productOf, type Sum, scaled, sumOf, variableNamed } from './sums.ts';
import type { Term } from './terms.ts';

export interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
}

export interface Value extends Bounds {
  readonly sum: Sum;
}

const least = (...all: bigint[]): bigint => all.reduce((x, y) => (x < y ? x : y));
const most = (...all: bigint[]): bigint => all.reduce((x, y) => (x > y ? x : y));
const floorOf = (x: bigint, y: bigint): bigint => x / y - (x % y < 0n ? 1n : 0n);
const commonFactor = (x: bigint, y: bigint): bigint => (y ? commonFactor(y, x % y) : most(x, -x));
const numeral = (x: bigint): string => (x < 0n ? `(- ${-x})` : String(x));

const distancesOf = ({ sum, low, high }: Value): Sum[] => [
  sumOf([...sum, ['', -low]]),
  sumOf([...scaled(sum, -1n), ['', high]]),
];

/** Of a value that is one variable. */
const nameOf = ({ sum }: Value): string => [...sum.keys()].join();

export class Polynomials {
  /** The terms that some of the variables stand for, by name. */
  readonly unknowns = new Map<string, Term>();
  readonly #lines: string[] = [];
  readonly #declared = new Set<string>();
  readonly #quotients = new Map<string, Value>();
  readonly #carries = new Map<string, Map<bigint, Sum>>();
  /** The rest are by the name of a variable. */
  readonly #origins = new Map<string, { sum: Sum; divisor: bigint }>();
  readonly #variables = new Map<string, Value>();
  readonly #choices = new Map<string, readonly [test: string, x: Value, y: Value]>();
  readonly #divisors = new Map<string, Value>();

  get script(): string {
    return this.#lines.join('\n');
  }

  /** Gives a condition a short name. */
  name(condition: string): string {
    const name = `c${this.#lines.length}`;
    this.#lines.push(`(define-fun ${name} () Bool ${condition})`);
    return name;
  }

  constant(value: bigint): Value {
    return { sum: sumOf([['', value]]), low: value, high: value };
  }

  variable({ low, high }: Bounds, term?: Term): Value {
    const name = `v${this.#lines.length}`;
    const value = { sum: variableNamed(name), low, high };
    if (term) this.unknowns.set(name, term);
    this.#variables.set(name, value);
    this.#assertBounds(value);
    return low === high ? this.constant(low) : value;
  }

  add(x: Value, y: Value): Value {
    return this.#bounded(sumOf([...x.sum, ...y.sum]), x.low + y.low, x.high + y.high);
  }

  subtract(x: Value, y: Value): Value {
    return this.add(x, this.scale(y, -1n));
  }

  scale(x: Value, factor: bigint): Value {
    return this.multiply(x, this.constant(factor));
  }

  multiply(x: Value, y: Value): Value {
    const corners = [x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high];
    const product = this.#bounded(productOf(x.sum, y.sum), least(...corners), most(...corners));
    if (x.low === x.high || y.low === y.high) return product;
    // McCormick's envelope: each factor's distance from one of its bounds is not negative, and so nor is their product.
    for (const first of distancesOf(x))
      for (const second of distancesOf(y)) this.#assert(`(<= 0 ${this.#text(productOf(first, second))})`);
    return product;
  }

  less(x: Value, y: Value): boolean | string {
    const { low, high, sum } = this.subtract(x, y);
    if (high < 0n || low >= 0n) return high < 0n;
    this.#relateQuotients(sum);
    return `(< ${this.#text(sum)} 0)`;
  }

  choose(test: string, x: Value, y: Value): Value {
    const chosen = this.variable({ low: least(x.low, y.low), high: most(x.high, y.high) });
    this.#assert(`(= ${this.#text(chosen.sum)} (ite ${test} ${this.#text(x.sum)} ${this.#text(y.sum)}))`);
    this.#choices.set(nameOf(chosen), [test, x, y]);
    return chosen;
  }

  abs(x: Value): Value {
    const negative = this.scale(x, -1n);
    if (x.low >= 0n || x.high <= 0n) return x.low >= 0n ? x : negative;
    return { ...this.choose(String(this.less(x, negative)), negative, x), low: 0n };
  }

  clamp(x: Value, low: bigint, high: bigint): Value {
    if (x.low >= low && x.high <= high) return x;
    const [bottom, top] = [this.constant(low), this.constant(high)];
    const capped = this.choose(String(this.less(top, x)), top, x);
    return { ...this.choose(String(this.less(x, bottom)), bottom, capped), low, high };
  }

  /** The largest power of two up to `limit` of which x is seen to be a multiple. */
  alignment(x: Value, limit: bigint): bigint {
    return [...x.sum.values()].reduce(commonFactor, limit);
  }

  floorDivide(x: Value, divisor: bigint): Value {
    const [low, high] = [floorOf(x.low, divisor), floorOf(x.high, divisor)];
    if (low === high) return this.constant(low);
    return this.#bounded(this.#floorOfSum(x.sum, divisor), low, high);
  }

  /** The value within the bounds that differs from x by a multiple of their span. */
  wrap(x: Value, { low, high }: Bounds): Value {
    const span = high - low + 1n;
    if (x.high > high) this.#relateQuotients(this.subtract(x, this.constant(high + 1n)).sum);
    const wrapped = this.subtract(x, this.scale(this.floorDivide(this.subtract(x, this.constant(low)), span), span));
    return this.#bounded(wrapped.sum, most(low, wrapped.low), least(high, wrapped.high));
  }

  /** `x & mask`. Each run of ones is x rounded down at its start, less x rounded down at its end. */
  mask(x: Value, mask: bigint): Value {
    let masked = this.constant(0n);
    for (let [edges, sign] = [mask ^ (mask << 1n), 1n]; edges; [edges, sign] = [edges & (edges - 1n), -sign]) {
      const power = edges & -edges;
      masked = this.add(masked, this.scale(this.floorDivide(x, power), sign * power));
    }
    return mask < 0n ? masked : this.#bounded(masked.sum, 0n, x.low < 0n ? mask : least(mask, x.high));
  }

  /** Of an x that is not negative by a y that is positive. */
  quotient(x: Value, y: Value): Value {
    if (y.low === y.high) return this.floorDivide(x, y.low);
    const key = `${this.#text(x.sum)} / ${this.#text(y.sum)}`;
    if (!this.#quotients.has(key)) this.#quotients.set(key, this.quotientBetween(x, x, y));
    return this.#quotients.get(key) as Value;
  }

  /** Of some number from `lower` to `upper`, which is not negative, by a y that is positive. */
  quotientBetween(lower: Value, upper: Value, y: Value): Value {
    const quotient = this.variable({ low: lower.low / y.high, high: upper.high / y.low });
    const multiple = this.multiply(quotient, y);
    this.#assert(`(<= ${this.#text(multiple.sum)} ${this.#text(upper.sum)})`);
    this.#assert(`(< ${this.#text(lower.sum)} ${this.#text(this.add(multiple, y).sum)})`);
    if (quotient.low < quotient.high) this.#divisors.set(nameOf(quotient), y);
    return quotient;
  }

  /** Has the sign of x, and is smaller than y unless that is zero. */
  remainder(x: Value, y: Value, quotient: Value): Value {
    if (y.low === 0n) return x;
    const reach = most(y.high, -y.low) - 1n;
    const { sum } = this.subtract(x, this.multiply(quotient, y));
    return this.#bounded(sum, x.low < 0n ? -reach : 0n, x.high > 0n ? reach : 0n);
  }

  /**
   * Equal carries must be one variable, or their products would not cancel. So the parts that the divisor divides are
   * taken out first, the rest is put in its lowest terms, and a carry out of a carry comes from the first one's sum.
   */
  #floorOfSum(sum: Sum, divisor: bigint): Sum {
    const rest = [...sum].filter(([, coefficient]) => coefficient % divisor);
    const whole = [...sum].flatMap(([monomial, coefficient]) =>
      coefficient % divisor ? [] : [[monomial, coefficient / divisor] as const],
    );
    if (rest.length === 0) return sumOf(whole);
    const common = rest.reduce((found, [, coefficient]) => commonFactor(found, coefficient), divisor);
    const reduced = sumOf(rest.map(([monomial, coefficient]) => [monomial, coefficient / common]));
    const [[first, factor]] = reduced;
    const origin = reduced.size === 1 && factor === 1n && this.#origins.get(first);
    const carry = origin
      ? this.#floorOfSum(origin.sum, (origin.divisor * divisor) / common)
      : this.#carry(reduced, divisor / common);
    return sumOf([...whole, ...carry]);
  }

  #carry(sum: Sum, divisor: bigint): Sum {
    const key = this.#text(sum);
    const known = this.#carries.get(key) ?? new Map<bigint, Sum>();
    this.#carries.set(key, known);
    if (!known.has(divisor)) {
      const name = `v${this.#lines.length}`;
      const carry = variableNamed(name);
      this.#assertFloor(carry, sum, divisor);
      // These follow, but the solver would search long for them.
      for (const [otherDivisor, other] of known) {
        if (divisor % otherDivisor === 0n) this.#assertFloor(carry, other, divisor / otherDivisor);
        if (otherDivisor % divisor === 0n) this.#assertFloor(other, carry, otherDivisor / divisor);
      }
      this.#origins.set(name, { sum, divisor });
      known.set(divisor, carry);
    }
    return known.get(divisor) as Sum;
  }

  #assertFloor(floor: Sum, sum: Sum, divisor: bigint): void {
    this.#assertBounds({ sum: sumOf([...sum, ...scaled(floor, -divisor)]), low: 0n, high: divisor - 1n });
  }

  /** The sign of a sum that has a quotient in it shows once it is multiplied by the divisor. This tells the solver so. */
  #relateQuotients(sum: Sum): void {
    for (const divisor of new Set([...sum.keys()].flatMap((name) => this.#divisors.get(name) ?? []))) {
      const [own, size, product] = [sum, divisor.sum, productOf(sum, divisor.sum)].map((each) => this.#text(each));
      this.#assert(
        `(ite (> ${own} 0) (>= ${product} ${size}) (ite (< ${own} 0) (<= ${product} (- ${size})) (= ${product} 0)))`,
      );
    }
  }

  #bounded(sum: Sum, low: bigint, high: bigint): Value {
    if (low === high) return this.constant(low);
    if ([...sum.keys()].every((monomial) => !monomial)) return this.constant(sum.get('') ?? 0n);
    // Words that are joined again give back their variable, whose own bounds may be closer.
    const [[name, coefficient]] = sum;
    const own = (sum.size === 1 && coefficient === 1n && this.#variables.get(name)) || { low, high };
    return { sum, low: most(low, own.low), high: least(high, own.high) };
  }

  /** Of a product of two variables, the solver is told what it is where one is a choice, or is 0 or 1 as carries are. */
  #declare(monomial: string): void {
    this.#declared.add(monomial);
    this.#lines.push(`(declare-const ${monomial} Int)`);
    const factors = monomial.split('*');
    if (factors.length !== 2) return;
    for (const [own, other] of [factors, factors.toReversed()]) {
      const timesOther = (sum: Sum): string => this.#text(productOf(sum, variableNamed(other)));
      const [name, otherName] = [own, other].map((factor) => this.#text(variableNamed(factor)));
      this.#assert(`(and (=> (= ${name} 0) (= ${monomial} 0)) (=> (= ${name} 1) (= ${monomial} ${otherName})))`);
      const choice = this.#choices.get(own);
      if (choice)
        this.#assert(`(= ${monomial} (ite ${choice[0]} ${timesOther(choice[1].sum)} ${timesOther(choice[2].sum)}))`);
    }
  }

  #text(sum: Sum): string {
    const parts = [...sum].map(([monomial, coefficient]) => {
      if (!monomial) return numeral(coefficient);
      if (!this.#declared.has(monomial)) this.#declare(monomial);
      return `(* ${numeral(coefficient)} ${monomial})`;
    });
    return `(+ 0 0 ${parts.join(' ')})`;
  }

  #assert(condition: string): void {
    this.#lines.push(`(assert ${condition})`);
  }

  #assertBounds({ sum, low, high }: Value): void {
    this.#assert(`(<= ${numeral(low)} ${this.#text(sum)} ${numeral(high)})`);
  }
}
