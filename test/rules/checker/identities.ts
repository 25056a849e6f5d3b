// Turns the optimiser's identities into rules, so that they are checked and proved by the same means. The left side of a
// rewrite becomes an operation of its own, whose operands are its blanks, and the right side becomes its expansion.

import { callable } from '../../../src/execute/run.ts';
import type { Module } from '../../../src/ir/module.ts';
import { evaluate, type Operation, whole } from '../../../src/ir/operation.ts';
import { select } from '../../../src/ir/operations.ts';
import { type NumericType, numericType } from '../../../src/ir/types.ts';
import { moduleComputing } from '../../../src/lower/trial.ts';
import type { Identity, Rewrite } from '../../../src/optimize/identities.ts';
import {
  argumentsOf,
  type Blank,
  blanksIn,
  build,
  isApplication,
  type Pattern,
} from '../../../src/optimize/patterns.ts';
import { type Accuracy, type Rule, rule } from '../../../src/pipeline/rule.ts';

/** For an operation that stands for a left side: that side as code, for operands of the given types. */
export const leftSides = new WeakMap<Operation, (types: readonly NumericType[]) => Module>();

const SPARE: Blank = { name: 'spare', kind: 'bool' };

const builderOf = (pattern: Pattern, blanks, scalar) => (b, operands) =>
  build(b, pattern, {
    blanks: new Map(blanks.map((blank, index) => [blank, operands[index]])),
    scalar,
    rows: operands.at(-1).type.rows,
  });

/** Each way of giving the blanks that have few values one of those. */
function choicesOf(blanks): Map<unknown, number>[] {
  return blanks.reduce(
    (choices, blank) =>
      blank.values
        ? choices.flatMap((chosen) => blank.values.map((value) => new Map(chosen).set(blank, value)))
        : choices,
    [new Map()],
  );
}

const withValues = (pattern: Pattern, chosen): Pattern =>
  isApplication(pattern)
    ? [pattern[0], ...argumentsOf(pattern).map((part) => withValues(part, chosen))]
    : (chosen.get(pattern) ?? pattern);

function ruleFor(name: string, [from, to]: readonly Pattern[], scalar, accuracy: Accuracy): Rule {
  const blanks = blanksIn(from);
  const kinds = blanks.map(({ kind }) => (kind === 'T' ? scalar : kind));
  const leftSide = (types) => moduleComputing(name, types, builderOf(from, blanks, scalar));
  const hasMatrices = blanks.some(({ isMatrix }) => isMatrix);
  const sizes = {
    operands: (n) => blanks.map(({ isMatrix }) => (isMatrix ? [n, n] : [n])),
    result: ([{ rows }]) => [rows],
  };
  const typesOf = (n) => kinds.map((kind, index) => numericType(kind, ...sizes.operands(n)[index]));
  const { result } = leftSide(typesOf(hasMatrices ? 2 : 1)).entries[0];
  const signature = [...kinds, result.scalar];
  const runs = new Map();
  const run = (operands, types) => {
    const key = types.map((type) => type.name).join();
    if (!runs.has(key)) runs.set(key, callable(leftSide(types)));
    return runs.get(key).call(...operands);
  };
  const byLanes = (operands) =>
    operands[0].map(
      (_, lane) =>
        laneOf(
          from,
          blanks,
          operands.map((lanes) => lanes[lane]),
          scalar,
        ).lane,
    );
  const operation = whole(name, [scalar], signature, sizes, () => (hasMatrices ? run : byLanes));
  // A lanewise evaluator takes at most four operands, so this one is given whole operands in any case.
  if (!hasMatrices) Object.assign(operation, { sizes: undefined });
  leftSides.set(operation, leftSide);
  return rule(name, operation, [scalar], accuracy, (b, ...operands) => builderOf(to, blanks, scalar)(b, operands));
}

/** One lane of a pattern, by the operations' own evaluators. */
function laneOf(pattern: Pattern, blanks, lanes, scalar) {
  if (typeof pattern === 'number') return { lane: pattern };
  if (!isApplication(pattern))
    return { lane: lanes[blanks.indexOf(pattern)], kind: pattern.kind === 'T' ? scalar : pattern.kind };
  const [operation] = pattern;
  const values = argumentsOf(pattern).map((part) => laneOf(part, blanks, lanes, scalar));
  const overload = operation.overloads.get(values.slice(operation.principal).find(({ kind }) => kind)?.kind ?? scalar);
  return {
    lane: evaluate(
      overload,
      values.map(({ lane }) => [lane]),
      [],
    )[0],
    kind: overload.result,
  };
}

/** A rule for each rewrite, each scalar kind, and each choice of the blanks that have few values. */
export function rulesOf({ name, scalars, accuracy, rewrites }: Identity): Rule[] {
  const cases = rewrites.flatMap((rewrite: Rewrite) =>
    choicesOf(blanksIn(rewrite[0])).map((chosen) => rewrite.map((side) => withValues(side, chosen))),
  );
  return scalars.flatMap((scalar) =>
    cases.map((sides) => {
      // A rewrite whose blanks all have few values is a claim about constants, and still needs an operand.
      const [from, to] = blanksIn(sides[0]).length ? sides : sides.map((side): Pattern => [select, SPARE, side, 0]);
      return ruleFor(name, [from, to], scalar, accuracy);
    }),
  );
}
