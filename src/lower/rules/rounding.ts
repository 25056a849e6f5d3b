// Floats rounded to whole numbers. A machine needs `floor`, `fract` or a conversion to integers; the rest follow.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { type Operation, reals } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, type Expansion, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { finite, floatRule, signOrOne } from './float-terms.ts';

const eitherZero: Accuracy = { eitherZero: true };
const whenFinite: Accuracy = { eitherZero: true, domain: finite };

/** From here up every float is whole. */
const WHOLE = 2 ** 23;

/**
 * Ways to take a fraction that is 0 for an infinity, where `fract` gives NaN. The first makes no NaN at all, so it wins
 * a tie: GLSL and WGSL do not say what `clamp` and `max` make of one.
 */
const SAFE_FRACTIONS: Record<string, Expansion> = {
  'fract-of-clamped': (b, x) => b.fract(b.clamp(x, -WHOLE, WHOLE)),
  'saturated-fract': (b, x) => b.saturate(b.fract(x)),
  // ARB's MAX gives its second operand when the comparison fails.
  'max-of-fract': (b, x) => b.max(b.fract(x), 0),
};

const keepsInfinity: Accuracy = { ...eitherZero, note: 'the plain fraction would turn an infinity into NaN' };

const bySafeFraction = (operation: Operation, round: (b: Builder, x: Node, fraction: Expansion) => Node): Rule[] =>
  Object.entries(SAFE_FRACTIONS).map(([name, fraction]) =>
    floatRule(`${operation.name}-by-${name}`, operation, keepsInfinity, (b, x) => round(b, x, fraction)),
  );

export const roundingRules: Rule[] = [
  rule('fract-by-floor', op.fract, reals, exact, (b, x) => b.subtract(x, b.floor(x))),

  floatRule('floorFinite-by-fract', op.floorFinite, whenFinite, (b, x) => b.subtract(x, b.fract(x))),
  floatRule('floorFinite-by-floor', op.floorFinite, { domain: finite }, (b, x) => b.floor(x)),

  ...bySafeFraction(op.floor, (b, x, fraction) => b.subtract(x, fraction(b, x))),
  floatRule('floor-by-conversion', op.floor, eitherZero, (b, x) => {
    const truncated = b.toFloat(b.toInt(x));
    return b.select(b.less(b.abs(x), WHOLE), b.subtract(truncated, b.setLess(x, truncated)), x);
  }),

  rule('ceil-by-floor', op.ceil, reals, { note: 'it keeps an infinity, as `floor` does' }, (b, x) =>
    b.negate(b.floor(b.negate(x))),
  ),
  ...bySafeFraction(op.ceil, (b, x, fraction) => b.add(x, fraction(b, b.negate(x)))),

  floatRule('trunc-by-selecting', op.trunc, eitherZero, (b, x) => {
    const magnitude = b.floor(b.abs(x));
    return b.selectNegative(x, b.negate(magnitude), magnitude);
  }),
  floatRule('trunc-by-sign', op.trunc, eitherZero, (b, x) => b.multiply(b.floor(b.abs(x)), b.sign(x))),
  floatRule('trunc-by-raising', op.trunc, keepsInfinity, (b, x) => {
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
