// From selected instructions to each stage's text.

import type { RegisterProgram } from '../../ir/registers.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Emitted } from '../../pipeline/parts.ts';
import type { Machine } from '../../targets/profile.ts';
import { recordLiterals } from './fit/constants.ts';
import { fitToUnit } from './fit/fit-to-unit.ts';
import { printArb } from './print/arb.ts';
import { printTgsi } from './print/tgsi.ts';
import { makeListing } from './radeon/listing.ts';
import { printListing } from './radeon/print-listing.ts';
import { temporariesIn } from './radeon/slots.ts';

/** `originals` has the source of each stage that is assembly in the machine's own language. */
export function emitStages(
  programs: readonly RegisterProgram[],
  compilation: Compilation,
  originals: readonly (RegisterProgram | undefined)[] = [],
): Emitted[] {
  const { profile, reflection, report } = compilation;
  return programs.map((program, index) => {
    const machine = profile[program.stage] as Machine;
    if (machine.registers?.syntax === 'listing') {
      const listing = makeListing(program, programs, compilation);
      const { code, shelves, constants } = listing;
      recordLiterals(shelves, program, reflection);
      const stats = { instructions: code.slots.length, temporaries: temporariesIn(code), constants };
      return { code: printListing(listing, profile.name), stats };
    }
    const fitted = fitToUnit(program, machine, compilation, { original: originals[index] });
    const { instructions, temporaries, constants } = fitted.needs;
    const code = fitted.unit.syntax === 'tgsi' ? printTgsi(fitted) : printArb(fitted, report);
    return { code, stats: { instructions, temporaries, constants } };
  });
}
