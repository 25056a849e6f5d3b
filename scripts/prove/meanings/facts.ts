// The little that the SAT solver is told of operations that have no circuit. A test holds each fact to the evaluator.

import { constant, type Term } from '../terms.ts';
import { allOf, implies, isSame, t } from './lanes.ts';

/** Takes the result and the operands. */
type Fact = (result: Term, ...operands: Term[]) => Term;

const ONE = constant('float', 1);

/** By the overload's key. */
export const FACTS: Record<string, Fact> = {
  'exp2.float': (result, x) => {
    const isWhole = t.and(t.equal(t.floor(x), x), t.lessEqual(t.abs(x), 126));
    return implies(isWhole, isSame(result, t.ldexp(ONE, t.toInt(x))));
  },
  'pow.float': (result, x, y) =>
    t.and(
      implies(t.and(t.lessEqual(0, x), t.equal(y, 0)), t.equal(result, 1)),
      implies(t.and(t.equal(x, 0), t.less(0, y)), t.equal(result, 0)),
    ),
  'sqrt.float': (result, x) => implies(t.lessEqual(0, x), t.lessEqual(t.abs(result), t.max(x, 1))),
};

export const factsAbout = (terms: readonly Term[]): Term =>
  allOf(terms.flatMap((term) => FACTS[term.overload?.key ?? '']?.(term, ...term.args) ?? []));
