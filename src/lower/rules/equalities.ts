// Tests of equality that give 1.0 or 0.0. Only assembly sources and bools that are held in floats call for them.

import * as op from '../../ir/operations.ts';
import { exact, type Rule } from '../../pipeline/rule.ts';
import { bySubtracting, fromComparison } from './comparisons.ts';
import { floatRule } from './float-terms.ts';

export const equalityRules: Rule[] = [
  fromComparison(op.setEqual, (b, x, y) => b.equal(x, y)),
  floatRule('setEqual-by-order', op.setEqual, exact, (b, x, y) =>
    b.multiply(b.setGreaterEqual(x, y), b.setGreaterEqual(y, x)),
  ),
  // Where the difference is zero or NaN, xy + 1 is at least 1 unless an operand is NaN.
  floatRule('setEqual-by-sign', op.setEqual, bySubtracting, (b, x, y) =>
    b.selectNegative(b.negate(b.abs(b.subtract(x, y))), 0, b.saturate(b.multiplyAdd(x, y, 1))),
  ),

  fromComparison(op.setNotEqual, (b, x, y) => b.notEqual(x, y)),
  floatRule('setNotEqual-by-order', op.setNotEqual, exact, (b, x, y) =>
    b.multiplyAdd(b.negate(b.setGreaterEqual(x, y)), b.setGreaterEqual(y, x), 1),
  ),
  floatRule(
    'setNotEqual-by-opposite',
    op.setNotEqual,
    { note: 'the sign of x - y alone is shorter, but takes NaN as equal to everything' },
    (b, x, y) => b.subtract(1, b.setEqual(x, y)),
  ),
];
