// The functions that take a pointer, and the barriers.

import type { Intrinsic } from '../../../ir/intrinsic.ts';
import * as common from '../../../ir/intrinsics.ts';
import type { Node } from '../../../ir/module.ts';
import * as wgsl from '../../../ir/wgsl-intrinsics.ts';
import {
  isConstructible,
  type NumericType,
  numericType,
  type PointerType,
  type StructType,
  structType,
  type Type,
  voidType,
} from '../check/types.ts';
import { computedValue, type Value } from '../check/value.ts';
import type { BuiltInCall, BuiltInTable } from './call.ts';

/** The type of the first argument, if it is a pointer and `count` arguments follow it. */
function pointerOf({ args }: BuiltInCall, count: number): PointerType | undefined {
  return args.length === count + 1 && args[0].type.kind === 'pointer' ? args[0].type : undefined;
}

const emitted = (call: BuiltInCall, intrinsic: Intrinsic, result: Type, nodes: readonly Node[]): Value =>
  computedValue(result, call.context.b.intrinsic(intrinsic, result.ir, nodes));

const exchangeResults = new Map<Type, StructType>();

function exchangeResult(element: NumericType): StructType {
  const members = [
    { name: 'old_value', type: element },
    { name: 'exchanged', type: numericType('bool') },
  ];
  const type = exchangeResults.get(element) ?? structType(`atomic_compare_exchange_result_${element.name}`, members);
  exchangeResults.set(element, type);
  return type;
}

function checkAtomic(call: BuiltInCall, intrinsic: Intrinsic): Value {
  const count = intrinsic.values[0];
  const pointer = pointerOf(call, count);
  if (pointer?.element.kind !== 'atomic' || pointer.access !== 'read_write')
    return call.mismatch(`(a pointer to a writable atomic<T>${', T'.repeat(count)})`);
  const { element } = pointer.element;
  const { b } = call.context;
  const nodes = call.args.map((value, index) => call.node(index, index ? element : value.type, 'value'));
  if (intrinsic.update !== 'compareExchange')
    return emitted(call, intrinsic, intrinsic.reads ? element : voidType, nodes);
  const result = exchangeResult(element);
  const outcome = b.intrinsic(intrinsic, wgsl.exchangeType(element.ir), nodes);
  return computedValue(result, b.construct(result.ir, b.members(outcome)));
}

function checkArrayLength(call: BuiltInCall): Value {
  const pointer = pointerOf(call, 0);
  if (pointer?.space !== 'storage' || pointer.element.kind !== 'array' || pointer.element.length)
    return call.mismatch('a pointer to an array without a length, such as &buffer.items');
  return emitted(call, wgsl.arrayLength, numericType('u32'), [call.node(0, pointer)]);
}

function checkUniformLoad(call: BuiltInCall): Value {
  const pointer = pointerOf(call, 0);
  const result = pointer?.element.kind === 'atomic' ? pointer.element.element : pointer?.element;
  if (pointer?.space !== 'workgroup' || !result || !isConstructible(result))
    return call.mismatch('a pointer into workgroup memory, to one atomic or to a value of fixed size that holds none');
  return emitted(call, wgsl.workgroupUniformLoad, result, [call.node(0, pointer)]);
}

export function addMemoryFunctions(table: BuiltInTable): void {
  const { atomicAdd, atomicMin, atomicMax, atomicAnd, atomicOr, atomicXor, atomicExchange } = common;
  const own = [wgsl.atomicLoad, wgsl.atomicStore, wgsl.atomicSub, wgsl.atomicCompareExchangeWeak];
  for (const atomic of [atomicAdd, atomicMin, atomicMax, atomicAnd, atomicOr, atomicXor, atomicExchange, ...own])
    table.set(atomic.name, { isStatement: true, check: (call) => checkAtomic(call, atomic) });
  for (const barrier of [wgsl.workgroupBarrier, wgsl.storageBarrier, wgsl.textureBarrier]) {
    table.set(barrier.name, {
      isStatement: true,
      check: (call) => (call.args.length ? call.mismatch('no arguments') : emitted(call, barrier, voidType, [])),
    });
  }
  table.set('arrayLength', { check: checkArrayLength });
  table.set('workgroupUniformLoad', { check: checkUniformLoad });
}
