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

/** `condition ? x : y` for values of any type. Only the lanes in which they differ are selected. */
export function choose(b: Builder, condition: Node, x: Node, y: Node): Node {
  if (x === y) return x;
  if (isScalarOrVector(x.type)) {
    const lanes = range(x.type.rows).filter((lane) => b.extract(x, lane) !== b.extract(y, lane));
    return lanes.length ? replaceLanes(b, x, b.select(condition, b.swizzle(x, lanes), b.swizzle(y, lanes)), lanes) : x;
  }
  const members = b.members(x).map((member, index) => choose(b, condition, member, b.extract(y, index)));
  return b.construct(x.type, members);
}
