// Integers as polynomials with known bounds, and the facts about their variables, in SMT-LIB.
// Each product of variables is a variable of its own to the solver, so what it is asked is linear.

import type { Term } from './terms.ts';

export interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
}

/** Coefficients by monomial, which is the sorted names of its variables with `*` between them. */
type Sum = ReadonlyMap<string, bigint>;

export interface Value extends Bounds {
  readonly sum: Sum;
}

const least = (...all: bigint[]): bigint => all.reduce((x, y) => (x < y ? x : y));
const most = (...all: bigint[]): bigint => all.reduce((x, y) => (x > y ? x : y));
const floorOf = (x: bigint, y: bigint): bigint => x / y - (x % y < 0n ? 1n : 0n);
const numeral = (x: bigint): string => (x < 0n ? `(- ${-x})` : String(x));

function sumOf(parts: Iterable<readonly [string, bigint]>): Sum {
  const sum = new Map<string, bigint>();
  for (const [monomial, coefficient] of parts) sum.set(monomial, (sum.get(monomial) ?? 0n) + coefficient);
  return new Map([...sum].filter(([, coefficient]) => coefficient).sort(([x], [y]) => (x < y ? -1 : 1)));
}

const times = (first: string, second: string): string =>
  `${first}*${second}`.split('*').filter(Boolean).sort().join('*');

export class Polynomials {
  /** The terms that some of the variables stand for, by name. */
  readonly unknowns = new Map<string, Term>();
  readonly #lines: string[] = [];
  readonly #declared = new Set<string>();
  readonly #quotients = new Map<string, Value>();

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
    const value = { sum: sumOf([[name, 1n]]), low, high };
    if (term) this.unknowns.set(name, term);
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
    const parts = [...x.sum].flatMap(([first, left]) =>
      [...y.sum].map(([second, right]) => [times(first, second), left * right] as const),
    );
    const corners = [x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high];
    const product = this.#bounded(sumOf(parts), least(...corners), most(...corners));
    if (x.low !== x.high && y.low !== y.high) this.#assertBounds(product);
    return product;
  }

  less(x: Value, y: Value): boolean | string {
    const { low, high, sum } = this.subtract(x, y);
    return high < 0n || (low < 0n && `(< ${this.#text(sum)} 0)`);
  }

  choose(test: string, x: Value, y: Value): Value {
    const chosen = this.variable({ low: least(x.low, y.low), high: most(x.high, y.high) });
    this.#assert(`(= ${this.#text(chosen.sum)} (ite ${test} ${this.#text(x.sum)} ${this.#text(y.sum)}))`);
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

  isMultiple(x: Value, factor: bigint): boolean {
    return [...x.sum.values()].every((coefficient) => coefficient % factor === 0n);
  }

  /** The parts that the divisor divides are taken out first, so that sums which differ by those share a carry. */
  floorDivide(x: Value, divisor: bigint): Value {
    const [low, high] = [floorOf(x.low, divisor), floorOf(x.high, divisor)];
    if (low === high) return this.constant(low);
    const rest = sumOf([...x.sum].filter(([, coefficient]) => coefficient % divisor));
    const whole = [...x.sum].filter(([monomial]) => !rest.has(monomial));
    const key = `${this.#text(rest)} / ${divisor}`;
    if (rest.size && !this.#quotients.has(key)) {
      const carry = { sum: sumOf([[`v${this.#lines.length}`, 1n]]), low, high };
      const left = sumOf([...rest, ...this.scale(carry, -divisor).sum]);
      this.#assertBounds({ sum: left, low: 0n, high: divisor - 1n });
      this.#quotients.set(key, carry);
    }
    const parts = whole.map(([monomial, coefficient]) => [monomial, coefficient / divisor] as const);
    return this.#bounded(sumOf([...parts, ...(this.#quotients.get(key)?.sum ?? [])]), low, high);
  }

  /** The value within the bounds that differs from x by a multiple of their span. */
  wrap(x: Value, { low, high }: Bounds): Value {
    const span = high - low + 1n;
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
    if (!this.#quotients.has(key)) {
      const quotient = this.variable({ low: x.low / y.high, high: x.high / y.low });
      const rest = this.subtract(x, this.multiply(quotient, y));
      this.#assert(`(<= 0 ${this.#text(rest.sum)} (- ${this.#text(y.sum)} 1))`);
      this.#quotients.set(key, quotient);
    }
    return this.#quotients.get(key) as Value;
  }

  /** Has the sign of x, and is smaller than y unless that is zero. */
  remainder(x: Value, y: Value, quotient: Value): Value {
    if (y.low === 0n) return x;
    const reach = most(y.high, -y.low) - 1n;
    const { sum } = this.subtract(x, this.multiply(quotient, y));
    return this.#bounded(sum, x.low < 0n ? -reach : 0n, x.high > 0n ? reach : 0n);
  }

  /** Tells the solver that a multiple of a positive y is zero, or at least y in size. */
  relateMultiple(factor: Value, y: Value): void {
    const [own, size, product] = [factor, y, this.multiply(factor, y)].map(({ sum }) => this.#text(sum));
    this.#assert(
      `(ite (> ${own} 0) (>= ${product} ${size}) (ite (< ${own} 0) (<= ${product} (- ${size})) (= ${product} 0)))`,
    );
  }

  #bounded(sum: Sum, low: bigint, high: bigint): Value {
    if (low === high) return this.constant(low);
    return [...sum.keys()].every((monomial) => !monomial) ? this.constant(sum.get('') ?? 0n) : { sum, low, high };
  }

  #text(sum: Sum): string {
    const parts = [...sum].map(([monomial, coefficient]) => {
      if (!monomial) return numeral(coefficient);
      if (!this.#declared.has(monomial)) this.#lines.push(`(declare-const ${monomial} Int)`);
      this.#declared.add(monomial);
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
