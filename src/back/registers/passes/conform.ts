// Rewrites the steps that the unit cannot encode, by splitting them by lane or by going through a temporary.

import type { Opcode } from '../../../ir/instruction-set.ts';
import type { Destination } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits, resultFits, sourceFits } from '../steps/fits.ts';
import { modify, narrowed, sourceIn, splatSource } from '../steps/sources.ts';
import {
  ALL,
  destinationIn,
  isDerivative,
  isLanewise,
  keyOf,
  lanesReadOf,
  newStep,
  positionsRead,
  type Step,
  type StepSource,
  writeMask,
} from '../steps/step.ts';
import { freshTemporaries } from '../steps/temporaries.ts';

/** Every set of lanes, the largest first. */
const SUBSETS = [15, 7, 11, 13, 14, 3, 5, 6, 9, 10, 12, 1, 2, 4, 8];

/** Afterwards every step that `chosen` accepts fits the unit. */
export function conform(steps: readonly Step[], unit: RegisterUnit, chosen: (step: Step) => boolean): Step[] {
  const fresh = freshTemporaries(steps);

  const throughTemporary = (step: Step, destination: Destination): Step[] => {
    const temporary = fresh();
    const whole = step.target && unit.textureUnit?.swizzles === false;
    const inner = { ...step, destination: destinationIn(temporary, whole ? ALL : destination.mask), saturate: false };
    const move = (opcode: Opcode, to: Destination, ...rest: StepSource[]): Step =>
      newStep(opcode, to, [sourceIn(temporary), ...rest], step.span);
    const rest =
      step.saturate && !unit.saturate
        ? [move('MAX', inner.destination, splatSource(0)), move('MIN', destination, splatSource(1))]
        : [{ ...move('MOV', destination), saturate: step.saturate }];
    return [inner, ...rest].flatMap(rewrite);
  };

  const copyOperand = (step: Step, index: number): Step[] => {
    const source = step.sources[index];
    const temporary = destinationIn(fresh(), positionsRead(step, index));
    const bare = { ...source, absolute: false, negate: 0 };
    const byMaximum = source.absolute && !unit.absolute;
    const copy = byMaximum
      ? newStep('MAX', temporary, [bare, modify(bare, false, ALL)], step.span)
      : newStep('MOV', temporary, [source], step.span);
    const reader = modify(sourceIn(temporary), false, byMaximum ? source.negate : 0);
    const text = JSON.stringify(source);
    const sources = step.sources.map((other, at) =>
      positionsRead(step, at) === temporary.mask && JSON.stringify(other) === text ? reader : other,
    );
    return [copy, { ...step, sources }].flatMap(rewrite);
  };

  const rewrite = (step: Step): Step[] => {
    if (fits(step, unit)) return [step];
    const destination = step.destination as Destination;
    if (!resultFits(step, unit)) return throughTemporary(step, destination);
    const unfit = step.sources.findIndex((_, index) => !sourceFits(step, index, unit));
    if (!isLanewise(step) || isDerivative(step) || (unit.extendedMove && step.opcode !== 'MOV')) {
      return copyOperand(step, unfit);
    }
    const parts: Step[] = [];
    for (let left = writeMask(step), written = 0; left; ) {
      const mask = SUBSETS.find((subset) => !(subset & ~left) && fits(narrowed(step, subset), unit));
      if (!mask)
        return copyOperand(
          step,
          step.sources.findIndex((source) => source.absolute),
        );
      const next = narrowed(step, mask);
      if (lanesReadOf(next, keyOf(destination)) & written) return throughTemporary(step, destination);
      parts.push(next);
      left ^= mask;
      written |= mask;
    }
    return parts;
  };

  return steps.flatMap((step) => (chosen(step) ? rewrite(step) : step));
}
