// Floats rounded to whole numbers. A machine needs `floor`, `fract` or a conversion to integers; the rest follow.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { reals } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule, rule } from '../rule.ts';
import { finite, floatRule, signOrOne } from './float-terms.ts';

const eitherZero: Accuracy = { eitherZero: true };
const whenFinite: Accuracy = { eitherZero: true, domain: finite };

/** From here up every float is whole. */
const WHOLE = 2 ** 23;

/** An infinity's fraction is NaN, which saturates to 0. */
const safeFract = (b: Builder, x: Node): Node => b.saturate(b.fract(x));

export const roundingRules: Rule[] = [
  rule('fract-by-floor', op.fract, reals, exact, (b, x) => b.subtract(x, b.floor(x))),

  floatRule('floor-by-saturated-fract', op.floor, eitherZero, (b, x) => b.subtract(x, safeFract(b, x))),
  floatRule('floor-by-fract', op.floor, whenFinite, (b, x) => b.subtract(x, b.fract(x))),
  floatRule('floor-by-conversion', op.floor, eitherZero, (b, x) => {
    const truncated = b.toFloat(b.toInt(x));
    return b.select(b.less(b.abs(x), WHOLE), b.subtract(truncated, b.setLess(x, truncated)), x);
  }),

  rule('ceil-by-floor', op.ceil, reals, exact, (b, x) => b.negate(b.floor(b.negate(x)))),
  floatRule('ceil-by-saturated-fract', op.ceil, eitherZero, (b, x) => b.add(x, safeFract(b, b.negate(x)))),
  floatRule('ceil-by-fract', op.ceil, whenFinite, (b, x) => b.add(x, b.fract(b.negate(x)))),

  floatRule('trunc-by-selecting', op.trunc, eitherZero, (b, x) => {
    const magnitude = b.floor(b.abs(x));
    return b.selectNegative(x, b.negate(magnitude), magnitude);
  }),
  floatRule('trunc-by-sign', op.trunc, eitherZero, (b, x) => b.multiply(b.floor(b.abs(x)), b.sign(x))),
  floatRule('trunc-by-raising', op.trunc, eitherZero, (b, x) => {
    const below = b.floor(x);
    return b.add(below, b.setLess(below, b.min(x, 0)));
  }),

  rule('round-to-even', op.round, ['float', 'double'], exact, (b, x) => b.roundEven(x)),
  floatRule(
    'roundEven-by-fract',
    op.roundEven,
    {
      ...eitherZero,
      note: 'adding a half first is shorter, but rounds 0.49999997 and 8388609 up, and sends every tie upward',
    },
    (b, x) => {
      const below = b.floor(x);
      // Too small to matter unless the fraction is exactly a half, when it tips an odd floor upward.
      const oddness = b.fract(b.multiply(below, 0.5));
      const shortfall = b.multiplyAdd(oddness, -(2 ** -30), b.subtract(0.5, b.fract(x)));
      return b.add(below, b.setLess(shortfall, 0));
    },
  ),

  floatRule('modf-by-fract', op.modf, eitherZero, (b, x) =>
    b.select(b.isInf(x), 0, b.multiply(b.fract(b.abs(x)), signOrOne(b, x))),
  ),
];
