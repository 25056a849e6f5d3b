// Fast doubles: the sum of a float and a much smaller one, after Dekker, "A Floating-Point Technique for Extending
// the Available Precision" (1971). The head is always the float nearest to the sum, so equal values have equal parts.
// Each error term is zero in algebra, so every step on the way to one is hidden from the driver by `opaque`.

import type { Builder } from '../../ir/builder.ts';
import { ldexp } from '../../ir/ieee.ts';
import type { Node } from '../../ir/module.ts';
import { type Operation, words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { type Accuracy, type Expansion, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { hiddenZero } from '../fast-doubles.ts';
import { like, negateIf } from './common.ts';
import { finite, LARGEST_FLOAT } from './float-terms.ts';
import { asPairs, closeTo } from './pair-terms.ts';

type Splitter = (b: Builder, x: Node) => Node;

const plus = (b: Builder, x: Node, y: Node): Node => b.opaque(b.add(x, y));
const minus = (b: Builder, x: Node, y: Node): Node => b.opaque(b.subtract(x, y));

/** The pair for an estimate and a smaller correction. Beside an infinity the correction is NaN, and is dropped. */
function corrected(b: Builder, estimate: Node, correction: Node): Node {
  const small = b.opaque(correction);
  const head = plus(b, estimate, small);
  const tail = minus(b, small, minus(b, head, estimate));
  const isInRange = b.less(b.abs(head), LARGEST_FLOAT);
  return b.joinPair(b.select(isInRange, head, estimate), b.select(isInRange, tail, 0));
}

function add(b: Builder, x: Node, y: Node): Node {
  const sum = plus(b, b.head(x), b.head(y));
  const fromY = minus(b, sum, b.head(x));
  const error = b.add(minus(b, b.head(x), minus(b, sum, fromY)), minus(b, b.head(y), fromY));
  return corrected(b, sum, b.add(error, b.add(b.tail(x), b.tail(y))));
}

/** `upperHalf` keeps 12 bits of a float, so that the four partial products are exact. */
const multiplying =
  (upperHalf: Splitter): Expansion =>
  (b, x, y) => {
    const [left, right] = [x, y].map((value) => {
      const upper = upperHalf(b, b.head(value));
      return [upper, minus(b, b.head(value), upper)];
    });
    const product = b.opaque(b.multiply(b.head(x), b.head(y)));
    const partials = left.flatMap((half) => right.map((other) => b.multiply(half, other)));
    const error = partials.reduce((sum, partial) => plus(b, sum, partial), b.negate(product));
    const crossed = b.add(b.multiply(b.head(x), b.tail(y)), b.multiply(b.tail(x), b.head(y)));
    return corrected(b, product, b.add(error, crossed));
  };

const byMasking: Splitter = (b, x) => b.uintBitsToFloat(b.and(b.floatBitsToUint(x), 0xfffff000));

const byRounding: Splitter = (b, x) => {
  const scaled = b.opaque(b.multiply(x, 4097));
  return minus(b, scaled, minus(b, scaled, x));
};

/** One Newton step: what is left of x after `estimate` times `factor`, over the slope, corrects the estimate. */
function refined(b: Builder, x: Node, estimate: Node, factor: Node, slope: Node): Node {
  const rest = b.subtract(x, b.multiply(b.joinPair(estimate, 0), factor));
  return corrected(b, estimate, b.divide(b.head(rest), slope));
}

const onPairs = (operation: Operation, accuracy: Accuracy, body: Expansion): Rule =>
  rule(`${operation.name}-on-pairs`, operation, ['double'], accuracy, body);

const onBoth = (b: Builder, x: Node, change: (part: Node) => Node): Node =>
  b.joinPair(change(b.head(x)), change(b.tail(x)));

const ordering = (operation: Operation): Rule =>
  onPairs(operation, asPairs, (b, x, y) =>
    b.or(b.less(b.head(x), b.head(y)), b.and(b.equal(b.head(x), b.head(y)), b.apply(operation, b.tail(x), b.tail(y)))),
  );

const product = closeTo(256, (x, y) => x * y);
const scaled = closeTo(32, ldexp);
const cancelling = (result: (...operands: number[]) => number, relative: number): Accuracy => ({
  ...closeTo(0, result),
  relative,
});

export const pairRules: Rule[] = [
  {
    ...rule('opaque-by-xor', op.opaque, ['float'], exact, (b, x) =>
      b.uintBitsToFloat(b.xor(b.floatBitsToUint(x), b.floatBitsToUint(hiddenZero(b)))),
    ),
    serves: 'programs',
  },
  // It turns one NaN into another and leaves every number alone, but a driver cannot drop an operation on integers.
  {
    ...rule('opaque-by-min', op.opaque, ['float'], exact, (b, x) =>
      b.uintBitsToFloat(b.min(b.floatBitsToUint(x), 0xfffffffe)),
    ),
    serves: 'libraries',
  },
  // A choice would serve too, but drivers turn it into a branch, and then take many seconds to compile.
  rule('opaque-by-max', op.opaque, ['float'], { domain: finite }, (b, x) =>
    b.max(x, b.subtract(hiddenZero(b), LARGEST_FLOAT)),
  ),

  onPairs(
    op.add,
    cancelling((x, y) => x + y, 2 ** -45),
    add,
  ),
  rule('multiply-pairs-by-masking', op.multiply, ['double'], product, multiplying(byMasking)),
  rule('multiply-pairs-by-rounding', op.multiply, ['double'], product, multiplying(byRounding)),
  onPairs(op.fma, { ...cancelling((x, y) => x * y, 2 ** -43), note: 'not fused' }, (b, x, y, z) =>
    add(b, b.multiply(x, y), z),
  ),

  onPairs(
    op.divide,
    closeTo(512, (x, y) => x / y),
    (b, x, y) => refined(b, x, b.opaque(b.divide(b.head(x), b.head(y))), y, b.head(y)),
  ),
  onPairs(op.sqrt, closeTo(256, Math.sqrt), (b, x) => {
    const root = b.opaque(b.sqrt(b.head(x)));
    return refined(b, x, root, b.joinPair(root, 0), b.max(b.add(root, root), 2 ** -100));
  }),

  onPairs(op.ldexp, scaled, (b, x, power) => onBoth(b, x, (part) => b.ldexp(part, power))),
  rule(
    'ldexp-on-pairs-by-multiplying',
    op.ldexp,
    ['double'],
    scaled,
    (b, x, power) => onBoth(b, x, (part) => b.multiply(part, b.ldexp(like(b, part, 1), power))),
    (_, power) => Math.abs(Number(uniformLane(power))) < 127,
  ),

  onPairs(op.negate, asPairs, (b, x) => onBoth(b, x, (part) => b.negate(part))),
  onPairs(op.abs, asPairs, (b, x) => onBoth(b, x, (part) => negateIf(b, b.less(b.head(x), 0), part))),
  onPairs(op.select, asPairs, (b, condition, x, y) =>
    b.joinPair(b.select(condition, b.head(x), b.head(y)), b.select(condition, b.tail(x), b.tail(y))),
  ),

  // Unless the head is whole, the tail is too small to reach the next whole number.
  onPairs(op.floor, asPairs, (b, x) => {
    const whole = b.floor(b.head(x));
    return corrected(b, whole, b.select(b.equal(whole, b.head(x)), b.floor(b.tail(x)), 0));
  }),

  ordering(op.less),
  ordering(op.lessEqual),
  onPairs(op.equal, asPairs, (b, x, y) => b.and(b.equal(b.head(x), b.head(y)), b.equal(b.tail(x), b.tail(y)))),
  onPairs(op.isNan, exact, (b, x) => b.isNan(b.head(x))),
  onPairs(op.isInf, asPairs, (b, x) => b.isInf(b.head(x))),

  onPairs(op.toFloat, exact, (b, x) => b.head(x)),
  // A driver could otherwise fuse the product that made this float into some of its uses and not into others.
  rule('float-to-pair', op.toDouble, ['float'], { eitherZero: true }, (b, x) => b.joinPair(b.opaque(x), 0)),
  rule('word-to-pair', op.toDouble, words, exact, (b, x) =>
    corrected(b, b.toFloat(b.and(x, 0xffff0000)), b.toFloat(b.and(x, 0xffff))),
  ),
];
