// GLSL's float functions, in terms of simpler ones.

import * as op from '../../ir/operations.ts';
import { exact, type Rule, rule } from '../rule.ts';

export const floatRules: Rule[] = [
  rule('subtract-by-negating', op.subtract, ['float', 'double'], exact, (b, x, y) => b.add(x, b.negate(y))),

  rule('round-to-even', op.round, ['float', 'double'], exact, (b, x) => b.roundEven(x)),
];
