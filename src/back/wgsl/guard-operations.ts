// WGSL rejects some constant operands that GLSL merely leaves undefined, and takes one bit field for all lanes.
// Each such operation, and each that needs a guard, is written another way here, with the result that its evaluator
// gives.

import type { Builder } from '../../ir/builder.ts';
import { Copier } from '../../ir/copy.ts';
import { type Module, type Node, type NodeOf, shapeOf } from '../../ir/module.ts';
import type { Lane, Operation, Overload } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isRepeated } from '../../ir/queries.ts';
import { isReal, isSmall } from '../../ir/scalars.ts';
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
  const start = b.min(b.convert('uint', offset), 32);
  const bounds = [start, b.min(b.convert('uint', size), b.subtract(32, start))];
  return b.operate(overload, [...values, ...bounds.map((bound) => b.convert(shapeOf(offset).scalar, bound))]);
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

const hasLane = (node: Node, test: (lane: Lane, index: number) => boolean): boolean =>
  node.kind === 'constant' && node.data.some(test);

const comparedConstants = (first: Node, second: Node, test: (x: Lane, y: Lane) => boolean): boolean =>
  second.kind === 'constant' && hasLane(first, (lane, index) => test(lane, second.data[index]));

/** Dividing by 1 gives what WGSL makes of a divisor that is zero at run time. */
const constantZeroDivisor: Guard = {
  isNeeded: ({ scalar }, { 1: divisor }) => !isReal(scalar) && hasLane(divisor, (lane) => lane === 0),
  rewrite: (b, overload, [x, divisor]) => b.operate(overload, [x, b.select(b.equal(divisor, 0), 1, divisor)]),
};

/** A variable is never a constant expression, whatever it holds. */
const hidingSecond = (isNeeded: Guard['isNeeded']): Guard => ({
  isNeeded,
  rewrite: (b, overload, args) => b.operate(overload, args.with(1, b.load(b.temporary('operand', args[1])))),
});

/**
 * By the operation that each is a variant of, the guards of WGSL's own. Those need one only where an operand such as
 * `x * 0` has been simplified to a constant that WGSL rejects.
 */
const VARIANT_GUARDS = new Map<Operation, Guard>([
  [op.divide, constantZeroDivisor],
  [op.remainder, constantZeroDivisor],
  [op.bitfieldExtract, oneBitField],
  [op.bitfieldInsert, oneBitField],
  [op.clamp, hidingSecond((_, args) => comparedConstants(args[1], args[2], (low, high) => low > high))],
  [op.smoothstep, hidingSecond((_, args) => comparedConstants(args[0], args[1], (start, end) => start === end))],
  [
    op.ldexp,
    hidingSecond(({ scalar }, args) => hasLane(args[1], (exponent) => exponent > (isSmall(scalar) ? 16 : 128))),
  ],
]);

const guardOf = ({ operation }: Overload): Guard | undefined =>
  operation.variantOf ? VARIANT_GUARDS.get(operation.variantOf) : WGSL_GUARDS.get(operation);

const needsGuard = ({ data, args }: NodeOf<'operation'>): boolean => guardOf(data)?.isNeeded(data, args) ?? false;

function emitGuarded(b: Builder, overload: Overload, args: readonly Node[]): Node {
  const guard = guardOf(overload);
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
