// Operators and built-in functions whose results are exact on whole numbers.

import { times } from '../random.ts';
import { callForm, combine, integer } from './terms.ts';
import { BOOL, bitsOf, INT, isReal, isUnsigned, lanewise, matrix, scalarsOf, vector } from './values.ts';

const sum = (values) => values.reduce((total, value) => total + value);
const dot = (x, y) => sum(scalarsOf(lanewise((p, q) => p * q, x, y)));
const transpose = (columns) => columns[0].map((_, row) => columns.map((column) => column[row]));
const transform = (columns, lanes) => transpose(columns).map((row) => dot(row, lanes));
const min = (x, y) => (x - y < 0n ? x : y);
const max = (x, y) => x + y - min(x, y);

export const OPERATORS = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => x * y,
  '/': (x, y) => x / y,
  '%': (x, y) => x % y,
  '&': (x, y) => x & y,
  '|': (x, y) => x | y,
  '^': (x, y) => x ^ y,
  '<<': (x, y) => x << y,
  '>>': (x, y) => x >> y,
};

const ORDERS = [
  ['<', 'lessThan', (x, y) => x < y],
  ['>', 'greaterThan', (x, y) => x > y],
  ['>=', 'greaterThanEqual', (x, y) => x >= y],
  ['==', 'equal', (x, y) => x === y],
  ['!=', 'notEqual', (x, y) => x !== y],
];

/** Each method gives an expression of `type`, or nothing. `operand` makes a smaller expression of any type. */
export class Arithmetic {
  constructor(context, operand) {
    Object.assign(this, { context, random: context.random, operand });
  }

  whole(type, form, operands, evaluate) {
    return combine(type, form, operands, (...values) => this.context.fit(type, evaluate(...values)));
  }

  lanes(type, form, operands, operate) {
    return this.whole(type, form, operands, (...values) => lanewise(operate, ...values));
  }

  binary(left, operator, right) {
    return this.lanes(left.type, `($0 ${operator} $1)`, [left, right], OPERATORS[operator]);
  }

  /** Brings a value near zero again, and keeps its low bits. */
  reduced(value, modulus = 8) {
    const { type } = value;
    const divisor = integer(modulus, vector(type.scalar));
    if (!isReal(type.scalar)) return this.binary(value, '%', divisor);
    return this.lanes(type, 'mod($0, $1)', [value, divisor], (x, y) => ((x % y) + y) % y);
  }

  converted(value, scalar) {
    const { type } = value;
    let safe = value;
    if (isReal(type.scalar) && isUnsigned(scalar)) safe = this.lanes(type, 'abs($0)', [value], (x) => max(x, -x));
    if (type.scalar.includes('int') && isReal(scalar) && this.context.level.scalars.includes('uint')) {
      safe = this.reduced(value, 61);
    }
    const result = vector(scalar, type.size);
    return this.lanes(result, `${result.name}($0)`, [safe], (x) => x);
  }

  /** An operator, with a right operand that keeps it defined. */
  operation(type) {
    const { random, operand } = this;
    const scalar = vector(type.scalar);
    const same = () => operand(random.oneIn(3) ? scalar : type);
    const hasBits = type.scalar.includes('int') && this.context.level.scalars.includes('uint');
    const positive = () => this.lanes(type, `max($0, ${integer(1, scalar).text})`, [operand(type)], (x) => max(x, 1n));
    const count = () => this.binary(operand(INT), '&', integer(bitsOf(type.scalar) - 1));
    return random.attempt(
      () => [random.pick('+-'), same()],
      () => [random.pick('+-'), same()],
      () => ['*', hasBits ? same() : integer(random.pick([-1, 2]), scalar)],
      !isReal(type.scalar) &&
        (() => [random.pick('/%'), random.oneIn(2) ? positive() : integer(1 + random.below(7), scalar)]),
      hasBits && (() => [random.pick('&|^'), same()]),
      hasBits && (() => [random.pick(['<<', '>>']), count()]),
    );
  }

  numeric(type) {
    const { random, operand } = this;
    const { scalar, size } = type;
    const apply = (name, count, operate) => () =>
      this.lanes(
        type,
        callForm(name, count),
        times(count, () => operand(type)),
        operate,
      );
    const other = () => 2 + random.below(this.context.level.typeDepth > 1 ? 3 : 1);
    const product = (form, types, evaluate) => this.reduced(this.whole(type, form, types.map(operand), evaluate));
    const half = `floor($0 * 0.5)`;
    return random.attempt(
      ...times(4, () => () => this.binary(operand(type), ...this.operation(type))),
      () => this.reduced(this.binary(operand(type), '*', operand(type))),
      () => this.lanes(type, '(- $0)', [operand(type)], (x) => -x),
      () => this.converted(operand(this.context.vectorType(size)), scalar),
      apply('min', 2, min),
      apply('max', 2, max),
      !isUnsigned(scalar) &&
        random.pick([apply('abs', 1, (x) => max(x, -x)), apply('sign', 1, (x) => min(max(x, -1n), 1n))]),
      !isReal(scalar) &&
        this.context.level.scalars.includes('uint') &&
        (() => this.lanes(type, '(~$0)', [operand(type)], (x) => ~x)),
      isReal(scalar) &&
        (() =>
          random.attempt(
            apply('step', 2, (edge, x) => x >= edge),
            () => this.lanes(type, half, [operand(type)], (x) => x >> 1n),
            () => this.lanes(type, 'clamp($0, 0.0, 1.0)', [operand(type)], (x) => x > 0n),
            () =>
              this.lanes(type, 'mix($0, $1, $2)', [type, type, vector('bool', size)].map(operand), (x, y, z) =>
                z ? y : x,
              ),
            size === 1 && (() => product('dot($0, $1)', Array(2).fill(vector(scalar, other())), dot)),
            size > 1 && (() => this.#withMatrix(type, other(), product)),
          )),
    );
  }

  #withMatrix({ scalar, size }, other, product) {
    return this.random.oneIn(2)
      ? product('($0 * $1)', [matrix(scalar, other, size), vector(scalar, other)], transform)
      : product('($0 * $1)', [vector(scalar, other), matrix(scalar, size, other)], (x, m) =>
          transform(transpose(m), x),
        );
  }

  matrix(type) {
    const { random, operand } = this;
    const { scalar, columns, rows } = type;
    const grid = (cell) => times(columns, (column) => times(rows, (row) => cell(column, row)));
    const whole = (form, types, evaluate) => () => this.whole(type, form, types.map(operand), evaluate);
    const [side, another] = times(2, () => 2 + random.below(2));
    return random.attempt(
      () => this.binary(operand(type), ...this.operation(type)),
      whole('transpose($0)', [matrix(scalar, rows, columns)], transpose),
      whole('outerProduct($0, $1)', [vector(scalar, rows), vector(scalar, columns)], (x, y) =>
        grid((c, r) => x[r] * y[c]),
      ),
      whole('($0 * $1)', [matrix(scalar, side, rows), matrix(scalar, columns, side)], (m, n) =>
        n.map((x) => transform(m, x)),
      ),
      whole(`${type.name}($0)`, [vector(scalar)], (x) => grid((c, r) => (c === r ? x : 0n))),
      whole(`${type.name}($0)`, [matrix(scalar, side, another)], (m) => grid((c, r) => m[c]?.[r] ?? BigInt(c === r))),
    );
  }

  comparison(type) {
    const { random, operand, context } = this;
    const [operator, name, holds] = random.pick(ORDERS);
    const numbers = vector(random.pick(context.level.scalars.filter((scalar) => scalar !== 'bool')), type.size);
    const ordered = () =>
      this.lanes(
        type,
        type.size > 1 ? callForm(name, 2) : `($0 ${operator} $1)`,
        [numbers, numbers].map(operand),
        holds,
      );
    const negated = () => this.lanes(type, type.size > 1 ? 'not($0)' : '(!$0)', [operand(type)], (x) => !x);
    const equality = () => {
      const [compared, wanted] = [context.type(), random.oneIn(2)];
      const form = wanted ? '($0 == $1)' : '($0 != $1)';
      return this.whole(BOOL, form, [compared, compared].map(operand), (x, y) =>
        BigInt((`${x}` === `${y}`) === wanted),
      );
    };
    const gathered = (form, method) => () =>
      this.whole(BOOL, form, [operand(vector('bool', 2 + random.below(3)))], (lanes) => BigInt(lanes[method](Boolean)));
    return random.attempt(
      ordered,
      ordered,
      ordered,
      negated,
      () => this.converted(operand(context.vectorType(type.size)), 'bool'),
      type.size === 1 && equality,
      type.size === 1 && random.pick([gathered('any($0)', 'some'), gathered('all($0)', 'every')]),
      type.size === 1 && (() => this.lanes(BOOL, '($0 ^^ $1)', [BOOL, BOOL].map(operand), (x, y) => x !== y)),
    );
  }
}
