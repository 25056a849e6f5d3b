// Proves a claim by turning both sides into circuits, and asking a SAT solver for operands on which they differ.

import { isReal } from '../../src/ir/scalars.ts';
import { range } from '../../src/ir/types.ts';
import { fromBits } from '../../test/rules/checker/inputs.ts';
import { blast } from './circuits/blast.ts';
import { OFF } from './circuits/gates.ts';
import type { Bits } from './circuits/integers.ts';
import { satisfy } from './circuits/sat.ts';
import { agreements, type Claim, unknownsOf } from './claim.ts';
import { domainModel } from './meanings/domains.ts';
import { factsAbout } from './meanings/facts.ts';
import { allOf, anyOf, t } from './meanings/lanes.ts';
import { FALSE, isConstant, substitute, subterms, type Term, TRUE } from './terms.ts';
import { judge, type Verdict } from './verdict.ts';

/** An attempt with some arithmetic left uninterpreted succeeds soon or not at all. */
const SHORT_ATTEMPT = 20_000;

const MOST_TESTS = 4;

const isCostly = ({ name, scalar, args }: Term): boolean =>
  (['multiply', 'multiplyHigh', 'divide', 'remainder'].includes(name) || (name === 'add' && isReal(scalar))) &&
  !args.some(isConstant);

function attempt(claim: Claim, goal: Term, hidden: ReadonlySet<Term>, mostConflicts: number): Verdict {
  const failure = t.and(claim.premise, t.not(goal));
  const isWrong = t.and(failure, factsAbout(subterms([failure])));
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

/**
 * Tries each way that a few tests can go, with the choices that they make simplified away. Two sides that choose alike
 * then share their arithmetic, where before it only had equal operands.
 */
function proveEachWay(claim: Claim, tests: readonly Term[], mostConflicts: number): Verdict {
  for (const way of range(2 ** tests.length)) {
    const outcomes = new Map(tests.map((test, place) => [test, (way >> place) & 1 ? TRUE : FALSE]));
    const premise = allOf([
      claim.premise,
      ...[...outcomes].map(([test, outcome]) => (outcome === TRUE ? test : t.not(test))),
    ]);
    const [right, actual] = [claim.right, claim.actual].map((side) => substitute(side, outcomes));
    const verdict = proveWhole({ ...claim, premise, right, actual }, mostConflicts);
    if (verdict.outcome !== 'proved') return verdict;
  }
  return { outcome: 'proved', by: 'circuits' };
}

export function proveByCircuits(claim: Claim, mostConflicts: number): Verdict {
  const { cases, premise, right, actual } = claim;
  const tests = [
    ...new Set(subterms([...right, ...actual]).flatMap(({ name, args }) => (name === 'select' ? args[0] : []))),
  ];
  const hasFewTests = tests.length > 0 && tests.length <= MOST_TESTS;
  const canSplit = cases.length > 0 || hasFewTests;
  const verdict = proveWhole(claim, canSplit ? Math.min(mostConflicts, SHORT_ATTEMPT) : mostConflicts);
  if (verdict.outcome !== 'open' || !canSplit) return verdict;
  if (cases.length === 0) return proveEachWay(claim, tests, mostConflicts);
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
