// Turns two independent steps that read the same registers into one vector step, moving their results into one
// temporary. Each step looks back over a fixed number of others, so the time is linear.

import type { Opcode } from '../../../ir/instruction-set.ts';
import { opcodeInfo } from '../../../ir/instruction-set.ts';
import type { Destination } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits, portConflicts } from '../steps/fits.ts';
import { blend, splatSource } from '../steps/sources.ts';
import {
  ALL,
  forEachRead,
  IDENTITY,
  isLanewise,
  isTemporary,
  keyOf,
  lanesIn,
  mapStraightRuns,
  masked,
  RGB,
  type Step,
  type StepSource,
  sameRegister,
  writeMask,
} from '../steps/step.ts';
import { type LaneMap, mapLanes, moveResult, Temporaries } from '../steps/temporaries.ts';
import { gatherOperands } from './gather-operands.ts';

const LOOK_BACK = 48;

/** The operands with which `opcode` computes what the step does, in each order that may suit another step's. */
function formsAs(step: Step, opcode: Opcode): (readonly StepSource[])[] {
  const [a, b, c] = step.sources;
  const forms: (readonly StepSource[])[] = [];
  if (step.opcode === opcode) forms.push(step.sources);
  else if (step.opcode === 'MOV') {
    if (opcode === 'MAD') forms.push([a, splatSource(1), splatSource(0)], [splatSource(0), splatSource(0), a]);
    else if (opcode === 'MUL' || opcode === 'ADD') forms.push([a, splatSource(+(opcode === 'MUL'))]);
    else if (opcode === 'MIN' || opcode === 'MAX') forms.push([a, a]);
  } else if (opcode === 'MAD' && !c) {
    if (step.opcode === 'MUL') forms.push([a, b, splatSource(0)]);
    if (step.opcode === 'ADD') forms.push([a, splatSource(1), b], [b, splatSource(1), a]);
  }
  return opcodeInfo(opcode).commutes ? [...forms, ...forms.map(([x, y, ...rest]) => [y, x, ...rest])] : forms;
}

function combine(a: Step, b: Step, opcode: Opcode, unit: RegisterUnit): Step | undefined {
  const conflicts = portConflicts(a, unit) + portConflicts(b, unit);
  const seconds = formsAs(b, opcode);
  for (const first of formsAs(a, opcode)) {
    for (const second of seconds) {
      const sources = first.map((source, index) => blend(source, writeMask(a), second[index], writeMask(b), unit));
      if (!sources.every((source) => !!source)) continue;
      const merged = { ...masked(a, writeMask(a) | writeMask(b)), opcode, sources };
      if (fits(merged, unit) && portConflicts(merged, unit) <= conflicts) return merged;
    }
  }
  return undefined;
}

/** The lanes that some steps read and write. */
class Footprint {
  readonly #read = new Map<number, number>();
  readonly #written = new Map<number, number>();

  add(step: Step): void {
    const note = (lanesByKey: Map<number, number>, key: number, lanes: number): unknown =>
      lanesByKey.set(key, (lanesByKey.get(key) ?? 0) | lanes);
    forEachRead(step, (register, lanes) => note(this.#read, keyOf(register), lanes));
    if (step.destination) note(this.#written, keyOf(step.destination), step.destination.mask);
  }

  /** The step cannot move ahead of them. */
  holdsBack(step: Step): boolean {
    let clash = 0;
    forEachRead(step, (register, lanes) => {
      clash |= lanes & (this.#written.get(keyOf(register)) ?? 0);
    });
    const key = step.destination ? keyOf(step.destination) : 0;
    return !!(clash | (writeMask(step) & ((this.#read.get(key) ?? 0) | (this.#written.get(key) ?? 0))));
  }
}

/** Sorts the steps between two into those that can go before both and those that must follow the first. */
function makeRoom(first: Step, between: readonly Step[], second: Step): [Step[], Step[]] | undefined {
  const footprint = new Footprint();
  footprint.add(first);
  const [before, after]: Step[][] = [[], []];
  for (const step of between) {
    const follows = footprint.holdsBack(step);
    if (follows) footprint.add(step);
    (follows ? after : before).push(step);
  }
  return footprint.holdsBack(second) ? undefined : [before, after];
}

/** Both read one register, or one of them reads none: a quick test that most pairs fail. */
const related = (a: Step, b: Step): boolean =>
  a.sources.every((source) => source.words || b.sources.some((other) => sameRegister(source, other))) ||
  b.sources.every((source) => source.words || a.sources.some((other) => sameRegister(source, other)));

/** With `mixed`, different opcodes merge too, as a multiply-add with 0 or 1 swizzled in. */
export function merge(steps: readonly Step[], unit: RegisterUnit, mixed: boolean): Step[] {
  const temporaries = new Temporaries(steps, unit);
  const usable = unit.pairing ? RGB : ALL;
  const candidate = (step: Step): boolean =>
    isLanewise(step) &&
    step.destination?.file !== 'ADDR' &&
    (writeMask(step) & usable) > 0 &&
    (writeMask(step) & usable) < usable &&
    !step.sources.some((source) => source.indirect);

  /** Where the temporary `guest` can go among the free lanes of `host`. */
  const placesFor = (host: Destination, guest: Destination): LaneMap[] => {
    if (!isTemporary(host) || !isTemporary(guest)) return [];
    const [taken, lanes] = [temporaries.lanes(host), temporaries.lanes(guest)];
    // Two pairs leave the RGB half of a paired unit one step to do instead of two.
    const free = (lanesIn(taken).length === 2 && lanesIn(lanes).length === 2 ? ALL : usable) & ~taken;
    return [
      ...(taken & lanes ? [] : [mapLanes(lanes, lanes)]),
      ...(lanesIn(free).length >= lanesIn(lanes).length ? [mapLanes(lanes, free)] : []),
    ];
  };

  /** Gives the merged step, and a function that makes the program ready for it. */
  const join = (host: Step, guest: Step): [Step, () => boolean] | undefined => {
    const [target, other] = [host.destination, guest.destination] as Destination[];
    const shared = sameRegister(target, other);
    const opcodes: Opcode[] = host.opcode === guest.opcode ? [host.opcode] : [host.opcode, guest.opcode, 'MAD'];
    for (const map of shared ? [IDENTITY] : placesFor(target, other)) {
      const moved = moveResult(guest, target, map) as Step;
      for (const opcode of writeMask(moved) & target.mask ? [] : opcodes) {
        if (!combine(host, moved, opcode, unit)) continue;
        const plan = shared ? new Map() : temporaries.planMove(other, target, map);
        if (plan) return [host, () => temporaries.commit(plan) && absorb(host, guest, opcode)];
      }
    }
    return undefined;
  };

  const absorb = (host: Step, guest: Step, opcode: Opcode): boolean => {
    const merged = combine(host, guest, opcode, unit);
    if (!merged) return false;
    temporaries.remove(guest);
    temporaries.replace(host, merged);
    return true;
  };

  return mapStraightRuns(steps, (block) => {
    if (!mixed) gatherOperands(block.filter(candidate), temporaries, usable);
    const done: Step[] = [];
    const mergesBack = (step: Step): boolean => {
      for (let at = done.length - 1; at >= Math.max(done.length - LOOK_BACK, 0); at--) {
        const earlier = done[at];
        if (!mixed && earlier.opcode !== step.opcode) continue;
        if (earlier.saturate !== step.saturate || earlier.scale !== step.scale || earlier.precise !== step.precise)
          continue;
        if (!candidate(earlier) || !related(earlier, step)) continue;
        const [merged, commit] = join(earlier, step) ?? join(step, earlier) ?? [];
        const room = merged && makeRoom(earlier, done.slice(at + 1), step);
        if (!room || !commit?.()) continue;
        done.splice(at, done.length, ...room[0], merged, ...room[1]);
        return true;
      }
      return false;
    };
    for (const step of block) if (!candidate(step) || !mergesBack(step)) done.push(step);
    return done;
  });
}
