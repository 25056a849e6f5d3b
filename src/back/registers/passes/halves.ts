// Prepares a program for a unit that issues an RGB operation and an alpha operation together.

import type { Span } from '../../../ir/diagnostics.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { HALVES, halvesUsed } from '../steps/addresses.ts';
import { narrowed, reswizzle, settle, sourceIn, uniformValue } from '../steps/sources.ts';
import {
  ALL,
  ALPHA,
  destinationIn,
  isDot,
  isFetch,
  isLanewise,
  isTemporary,
  keyOf,
  lanesIn,
  lanesReadOf,
  lanesWrittenOf,
  newStep,
  RGB,
  type Step,
} from '../steps/step.ts';
import { Temporaries } from '../steps/temporaries.ts';

/** The bit that IF tests is the file ADDR here, and its index says how the result is compared with zero. */
export const COMPARISONS = ['!=', '<', '>='] as const;

/** Gives each IF a step that sets the bit. Where a CMP only makes the condition, the bit comes from its test. */
export function setConditions(steps: readonly Step[], unit: RegisterUnit): Step[] {
  const temporaries = new Temporaries(steps, unit);
  return steps.flatMap((step) => {
    if (step.opcode !== 'IF') return step;
    const lane = step.sources[0].swizzle[0];
    let tested = reswizzle(step.sources[0], [0, 0, 0, 0]);
    let comparison: (typeof COMPARISONS)[number] = '!=';
    const [writer, another] = isTemporary(tested) && lane < 4 ? temporaries.writers(tested) : [];
    if (writer?.opcode === 'CMP' && !another && writer.block === step.block && !writer.saturate) {
      const [test, ...choices] = writer.sources;
      const [negative, otherwise] = choices.map((choice) => uniformValue(choice, 1 << lane));
      const intact = temporaries.writers(test).every(({ position }) => position < writer.position);
      if (intact && ((negative && otherwise === 0) || (otherwise && negative === 0))) {
        comparison = negative ? '<' : '>=';
        tested = settle(reswizzle(test, [lane, lane, lane, lane]), 1);
      }
    }
    const bit = destinationIn({ file: 'ADDR', index: COMPARISONS.indexOf(comparison) }, ALPHA);
    return [newStep('MOV', bit, [tested], step.span), { ...step, sources: [sourceIn(bit)] }];
  });
}

/** Splits each step that only happens to use both halves, so that each can find a partner of its own. */
export const splitHalves = (steps: readonly Step[]): Step[] =>
  steps.flatMap((step) => {
    const { destination } = step;
    if (!destination || !isLanewise(step) || halvesUsed(step) !== ALL) return step;
    const parts = HALVES.map((half) => narrowed(step, destination.mask & half));
    const key = keyOf(destination);
    return lanesReadOf(parts[1], key) & lanesWrittenOf(parts[0], key) ? step : parts;
  });

/**
 * Puts each scalar in w, where it takes neither the RGB half nor an RGB address, but for the result of a dot product,
 * which needs that half anyway.
 */
export function homeScalars(steps: readonly Step[], unit: RegisterUnit): void {
  const temporaries = new Temporaries(steps, unit);
  for (const step of steps) {
    const { destination } = step;
    if (!destination || !isTemporary(destination) || lanesIn(temporaries.lanes(destination)).length > 1) continue;
    const home = isDot(step) && step.opcode !== 'DP4' ? RGB : ALPHA;
    if (!(destination.mask & home)) temporaries.shift(destination, home);
  }
}

/** A node cannot end in a texture read, and a program without nodes ends in a slot of the kind that writes outputs. */
export function closeProgram(steps: Step[], { limits }: Machine, span: Span): void {
  const lastSlot = steps.slice(steps.at(-1)?.paired ? -2 : -1);
  const closes = (step: Step): boolean => (limits.indirections ? !isFetch(step) : step.destination?.file === 'OUT');
  if (!lastSlot.some(closes)) steps.push(newStep('NOP', undefined, [], span));
}
