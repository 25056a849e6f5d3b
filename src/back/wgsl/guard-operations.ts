// WGSL rejects some constant operands that GLSL merely leaves undefined, and takes one bit field for all lanes.
// Each such operation, and each that needs a guard, is written another way here, with the result that its evaluator
// gives.

import type { Builder } from '../../ir/builder.ts';
import { Copier } from '../../ir/copy.ts';
import { type Module, type Node, type NodeOf, shapeOf } from '../../ir/module.ts';
import type { Operation, Overload } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isRepeated } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { range } from '../../ir/types.ts';
import { rewriteNodes } from '../../transform/patch.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { GUARDS, type Guard } from '../source/guards.ts';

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

const oneBitField: Guard = { isNeeded: () => true, rewrite: bitField };

const shortShift: Guard = {
  isNeeded: (_, { 1: count }) => count.kind === 'constant' && count.data.some((lane) => lane < 0 || lane > 31),
  rewrite: (b, overload, [value, count]) => b.operate(overload, [value, b.and(count, 31)]),
};

const WGSL_GUARDS = new Map<Operation, Guard>([
  ...GUARDS,
  [op.bitfieldExtract, oneBitField],
  [op.bitfieldInsert, oneBitField],
  [op.shiftLeft, shortShift],
  [op.shiftRight, shortShift],
]);

const needsGuard = ({ data, args }: NodeOf<'operation'>): boolean =>
  WGSL_GUARDS.get(data.operation)?.isNeeded(data, args) ?? false;

function emitGuarded(b: Builder, overload: Overload, args: readonly Node[]): Node {
  const guard = WGSL_GUARDS.get(overload.operation);
  return guard?.isNeeded(overload, args) ? guard.rewrite(b, overload, args) : b.operate(overload, args);
}

class FoldingGuarder extends Copier {
  protected override node(node: Node): Node | undefined {
    return node.kind === 'operation' ? emitGuarded(this.b, node.data, this.values(node.args)) : super.node(node);
  }
}

export function guardOperations(module: Module): Module {
  let folds = false;
  const guarded = rewriteNodes(module, summaryOf(module).operations.filter(needsGuard), (b, { data, args }) => {
    const value = emitGuarded(b, data, args);
    folds ||= isConstant(value);
    return value;
  });
  // `x / 0` is a constant. Its users must then fold too, or WGSL would evaluate them by its own, stricter rules.
  return folds ? removeDeadCode(new FoldingGuarder().module(module)) : guarded;
}
