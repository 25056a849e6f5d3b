// Moves the writing of outputs behind the last texture read, for a unit that should write them only in its last node.

import type { Destination } from '../../../ir/registers.ts';
import { sourceIn } from '../steps/sources.ts';
import { destinationIn, isFetch, keyOf, lanesReadOf, newStep, type Step } from '../steps/step.ts';
import { freshTemporaries } from '../steps/temporaries.ts';

/** The code must be straight-line. A step whose operands change on the way writes a temporary, and a move follows. */
export function deferOutputs(steps: readonly Step[]): Step[] {
  const end = steps.findLastIndex(isFetch) + 1;
  const fresh = freshTemporaries(steps);
  const deferred: Step[] = [];
  const early = steps.slice(0, end).flatMap((step, at) => {
    if (step.destination?.file !== 'OUT') return step;
    const overwrites = ({ destination }: Step): boolean =>
      destination !== undefined && (lanesReadOf(step, keyOf(destination)) & destination.mask) !== 0;
    if (!steps.slice(at + 1, end).some(overwrites)) {
      deferred.push(step);
      return [];
    }
    const kept: Destination = destinationIn(fresh(), step.destination.mask);
    deferred.push(newStep('MOV', step.destination, [sourceIn(kept)], step.span));
    return { ...step, destination: kept };
  });
  return [...early, ...deferred, ...steps.slice(end)];
}
