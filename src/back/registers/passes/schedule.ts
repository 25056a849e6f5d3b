// Orders each run of straight-line code by list scheduling. Texture reads go out in as few groups as their
// dependences allow, and on a paired unit each step takes a partner for its idle half, moving scalars between halves.

import type { Destination } from '../../../ir/registers.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { assignAddresses, halvesUsed } from '../steps/addresses.ts';
import {
  ALL,
  ALPHA,
  forEachRead,
  isFetch,
  isLanewise,
  isTemporary,
  keyOf,
  lanesIn,
  mapStraightRuns,
  newStep,
  RGB,
  type Step,
  writeMask,
} from '../steps/step.ts';
import { mapLanes, moveResult, Temporaries } from '../steps/temporaries.ts';

export interface Scheduling {
  /** How far past the first step that is still to go it looks. A short reach keeps few values alive. */
  reach: number;
  /** What a step outside the RGB half adds to the length of a chain, where one inside adds 1. */
  scalarWeight: number;
}

interface Task {
  step: Step;
  order: number;
  successors: Task[];
  waiting: number;
  /** The earliest group of texture reads that it can be in or follow. */
  group: number;
  /** The earliest group that waits for it. */
  neededBy: number;
  /** The length of the longest chain that starts with it. */
  height: number;
  /** It makes a scalar that can lie in either half. */
  movable: boolean;
  done: boolean;
}

/** With `outputsLast`, a step that writes an output waits for the texture reads before it. */
function dependences(block: readonly Step[], outputsLast: boolean): Task[] {
  const fetches: Task[] = [];
  const writers = new Map<number, Task>();
  const readers = new Map<number, Task[]>();
  return block.map((step, order) => {
    const task: Task = {
      step,
      order,
      successors: [],
      waiting: 0,
      group: 0,
      neededBy: block.length,
      height: 0,
      movable: false,
      done: false,
    };
    const follow = (earlier: Task | undefined): void => {
      if (!earlier || earlier === task || earlier.successors.at(-1) === task) return;
      earlier.successors.push(task);
      task.waiting++;
      task.group = Math.max(task.group, earlier.group + +isFetch(step));
    };
    if (isFetch(step)) fetches.push(task);
    if (outputsLast && step.destination?.file === 'OUT') fetches.forEach(follow);
    forEachRead(step, (register, lanes) => {
      for (const lane of lanesIn(lanes)) {
        const cell = keyOf(register) * 4 + lane;
        follow(writers.get(cell));
        if (!readers.get(cell)?.push(task)) readers.set(cell, [task]);
      }
    });
    for (const lane of lanesIn(writeMask(step))) {
      const cell = keyOf(step.destination as Destination) * 4 + lane;
      follow(writers.get(cell));
      readers.get(cell)?.forEach(follow);
      readers.delete(cell);
      writers.set(cell, task);
    }
    return task;
  });
}

export function schedule(steps: readonly Step[], machine: Machine, unit: RegisterUnit, how: Scheduling): Step[] {
  const { pairing } = unit;
  const countsGroups = machine.limits.indirections !== undefined;
  const temporaries = new Temporaries(steps, unit);

  const isMovable = (step: Step): boolean => {
    const { destination, position } = step;
    if (!pairing || !destination || !isLanewise(step) || lanesIn(destination.mask).length > 1) return false;
    if (!isTemporary(destination)) return destination.file === 'ADDR';
    if (temporaries.lanes(destination) !== destination.mask || temporaries.writers(destination).length > 1)
      return false;
    const other = mapLanes(destination.mask, ALL ^ halvesUsed(step));
    const later = temporaries.accesses(destination).every((each) => each.position >= position);
    return later && !!temporaries.planMove(destination, destination, other);
  };

  const inHalf = (step: Step, half: number): Step =>
    halvesUsed(step) === half
      ? step
      : (moveResult(step, step.destination as Destination, mapLanes(writeMask(step), half)) as Step);

  const moveTo = (step: Step, half: number): boolean => {
    const destination = step.destination as Destination;
    if (halvesUsed(step) === half) return true;
    return isTemporary(destination) ? temporaries.shift(destination, half) : !!Object.assign(step, inHalf(step, half));
  };

  /** Makes the first the RGB half of a slot and the second its alpha half, if they can be. */
  const pair = (color: Task, alpha: Task): boolean => {
    const suits = ({ step, movable }: Task, half: number): boolean => movable || halvesUsed(step) === half;
    if (!pairing || !suits(color, RGB) || !suits(alpha, ALPHA)) return false;
    const files = [color.step.destination?.file, alpha.step.destination?.file];
    if (files.includes('ADDR') && files.includes('OUT')) return false;
    const shared = assignAddresses([inHalf(color.step, RGB), inHalf(alpha.step, ALPHA)], pairing);
    return !!shared && moveTo(color.step, RGB) && moveTo(alpha.step, ALPHA);
  };

  /** The next slot. A step that can go in either half is kept for later if one that cannot will do. */
  const nextSlot = (ready: readonly Task[]): Task[] => {
    const [first, ...rest] = ready;
    const partner = [false, true].reduce<Task | undefined>(
      (found, movable) =>
        found ?? rest.find((task) => task.movable === movable && (pair(task, first) || pair(first, task))),
      undefined,
    );
    return partner ? [first, partner] : [first];
  };

  return mapStraightRuns(steps, (block) => {
    const tasks = dependences(block, Boolean(unit.outputsLast));
    for (const task of tasks.toReversed()) {
      const { step } = task;
      task.movable = isMovable(step);
      for (const next of task.successors) {
        task.height = Math.max(task.height, next.height);
        task.neededBy = Math.min(task.neededBy, isFetch(next.step) ? next.group : next.neededBy);
      }
      task.height += isFetch(step) ? +!step.target : task.movable || halvesUsed(step) === ALPHA ? how.scalarWeight : 1;
    }
    const urgency = (a: Task, b: Task): number =>
      a.neededBy - b.neededBy || (pairing ? b.height - a.height : 0) || a.order - b.order;
    const issued: Step[] = [];
    let ready: Task[] = [];
    let oldest = 0;
    let seen = 0;
    while (oldest < tasks.length) {
      for (; seen < Math.min(oldest + how.reach, tasks.length); seen++)
        if (!tasks[seen].waiting) ready.push(tasks[seen]);
      const fetches = ready.filter(({ step }) => isFetch(step));
      const arithmetic = ready.filter(({ step }) => !isFetch(step)).sort(urgency);
      const afterFetch = countsGroups && issued.length > 0 && isFetch(issued[issued.length - 1]);
      const waits = arithmetic.length && (afterFetch || fetches.some(({ group }) => group >= arithmetic[0].neededBy));
      const fetching = fetches.length && !waits;
      if (fetching && afterFetch && pairing) issued.push(newStep('NOP', undefined, [], fetches[0].step.span));
      const slot = fetching ? fetches : nextSlot(arithmetic);
      for (const task of slot) {
        task.done = true;
        task.step.paired = !fetching && task !== slot[0];
        issued.push(task.step);
        for (const next of task.successors) if (!--next.waiting && next.order < seen) ready.push(next);
      }
      ready = ready.filter(({ done }) => !done);
      while (tasks[oldest]?.done) oldest++;
    }
    return issued;
  });
}
