// Removes an addition whose every reader can have the unit's presubtract stage do it on the way in.

import { type Destination, ZERO } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits } from '../steps/fits.ts';
import { modify, reswizzle, uniformValue } from '../steps/sources.ts';
import {
  ALL,
  isTemporary,
  keyOf,
  lanesIn,
  lanesRead,
  lanesWrittenOf,
  type Step,
  type StepSource,
  writeMask,
} from '../steps/step.ts';
import { Temporaries } from '../steps/temporaries.ts';

/** 1 or -1 for a register that is read with one sign and nothing else done to it. */
function signOf(source: StepSource, mask: number): number | undefined {
  if (source.words || source.absolute || source.presubtract) return undefined;
  if (lanesIn(mask).some((position) => source.swizzle[position] >= ZERO)) return undefined;
  return source.negate & mask ? (~source.negate & mask ? undefined : -1) : 1;
}

/** The operand that gives what a step computes, if presubtract can. */
function asPresubtracted(step: Step, sums: boolean): StepSource | undefined {
  const mask = writeMask(step);
  const [first, second, third] = step.sources;
  if ((step.opcode !== 'ADD' && step.opcode !== 'MAD') || step.saturate || step.scale !== 1) return undefined;
  const [main, other] = first.words ? [second, first] : [first, second];
  const sign = signOf(main, mask);
  if (!sign) return undefined;
  const made = (presubtract: StepSource['presubtract'], outer: number, partner?: StepSource): StepSource => ({
    ...main,
    presubtract,
    partner,
    negate: outer < 0 ? ALL : 0,
  });
  const value = uniformValue(other, mask);
  if (third) {
    const addend = uniformValue(third, mask) ?? 0;
    return Math.abs(addend) === 1 && value === -2 * addend * sign ? made('bias', addend) : undefined;
  }
  if (value === -sign) return made('invert', value);
  if (!sums) return undefined;
  const { words } = other;
  const positions = lanesIn(mask);
  if (words) {
    const agree = (a: number): boolean =>
      positions.every((b) => main.swizzle[a] !== main.swizzle[b] || words[a] === words[b]);
    return positions.every(agree) ? made('add', sign, modify(other, false, sign < 0 ? ALL : 0)) : undefined;
  }
  const otherSign = signOf(other, mask);
  if (!otherSign || positions.some((position) => main.swizzle[position] !== other.swizzle[position])) return undefined;
  return made(sign === otherSign ? 'add' : 'subtract', sign, { ...other, negate: 0 });
}

/**
 * Without `sums` it takes only the forms with one input, which tie no lanes and take no second address. `isNarrow` says
 * that a register holds fewer bits than a presubtraction may give.
 */
export function presubtract(steps: readonly Step[], unit: RegisterUnit, sums: boolean, isNarrow: boolean): Step[] {
  const temporaries = new Temporaries(steps, unit);

  // The fraction of a small negative number is rounded, so x - fract(x) is whole only once it is rounded too.
  const isRoundedFraction = (source: StepSource): boolean =>
    isTemporary(source) &&
    temporaries
      .writers(source)
      .some(({ opcode, sources }) => opcode === 'FRC' && (!sources[0].absolute || sources[0].negate));

  const dissolves = (step: Step): boolean => {
    const operand = asPresubtracted(step, sums);
    const destination = step.destination as Destination;
    if (!operand || !isTemporary(destination) || temporaries.writers(destination).length > 1) return false;
    if (isNarrow && operand.partner && [operand, operand.partner].some(isRoundedFraction)) return false;
    const key = keyOf(destination);
    const lanes = lanesRead(operand, destination.mask);
    const overwrites = [operand, operand.partner].flatMap((input) =>
      input && isTemporary(input)
        ? temporaries.writers(input).filter((writer) => lanesWrittenOf(writer, keyOf(input)) & lanes)
        : [],
    );
    const plan = new Map<Step, Step>();
    for (const reader of temporaries.accesses(destination)) {
      if (reader === step) continue;
      if (reader.position < step.position || (reader.block !== step.block && overwrites.length)) return false;
      if (overwrites.some(({ position }) => position >= step.position && position < reader.position)) return false;
      const sources: StepSource[] = [];
      for (const source of reader.sources) {
        const reads = keyOf(source) === key;
        if (source.presubtract && (reads || keyOf(source.partner ?? source) === key)) return false;
        if (reads && source.swizzle.some((pick) => pick >= ZERO)) return false;
        sources.push(reads ? modify(reswizzle(operand, source.swizzle), source.absolute, source.negate) : source);
      }
      const changed = { ...reader, sources };
      if (!fits(changed, unit)) return false;
      plan.set(reader, changed);
    }
    temporaries.remove(step);
    return temporaries.commit(plan);
  };

  return steps.filter((step) => !dissolves(step));
}
