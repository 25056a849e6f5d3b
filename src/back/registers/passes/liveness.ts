// Which lanes of which temporaries are still to be read, through branches and loops.

import type { Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { forEachRead, isTemporary, isWide, masked, type Step } from '../steps.ts';

/** The live lanes of each temporary that has any. */
export type Live = Map<number, number>;

function include(live: Live, more: Live): boolean {
  let grew = false;
  for (const [index, lanes] of more) {
    const before = live.get(index) ?? 0;
    if (lanes & ~before) grew = true;
    live.set(index, before | lanes);
  }
  return grew;
}

/**
 * Walks backwards until nothing changes, and gives what is live at each BGNLOOP. `needed` is told which lanes of a
 * step's result are live, and gives the step as it will then stand.
 */
export function liveAtLoops(
  steps: readonly Step[],
  needed: (step: Step, lanes: number) => Step | undefined = (step) => step,
): Map<Step, Live> {
  const byEnd = new Map<Step, Live>();
  const byStart = new Map<Step, Live>();
  for (let changed = true; changed; ) {
    changed = false;
    let live: Live = new Map();
    const otherPaths: Live[] = [];
    const loops: { head: Live; exit: Live }[] = [];
    const read = (register: Register, lanes: number): unknown =>
      isTemporary(register) && live.set(register.index, (live.get(register.index) ?? 0) | lanes);
    for (const original of steps.toReversed()) {
      const { opcode, destination } = original;
      const loop = loops[loops.length - 1];
      let step: Step | undefined = original;
      if (destination && isTemporary(destination)) {
        const after = live.get(destination.index) ?? 0;
        step = needed(original, after & destination.mask);
        if (after & ~destination.mask) live.set(destination.index, after & ~destination.mask);
        else live.delete(destination.index);
      } else if (opcode === 'ENDIF') otherPaths.push(new Map(live));
      else if (opcode === 'ELSE') [live] = otherPaths.splice(-1, 1, live);
      else if (opcode === 'IF' || opcode === 'UIF') include(live, otherPaths.pop() as Live);
      else if (opcode === 'BRK') live = new Map(loop.exit);
      else if (opcode === 'CONT') live = new Map(loop.head);
      else if (opcode === 'ENDLOOP') {
        const head = byEnd.get(original) ?? new Map();
        byEnd.set(original, head);
        loops.push({ head, exit: live });
        live = new Map(head);
      } else if (opcode === 'BGNLOOP') {
        if (include(loop.head, live)) changed = true;
        byStart.set(original, loop.head);
        loops.pop();
      }
      if (step) forEachRead(step, read);
    }
  }
  return byStart;
}

/** Narrows each write of a temporary to the lanes that are read later, and drops those with none. */
export function removeDeadLanes(steps: readonly Step[], unit: RegisterUnit): Step[] {
  const changed = new Map<Step, Step | undefined>();
  liveAtLoops(steps, (step, lanes) => {
    const keepsMask =
      lanes === step.destination?.mask || isWide(step) || (step.target && unit.textureUnit?.swizzles === false);
    const narrowed = lanes ? (keepsMask ? step : masked(step, lanes)) : undefined;
    changed.set(step, narrowed);
    return narrowed;
  });
  return steps.flatMap((step) => (changed.has(step) ? (changed.get(step) ?? []) : step));
}
