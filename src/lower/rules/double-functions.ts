// The elementary functions of doubles. Each routine is also its operation's evaluator, so each row is exact by
// definition. docs/precision.md has their errors against the true values.

import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import type { RoutineLibrary } from '../../pipeline/routines.ts';
import { exact, type Rule, routine } from '../../pipeline/rule.ts';
import angles from '../library/maths/angles.glsl';
import powers from '../library/maths/powers.glsl';

const inFixedPoint = (library: RoutineLibrary, operations: readonly Operation[]): Rule[] =>
  operations.map((operation) =>
    routine(`${operation.name}-in-fixed-point`, operation, 'double', exact, library, `${operation.name}Double`),
  );

export const doubleFunctionRules: Rule[] = [
  ...inFixedPoint(angles, [op.radians, op.degrees, op.sin, op.cos, op.tan, op.asin, op.acos, op.atan, op.atan2]),
  ...inFixedPoint(powers, [op.exp, op.exp2, op.log, op.log2, op.pow]),
  ...inFixedPoint(powers, [op.sinh, op.cosh, op.tanh, op.asinh, op.acosh, op.atanh]),
];
