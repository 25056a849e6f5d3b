// Integer operations of either width, in terms of simpler ones of the same width.

import { integers, numbers, type Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { exact, type Rule, rule } from '../../pipeline/rule.ts';
import { like, negateIf, signedIntegers } from './common.ts';

const fromBool = (operation: Operation, to: ScalarKind): Rule =>
  rule(`bool-to-${to}-by-choosing`, operation, ['bool'], exact, (b, x) => b.select(x, like(b, x, 1, to), 0));

export const integerRules: Rule[] = [
  {
    ...rule('negate-from-zero', op.negate, integers, exact, (b, x) => b.subtract(0, x)),
    // Negating a uint is there to wrap, which one that is held in a float cannot do.
    suits: ({ scalars }) => scalars.includes('uint'),
  },
  rule('not-by-flipping', op.not, integers, exact, (b, x) => b.xor(x, -1)),
  rule('integer-abs-by-choosing', op.abs, signedIntegers, exact, (b, x) => negateIf(b, b.less(x, 0), x)),
  rule('integer-sign-by-clamping', op.sign, ['int'], exact, (b, x) => b.clamp(x, -1, 1)),
  rule('lessEqual-as-not-greater', op.lessEqual, integers, exact, (b, x, y) => b.not(b.less(y, x))),
  rule('notEqual-as-not-equal', op.notEqual, [...integers, 'double'], exact, (b, x, y) => b.not(b.equal(x, y))),
  rule('toBool-as-not-zero', op.toBool, numbers, exact, (b, x) => b.notEqual(x, 0)),
  fromBool(op.toInt, 'int'),
  fromBool(op.toUint, 'uint'),
  fromBool(op.toDouble, 'double'),
];
