// Proves a claim by turning both sides into circuits, and asking a SAT solver for operands on which they differ.

import { isReal } from '../../src/ir/scalars.ts';
import { fromBits } from '../../test/rules/checker/inputs.ts';
import { blast } from './circuits/blast.ts';
import { OFF } from './circuits/gates.ts';
import type { Bits } from './circuits/integers.ts';
import { satisfy } from './circuits/sat.ts';
import { agreements, type Claim, unknownsOf } from './claim.ts';
import { domainModel } from './meanings/domains.ts';
import { allOf, anyOf, t } from './meanings/lanes.ts';
import { isConstant, subterms, type Term, TRUE } from './terms.ts';
import { judge, type Verdict } from './verdict.ts';

/** An attempt with some arithmetic left uninterpreted succeeds soon or not at all. */
const SHORT_ATTEMPT = 20_000;

const isCostly = ({ name, scalar, args }: Term): boolean =>
  (['multiply', 'multiplyHigh', 'divide', 'remainder'].includes(name) || (name === 'add' && isReal(scalar))) &&
  !args.some(isConstant);

function attempt(claim: Claim, goal: Term, hidden: ReadonlySet<Term>, mostConflicts: number): Verdict {
  const isWrong = t.and(claim.premise, t.not(goal));
  const { circuits, bits, consistency, uninterpreted } = blast([isWrong], (term) => hidden.has(term));
  const output = circuits.and((bits.get(isWrong) as Bits)[0], consistency);
  if (output === OFF) return { outcome: 'proved', by: 'circuits' };
  const answer = satisfy(circuits.dimacs(output), mostConflicts);
  if (answer === 'impossible') return { outcome: 'proved', by: 'circuits' };
  if (answer === 'unknown') return { outcome: 'open', reason: 'the SAT solver gives up' };

  const laneOf = (x: Term) => {
    const pattern = (bits.get(x) ?? []).reduceRight((sum, bit) => 2n * sum + BigInt(answer.has(bit)), 0n);
    return [x, fromBits(x.scalar, pattern)] as const;
  };
  const { domain } = claim.accuracy;
  const excuse = [
    domain && !domainModel(domain.text) && 'its domain has no model',
    uninterpreted.length > 0 &&
      `it rests on the values of ${uninterpreted.join(' and ')}, for which there is no circuit`,
  ].find(Boolean);
  return judge(
    claim,
    new Map(unknownsOf(claim).map(laneOf)),
    excuse || 'the solver finds only differences that the executor does not show, such as in the bits of a NaN',
  );
}

/** First with all costly arithmetic uninterpreted, then only with what both sides share, and then in full. */
function proveLane(claim: Claim, lane: number, goal: Term, mostConflicts: number): Verdict {
  const [right, actual] = [claim.right, claim.actual].map((side) => subterms([side[lane]]).filter(isCostly));
  const shared = right.filter((term) => actual.includes(term));
  const all = new Set([...right, ...actual]);
  const abstractions = [right.length && all.size > shared.length ? all : [], shared].map((terms) => new Set(terms));
  for (const hidden of abstractions.filter(({ size }) => size)) {
    const verdict = attempt(claim, goal, hidden, Math.min(mostConflicts, SHORT_ATTEMPT));
    if (verdict.outcome !== 'open') return verdict;
  }
  return attempt(claim, goal, new Set(), mostConflicts);
}

function proveWhole(claim: Claim, mostConflicts: number): Verdict {
  for (const [lane, goal] of agreements(claim).entries()) {
    if (goal === TRUE) continue;
    const verdict = proveLane(claim, lane, goal, mostConflicts);
    if (verdict.outcome !== 'proved') return verdict;
  }
  return { outcome: 'proved', by: 'circuits' };
}

export function proveByCircuits(claim: Claim, mostConflicts: number): Verdict {
  const { cases, premise } = claim;
  const verdict = proveWhole(claim, cases.length ? Math.min(mostConflicts, SHORT_ATTEMPT) : mostConflicts);
  if (verdict.outcome !== 'open' || !cases.length) return verdict;
  for (const condition of [t.not(anyOf(cases)), ...cases]) {
    const own = attempt(
      { ...claim, premise: t.and(premise, condition) },
      allOf(agreements(claim)),
      new Set(),
      mostConflicts,
    );
    if (own.outcome !== 'proved') return own;
  }
  return { outcome: 'proved', by: 'circuits' };
}
