// No standard fixes the last bit of a double's sine, so such an overload is defined as whatever its routine computes.
// The routines are compiled from GLSL by code that stands on the IR, so the IR cannot import them: the rule table
// supplies their evaluators, through lower/evaluate-routines.ts.

import type { Lane, LaneEvaluator } from './operation.ts';

/** By the overload's key. An entry never changes. */
export const routineEvaluators = new Map<string, LaneEvaluator>();

export const byRoutine =
  (key: string): LaneEvaluator =>
  (x, y): Lane => {
    const evaluator = routineEvaluators.get(key);
    if (!evaluator) throw new Error(`${key} has no evaluator until the rule table is loaded`);
    return evaluator(x, y);
  };
