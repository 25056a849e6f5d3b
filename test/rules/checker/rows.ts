// Turns a row of the rule table into subjects to check: one for each scalar kind and size, and for a row that serves
// only some constants, one for each of several constants that it accepts.

import { operandTypes } from '../../../src/explain/chain.ts';
import { Builder } from '../../../src/ir/builder.ts';
import type { Node } from '../../../src/ir/module.ts';
import { fit, type Lane, type Overload } from '../../../src/ir/operation.ts';
import type { ScalarKind } from '../../../src/ir/scalars.ts';
import { isLong, isReal } from '../../../src/ir/scalars.ts';
import { lanesOf } from '../../../src/ir/simplify.ts';
import { type NumericType, range } from '../../../src/ir/types.ts';
import { repeatsOperand } from '../../../src/lower/repeated-operands.ts';
import { procedureComputing, ruleModule } from '../../../src/lower/trial.ts';
import type { Rule } from '../../../src/pipeline/rule.ts';
import { edgesOf, operandSource, picker, poolOf } from './inputs.ts';
import { isInDomain, promisedBy } from './promise.ts';
import { type Effort, findFault, type Subject, withConstants } from './sample.ts';

const SIZES = [2, 3, 4];
const VARIANTS = 16;

export const overloadsOf = ({ operation, scalars }: Rule): Overload[] =>
  scalars.map((scalar) => operation.overloads.get(scalar) as Overload);

/** A lanewise operation as a scalar and as one vector, and any other in every size. */
export function shapesOf(overload: Overload): NumericType[][] {
  if (!overload.operation.sizes) return [1, 3].map((rows) => operandTypes(overload, rows));
  const shapes = SIZES.flatMap((n) => SIZES.flatMap((m) => SIZES.map((k) => operandTypes(overload, n, m, k))));
  return [...new Map(shapes.map((types) => [types.map(({ name }) => name).join(), types])).values()];
}

function likelyConstants(scalar: ScalarKind): Lane[] {
  const powers = range(64).flatMap((power) => [2n ** BigInt(power), 2n ** BigInt(power) - 1n]);
  const wholes = [...range(12).map(BigInt), ...powers, 1000n, 65521n, 10n ** 9n + 7n, 10n ** 18n];
  const values = isLong(scalar) ? wholes : [...wholes.map(Number), ...(isReal(scalar) ? [0.25, -8] : [])];
  return [...edgesOf(scalar), ...values.map(fit[scalar]), ...poolOf(scalar, 'pattern').slice(0, 100)];
}

const constantsIn = (operands: readonly Node[]) =>
  operands.map((operand) => (operand.kind === 'constant' ? lanesOf(operand) : undefined));

/** Operands that the row's `when` accepts, some of them constants or one of them twice. A constant is the same in every lane. */
export function acceptedOperands(
  { when, accuracy }: Rule,
  overload: Overload,
  types: readonly NumericType[],
): Node[][] {
  const b = new Builder();
  const pick = picker();
  const candidates = types.map(({ scalar }) => likelyConstants(scalar));
  const found = new Map<string, Node[]>();
  const next = operandSource(types);
  const canBeInDomain = (operands: Node[]): boolean =>
    range(200).filter(() => isInDomain(accuracy, overload, withConstants(next(), constantsIn(operands)))).length > 4;
  procedureComputing(b, 'operands', types, (unknowns) => {
    for (let attempt = 0; attempt < 4000 && found.size < VARIANTS; attempt++) {
      const unknown = types.length > 1 ? pick(types.length) : -1;
      const values = candidates.map((lanes) =>
        pick(2) ? lanes[pick(lanes.length)] : lanes[pick(Math.min(8, lanes.length))],
      );
      const operands = types.map((type, index) =>
        index === unknown || pick(4) === 0
          ? unknowns[index]
          : b.constant(
              type,
              range(type.rows * type.columns).map(() => values[index]),
            ),
      );
      if (when?.(...operands) && canBeInDomain(operands)) found.set(operands.map(({ id }) => id).join(), operands);
    }
    const repeated = [unknowns[0], unknowns[0]];
    if (repeatsOperand(overload, repeated) && when?.(...repeated)) found.set('repeated', repeated);
    return unknowns[0];
  });
  return [...found.values()];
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
  return shapesOf(overload).flatMap((types) =>
    rule.when
      ? acceptedOperands(rule, overload, types).map((operands) => rowSubject(rule, overload, types, operands))
      : rowSubject(rule, overload, types),
  );
}

/** The effort is shared among the row's subjects. Gives the first broken promise. */
export function checkRow(rule: Rule, overload: Overload, effort: Effort): string | undefined {
  const subjects = subjectsOf(rule, overload);
  if (subjects.length === 0) return `no constants were found that ${rule.name} accepts for ${overload.key}`;
  for (const subject of subjects) {
    const lanes = Math.max(...subject.types.map(({ rows, columns }) => rows * columns));
    const share = (total: number): number => Math.ceil(Math.max(total / subjects.length / lanes, 20));
    const isPlain = lanes === 1 && !subject.constants;
    const fault = findFault(
      subject,
      isPlain ? effort : { ...effort, count: share(effort.count), edges: share(effort.edges) },
    );
    if (fault) return fault;
  }
  return undefined;
}
