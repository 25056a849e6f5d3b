// Turns a row of the rule table into subjects to check: one for each scalar kind and size, and for a row that serves
// only some constants, one for each of several constants that it accepts, those at its guard's edges among them.

import { operandTypes } from '../../../src/explain/chain.ts';
import type { Node } from '../../../src/ir/module.ts';
import type { Overload } from '../../../src/ir/operation.ts';
import type { NumericType } from '../../../src/ir/types.ts';
import { repeatsOperand } from '../../../src/lower/repeated-operands.ts';
import { ruleModule } from '../../../src/lower/trial.ts';
import type { Rule } from '../../../src/pipeline/rule.ts';
import { constantsIn, GuardSearch, operandsNear } from './guards.ts';
import { promisedBy } from './promise.ts';
import { type Effort, findFault, type Subject, SubjectChecker } from './sample.ts';

const SIZES = [2, 3, 4];

export const overloadsOf = ({ operation, scalars }: Rule): Overload[] =>
  scalars.map((scalar) => operation.overloads.get(scalar) as Overload);

/** A lanewise operation as a scalar and as one vector, and any other in every size. */
export function shapesOf(overload: Overload): NumericType[][] {
  if (!overload.operation.sizes) return [1, 3].map((rows) => operandTypes(overload, rows));
  const shapes = SIZES.flatMap((n) => SIZES.flatMap((m) => SIZES.map((k) => operandTypes(overload, n, m, k))));
  return [...new Map(shapes.map((types) => [types.map(({ name }) => name).join(), types])).values()];
}

export function rowSubject(rule: Rule, overload: Overload, types: readonly NumericType[], operands?: Node[]): Subject {
  const { accuracy } = rule;
  return {
    overload,
    types,
    module: ruleModule(rule, types, operands),
    constants: operands && constantsIn(operands),
    repeats: operands && repeatsOperand(overload, operands),
    allow: (lanes, right) => promisedBy(accuracy, overload, lanes, right),
  };
}

export function subjectsOf(rule: Rule, overload: Overload): Subject[] {
  return shapesOf(overload).flatMap((types) => {
    if (!rule.when) return rowSubject(rule, overload, types);
    const search = new GuardSearch(rule, overload, types);
    const accepted = search.accepted().filter((operands) => search.canBeInDomain(operands));
    return accepted.map((operands) => rowSubject(rule, overload, types, operands));
  });
}

/** The effort is shared among the row's subjects. Gives the first broken promise. */
export function checkRow(rule: Rule, overload: Overload, effort: Effort): string | undefined {
  const subjects = subjectsOf(rule, overload);
  if (subjects.length === 0) return `no constants were found that ${rule.name} accepts for ${overload.key}`;
  for (const subject of subjects) {
    const lanes = Math.max(...subject.types.map(({ rows, columns }) => rows * columns));
    const share = (total: number): number => Math.ceil(Math.max(total / subjects.length / lanes, 20));
    const isPlain = lanes === 1 && !subject.constants;
    const near = operandsNear(subject.types, subject.constants ?? []);
    const fault =
      findFault(subject, isPlain ? effort : { ...effort, count: share(effort.count), edges: share(effort.edges) }) ??
      (near.length ? new SubjectChecker(subject).check(near) : undefined);
    if (fault) return fault;
  }
  return undefined;
}
