// Takes claims through the methods, from the cheapest, until one decides.

import { hasError } from '../../src/explain/accuracy.ts';
import { proveByArithmetic } from './by-arithmetic.ts';
import { proveByCircuits } from './by-circuits.ts';
import { canExhaust, exhaust, hasFewInputs, runAll } from './by-exhaustion.ts';
import type { Claim } from './claim.ts';
import { Inexpressible } from './terms.ts';
import { METHODS, type Verdict } from './verdict.ts';

export interface Budget {
  /** The most conflicts of the SAT solver for one query. It meets about 10,000 in a second. */
  readonly conflicts: number;
  readonly mayExhaust: boolean;
}

/** Longer than this, running every input is quicker. */
const BEFORE_EXHAUSTING = 20_000;

const SAMPLES = 200;

async function solveClaim(claim: Claim, { conflicts, mayExhaust }: Budget): Promise<Verdict> {
  if (claim.right.every((term, lane) => term === claim.actual[lane])) return { outcome: 'proved', by: 'identity' };
  const isSmall = canExhaust(claim);
  let verdict: Verdict = { outcome: 'open', reason: 'it is not exact' };
  if (!hasError(claim.accuracy)) {
    const arithmetic = await proveByArithmetic(claim);
    if (arithmetic && arithmetic.outcome !== 'open') return arithmetic;
    verdict = proveByCircuits(claim, isSmall ? Math.min(conflicts, BEFORE_EXHAUSTING) : conflicts);
  }
  if (verdict.outcome !== 'open' || !isSmall) return verdict;
  if (hasFewInputs(claim)) return runAll(claim);
  return mayExhaust ? exhaust(claim) : { outcome: 'open', reason: 'it has not been exhausted yet' };
}

/** Proves all the claims. It throws if their terms are not a true model, since a proof would then mean nothing. */
export async function solve(stateClaims: () => Claim[], budget: Budget): Promise<Verdict> {
  let hardest = 0;
  try {
    const claims = stateClaims();
    for (const claim of claims.flatMap((own) => [...own.lemmas, own])) {
      const mismatch = claim.findMismatch(Math.ceil(SAMPLES / claims.length));
      if (mismatch) throw new Error(`${mismatch}; mend it in scripts/prove/meanings`);
      const verdict = await solveClaim(claim, budget);
      if (verdict.outcome !== 'proved')
        return claim.routine ? { outcome: 'open', reason: `the lemma of ${claim.routine} is not proved` } : verdict;
      hardest = Math.max(hardest, METHODS.indexOf(verdict.by));
    }
  } catch (error) {
    if (error instanceof Inexpressible) return { outcome: 'open', reason: error.message };
    throw error;
  }
  return { outcome: 'proved', by: METHODS[hardest] };
}
