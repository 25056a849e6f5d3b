// Refuses the jumps and the index offsets that a unit has no encoding for, and that no later pass can rewrite.

import type { Compilation } from '../../compilation.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import type { RegisterUnit } from '../../targets/register-unit.ts';
import { arrayAround } from './finished.ts';
import type { Step } from './steps.ts';

export function refuseUnencodable(
  steps: readonly Step[],
  { declarations }: RegisterProgram,
  unit: RegisterUnit,
  { report, profile }: Compilation,
): void {
  const [least, greatest] = unit.indexOffsets ?? [-Infinity, Infinity];
  for (const { opcode, sources, span } of steps) {
    if (opcode === 'CONT' && unit.predicated) {
      report.error(
        span,
        `${profile.name} cannot skip to the next turn of a loop in this stage; put the rest of the turn under an if`,
      );
    }
    for (const source of sources.filter(({ indirect }) => indirect)) {
      // ARB counts from the start of the array, and a chip from its first constant.
      const offset = source.index - (unit.syntax === 'arb' ? arrayAround(source, declarations).first : 0);
      if (offset >= least && offset <= greatest) continue;
      report.error(
        span,
        `this index adds ${offset} to the address register, and the limit of ${profile.name} is ${least} to ${greatest}; index a smaller array`,
      );
    }
  }
  report.throwIfFailed();
}
