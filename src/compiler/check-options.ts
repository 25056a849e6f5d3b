// Refuses the values of options that a caller could get wrong without types.

import type { Options } from '../api/options.ts';
import { nowhere, type Report } from '../ir/diagnostics.ts';
import { knownNames, operationsCalled, overloadsCalled } from '../lower/operation-names.ts';
import type { Parts } from '../pipeline/parts.ts';
import { nearest } from '../support/nearest.ts';

const PROJECTION = /^TXP(:(SHADOW)?(1D|2D|3D|CUBE|RECT)(_?ARRAY)?)?$/;

/** What can start a name in every language. */
const PREFIX = /^(?!(gl|GL|webgl)_|.*__)[A-Za-z]\w{0,63}$/;

export const CHOICES = {
  doubles: ['exact', 'fast'],
  routines: ['auto', 'inline', 'table'],
  preset: ['shadertoy', 'three', 'webgl', 'vulkan'],
  shadowCompare: ['never', 'less', 'equal', 'lequal', 'greater', 'notequal', 'gequal', 'always'],
};

export function checkOptions({ languages }: Parts, options: Partial<Options>, report: Report): void {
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
  if (options.prefix && !PREFIX.test(options.prefix))
    report.error(nowhere, `\`prefix\` cannot be '${options.prefix}'; use a name such as 'noise_'`);
  for (const { checkOptions } of languages) checkOptions?.(options, report);
  report.throwIfFailed();
}
