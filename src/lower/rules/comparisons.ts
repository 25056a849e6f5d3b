// Comparisons that give 1.0 or 0.0, and the choice by a sign. Many rows for floats are written in these, since
// four-component machines have them. `any` and `all` join the results of comparisons.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { floatRule, isExactStep } from './float-terms.ts';

const FLUSHING = 'a machine that flushes subnormals takes operands less than 2^-126 apart as equal';

export const bySubtracting: Accuracy = {
  note: `the sign of x - y alone is shorter, but cannot tell NaN from two equal infinities; ${FLUSHING}`,
};

/** Where bools are held in floats, a comparison is itself built from these opcodes, and may take NaN lightly. */
export const fromComparison = (operation: Operation, compare: (b: Builder, x: Node, y: Node) => Node): Rule => ({
  ...floatRule(`${operation.name}-by-comparing`, operation, exact, (b, x, y) => b.toFloat(compare(b, x, y))),
  suits: ({ scalars }) => scalars.includes('bool'),
});

const comparisons = [
  floatRule('setLess-by-sign', op.setLess, { note: FLUSHING }, (b, x, y) => b.selectNegative(b.subtract(x, y), 1, 0)),
  floatRule(
    'setLess-from-zero',
    op.setLess,
    exact,
    (b, _, y) => b.selectNegative(b.negate(y), 1, 0),
    (x) => x.kind === 'constant' && x.data.every((lane) => lane === 0),
  ),
  fromComparison(op.setLess, (b, x, y) => b.less(x, y)),
  floatRule('setLess-by-opposite', op.setLess, exact, (b, x, y) => {
    const atMost = b.setGreaterEqual(y, x);
    return b.multiplyAdd(b.negate(atMost), b.setGreaterEqual(x, y), atMost);
  }),

  fromComparison(op.setGreaterEqual, (b, x, y) => b.lessEqual(y, x)),
  // The sum saturates to 1, or to 0 if it is NaN.
  floatRule('setGreaterEqual-by-sign', op.setGreaterEqual, bySubtracting, (b, x, y) =>
    b.selectNegative(b.subtract(x, y), 0, b.saturate(b.add(b.abs(x), b.add(b.abs(y), 1)))),
  ),
  floatRule('setGreaterEqual-by-opposite', op.setGreaterEqual, exact, (b, x, y) =>
    b.subtract(b.setLess(-1, b.multiplyAdd(x, x, b.multiply(y, y))), b.setLess(x, y)),
  ),
];

const selections = [
  floatRule('selectNegative-by-comparing', op.selectNegative, exact, (b, test, x, y) =>
    b.select(b.less(test, 0), x, y),
  ),
  floatRule(
    'selectNegative-by-min-max',
    op.selectNegative,
    {
      domain: { text: 'the chosen operand is not NaN', test: (test, x, y) => !Number.isNaN(test < 0 ? x : y) },
      note: 'interpolating is shorter, but lets a large or infinite operand spoil the one that is chosen',
    },
    (b, test, x, y) => {
      // Overflows to the infinity that lets one operand through and shuts out the other.
      const gate = b.multiply(b.multiplyAdd(b.setLess(test, 0), 2 ** 101, -(2 ** 100)), 2 ** 100);
      return b.max(b.min(gate, x), b.min(b.negate(gate), y));
    },
  ),
  floatRule(
    'selectNegative-of-constants',
    op.selectNegative,
    { eitherZero: true },
    (b, test, x, y) => b.multiplyAdd(b.setLess(test, 0), b.subtract(x, y), y),
    (_, x, y) => isExactStep(y, x),
  ),
];

const reductions = [
  rule('any-by-lanes', op.any, ['bool'], exact, (b, x) => b.members(x).reduce((found, lane) => b.or(found, lane))),
  rule('all-by-lanes', op.all, ['bool'], exact, (b, x) => b.members(x).reduce((found, lane) => b.and(found, lane))),
];

export const comparisonRules: Rule[] = [...comparisons, ...selections, ...reductions];
