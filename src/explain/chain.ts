// The chain of rules that a plan chose for an operation, as a list and as a tree.

import type { Overload } from '../ir/operation.ts';
import { type NumericType, numericType } from '../ir/types.ts';
import type { PlanStep } from '../lower/plan.ts';
import type { Rule } from '../pipeline/rule.ts';
import { describeAccuracy } from './accuracy.ts';

/** Valid operands of an overload. A lanewise one has `n` lanes; any other takes what it needs of the three sizes. */
export function operandTypes({ operation, operands }: Overload, n: number, m = n, k = m): NumericType[] {
  const sizes = operation.sizes?.operands(Math.max(n, 2), Math.max(m, 2), Math.max(k, 2));
  return operands.map((scalar, index) => (sizes ? numericType(scalar, ...sizes[index]) : numericType(scalar, n)));
}

/** Every rule of a step's chain, each once, from the top down. Empty for what the machine has. */
export function rulesIn(step: PlanStep): Rule[] {
  const steps = new Set([step]);
  for (const { choice } of steps) for (const need of choice?.needs ?? []) steps.add(need);
  return [...new Set([...steps].flatMap(({ choice }) => choice?.rule ?? []))];
}

function describeStep({ overload, types, cost, choice }: PlanStep, uses: number): string {
  const call = `${uses > 1 ? `${uses} x ` : ''}${overload.operation.name}(${types.map(({ name }) => name).join(', ')})`;
  if (!choice) return `${call}: ${cost < Infinity ? `native, cost ${cost}` : 'missing'}`;
  const { name, accuracy } = choice.rule;
  const domain = accuracy.domain ? `; domain: ${accuracy.domain.text}` : '';
  return `${call}: ${name}, cost ${cost}, ${describeAccuracy(accuracy)}${domain}`;
}

/** One line for each step, with what it needs indented below it. A step that comes again is not opened again. */
export function describeChain(top: PlanStep): string {
  const opened = new Set<PlanStep>();
  function lines(step: PlanStep, uses: number, indent: string): string[] {
    const needs = opened.has(step) ? [] : (step.choice?.needs ?? []);
    opened.add(step);
    const below = [...new Set(needs)]
      .filter(({ cost }) => cost > 0)
      .flatMap((need) => lines(need, needs.filter((other) => other === need).length, `${indent}  `));
    return [indent + describeStep(step, uses), ...below];
  }
  return lines(top, 1, '').join('\n');
}
