// Refuses the jumps and the index offsets that a unit has no encoding for, and that no later pass can rewrite.

import type { Register, RegisterProgram } from '../../../ir/registers.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import type { Step } from '../steps/step.ts';
import { arrayAround } from './needs.ts';

/** ARB counts from the start of the array, and a chip from its first constant. */
const offsetOf = (source: Register, { declarations }: RegisterProgram, unit: RegisterUnit): number =>
  source.index - (unit.syntax === 'arb' ? arrayAround(source, declarations).first : 0);

/** The unit's range of offsets, widened to take those that the original program has. */
function offsetRange(unit: RegisterUnit, original: RegisterProgram | undefined): [least: number, greatest: number] {
  if (!unit.indexOffsets) return [-Infinity, Infinity];
  let [least, greatest] = unit.indexOffsets;
  for (const source of original?.instructions.flatMap(({ sources }) => sources) ?? []) {
    if (!source.indirect) continue;
    const offset = offsetOf(source, original as RegisterProgram, unit);
    [least, greatest] = [Math.min(least, offset), Math.max(greatest, offset)];
  }
  return [least, greatest];
}

export function refuseUnencodable(
  steps: readonly Step[],
  program: RegisterProgram,
  unit: RegisterUnit,
  { report, profile }: Compilation,
  original?: RegisterProgram,
): void {
  const [least, greatest] = offsetRange(unit, original);
  for (const { opcode, sources, span } of steps) {
    if (opcode === 'CONT' && unit.predicated) {
      report.error(
        span,
        `${profile.name} cannot skip to the next turn of a loop in this stage; put the rest of the turn under an if`,
      );
    }
    for (const source of sources.filter(({ indirect }) => indirect)) {
      const offset = offsetOf(source, program, unit);
      if (offset >= least && offset <= greatest) continue;
      report.error(
        span,
        `this index adds ${offset} to the address register, and the limit of ${profile.name} is ${least} to ${greatest}; index a smaller array`,
      );
    }
  }
  report.throwIfFailed();
}
