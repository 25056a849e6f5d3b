// The source addresses of one issue slot on a unit that pairs an RGB operation with an alpha operation.

import type { Pairing } from '../../../targets/register-unit.ts';
import {
  ALPHA,
  isDerivative,
  isLanewise,
  isScalar,
  lanesRead,
  positionsRead,
  RGB,
  type Step,
  type StepSource,
  sameRegister,
  writeMask,
} from './step.ts';

/** The halves of a slot, as lanes. A read of those lanes goes through that half's addresses, whoever reads. */
export const HALVES = [RGB, ALPHA];

/** The halves that a step keeps busy: RGB, ALPHA or both. */
export function halvesUsed(step: Step): number {
  const mask = writeMask(step) | (isScalar(step) ? ALPHA : isLanewise(step) ? 0 : positionsRead(step, 0));
  return (mask & RGB ? RGB : 0) | (mask & ALPHA);
}

/** The positions of its operands that one half of a step reads. */
export const positionsInHalf = (step: Step, half: number): number =>
  isScalar(step) ? +(half === ALPHA) : positionsRead(step, 0) & half;

interface Read {
  step: Step;
  source: StepSource;
  half: number;
  lanes: number;
  address: number;
}

export interface Addresses {
  /** For each half, what its addresses hold. */
  held: (StepSource | undefined)[][];
  /** For each half, the source that its presubtract makes. */
  presubtracted: (StepSource | undefined)[];
  reads: Read[];
}

// A literal that has no register yet may end up anywhere, so it shares with nothing.
const same = (a: StepSource, b: StepSource): boolean => a === b || (!a.words && !b.words && sameRegister(a, b));

/** Finds addresses for everything that these steps read, if they can share one slot. */
export function assignAddresses(steps: readonly Step[], pairing: Pairing): Addresses | undefined {
  const held: Addresses['held'] = [[], []];
  const presubtracted: Addresses['presubtracted'] = [];
  const reads: Read[] = [];

  const hold = (source: StepSource, lanes: number, address: number): boolean =>
    HALVES.every((half, side) => {
      if (!(lanes & half)) return true;
      held[side][address] ??= source;
      return same(held[side][address], source);
    });

  const holdPresubtracted = (source: StepSource, lanes: number): boolean =>
    hold(source.partner ?? source, lanes, 0) &&
    (!source.partner || hold(source, lanes, 1)) &&
    HALVES.every((half, side) => {
      if (!(lanes & half)) return true;
      presubtracted[side] ??= source;
      return presubtracted[side].presubtract === source.presubtract;
    });

  for (const step of steps) {
    for (const half of HALVES) {
      const positions = positionsInHalf(step, half);
      for (const source of positions ? step.sources : []) {
        const lanes = source.words ? RGB | ALPHA : lanesRead(source, positions);
        if (source.presubtract) {
          if (!holdPresubtracted(source, lanes)) return undefined;
        } else if (lanes) reads.push({ step, source, half, lanes, address: 0 });
      }
    }
  }

  const search = (next: number): boolean => {
    const read = reads[next];
    if (!read) return true;
    // A derivative takes its neighbours' values from the first address.
    for (let address = 0; address < (isDerivative(read.step) ? 1 : pairing.addresses); address++) {
      const [rgb, alpha] = [held[0][address], held[1][address]];
      read.address = address;
      if (hold(read.source, read.lanes, address) && search(next + 1)) return true;
      held[0][address] = rgb;
      held[1][address] = alpha;
    }
    return false;
  };
  return search(0) ? { held, presubtracted, reads } : undefined;
}
