// Turns the `target` option into a profile: a built-in one by its name, or a checked copy of the user's own.

import type { Options } from '../api/options.ts';
import { nowhere, type Report } from '../ir/diagnostics.ts';
import type { BackEnd, Parts, TargetDefinition } from '../pipeline/parts.ts';
import type { Rule } from '../pipeline/rule.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { profileProblems } from './check-profile.ts';

// Plans are kept for each machine object, so a user's profile is copied, and copied again if they have changed it.
const copies = new WeakMap<TargetProfile, { text: string; copy: TargetProfile }>();

function adopt(profile: TargetProfile, report: Report): TargetProfile {
  const text = JSON.stringify(profile);
  const known = copies.get(profile);
  if (known?.text === text) return known.copy;
  for (const problem of profileProblems(profile)) report.error(nowhere, `in the target's profile, ${problem}`);
  report.throwIfFailed();
  const copy = JSON.parse(text);
  copies.set(profile, { text, copy });
  return copy;
}

export function profileFor(parts: Parts, target: Options['target'], report: Report): TargetProfile {
  const targets = parts.targets.map(({ profile }) => profile);
  if (typeof target === 'object' && target) return targets.includes(target) ? target : adopt(target, report);
  const names = targets.map(({ name }) => name).join(', ');
  return (
    targets.find(({ name }) => name === target) ??
    report.fail(nowhere, `there is no target '${target}'; choose one of ${names}`)
  );
}

export function backEndFor({ targets, linker }: Parts, { output }: TargetProfile, report: Report): BackEnd {
  const problem = `this compiler has no target whose output is '${output}'; give one to createCompiler`;
  const { backEnd } = targets.find((target) => target.backEnd.output === output) ?? report.fail(nowhere, problem);
  return linker ? { ...backEnd, passes: linker.passes.concat(backEnd.passes) } : backEnd;
}

const ruleTables = new WeakMap<Parts, Map<TargetDefinition | undefined, readonly Rule[]>>();

/**
 * A named target gets its own rules and the languages', so the compiler's other targets cannot change its output.
 * A user's profile gets all that the compiler has. The table is the same each time, since plans are kept for it.
 */
export function rulesFor(parts: Parts, profile: TargetProfile): readonly Rule[] {
  const target = parts.targets.find((definition) => definition.profile === profile);
  const tables = ruleTables.get(parts) ?? new Map<TargetDefinition | undefined, readonly Rule[]>();
  let table = tables.get(target);
  if (!table) {
    // A longer table holds the rows of the shorter ones, in the order that settles ties.
    const targets = target
      ? [target]
      : parts.targets.toSorted((first, second) => second.rules.length - first.rules.length);
    table = [...new Set([...parts.languages, ...targets].flatMap(({ rules = [] }) => rules))];
    ruleTables.set(parts, tables.set(target, table));
  }
  return table;
}
