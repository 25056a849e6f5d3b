// What the address register does for an index by itself: it floors a float, and an operand adds a constant to it.

import type { Node } from '../../../ir/module.ts';
import type { Operation } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import { isOperation } from '../../../ir/simplify.ts';

/** The operands of a scalar operation, or none. An integer that a float holds is that float. */
function argumentsOf(node: Node | undefined, operation: Operation): readonly Node[] {
  if (node && isOperation(node, op.holdInt)) return argumentsOf(node.args[0], operation);
  return node && isOperation(node, operation) ? node.args : [];
}

/** Splits a constant from `least` to `most` off a scalar sum. */
export function splitBias(index: Node, least: number, most: number): [rest: Node, bias: number] {
  const [rest, constant] = argumentsOf(index, op.add);
  const bias = constant?.kind === 'constant' ? Number(constant.data[0]) : Number.NaN;
  return bias >= least && bias <= most ? [rest, bias] : [index, 0];
}

/** The float of which a scalar is the floor, whether or not the machine has that operation. */
function flooredFloat(index: Node): Node | undefined {
  const [whole = index] = argumentsOf(index, op.toInt);
  const [direct] = argumentsOf(whole, op.floor);
  const [minuend, negated] = argumentsOf(whole, op.add);
  const [subtrahend] = argumentsOf(negated, op.negate);
  const [fraction = subtrahend] = argumentsOf(subtrahend, op.saturate);
  return direct ?? (argumentsOf(fraction, op.fract)[0] === minuend ? minuend : undefined);
}

/** The same, for a scalar that may be one lane of a vector. */
export function flooredLane(index: Node, lane = 0): [float: Node, lane: number] | undefined {
  if (index.kind === 'swizzle') return flooredLane(index.args[0], index.data[lane]);
  if (isOperation(index, op.holdInt)) return flooredLane(index.args[0], lane);
  const float = flooredFloat(index);
  return float && [float, lane];
}
