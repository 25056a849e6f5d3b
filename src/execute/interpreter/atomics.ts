// What the atomic built-ins write, on memory and on images alike.

import type { Lane, LaneEvaluator } from '../../ir/operation.ts';
import { add, and, max, min, or, xor } from '../../ir/operations.ts';
import type { ScalarKind } from '../../ir/types.ts';

const OPERATIONS = { Add: add, Min: min, Max: max, And: and, Or: or, Xor: xor };

/** `name` is what follows `atomic`. */
export function atomicUpdate(name: string, scalar: ScalarKind, old: Lane, [first, second]: readonly Lane[]): Lane {
  if (name === 'Exchange') return first;
  if (name === 'CompSwap') return old === first ? second : old;
  const combine = OPERATIONS[name as keyof typeof OPERATIONS].overloads.get(scalar)?.lane as LaneEvaluator;
  return combine(old, first);
}
