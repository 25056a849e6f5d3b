// Which lanes of which temporaries are still to be read, through branches and loops.

import type { Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { forEachRead, isTemporary, masked, pairsLanes, type Step } from '../steps/step.ts';

/** The live lanes of each temporary that has any. */
type Live = Map<number, number>;

/** What is live during a walk backwards. A branch costs only as much as changes inside it, however much is live. */
class Walk {
  readonly live: Live = new Map();
  /** For each open IF, the temporaries changed since its ENDIF, with their lanes there and at the start of its ELSE. */
  readonly #branches: { atEnd: Live; atElse: Live }[] = [];

  get(index: number): number {
    return this.live.get(index) ?? 0;
  }

  set(index: number, lanes: number): void {
    const atEnd = this.#branches.at(-1)?.atEnd;
    if (atEnd && !atEnd.has(index)) atEnd.set(index, this.get(index));
    if (lanes) this.live.set(index, lanes);
    else this.live.delete(index);
  }

  jumpFrom(target: Live): void {
    for (const index of [...this.live.keys(), ...target.keys()]) this.set(index, target.get(index) ?? 0);
  }

  passEndIf(): void {
    this.#branches.push({ atEnd: new Map(), atElse: new Map() });
  }

  passElse(): void {
    const { atEnd, atElse } = this.#branches[this.#branches.length - 1];
    for (const [index, lanes] of atEnd) {
      atElse.set(index, this.get(index));
      this.set(index, lanes);
    }
  }

  passIf(): void {
    const [{ atEnd, atElse }] = this.#branches.splice(-1);
    for (const [index, lanes] of atEnd) {
      const either = this.get(index) | (atElse.get(index) ?? lanes);
      // The branch around this one must see it change from what it was at the ENDIF.
      this.live.set(index, lanes);
      this.set(index, either);
    }
  }
}

/**
 * Walks backwards until nothing changes, and gives what is live at each BGNLOOP. `needed` is told which lanes of a
 * step's result are live, and gives the step as it will then stand.
 */
export function liveAtLoops(
  steps: readonly Step[],
  needed?: (step: Step, lanes: number) => Step | undefined,
): Map<Step, Live> {
  const byEnd = new Map<Step, Live>();
  const byStart = new Map<Step, Live>();
  for (let changed = needed || steps.some(({ opcode }) => opcode === 'BGNLOOP'); changed; ) {
    changed = false;
    const walk = new Walk();
    const loops: { head: Live; exit: Live }[] = [];
    const read = (register: Register, lanes: number): unknown =>
      isTemporary(register) && walk.set(register.index, walk.get(register.index) | lanes);
    for (const original of steps.toReversed()) {
      const { opcode, destination } = original;
      const loop = loops[loops.length - 1];
      let step: Step | undefined = original;
      if (destination && isTemporary(destination)) {
        const after = walk.get(destination.index);
        if (needed) step = needed(original, after & destination.mask);
        walk.set(destination.index, after & ~destination.mask);
      } else if (opcode === 'ENDIF') walk.passEndIf();
      else if (opcode === 'ELSE') walk.passElse();
      else if (opcode === 'IF' || opcode === 'UIF') walk.passIf();
      else if (opcode === 'BRK' || opcode === 'CONT') walk.jumpFrom(opcode === 'BRK' ? loop.exit : loop.head);
      else if (opcode === 'ENDLOOP') {
        const head = byEnd.get(original) ?? new Map();
        byEnd.set(original, head);
        loops.push({ head, exit: new Map(walk.live) });
        walk.jumpFrom(head);
      } else if (opcode === 'BGNLOOP') {
        // What is live only ever grows from one walk to the next.
        for (const [index, lanes] of walk.live) {
          if (lanes !== loop.head.get(index)) changed = true;
          loop.head.set(index, lanes);
        }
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
      lanes === step.destination?.mask || pairsLanes(step) || (step.target && unit.textureUnit?.swizzles === false);
    const narrowed = lanes ? (keepsMask ? step : masked(step, lanes)) : undefined;
    changed.set(step, narrowed);
    return narrowed;
  });
  return steps.flatMap((step) => (changed.has(step) ? (changed.get(step) ?? []) : step));
}
