// Where a result is only moved on, and to several places, computes it in each of them instead. That saves the step
// which made it. Outputs cannot be read back, so a position that is also passed on as a varying is such a result.

import type { Destination } from '../../../ir/registers.ts';
import { ZERO } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits, portConflicts } from '../steps/fits.ts';
import { IDENTITY, isLanewise, isTemporary, type Step, writeMask } from '../steps/step.ts';
import { moveResult, Temporaries } from '../steps/temporaries.ts';

/** The step that computes what `writer` does into the destination of `move`, if that only moves its result. */
function inPlaceOf(move: Step, writer: Step, unit: RegisterUnit): Step | undefined {
  const { opcode, destination, sources, saturate, block, position } = move;
  const mask = writeMask(move);
  if (opcode !== 'MOV' || destination?.file !== 'OUT' || block !== writer.block || position < writer.position)
    return undefined;
  const [{ swizzle, absolute, negate }] = sources;
  const map = IDENTITY.map((lane) => ((mask >> lane) & 1 ? swizzle[lane] : -1));
  if (saturate || absolute || negate & mask || map.some((pick) => pick >= ZERO)) return undefined;
  const moved = moveResult(writer, destination, map);
  return moved && fits(moved, unit) ? { ...moved, position } : undefined;
}

export function recompute(steps: readonly Step[], unit: RegisterUnit): Step[] {
  const temporaries = new Temporaries(steps, unit);

  const spreads = (writer: Step): boolean => {
    const result = writer.destination as Destination;
    if (!isLanewise(writer) || !isTemporary(result) || portConflicts(writer, unit)) return false;
    const plan = new Map<Step, Step>();
    for (const move of temporaries.accesses(result).filter((step) => step !== writer)) {
      const moved = inPlaceOf(move, writer, unit);
      if (!moved) return false;
      plan.set(move, moved);
    }
    const last = Math.max(...[...plan.keys()].map(({ position }) => position));
    const changesOnTheWay = writer.sources.some(
      (source) =>
        source.indirect ||
        temporaries.writers(source).some(({ position }) => position >= writer.position && position <= last),
    );
    if (changesOnTheWay) return false;
    temporaries.remove(writer);
    return temporaries.commit(plan);
  };

  return steps.filter((step) => !spreads(step));
}
