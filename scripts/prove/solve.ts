// Asks Z3 whether any operands make an exact rule differ from its operation.

import { hasError } from '../../src/explain/accuracy.ts';
import type { Overload } from '../../src/ir/operation.ts';
import type { ScalarKind } from '../../src/ir/scalars.ts';
import { isReal } from '../../src/ir/scalars.ts';
import { range } from '../../src/ir/types.ts';
import type { Accuracy, Rule } from '../../src/pipeline/rule.ts';
import { fromBits } from '../../test/rules/checker/inputs.ts';
import { rowSubject, shapesOf } from '../../test/rules/checker/rows.ts';
import { type Subject, SubjectChecker } from '../../test/rules/checker/sample.ts';
import { literal, Script, undefinedTerm } from './smt.ts';
import { Inexpressible, unfold } from './unfold.ts';
import type { Solver } from './z3.ts';

export type Verdict = { outcome: 'proved' } | { outcome: 'broken' | 'open'; reason: string };

function atMost(scalar: ScalarKind, x: string, most: number): string {
  if (scalar === 'bool') return 'true';
  if (isReal(scalar)) return `(fp.leq (fp.abs ${x}) ${literal(scalar, most)})`;
  if (scalar.startsWith('uint')) return `(bvule ${x} ${literal(scalar, most)})`;
  return `(and (bvsle ${x} ${literal(scalar, most)}) (bvsge ${x} ${literal(scalar, -most)}))`;
}

/**
 * A domain is a JavaScript function, which Z3 cannot read. These are the usual ones, by their text, for one lane.
 * A rule with any other is proved only if it is right outside its domain too.
 */
export const DOMAINS = new Map<string, (scalar: ScalarKind, x: string) => string>([
  ['no operand is NaN', (scalar, x) => (isReal(scalar) ? `(not (fp.isNaN ${x}))` : 'true')],
  ['finite operands', (scalar, x) => (isReal(scalar) ? `(not (or (fp.isNaN ${x}) (fp.isInfinite ${x})))` : 'true')],
  ['magnitudes up to 2^24', (scalar, x) => atMost(scalar, x, 2 ** 24)],
]);

/** Gives the assertions that a counterexample must meet, and the name of each lane of each operand. */
function query({ overload, types, module }: Subject, { domain, eitherZero }: Accuracy): [string, string[][]] {
  const script = new Script();
  const unknowns = types.map(({ scalar, rows, columns }) => range(rows * columns).map(() => script.declare(scalar)));
  const operands = unknowns.map((lanes) => lanes.map(([term]) => term));
  const right = script.operation(overload, operands);
  // lowbeam does promise the remainder of a negative operand.
  const promised = overload.key === 'remainder.int' ? { ...overload, key: 'remainder.uint' } : overload;
  script.poison = `(not ${undefinedTerm(promised, operands.flat()) ?? 'false'})`;
  const actual = unfold(module, operands, script);
  const agrees = right.map((own, lane) =>
    eitherZero && isReal(overload.result)
      ? `(or (= ${own} ${actual[lane]}) (fp.eq ${own} ${actual[lane]}))`
      : `(= ${own} ${actual[lane]})`,
  );
  const restrict = DOMAINS.get(domain?.text ?? '') ?? (() => 'true');
  const premises = operands.flatMap((lanes, index) => lanes.map((x) => `(assert ${restrict(types[index].scalar, x)})`));
  const names = unknowns.map((lanes) => lanes.map(([, name]) => name));
  const goal = `(assert (not (and ${agrees.join(' ')})))`;
  return [[...script.lines, ...premises, goal].join('\n'), names];
}

async function solveSubject(solver: Solver, subject: Subject, accuracy: Accuracy, seconds: number): Promise<Verdict> {
  const [assertions, names] = query(subject, accuracy);
  const answer = await solver.satisfy(assertions, seconds);
  if (answer === 'impossible') return { outcome: 'proved' };
  if (answer === 'unknown') return { outcome: 'open', reason: `Z3 gave up after ${seconds} s` };
  const operands = subject.types.map(({ scalar }, index) =>
    names[index].map((name) => fromBits(scalar, answer.get(name) ?? 0n)),
  );
  const checker = new SubjectChecker(subject);
  const fault = checker.check([operands]);
  if (fault) return { outcome: 'broken', reason: fault };
  if (checker.checked === 0) return { outcome: 'open', reason: 'Z3 cannot read its domain' };
  return { outcome: 'open', reason: `Z3 and the executor disagree on ${operands.join('; ')}` };
}

/** A lanewise rule is proved on scalars, and any other in every size. */
export async function solve(solver: Solver, rule: Rule, overload: Overload, seconds: number): Promise<Verdict> {
  if (rule.when) return { outcome: 'open', reason: 'it has an expansion for each constant' };
  if (hasError(rule.accuracy)) return { outcome: 'open', reason: 'it is not exact' };
  try {
    for (const types of shapesOf(overload).slice(0, overload.operation.sizes ? undefined : 1)) {
      const verdict = await solveSubject(solver, rowSubject(rule, overload, types), rule.accuracy, seconds);
      if (verdict.outcome !== 'proved') return verdict;
    }
    return { outcome: 'proved' };
  } catch (error) {
    if (error instanceof Inexpressible) return { outcome: 'open', reason: error.message };
    throw error;
  }
}
