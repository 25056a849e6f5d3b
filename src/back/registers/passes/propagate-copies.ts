// Makes each reader of a move's result read what was moved, lane by lane, where the unit can encode that for free.
// The moves stay, for dead-lane removal to drop.

import { closesBlock, opensBlock } from '../../../ir/instruction-set.ts';
import { type Destination, ZERO } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { portConflicts, sourceFits } from '../steps/fits.ts';
import { blend, modify, reswizzle, settle, splatSource, uniformValue } from '../steps/sources.ts';
import {
  flowOf,
  isTemporary,
  keyOf,
  lanesIn,
  lanesReadOf,
  mapStraightRuns,
  pairsLanes,
  positionsRead,
  readsFloats,
  type Step,
  type StepSource,
  writeMask,
} from '../steps/step.ts';

interface Scope {
  open: boolean;
  /** Where the innermost loop around it starts. */
  loop: number;
}

interface Copy {
  source: StepSource;
  at: number;
  scope: Scope;
}

/** The source that a step only passes on in one lane. */
function copiedInto(
  { opcode, sources, saturate, scale }: Step,
  lane: number,
  unit: RegisterUnit,
): StepSource | undefined {
  if (saturate || scale !== 1) return undefined;
  if (opcode === 'MOV') return sources[0];
  // On a unit that swizzles in constants, a move is itself a sum with 0 or a product with 1.
  if (!unit.swizzleConstants.length || (opcode !== 'ADD' && opcode !== 'MUL')) return undefined;
  const neutral = sources.findIndex(
    (source) => uniformValue(settle(source, 1 << lane), 1 << lane) === +(opcode === 'MUL'),
  );
  return neutral < 0 ? undefined : sources[1 - neutral];
}

export function propagateCopies(steps: readonly Step[], unit: RegisterUnit): void {
  // All three are keyed by register and lane.
  const copies = new Map<number, Copy>();
  const latestWrite = new Map<number, number>();
  const finalWrite = new Map<number, number>();
  steps.forEach(({ destination }, at) => {
    if (destination) for (const lane of lanesIn(destination.mask)) finalWrite.set(keyOf(destination) * 4 + lane, at);
  });
  const scopes: Scope[] = [{ open: true, loop: -1 }];

  /** What a lane holds a copy of, at the same position. */
  const original = (reader: StepSource, lane: number): StepSource | undefined => {
    const cell = keyOf(reader) * 4 + lane;
    const copy = copies.get(cell);
    if (!copy?.scope.open) return undefined;
    const { source, at } = copy;
    // Inside a loop that the move is not in, a write further down also comes before the read.
    const writes = copy.scope.loop === scopes[scopes.length - 1].loop ? latestWrite : finalWrite;
    const stored = !source.words && source.swizzle[lane] < ZERO;
    const overwritten = stored && (writes.get(keyOf(source) * 4 + source.swizzle[lane]) ?? -1) >= at;
    return overwritten || writes.get(cell) !== at ? undefined : source;
  };

  const forward = (step: Step, index: number): StepSource | undefined => {
    const reader = step.sources[index];
    let whole: StepSource | undefined;
    let done = 0;
    for (const position of lanesIn(positionsRead(step, index))) {
      const pick = reader.swizzle[position];
      const source = pick < ZERO ? original(reader, pick) : splatSource(0);
      if (!source || (!readsFloats(step) && (source.absolute || source.negate))) return undefined;
      const part = settle(reswizzle(source, reader.swizzle), 1 << position);
      whole = whole ? blend(whole, done, part, 1 << position, unit) : part;
      if (!whole) return undefined;
      done |= 1 << position;
    }
    if (readsFloats(step)) return whole && modify(whole, reader.absolute, reader.negate);
    return whole && { ...whole, absolute: reader.absolute, negate: reader.negate };
  };

  steps.forEach((step, at) => {
    step.sources.forEach((reader, index) => {
      const source = isTemporary(reader) && !pairsLanes(step) && forward(step, index);
      if (!source || !sourceFits(step, index, unit, source)) return;
      const sources = step.sources.with(index, source);
      if (portConflicts({ ...step, sources }, unit) <= portConflicts(step, unit)) step.sources = sources;
    });
    const { destination } = step;
    const flow = flowOf(step);
    const { loop } = scopes[scopes.length - 1];
    if (closesBlock(flow)) (scopes.pop() as Scope).open = false;
    if (opensBlock(flow)) scopes.push({ open: true, loop: flow === 'loop' ? at : loop });
    for (const lane of lanesIn(writeMask(step))) {
      const cell = keyOf(destination as Destination) * 4 + lane;
      const source = isTemporary(destination as Destination) && copiedInto(step, lane, unit);
      latestWrite.set(cell, at);
      if (source && !source.indirect) copies.set(cell, { source, at, scope: scopes[scopes.length - 1] });
    }
  });
}

/** Drops each load of the address register that gives it the value which it has. */
export const dropRepeatedAddresses = (steps: readonly Step[]): Step[] =>
  mapStraightRuns(steps, (block) => {
    let held: { load: Step; text: string } | undefined;
    return block.filter((step) => {
      const { opcode, destination, sources } = step;
      if (destination?.file !== 'ADDR') {
        if (held && destination && lanesReadOf(held.load, keyOf(destination)) & destination.mask) held = undefined;
        return true;
      }
      const text = JSON.stringify([opcode, destination, reswizzle(sources[0], lanesIn(destination.mask))]);
      if (text === held?.text) return false;
      held = sources[0].indirect ? undefined : { load: step, text };
      return true;
    });
  });
