// What a rule claims, as terms: for all operands that meet a premise, its expansion gives what its operation does.

import { callable } from '../../src/execute/run.ts';
import { hasError } from '../../src/explain/accuracy.ts';
import { evaluate, type Lane } from '../../src/ir/operation.ts';
import { isReal } from '../../src/ir/scalars.ts';
import { type NumericType, range } from '../../src/ir/types.ts';
import { type Accuracy, exact } from '../../src/pipeline/rule.ts';
import { leftSides } from '../../test/rules/checker/identities.ts';
import { edgeOperands, fromRank, type Operands, operandSource, rankOf } from '../../test/rules/checker/inputs.ts';
import { isInDomain } from '../../test/rules/checker/promise.ts';
import { type Subject, SubjectChecker } from '../../test/rules/checker/sample.ts';
import { casesFor } from './meanings/cases.ts';
import { domainModel } from './meanings/domains.ts';
import { allOf, isSame, t, undefinedTerm } from './meanings/lanes.ts';
import { BY_SIGNIFICANDS } from './meanings/significands.ts';
import { lanesAt, meaningOf } from './meanings/vectors.ts';
import {
  constant,
  evaluatorOf,
  FALSE,
  isConstant,
  showLane,
  subterms,
  type Term,
  TRUE,
  unknown,
  unknownLanes,
} from './terms.ts';
import { type Operate, shortRunsOnly, unfold } from './unfold.ts';
import { type Sequent, unfoldWithLemmas } from './with-lemmas.ts';

export interface Claim {
  /** The lanes of each operand: unknowns, or constants. */
  readonly operands: readonly Term[][];
  readonly premise: Term;
  readonly right: readonly Term[];
  readonly actual: readonly Term[];
  readonly accuracy: Accuracy;
  /** Conditions under each of which it may be easier to prove. */
  readonly cases: readonly Term[];
  /** What its premise takes as known of some routines, and so must be proved first. */
  readonly lemmas: readonly Claim[];
  /** The routine that it is about, if it is a part of a lemma. */
  readonly routine?: string;
  /** Runs the real code on these operands, and gives the first broken promise. */
  replay(cases: Operands[]): string | undefined;
  /** Holds the terms to the real evaluator, expansion and domain, on samples. Gives the first difference. */
  findMismatch(samples: number): string | undefined;
}

/** The values of a claim's unknowns. */
export type Assignment = ReadonlyMap<Term, Lane>;

export const unknownsOf = ({ operands }: Claim): Term[] => [...new Set(operands.flat())].filter((x) => !isConstant(x));

export const operandsFrom = ({ operands }: Claim, values: Assignment): Operands =>
  operands.map((lanes) => lanes.map((x) => x.value ?? values.get(x) ?? (constant(x.scalar, 0).value as Lane)));

export const showOperands = (operands: Operands): string => operands.map((lanes) => lanes.map(showLane)).join('; ');

/** For each lane, that it is exactly right. */
export const agreements = ({ right, actual, accuracy }: Claim): Term[] =>
  right.map((own, lane) => {
    const allowsEither = isReal(own.scalar) && (accuracy.eitherZero || hasError(accuracy));
    return t.or(isSame(own, actual[lane]), allowsEither ? t.equal(own, actual[lane]) : FALSE);
  });

export const unknownOperands = (types: readonly NumericType[]): Term[][] =>
  types.map((type, index) => unknownLanes(type, String(index)));

/** While `isOn` holds, a result that GLSL leaves undefined is an unknown of its own. */
export function poisoning(isOn: Term): Operate {
  const noises = new Map<Term, Term>();
  return (overload, operands, types) =>
    meaningOf(overload, operands, types).map((value, lane) => {
      const isNoise = overload.whole ? FALSE : t.and(isOn, undefinedTerm(overload, lanesAt(operands, lane)));
      if (isNoise === FALSE) return value;
      if (!noises.has(value)) noises.set(value, unknown(value.scalar, `noise ${noises.size}`));
      return t.select(isNoise, noises.get(value) as Term, value);
    });
}

/** Edge values, random ones, and in each operand the neighbours of every bound that the premise names. */
export function samplesFor(
  claim: Pick<Claim, 'operands' | 'premise'>,
  types: readonly NumericType[],
  count: number,
): Assignment[] {
  const next = operandSource(types);
  const bounds = subterms([claim.premise]).filter(isConstant);
  const nearBounds = types.flatMap(({ scalar }, place) =>
    bounds
      .filter((bound) => bound.scalar === scalar)
      .flatMap(({ value = 0 }) => [value, -value].map((bound) => rankOf(scalar, bound)))
      .flatMap((rank) => [rank - 1n, rank, rank + 1n].map((near) => fromRank(scalar, near)))
      .map((value) =>
        types.map((type, index) =>
          range(type.rows * type.columns).map(() =>
            index === place ? value : (constant(type.scalar, 1).value as Lane),
          ),
        ),
      ),
  );
  return [...edgeOperands(types, count), ...range(count).map(next), ...nearBounds].map(
    (lanes) => new Map(claim.operands.flat().map((term, index) => [term, lanes.flat()[index]])),
  );
}

/** There is no real code to run a part of a lemma on, so a counterexample only leaves it open. */
function claimOfSequent({ routine, operands, premise, goal }: Sequent): Claim {
  const nothing = (): undefined => undefined;
  return {
    routine,
    operands,
    premise,
    right: [TRUE],
    actual: [goal],
    accuracy: exact,
    cases: [],
    lemmas: [],
    replay: nothing,
    findMismatch: nothing,
  };
}

/** What the code must compute. Beside lemmas, it is stated in the operations that those speak of. */
function rightSideOf({ overload, types }: Subject, operands: Term[][], hasLemmas: boolean): Term[] {
  const leftSide = leftSides.get(overload.operation)?.(types);
  if (leftSide) return unfold(leftSide, operands, meaningOf);
  const restated = hasLemmas && BY_SIGNIFICANDS[overload.key];
  return restated ? [restated(operands[0][0], operands[1][0])] : meaningOf(overload, operands, types);
}

/** `condition` is what a guard asks of operands that stand for its constants. */
export function claimOf(subject: Subject, accuracy: Accuracy, condition?: (...lanes: Term[]) => Term): Claim {
  const { overload, types, module, constants, repeats } = subject;
  const unknowns = unknownOperands(types);
  const operands = unknowns.map((lanes, index) =>
    repeats ? unknowns[0] : (constants?.[index]?.map((lane) => constant(types[index].scalar, lane)) ?? lanes),
  );
  // lowbeam does promise the remainder of a negative operand.
  const isOpen =
    overload.key === 'remainder.int' ? t.equal(operands[1][0], 0) : undefinedTerm(overload, operands.flat());
  const { lanes: actual, facts, sequents } = unfoldWithLemmas(module, operands, poisoning(t.not(isOpen)));
  const right = rightSideOf(subject, operands, sequents.length > 0);
  const domain = accuracy.domain && domainModel(accuracy.domain.text)?.(operands.flat(), overload);
  const premise = allOf([domain ?? TRUE, condition?.(...operands.flat()) ?? TRUE, facts]);

  function findMismatch(samples: number): string | undefined {
    const assignments = samplesFor(claim, types, samples);
    const cases = assignments.map((values) => operandsFrom(claim, values));
    const parts: [name: string, terms: readonly Term[], real: Lane[][]][] = [
      ['operation', right, cases.map((own) => evaluate(overload, own, types))],
      ['expansion', unfold(module, operands, meaningOf, shortRunsOnly), callable(module).callEach(cases)],
    ];
    if (domain) parts.push(['domain', [domain], cases.map((own) => [Number(isInDomain(accuracy, overload, own))])]);
    for (const [name, terms, real] of parts) {
      const compute = evaluatorOf(terms);
      const index = assignments.findIndex((values, at) => showOperands([compute(values)]) !== showOperands([real[at]]));
      if (index >= 0) return `the model of its ${name} is wrong on ${showOperands(cases[index])}`;
    }
    return undefined;
  }

  const replay = (cases: Operands[]): string | undefined => new SubjectChecker(subject).check(cases);
  const cases = casesFor(overload, operands.flat());
  const lemmas = sequents.map(claimOfSequent);
  const claim = { cases, lemmas, operands, premise, right, actual, accuracy, replay, findMismatch };
  return claim;
}
