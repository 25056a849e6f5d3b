// Finds the conversions `int(x)` whose result cannot be negative, because the shader always uses it as an index. For
// those, floor(|x|) is the same, and an address register takes the floor for free. Skinning has one for each bone.

import { type Module, type Node, rootVariable, shapeOf } from '../../../ir/module.ts';
import * as op from '../../../ir/operations.ts';
import { isOperation } from '../../../ir/simplify.ts';

/** One lane of a float value. */
export type FloatLane = readonly [float: Node, lane: number];

/** Flattening computes their operands even where the source does not, as with `a[i]` in `i < 0 ? b : a[i]`. */
const CHOOSING = [op.select, op.selectNegative, op.and, op.or];

function convertedLane(index: Node, lane = 0): FloatLane | undefined {
  if (index.kind === 'swizzle') return convertedLane(index.args[0], index.data[lane]);
  return isOperation(index, op.toInt) && shapeOf(index.args[0]).scalar === 'float' ? [index.args[0], lane] : undefined;
}

/** Takes a flattened stage, and gives for each such index what it is converted from. */
export function findSureIndices({ entries: [{ body }] }: Module): Map<Node, FloatLane> {
  const indices = new Map<Node, FloatLane>();
  const evaluated = new Set(
    body.filter(({ kind, args }) => kind === 'store' && rootVariable(args[0]).storage === 'output'),
  );
  for (const node of evaluated) {
    if (CHOOSING.some((operation) => isOperation(node, operation))) continue;
    for (const argument of node.args) evaluated.add(argument);
    const converted = node.kind === 'access' && convertedLane(node.args[1]);
    if (converted) indices.set(node.args[1], converted);
  }
  return indices;
}
