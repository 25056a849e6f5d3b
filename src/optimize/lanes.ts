// Values taken lane by lane and member by member, for the passes that choose between two of them.

import type { Builder } from '../ir/builder.ts';
import { type Node, shapeOf } from '../ir/module.ts';
import { isScalarOrVector, range } from '../ir/types.ts';

/** Lane i of `part` goes to lane `lanes[i]` of the vector. */
export function replaceLanes(b: Builder, vector: Node, part: Node, lanes: readonly number[]): Node {
  if (lanes.length === shapeOf(vector).rows && lanes.every((lane, index) => lane === index)) return part;
  const pick = (lane: number): Node =>
    lanes.includes(lane) ? b.extract(part, lanes.indexOf(lane)) : b.extract(vector, lane);
  return b.vector(...range(shapeOf(vector).rows).map(pick));
}

/** Puts together two scalars or vectors. `join` is given only the lanes in which they differ. */
export function joinLanes(b: Builder, x: Node, y: Node, join: (x: Node, y: Node) => Node): Node {
  if (x === y) return x;
  const lanes = range(shapeOf(x).rows).filter((lane) => b.extract(x, lane) !== b.extract(y, lane));
  return lanes.length ? replaceLanes(b, x, join(b.swizzle(x, lanes), b.swizzle(y, lanes)), lanes) : x;
}

/** `condition ? x : y` for values of any type. */
export function choose(b: Builder, condition: Node, x: Node, y: Node): Node {
  if (isScalarOrVector(x.type)) return joinLanes(b, x, y, (first, second) => b.select(condition, first, second));
  const members = b.members(x).map((member, index) => choose(b, condition, member, b.extract(y, index)));
  return b.construct(x.type, members);
}
