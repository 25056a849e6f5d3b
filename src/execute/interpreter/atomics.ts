// What the atomic built-ins write, on memory and on images alike.

import type { Intrinsic } from '../../ir/intrinsic.ts';
import type { Lane, LaneEvaluator } from '../../ir/operation.ts';
import type { ScalarKind } from '../../ir/scalars.ts';

export function atomicUpdate(
  { update }: Intrinsic,
  scalar: ScalarKind,
  old: Lane,
  [first, second]: readonly Lane[],
): Lane {
  if (update === 'exchange') return first;
  if (update === 'compareExchange') return old === first ? second : old;
  const combine = update?.overloads.get(scalar)?.lane as LaneEvaluator;
  return combine(old, first);
}
