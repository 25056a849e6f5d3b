// The fragment unit does not notice by itself that a value is not ready yet. These set the bits that make it wait.

import {
  type Cells,
  cellsPresubtracted,
  cellsRead,
  cellsWritten,
  type FragmentSlot,
  idleSlot,
  overlap,
  type TextureSlot,
  takesDerivative,
} from './slots.ts';

/** A presubtraction reads its registers a clock early, and a derivative reads those of other pixels. */
export const needsPause = (before: FragmentSlot, slot: FragmentSlot): boolean =>
  before.kind !== 'texture' && (takesDerivative(slot) || overlap(cellsPresubtracted(slot), cellsWritten(before)));

/** Flow control has no bit for a pause, so there an idle slot comes between. */
export const addPauses = (slots: readonly FragmentSlot[]): FragmentSlot[] =>
  slots.flatMap((slot, at) => {
    const next = slots[at + 1];
    if (!next || !needsPause(slot, next)) return slot;
    return slot.kind === 'arithmetic' ? { ...slot, pauses: true } : [slot, { ...idleSlot(next.span), pauses: true }];
  });

/**
 * The last read of each run takes the semaphore, and the first slot that touches a result waits for it. Flow control
 * waits too, so that no read is under way where paths part or meet.
 */
export function addTextureWaits(slots: readonly FragmentSlot[]): void {
  let unsignalled: Cells[] = [];
  let signalled: Cells[] = [];
  slots.forEach((slot, at) => {
    const touched = [...cellsRead(slot), ...cellsWritten(slot)];
    const before = slots[at - 1];
    if (before?.kind === 'texture' && (slot.kind !== 'texture' || overlap(touched, unsignalled))) {
      signal(before);
      [unsignalled, signalled] = [[], unsignalled];
    }
    const mustBeDone = slot.kind === 'flow' && signalled.length > 0;
    slot.awaitsTextures = mustBeDone || overlap(touched, signalled) || at === slots.length - 1;
    if (slot.awaitsTextures) signalled = [];
    if (slot.kind === 'texture') unsignalled.push(...cellsWritten(slot));
  });
}

/** There is one semaphore, so taking it means waiting for whoever has it. */
function signal(read: TextureSlot): void {
  read.signals = true;
  read.awaitsTextures = true;
}
