// `lowbeam targets`, `rules` and `explain`.

import type { Options } from '../api/options.ts';
import { everything } from '../compiler/everything.ts';
import { rulesFor } from '../compiler/resolve-target.ts';
import { describeAccuracy } from '../explain/accuracy.ts';
import { describeChain, operandTypes, rulesIn } from '../explain/chain.ts';
import { exampleCode } from '../explain/example.ts';
import type { Overload } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { explainMissing } from '../lower/explain-missing.ts';
import { isOpcode, knownNames, overloadsCalled } from '../lower/operation-names.ts';
import { planFor } from '../lower/plan.ts';
import { rules } from '../lower/rules/index.ts';
import { wgslRules } from '../lower/rules/wgsl.ts';
import type { Rule } from '../pipeline/rule.ts';
import { nearest } from '../support/nearest.ts';
import { targets } from '../targets/index.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { type Flags, optionsOf, targetOf } from './flags.ts';
import { UsageError } from './terminal.ts';

function printTable(rows: readonly (readonly string[])[]): void {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}

/** With the version of the profile format, which a user's own copy should state. */
const stamped = (profile: TargetProfile): TargetProfile => ({ version: 1, ...profile });

export function listTargets(name: string | undefined, { json }: { json?: boolean }): boolean {
  if (name !== undefined || json)
    console.log(JSON.stringify(name === undefined ? targets.map(stamped) : stamped(targetOf(name)), undefined, 2));
  else printTable(targets.map(({ name, description = '' }) => [name, description]));
  return true;
}

function rulesUsedBy({ vertex, fragment, compute }: TargetProfile): Rule[] {
  const overloads = Object.values(op).flatMap((operation) => [...operation.overloads.values()]);
  const steps = [vertex, fragment, compute].flatMap((machine) =>
    machine ? overloads.map((overload) => planFor(machine, {}, rules).step(overload, operandTypes(overload, 4))) : [],
  );
  const chosen = new Set(steps.flatMap(rulesIn));
  // A row for particular operands can serve wherever its operation is lowered at all.
  const isLowered = ({ operation, scalars }: Rule): boolean =>
    steps.some(
      ({ overload, choice }) => choice && overload.operation === operation && scalars.includes(overload.scalar),
    );
  return rules.filter((rule) => chosen.has(rule) || (rule.when && isLowered(rule)));
}

export function listRules({ target }: Flags): boolean {
  const listed = target === undefined ? rules : rulesUsedBy(targetOf(target));
  const rows = listed.map(({ name, operation, scalars, accuracy }) => [
    operation.name,
    scalars.join(' '),
    name,
    describeAccuracy(accuracy),
  ]);
  printTable([
    ['OPERATION', 'TYPES', 'RULE', 'ACCURACY'],
    ...rows.sort(([first], [second]) => first.localeCompare(second)),
  ]);
  return true;
}

function wgslOverloadsCalled(name: string): Overload[] {
  const overloads = new Set(wgslRules.flatMap(({ operation }) => [...operation.overloads.values()]));
  return [...overloads].filter(({ key, operation }) => key === name || operation.name === name);
}

/** An opcode works on floats, in all four lanes. */
function subjectsOf(name: string): [overloads: Overload[], lanes: number] {
  const common = overloadsCalled(name);
  const overloads = common.length ? common : wgslOverloadsCalled(name);
  if (overloads.length === 0) {
    throw new UsageError(
      `there is no operation '${name}' in the rule table; did you mean '${nearest(
        name,
        knownNames().filter((known) => overloadsCalled(known).length),
      )}'?`,
    );
  }
  return isOpcode(name) ? [overloads.filter(({ scalar }) => scalar === 'float'), 4] : [overloads, 1];
}

export function explain(name: string, flags: Flags): boolean {
  const { stage = 'fragment' } = flags;
  const options = optionsOf(flags) as Options;
  const profile = options.target as TargetProfile;
  const machine = profile[stage];
  if (!machine) throw new UsageError(`${profile.name} has no ${stage} shaders`);
  const plan = planFor(machine, options, rulesFor(everything, profile));
  const [overloads, lanes] = subjectsOf(name);
  const steps = overloads.map((overload) =>
    plan.step(overload, operandTypes(overload, overload.operation.sizes ? 4 : lanes)),
  );
  const reached = steps.filter(({ cost }) => cost < Infinity);
  const sections = (reached.length ? reached : steps).map((step) => {
    if (step.cost === Infinity) return explainMissing(step, profile.name, plan);
    const notes = rulesIn(step).flatMap(({ name, accuracy: { note } }) => (note ? `${name}: ${note}` : []));
    return [describeChain(step), notes.join('\n'), step.choice && exampleCode(step, stage, options).trim()]
      .filter(Boolean)
      .join('\n\n');
  });
  console.log(sections.join('\n\n'));
  return reached.length > 0;
}
