// Compiles one operation to an action.

import { type NodeOf, shapeOf } from '../../ir/module.ts';
import type { LaneEvaluator, Overload } from '../../ir/operation.ts';
import { add, dot2, dot3, dot4, multiply } from '../../ir/operations.ts';
import { isSmall, type ScalarKind } from '../../ir/scalars.ts';
import type { Action, Batch, Slots } from './batch.ts';
import { type Kernel, kernelFor } from './kernels.ts';
import { poisoned, undefinedWhen } from './poison.ts';
import { scalarCount } from './scalars.ts';

const DOTS = [dot2, dot3, dot4];

export function compileOperation(
  batch: Batch,
  node: NodeOf<'operation'>,
  result: Slots,
  operands: readonly Slots[],
  poison: boolean,
): Action[] {
  const overload = node.data;
  if (DOTS.includes(overload.operation) && !isSmall(overload.scalar))
    return [compileDot(batch, overload.scalar, result[0], operands)];
  const { whole } = overload;
  if (whole) {
    const types = node.args.map(shapeOf);
    const compute = (invocation: number): void => {
      const read = (slots: Slots, index: number): number[] =>
        slots.map((slot) => batch.view(types[index].scalar)[slot + invocation] as number);
      const results = batch.view(overload.result);
      for (const [index, lane] of whole(operands.map(read), types).entries())
        results[result[index] + invocation] = lane;
    };
    return [batch.forActive(compute)];
  }
  const isUndefined = poison && !hasSafeCount(node) ? undefinedWhen(overload) : undefined;
  const kernel = isUndefined ? undefined : kernelFor(overload);
  const evaluate = isUndefined ? poisoned(overload, isUndefined) : (overload.lane as LaneEvaluator);
  return result.map((to, lane) => {
    const [x, y = x, z = x, w = x] = operands.map((slots) => slots[lane]);
    if (kernel) return () => kernel(batch.cells, batch.count, to, x, y, z);
    if (overload.operation.derivative) return differentiate(batch, overload.operation.name, to, x);
    return evaluateActive(batch, overload, evaluate, [to, x, y, z, w]);
  });
}

/** The one operation on whole vectors that inner loops are full of. It rounds at each step, as its evaluator does. */
function compileDot(batch: Batch, scalar: ScalarKind, sum: number, [left, right]: readonly Slots[]): Action {
  const [times, plus] = [multiply, add].map(({ overloads }) => kernelFor(overloads.get(scalar) as Overload) as Kernel);
  const [product] = batch.reserve(1);
  return () => {
    const { cells, count } = batch;
    times(cells, count, sum, left[0], right[0], 0);
    for (let lane = 1; lane < left.length; lane++) {
      times(cells, count, product, left[lane], right[lane], 0);
      plus(cells, count, sum, sum, product, 0);
    }
  };
}

/** A shift by a small constant needs no guard, and so keeps its kernel. */
function hasSafeCount({ data, args: [, count] }: NodeOf<'operation'>): boolean {
  return data.operation.name.startsWith('shift') && count.kind === 'constant' && count.data.every((lane) => lane < 32);
}

function evaluateActive(batch: Batch, overload: Overload, evaluate: LaneEvaluator, [to, x, y, z, w]: Slots): Action {
  const [first, second = first, third = first, fourth = first] = overload.operands;
  return () => {
    const results = batch.view(overload.result);
    const xs = batch.view(first);
    const ys = batch.view(second);
    const zs = batch.view(third);
    const ws = batch.view(fourth);
    const { members, size } = batch.active;
    for (let index = 0; index < size; index++) {
      const at = members[index];
      results[to + at] = evaluate(xs[x + at], ys[y + at], zs[z + at], ws[w + at]);
    }
  };
}

function differentiate(batch: Batch, name: string, to: number, from: number): Action {
  const along = (invocation: number, axis: number): number =>
    batch.derivative(from, invocation, axis, name.endsWith('Coarse'));
  return batch.forActive((invocation) => {
    batch.cells[to + invocation] = name.startsWith('fwidth')
      ? Math.fround(Math.abs(along(invocation, 0)) + Math.abs(along(invocation, 1)))
      : along(invocation, name.startsWith('dFdx') ? 0 : 1);
  });
}

/** One for each lane of the result, and none for what only renames bits. */
export function operationCount({ data: { key, operation }, type }: NodeOf<'operation'>): number {
  const renames = ['toInt.uint', 'toUint.int', 'floatBitsToUint.float', 'uintBitsToFloat.uint'].includes(key);
  return renames || operation.isPart || operation.parts ? 0 : scalarCount(type);
}
