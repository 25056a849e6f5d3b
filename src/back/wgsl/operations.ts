// WGSL rejects some constant operands that GLSL merely leaves undefined, and takes one bit field for all lanes.
// Each such operation, and each that needs a guard, is written another way here, with the result that its evaluator
// gives.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import type { Overload } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isRepeated } from '../../ir/queries.ts';
import { range } from '../../ir/types.ts';
import { guardFor } from '../source/guards.ts';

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
  const { operation } = overload;
  if (operation === op.bitfieldExtract || operation === op.bitfieldInsert) return bitField(b, overload, args);
  const isShift = operation === op.shiftLeft || operation === op.shiftRight;
  if (isShift && isConstant(args[1])) return b.operate(overload, [args[0], b.and(args[1], 31)]);
  return guardFor(overload, args)?.rewrite(b, overload, args) ?? b.operate(overload, args);
}
