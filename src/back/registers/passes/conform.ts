// Rewrites the steps that the unit cannot encode, by splitting them by lane or by going through a temporary.

import type { Destination, Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits, registersRead, resultFits, sourceFits } from '../encoding.ts';
import { modify, narrowed, plain, splat } from '../sources.ts';
import {
  ALL,
  destinationIn,
  isDerivative,
  isLanewise,
  keyOf,
  lanesRead,
  lanesReadOf,
  mapBlocks,
  maskOf,
  newStep,
  positionsRead,
  type Source,
  type Step,
  sameRegister,
} from '../steps.ts';
import { freshTemporaries } from '../temporaries.ts';

/** Every set of lanes, the largest first. */
const SUBSETS = [15, 7, 11, 13, 14, 3, 5, 6, 9, 10, 12, 1, 2, 4, 8];

/** Afterwards every step that `chosen` accepts fits the unit. */
export function conform(steps: readonly Step[], unit: RegisterUnit, chosen: (step: Step) => boolean): Step[] {
  const fresh = freshTemporaries(steps);

  const throughTemporary = (step: Step, destination: Destination): Step[] => {
    const temporary = fresh();
    const whole = step.target && unit.textureUnit?.swizzles === false;
    const inner = { ...step, destination: destinationIn(temporary, whole ? ALL : destination.mask), saturate: false };
    const move = (opcode: string, to: Destination, ...rest: Source[]): Step =>
      newStep(opcode, to, [plain(temporary), ...rest], step.span);
    const rest =
      step.saturate && !unit.saturate
        ? [move('MAX', inner.destination, splat(0)), move('MIN', destination, splat(1))]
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
    const reader = modify(plain(temporary), false, byMaximum ? source.negate : 0);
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
    for (let left = maskOf(step), written = 0; left; ) {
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

/** How many steps a copy made for a port stays in use, which bounds the temporaries that such copies hold. */
const COPY_LIFE = 40;

/** Afterwards no step reads two registers through one port. One copy serves all the steps near it. */
export function separatePorts(steps: readonly Step[], unit: RegisterUnit): Step[] {
  const fresh = freshTemporaries(steps);
  const rivalsIn = (step: Step): Source[][] =>
    (unit.singlePort ?? []).map((file) => registersRead(step, file)).filter((rivals) => rivals.length > 1);
  return mapBlocks(steps, (block) => {
    const conflicts = new Map<number, number>();
    const count = (register: Register, change: number): unknown =>
      conflicts.set(keyOf(register), (conflicts.get(keyOf(register)) ?? 0) + change);
    for (const source of block.flatMap(rivalsIn).flat()) count(source, 1);
    const copies = new Map<number, { to: Destination; at: number }>();
    return block.flatMap((step, at) => {
      const moves: Step[] = [];
      const copyOf = (source: Source): Destination | undefined => {
        const copy = copies.get(keyOf(source));
        return copy && !source.indirect && at - copy.at < COPY_LIFE ? copy.to : undefined;
      };
      const worth = (source: Source): number =>
        source.indirect ? 0 : copyOf(source) ? block.length : (conflicts.get(keyOf(source)) ?? 0);
      for (const rivals of rivalsIn(step)) {
        for (const rival of rivals.toSorted((a, b) => worth(a) - worth(b)).slice(1)) {
          const known = copyOf(rival);
          const to = known ?? destinationIn(fresh(), 0);
          if (!known) moves.push(newStep('MOV', to, [plain(rival)], step.span));
          if (!known && !rival.indirect) copies.set(keyOf(rival), { to, at });
          step.sources = step.sources.map((source, index) => {
            if (rival.indirect ? source !== rival : !sameRegister(source, rival)) return source;
            to.mask |= lanesRead(source, positionsRead(step, index));
            return { ...plain(to), swizzle: source.swizzle, absolute: source.absolute, negate: source.negate };
          });
        }
        for (const rival of rivals) count(rival, -1);
      }
      return [...moves, step];
    });
  });
}
