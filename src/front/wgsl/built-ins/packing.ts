// The functions that pack lanes into a word, unpack them, or multiply them packed. Each has one signature, which is
// that of its operation.

import { shapeOf } from '../../../ir/module.ts';
import type { Operation, Overload, Sizes } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import type { ScalarKind } from '../../../ir/scalars.ts';
import * as wgsl from '../../../ir/wgsl-operations.ts';
import { numericType, type Scalar } from '../check/types.ts';
import { CONSTANT, computedValue, latestPhase, type Value } from '../check/value.ts';
import type { BuiltInCall, BuiltInTable } from './call.ts';
import { folded, restrictToHalves } from './numeric.ts';

const scalarOf = (kind: ScalarKind): Scalar => (kind === 'float' ? 'f32' : kind === 'int' ? 'i32' : 'u32');

function checkCall(call: BuiltInCall, operation: Operation): Value {
  const overload = operation.overloads.values().next().value as Overload;
  const types = (operation.sizes as Sizes)
    .operands(0, 0, 0)
    .map(([rows]) => numericType(scalarOf(overload.scalar), rows));
  if (call.args.length !== types.length) call.mismatch(`(${types.map(({ name }) => name).join(', ')})`);
  const nodes = types.map((type, index) => call.node(index, type));
  if (operation === wgsl.pack2x16float) restrictToHalves(call);
  const node = call.context.b.operate(overload, nodes);
  const scalar = scalarOf(overload.result);
  const phase = latestPhase(call.args);
  return phase === CONSTANT
    ? folded(call, scalar, node)
    : computedValue(numericType(scalar, shapeOf(node).rows), node, phase);
}

export function addPackingFunctions(table: BuiltInTable): void {
  const add = (operation: Operation, name = operation.name): unknown =>
    table.set(name, { check: (call) => checkCall(call, operation) });
  for (const each of [wgsl.pack4x8snorm, wgsl.pack4x8unorm, wgsl.pack2x16snorm, wgsl.pack2x16unorm]) add(each);
  for (const each of [wgsl.pack4xI8, wgsl.pack4xU8, wgsl.pack4xI8Clamp, wgsl.pack4xU8Clamp]) add(each);
  for (const each of [wgsl.pack2x16float, wgsl.unpack2x16float, wgsl.unpack4xI8, wgsl.unpack4xU8]) add(each);
  for (const each of [wgsl.dot4I8Packed, wgsl.dot4U8Packed]) add(each);
  add(op.unpackSnorm4x8, 'unpack4x8snorm');
  add(op.unpackUnorm4x8, 'unpack4x8unorm');
  add(op.unpackSnorm2x16, 'unpack2x16snorm');
  add(op.unpackUnorm2x16, 'unpack2x16unorm');
}
