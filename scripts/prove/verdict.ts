// What a method makes of a claim.

import { type Assignment, type Claim, operandsFrom } from './claim.ts';

/** From the cheapest: both sides are one term, Z3 on integers, SAT on circuits, or every input was run. */
export const METHODS = ['identity', 'arithmetic', 'circuits', 'exhaustion'] as const;

export type Method = (typeof METHODS)[number];

export type Verdict =
  | { readonly outcome: 'proved'; readonly by: Method }
  | { readonly outcome: 'refuted' | 'open'; readonly reason: string };

/** A counterexample counts only if the real code fails on it. Otherwise the method knew too little, as `excuse` says. */
export function judge(claim: Claim, values: Assignment, excuse: string): Verdict {
  const fault = claim.replay([operandsFrom(claim, values)]);
  return fault ? { outcome: 'refuted', reason: fault } : { outcome: 'open', reason: excuse };
}
