// Where a unit reads a whole register file through one port, copies all but one of a step's registers from that file
// into temporaries.

import type { Destination, Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { registersRead } from '../steps/fits.ts';
import { sourceIn } from '../steps/sources.ts';
import {
  destinationIn,
  keyOf,
  lanesRead,
  mapStraightRuns,
  newStep,
  positionsRead,
  type Step,
  type StepSource,
  sameRegister,
} from '../steps/step.ts';
import { freshTemporaries } from '../steps/temporaries.ts';

/** How many steps a copy made for a port stays in use, which bounds the temporaries that such copies hold. */
const COPY_LIFE = 40;

/** Afterwards no step reads two registers through one port. One copy serves all the steps near it. */
export function separatePorts(steps: readonly Step[], unit: RegisterUnit): Step[] {
  const fresh = freshTemporaries(steps);
  const rivalsIn = (step: Step): StepSource[][] =>
    (unit.singlePort ?? []).map((file) => registersRead(step, file)).filter((rivals) => rivals.length > 1);
  return mapStraightRuns(steps, (block) => {
    const conflicts = new Map<number, number>();
    const count = (register: Register, change: number): unknown =>
      conflicts.set(keyOf(register), (conflicts.get(keyOf(register)) ?? 0) + change);
    for (const source of block.flatMap(rivalsIn).flat()) count(source, 1);
    const copies = new Map<number, { to: Destination; at: number }>();
    return block.flatMap((step, at) => {
      const moves: Step[] = [];
      const copyOf = (source: StepSource): Destination | undefined => {
        const copy = copies.get(keyOf(source));
        return copy && !source.indirect && at - copy.at < COPY_LIFE ? copy.to : undefined;
      };
      const worth = (source: StepSource): number =>
        source.indirect ? 0 : copyOf(source) ? block.length : (conflicts.get(keyOf(source)) ?? 0);
      for (const rivals of rivalsIn(step)) {
        for (const rival of rivals.toSorted((a, b) => worth(a) - worth(b)).slice(1)) {
          const known = copyOf(rival);
          const to = known ?? destinationIn(fresh(), 0);
          if (!known) moves.push(newStep('MOV', to, [sourceIn(rival)], step.span));
          if (!known && !rival.indirect) copies.set(keyOf(rival), { to, at });
          step.sources = step.sources.map((source, index) => {
            if (rival.indirect ? source !== rival : !sameRegister(source, rival)) return source;
            to.mask |= lanesRead(source, positionsRead(step, index));
            return { ...sourceIn(to), swizzle: source.swizzle, absolute: source.absolute, negate: source.negate };
          });
        }
        for (const rival of rivals) count(rival, -1);
      }
      return [...moves, step];
    });
  });
}
