// Where GLSL leaves a result undefined, the evaluators still give one. Lowered code must not lean on that answer, since
// a GPU may give another, so under `poison` such a result is replaced by noise.

import { fit, type Lane, type LaneEvaluator, type Overload } from '../../ir/operation.ts';
import { isLong, isReal, promotedKind } from '../../ir/scalars.ts';

type Test = (...lanes: number[]) => boolean;

const outsideWord = (offset: number, size: number): boolean => offset < 0 || size < 0 || offset + size > 32;

/** Tells the lanes on which the overload is undefined. Absent if there are none. */
export function undefinedWhen({ operation, scalar, result }: Overload): Test | undefined {
  // No target has 64-bit integers, so those on the way down are lowbeam's own, which have every answer.
  if (isLong(scalar) || isLong(result)) return undefined;
  switch (operation.name) {
    case 'shiftLeft':
    case 'shiftRight':
      return (_, count) => count >= 32;
    case 'divide':
      return isReal(scalar) ? undefined : (x, y) => y === 0 || (x === -0x80000000 && y === -1);
    case 'remainder':
      return (x, y) => x < 0 || y <= 0;
    case 'toInt':
    case 'floorToInt':
      return promotedKind(scalar) === 'float' ? (x) => !(x >= -0x80000000 && x < 0x80000000) : undefined;
    case 'toUint':
      return promotedKind(scalar) === 'float' ? (x) => !(x >= 0 && x < 0x100000000) : undefined;
    case 'bitfieldExtract':
      return (_, offset, size) => outsideWord(offset, size);
    case 'bitfieldInsert':
      return (_base, _inserted, offset, size) => outsideWord(offset, size);
    default:
      return undefined;
  }
}

/** The overload's evaluator, but for a result that is never the right one wherever `isUndefined` holds. */
export function poisoned(overload: Overload, isUndefined: Test): LaneEvaluator {
  const evaluate = overload.lane as LaneEvaluator;
  const finish = fit[overload.result];
  let noise = 1;
  return (x, y, z, w): Lane => {
    const right = evaluate(x, y, z, w);
    if (!isUndefined(x as number, y as number, z as number, w as number)) return right;
    noise = Math.imul(noise, 1664525) + 1013904223;
    return finish((right as number) ^ (noise ^ (noise >>> 15) || 1));
  };
}
