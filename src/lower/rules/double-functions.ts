// The elementary functions of doubles. Each routine is also its operation's evaluator, so each row is exact by
// definition. docs/precision.md has their errors against the true values.

import * as op from '../../ir/operations.ts';
import { exact, type Rule, routine } from '../../pipeline/rule.ts';
import library from '../library/maths/index.glsl';

export const doubleFunctionRules: Rule[] = [
  ...[op.radians, op.degrees, op.sin, op.cos, op.tan, op.asin, op.acos, op.atan, op.atan2],
  ...[op.exp, op.exp2, op.log, op.log2, op.pow, op.sinh, op.cosh, op.tanh, op.asinh, op.acosh, op.atanh],
].map((operation) => ({
  ...routine(`${operation.name}-in-fixed-point`, operation, 'double', exact, library, `${operation.name}Double`),
  doubles: 'exact',
}));
