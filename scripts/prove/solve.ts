// Asks Z3 whether any operands make an exact rule differ from its operation.

import { init } from 'z3-solver';
import { hasError } from '../../src/explain/accuracy.ts';
import type { Overload } from '../../src/ir/operation.ts';
import { isReal, range, type ScalarKind } from '../../src/ir/types.ts';
import type { Accuracy, Rule } from '../../src/lower/rule.ts';
import { fromBits } from '../../test/rules/checker/inputs.ts';
import { rowSubject, shapesOf } from '../../test/rules/checker/rows.ts';
import { type Subject, SubjectChecker } from '../../test/rules/checker/sample.ts';
import { literal, Script, undefinedTerm } from './smt.ts';
import { Inexpressible, unfold } from './unfold.ts';

export type Verdict = { outcome: 'proved' } | { outcome: 'broken' | 'open'; reason: string };

export interface Solver {
  /** Runs SMT-LIB commands in a context of their own. */
  ask(commands: string, seconds: number): Promise<string>;
  stop(): void;
}

export async function startSolver(): Promise<Solver> {
  const { Z3, em } = await init();
  return {
    async ask(commands, seconds) {
      const config = Z3.mk_config();
      const context = Z3.mk_context(config);
      Z3.del_config(config);
      try {
        return await Z3.eval_smtlib2_string(context, `(set-option :timeout ${seconds * 1000})\n${commands}`);
      } finally {
        Z3.del_context(context);
      }
    },
    stop: () => em.PThread.terminateAllThreads(),
  };
}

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

function query({ overload, types, module }: Subject, { domain, eitherZero }: Accuracy): string {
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
  const names = unknowns.flat().map(([, name]) => name);
  const goal = `(assert (not (and ${agrees.join(' ')})))`;
  return [...script.lines, ...premises, goal, '(check-sat)', `(get-value (${names.join(' ')}))`].join('\n');
}

async function solveSubject(solver: Solver, subject: Subject, accuracy: Accuracy, seconds: number): Promise<Verdict> {
  const answer = await solver.ask(query(subject, accuracy), seconds);
  if (answer.startsWith('unsat')) return { outcome: 'proved' };
  if (answer.startsWith('(error') && !/cancel|memory/.test(answer)) throw new Error(`Z3 refused the query: ${answer}`);
  if (!answer.startsWith('sat')) return { outcome: 'open', reason: `Z3 gave up after ${seconds} s` };
  const model = Array.from(answer.matchAll(/#x[\da-f]+|true|false/g), ([word]) =>
    word.startsWith('#') ? BigInt(`0${word.slice(1)}`) : BigInt(word === 'true'),
  );
  const operands = subject.types.map(({ scalar, rows, columns }) =>
    model.splice(0, rows * columns).map((pattern) => fromBits(scalar, pattern)),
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
