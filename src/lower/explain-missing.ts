// Says why no chain of rules reaches an operation.

import type { Span } from '../ir/diagnostics.ts';
import type { Overload } from '../ir/operation.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import { isWide } from '../ir/scalars.ts';
import { numericType } from '../ir/types.ts';
import { describeUsage } from '../ir/usage.ts';
import { opcodeOf } from './operation-names.ts';
import type { Plan, PlanStep } from './plan.ts';

function nameOf({ overload }: PlanStep): string {
  const opcode = overload.scalar === 'float' && opcodeOf(overload);
  return `${overload.operation.name}${opcode ? ` (${opcode})` : ''}`;
}

const kindsOf = ({ result, operands }: Overload): ScalarKind[] => [result, ...operands];

/** The steps without a chain that `root` could lead to, nearest first. */
function deadEnds(root: PlanStep): PlanStep[] {
  const found = new Set([root]);
  for (const step of found) {
    for (const { needs } of step.candidates) {
      for (const need of needs) if (need.cost === Infinity) found.add(need);
    }
  }
  return [...found].slice(1);
}

/** What follows the subject of the message, if the `lower` option or the lack of integers is the cause. */
function knownCause(step: PlanStep, plan: Plan): string | undefined {
  const { capabilities } = plan;
  const { scalars } = capabilities.machine;
  const overloads = [step, ...deadEnds(step)].map(({ overload }) => overload);
  const withheld = new Set(overloads.flatMap((overload) => capabilities.withheldAs(overload) ?? []));
  if (withheld.size) {
    const reason = scalars.includes('int') ? '' : ', and it has no integers to build them from';
    return ` with ${[...withheld].join(' and ')} lowered: every way to do so needs one of those${reason}; lower fewer`;
  }
  const kinds = overloads.flatMap(kindsOf);
  if (scalars.includes('uint') || kinds.every((kind) => kind === 'bool' || kind === 'float')) return undefined;
  const { overload } = step;
  return !kindsOf(overload).some(isWide) && overload.scalar !== 'float' && plan.hasRuleForConstants(overload)
    ? ': it has no true integers, and floats can do this only with a small constant; use one, or a target with integers'
    : ': it has no true integers, and floats cannot do this exactly; use a target with integers';
}

/** For the author of a shader, who knows what stands at `span` and not the operations that it became. */
export function explainRefusal(step: PlanStep, span: Span, target: string, plan: Plan): string {
  const kind = kindsOf(step.overload).find(isWide) ?? step.overload.scalar;
  const subject = describeUsage(span) ?? `with ${numericType(kind).name} values here`;
  const cause = knownCause(step, plan) ?? ': it has nothing to build that from; do without it, or use another target';
  return `${target} cannot compute ${subject}${cause}`;
}

/** For someone who asks about the rule table, and so knows the operations by their own names. */
export function explainMissing(step: PlanStep, target: string, plan: Plan): string {
  const subject = `${target} cannot compute ${nameOf(step)} of ${step.types.map(({ name }) => name).join(', ')}`;
  const nearest = [...new Set(deadEnds(step).map(nameOf))].slice(0, 3);
  const reason = nearest.length ? `lacks it, and also ${nearest.join(', ')}, from which it could be built` : 'lacks it';
  const advice = `avoid ${step.overload.operation.name} or use another target`;
  return subject + (knownCause(step, plan) ?? `: the machine ${reason}; ${advice}`);
}
