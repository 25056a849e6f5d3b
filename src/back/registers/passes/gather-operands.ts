// Where steps with one opcode fill the lanes of one register from different narrow temporaries, moves those into one
// temporary too, so that the steps can merge. Going backwards, that exposes the steps which compute them in turn.
// It changes no value, and `Temporaries` parts again whatever did not merge.

import {
  ALL,
  isScalar,
  isTemporary,
  keyOf,
  lanesIn,
  type Step,
  type StepSource,
  sameRegister,
  writeMask,
} from '../steps/step.ts';
import { mapLanes, type Temporaries } from '../steps/temporaries.ts';

/** `usable` has the lanes that one merged step may write. */
export function gatherOperands(steps: readonly Step[], temporaries: Temporaries, usable: number): void {
  const count = (lanes: number): number => lanesIn(lanes).length;
  // On a paired unit, a scalar opcode that writes x, y or z takes both halves.
  const isMovable = (source: StepSource): boolean =>
    isTemporary(source) && (usable === ALL || !temporaries.writers(source).some(isScalar));
  const together = (a: StepSource, b: StepSource): boolean =>
    a.words || b.words ? !a.words === !b.words : sameRegister(a, b);
  const canJoin = (a: StepSource, b: StepSource): boolean =>
    a.absolute === b.absolute &&
    isMovable(a) &&
    isMovable(b) &&
    count(temporaries.lanes(a)) + count(temporaries.lanes(b)) <= count(usable);

  const gather = (host: Step, guest: Step): void => {
    const pair = (index: number): [StepSource, StepSource] => [host.sources[index], guest.sources[index]];
    const apart = [...host.sources.keys()].filter((index) => !together(...pair(index)));
    if (!apart.every((index) => canJoin(...pair(index)))) return;
    for (const index of apart) {
      const [a, b] = pair(index);
      if (sameRegister(a, b)) continue;
      // Lanes that match the result's need no swizzle.
      if (temporaries.lanes(a) & ~usable && count(temporaries.lanes(a)) === 1) temporaries.shift(a, writeMask(host));
      const [lanes, free] = [temporaries.lanes(b), usable & ~temporaries.lanes(a)];
      const place = [free & writeMask(guest), free].find((candidate) => count(candidate) >= count(lanes));
      if (!place || !temporaries.commit(temporaries.planMove(b, a, mapLanes(lanes, place)))) return;
    }
  };

  const hosts = new Map<string, Step>();
  for (const step of steps.toReversed()) {
    const key = `${step.opcode} ${step.saturate} ${step.destination && keyOf(step.destination)}`;
    const host = hosts.get(key);
    if (host && !(writeMask(host) & writeMask(step))) gather(host, step);
    else hosts.set(key, step);
  }
}
