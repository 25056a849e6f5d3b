// Turns the `target` option into a profile, and checks the options that a caller could get wrong without types.

import { nowhere, type Report } from '../ir/diagnostics.ts';
import { knownNames, operationsCalled, overloadsCalled } from '../lower/names.ts';
import type { Options } from '../options.ts';
import { nearest } from '../runtime/nearest.ts';
import { targets } from './index.ts';
import type { TargetProfile } from './profile.ts';
import { profileProblems } from './validate.ts';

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

export function profileFor(target: Options['target'], report: Report): TargetProfile {
  if (typeof target === 'object' && target) return targets.includes(target) ? target : adopt(target, report);
  const names = targets.map(({ name }) => name).join(', ');
  return (
    targets.find(({ name }) => name === target) ??
    report.fail(nowhere, `there is no target '${target}'; choose one of ${names}`)
  );
}

const PROJECTION = /^TXP(:(SHADOW)?(1D|2D|3D|CUBE|RECT)(_?ARRAY)?)?$/;

export const CHOICES = {
  doubles: ['exact', 'fast'],
  preset: ['shadertoy', 'three'],
  shadowCompare: ['never', 'less', 'equal', 'lequal', 'greater', 'notequal', 'gequal', 'always'],
};

export function checkOptions(options: Partial<Options>, report: Report): void {
  for (const name of options.lower ?? []) {
    if (PROJECTION.test(name) || operationsCalled(name).length === 0 || overloadsCalled(name).length) continue;
    report.error(
      nowhere,
      `\`lower\` names '${name}', which is no operation; did you mean '${nearest(name, [...knownNames(), 'TXP'])}'?`,
    );
  }
  for (const [option, choices] of Object.entries(CHOICES)) {
    const value = options[option as keyof typeof CHOICES];
    if (value !== undefined && !choices.includes(value))
      report.error(nowhere, `\`${option}\` cannot be '${value}'; choose one of ${choices.join(', ')}`);
  }
  report.throwIfFailed();
}
