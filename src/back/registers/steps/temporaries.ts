// An index of the steps that touch each writable register, through which a pass moves a temporary to other lanes or
// another register. Building it numbers the steps, and gives each set of lanes that are used together a temporary of
// its own.

import type { Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits } from './fits.ts';
import { reswizzle } from './sources.ts';
import {
  destinationIn,
  forEachRead,
  IDENTITY,
  isControl,
  isDot,
  isLanewise,
  isScalar,
  isTemporary,
  keyOf,
  lanesIn,
  lanesRead,
  lanesWrittenOf,
  pairsLanes,
  positionsRead,
  type Step,
  type StepSource,
} from './step.ts';

/** For each new lane, the old lane that it takes over, or -1. */
export type LaneMap = readonly number[];

/** The map that sends the lanes of one mask, in order, to the first lanes of another. */
export const mapLanes = (from: number, to: number): LaneMap =>
  IDENTITY.map((lane) => lanesIn(from)[lanesIn(to).indexOf(lane)] ?? -1);

const staysInPlace = (map: LaneMap): boolean => map.every((old, lane) => old < 0 || old === lane);

/** The step with its result in other lanes of another register, if its opcode allows that. */
export function moveResult(step: Step, target: Register, map: LaneMap): Step | undefined {
  const old = step.destination?.mask ?? 0;
  const mask = map.reduce((lanes, from, lane) => (from >= 0 && (old >> from) & 1 ? lanes | (1 << lane) : lanes), 0);
  const moved = { ...step, destination: destinationIn(target, mask) };
  if (staysInPlace(map) || isScalar(step) || isDot(step) || step.opcode === 'DPH') return moved;
  if (!isLanewise(step) && !step.target) return undefined;
  moved.sources = step.sources.map((source) =>
    step.target && source.file !== 'SAMP' ? source : reswizzle(source, map),
  );
  return moved;
}

export class Temporaries {
  readonly #unit: RegisterUnit;
  readonly #accesses = new Map<number, Set<Step>>();
  /** The lanes in use, for each temporary. */
  readonly #lanes: number[] = [];

  constructor(steps: readonly Step[], unit: RegisterUnit) {
    this.#unit = unit;
    separate(steps);
    let position = 0;
    let block = 0;
    for (const step of steps) {
      step.position = step.paired ? position : ++position;
      step.block = isControl(step) ? block++ : block;
      this.add(step);
    }
  }

  add(step: Step): void {
    const note = (register: Register, lanes: number): void => {
      if (register.file === 'CONST' || register.file === 'IN') return;
      const key = keyOf(register);
      if (!this.#accesses.get(key)?.add(step)) this.#accesses.set(key, new Set([step]));
      if (isTemporary(register)) this.#lanes[register.index] |= lanes;
    };
    forEachRead(step, note);
    if (step.destination) note(step.destination, step.destination.mask);
  }

  remove(step: Step): void {
    const forget = (register: Register): unknown => this.#accesses.get(keyOf(register))?.delete(step);
    forEachRead(step, forget);
    if (step.destination) forget(step.destination);
  }

  replace(step: Step, replacement: Step): void {
    this.remove(step);
    this.add(Object.assign(step, replacement));
  }

  lanes(temporary: Register): number {
    return this.#lanes[temporary.index];
  }

  /** The steps that read or write a register, in no order. */
  accesses(register: Register): Step[] {
    return [...(this.#accesses.get(keyOf(register)) ?? [])];
  }

  writers(register: Register): Step[] {
    return this.accesses(register).filter((step) => lanesWrittenOf(step, keyOf(register)));
  }

  /**
   * What each step becomes when a temporary moves to `target`, unless that spoils one which the unit could encode.
   * `adjust` changes each step that writes it, and `except` is left out.
   */
  planMove(
    temporary: Register,
    target: Register,
    map: LaneMap,
    except?: Step,
    adjust?: (writer: Step) => Step | undefined,
  ): Map<Step, Step> | undefined {
    const key = keyOf(temporary);
    const inPlace = staysInPlace(map);
    const names = (source: StepSource | undefined): boolean => !!source && keyOf(source) === key;
    const rename = (source: StepSource): StepSource => {
      if (names(source.partner)) source = { ...source, partner: rename(source.partner as StepSource) };
      if (!names(source)) return source;
      const swizzle = source.swizzle.map((pick) => (pick < 4 ? Math.max(map.indexOf(pick), 0) : pick));
      return { ...source, file: target.file, index: target.index, swizzle };
    };
    const plan = new Map<Step, Step>();
    for (const step of this.#accesses.get(key) ?? []) {
      if (step === except) continue;
      // Presubtract works on registers lane by lane, before any swizzle.
      const tied = step.sources.some((source) => source.partner && (names(source) || names(source.partner)));
      if (!inPlace && (tied || pairsLanes(step))) return undefined;
      let moved: Step | undefined = { ...step, sources: step.sources.map(rename) };
      if (lanesWrittenOf(step, key)) {
        moved = moveResult(moved, target, map);
        if (moved && adjust) moved = adjust(moved);
      }
      if (!moved || (!fits(moved, this.#unit) && (moved.target || fits(step, this.#unit)))) return undefined;
      plan.set(step, moved);
    }
    return plan;
  }

  /** Carries out a plan, and tells whether there was one. */
  commit(plan: Map<Step, Step> | undefined): boolean {
    for (const [step, moved] of plan ?? []) this.replace(step, moved);
    return !!plan;
  }

  /** Moves a temporary to other lanes of itself. */
  shift(temporary: Register, lanes: number): boolean {
    const plan = this.planMove(temporary, temporary, mapLanes(this.lanes(temporary), lanes));
    if (plan) this.#lanes[temporary.index] = 0;
    return this.commit(plan);
  }
}

/** Splits each temporary into the sets of lanes that some operand or result joins. */
function separate(steps: readonly Step[]): void {
  const joined: number[][] = [];
  const join = (register: Register, lanes: number): void => {
    if (!isTemporary(register)) return;
    const sets = joined[register.index] ?? [];
    const union = sets.reduce((all, set) => (set & lanes ? all | set : all), lanes);
    if (!sets.includes(union)) joined[register.index] = [...sets.filter((set) => !(set & lanes)), union];
  };
  for (const step of steps) {
    forEachRead(step, join);
    // A half has one presubtraction, so operands that share it must go on naming the same registers.
    if (step.sources.filter(({ presubtract }) => presubtract).length > 1) {
      const shared = new Map<number, number>();
      forEachRead(step, (register, lanes) => {
        shared.set(keyOf(register), lanes | (shared.get(keyOf(register)) ?? 0));
        join(register, shared.get(keyOf(register)) as number);
      });
    }
    if (step.destination) join(step.destination, step.destination.mask);
  }
  let count = joined.length;
  const firstExtra = joined.map((sets) => {
    count += sets.length - 1;
    return count - sets.length;
  });
  if (count === joined.length) return;
  const rename = <T extends Register>(register: T, lanes: number): T => {
    const set = isTemporary(register) && lanes ? joined[register.index].findIndex((each) => each & lanes) : 0;
    return set ? { ...register, index: firstExtra[register.index] + set } : register;
  };
  for (const step of steps) {
    step.sources = step.sources.map((source, index) => {
      const lanes = lanesRead(source, positionsRead(step, index));
      return rename(source.partner ? { ...source, partner: rename(source.partner, lanes) } : source, lanes);
    });
    step.destination &&= rename(step.destination, step.destination.mask);
  }
}

/** Gives temporaries that none of these steps uses. */
export function freshTemporaries(steps: readonly Step[]): () => Register {
  let count = 0;
  for (const { destination, sources } of steps) {
    for (const register of [destination, ...sources]) {
      if (register && isTemporary(register)) count = Math.max(count, register.index + 1);
    }
  }
  return () => ({ file: 'TEMP', index: count++ });
}
