// WGSL rejects some constant operands that GLSL merely leaves undefined, and takes one bit field for all lanes.
// Each such operation is written another way here, with the result that its evaluator gives.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import type { Overload } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isRepeated } from '../../ir/queries.ts';
import { lanesOf } from '../../ir/simplify.ts';
import { range } from '../../ir/types.ts';

const isConstant = ({ kind }: Node): boolean => kind === 'constant';

const hasOneValue = (node: Node): boolean => node.type.kind === 'scalar' || isRepeated(node);

function bitField(b: Builder, overload: Overload, args: readonly Node[]): Node {
  const values = args.slice(0, -2);
  const [offset, size] = args.slice(-2);
  if (!hasOneValue(offset) || !hasOneValue(size)) {
    const lane = (index: number): Node[] => args.map((argument) => b.extract(argument, index));
    return b.vector(...range(shapeOf(offset).rows).map((index) => bitField(b, overload, lane(index))));
  }
  if (!isConstant(offset) || !isConstant(size)) return b.operate(overload, args);
  const start = b.min(b.toUint(offset), 32);
  return b.operate(overload, [...values, b.toInt(start), b.toInt(b.min(b.toUint(size), b.subtract(32, start)))]);
}

export function operateInWgsl(b: Builder, overload: Overload, args: readonly Node[]): Node {
  const { operation, scalar } = overload;
  if (operation === op.bitfieldExtract || operation === op.bitfieldInsert) return bitField(b, overload, args);
  if (args.length < 2 || args[1].kind !== 'constant') return b.operate(overload, args);
  const { 0: x, 1: y, 2: z } = args;
  if (operation === op.shiftLeft || operation === op.shiftRight) return b.operate(overload, [x, b.and(y, 31)]);
  if (operation === op.clamp && isConstant(z) && lanesOf(b.lessEqual(y, z)).includes(0)) return b.min(b.max(x, y), z);
  if ((operation === op.divide || operation === op.remainder) && scalar !== 'float' && lanesOf(y).includes(0)) {
    const isZero = b.equal(y, 0);
    return b.select(isZero, operation === op.divide ? -1 : x, b.operate(overload, [x, b.select(isZero, 1, y)]));
  }
  return b.operate(overload, args);
}
