// The subgroup and quad functions. Each is an intrinsic of its own name, which only WebGPU has. WebGPU has none for
// 64-bit values, so those move as two words, and their sums, products and extremes are found in a loop. Halves go as floats.

import type { Builder } from '../../../ir/builder.ts';
import { defineIntrinsic, type Intrinsic } from '../../../ir/intrinsic.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import type { Operation } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import { isSmall, isWide } from '../../../ir/scalars.ts';
import { boolType, uintType } from '../../../ir/types.ts';
import { numericType, type Type } from '../check/types.ts';
import { computedValue, type Value } from '../check/value.ts';
import type { BuiltInCall, BuiltInTable } from './call.ts';
import {
  convertArguments,
  INTEGERS,
  LANES,
  NUMBERS,
  type Parameter,
  resolveGeneric,
  type Signature,
} from './overloads.ts';

const LARGEST_SUBGROUP = 128;

/** Its result depends on which invocations are active, so it must stay where it is. */
const subgroupIntrinsic = (name: string, count: number): Intrinsic =>
  defineIntrinsic(name, { values: [count, count], hasEffect: true, features: ['subgroups'] });

function requireExtension({ context, syntax, name }: BuiltInCall): void {
  if (!context.syntax.enabled.has('subgroups'))
    context.reject(syntax, `${name} needs an extension; put 'enable subgroups;' at the top`);
}

function byWords(b: Builder, intrinsic: Intrinsic, [value, ...others]: readonly Node[]): Node {
  const [low, high] = [b.low(value), b.high(value)].map((words) =>
    b.intrinsic(intrinsic, words.type, [words, ...others]),
  );
  return b.join(shapeOf(value).scalar, low, high);
}

/** Whose values a reduction takes in: those of all active invocations, or of those before this one, or up to it. */
type Extent = '' | 'Exclusive' | 'Inclusive';

function reduceInLoop(b: Builder, combine: Operation, extent: Extent, value: Node): Node {
  const call = (name: string, type: Node['type'], argument: Node): Node =>
    b.intrinsic(subgroupIntrinsic(name, 1), type, [argument]);
  const active = b.temporary('active', call('subgroupBallot', numericType('u32', 4).ir, b.literal(boolType, true)));
  const wanted = b.temporary('wanted', call(`subgroup${extent}Add`, uintType, b.literal(uintType, 1)));
  const isExtreme = combine === op.min || combine === op.max;
  const total = b.temporary('total', isExtreme ? value : b.literal(shapeOf(value), combine === op.multiply ? 1 : 0));
  b.repeat(LARGEST_SUBGROUP, (id) => {
    const word = b.load(b.access(active, b.shiftRight(id, 5)));
    b.if(b.toBool(b.and(b.shiftRight(word, b.toUint(id)), 1)), () => {
      const other = byWords(b, subgroupIntrinsic('subgroupShuffle', 2), [value, id]);
      b.if(b.toBool(b.load(wanted)), () => {
        b.store(total, b.apply(combine, b.load(total), other));
        b.store(wanted, b.subtract(b.load(wanted), 1));
      });
    });
  });
  return b.load(total);
}

interface Row {
  readonly scalars?: Signature['scalars'];
  /** The parameter that picks another invocation, and how many there are to pick from. */
  readonly picks?: readonly [Parameter, count: number, isConstant?: boolean];
  readonly reduces?: readonly [Operation, Extent];
}

function checkGeneric(call: BuiltInCall, { scalars = NUMBERS, picks, reduces }: Row): Value {
  requireExtension(call);
  const { context } = call;
  const { b } = context;
  const signature: Signature = { parameters: picks ? ['T', picks[0]] : ['T'], scalars, shapes: LANES };
  const generic = resolveGeneric(call, signature, false);
  const nodes = convertArguments(call, signature, generic).map((value) => context.nodeOf(value));
  if (picks) call.limit(1, 'second argument', 0, picks[1] - 1, picks[2]);
  const intrinsic = subgroupIntrinsic(call.syntax.text, nodes.length);
  if (isSmall(generic.ir.scalar)) {
    const promoted = nodes.with(0, b.toFloat(nodes[0]));
    return computedValue(generic, b.toFloat16(b.intrinsic(intrinsic, promoted[0].type, promoted)));
  }
  if (!isWide(generic.ir.scalar)) return computedValue(generic, b.intrinsic(intrinsic, generic.ir, nodes));
  return computedValue(generic, reduces ? reduceInLoop(b, ...reduces, nodes[0]) : byWords(b, intrinsic, nodes));
}

function checkVote(call: BuiltInCall, count: number, result: Type): Value {
  requireExtension(call);
  if (call.args.length !== count) call.mismatch(count ? 'one bool' : 'no arguments');
  const nodes = call.args.map((_, index) => call.node(index, numericType('bool')));
  return computedValue(result, call.context.b.intrinsic(subgroupIntrinsic(call.syntax.text, count), result.ir, nodes));
}

export function addSubgroupFunctions(table: BuiltInTable): void {
  const add = (name: string, row: Row): unknown => table.set(name, { check: (call) => checkGeneric(call, row) });
  const addVote = (name: string, count: number, result: Type = numericType('bool')): unknown =>
    table.set(name, { check: (call) => checkVote(call, count, result) });
  for (const extent of ['', 'Exclusive', 'Inclusive'] as const) {
    add(`subgroup${extent}Add`, { reduces: [op.add, extent] });
    add(`subgroup${extent}Mul`, { reduces: [op.multiply, extent] });
  }
  add('subgroupMin', { reduces: [op.min, ''] });
  add('subgroupMax', { reduces: [op.max, ''] });
  for (const name of ['And', 'Or', 'Xor']) add(`subgroup${name}`, { scalars: INTEGERS });
  add('subgroupBroadcast', { picks: ['index', LARGEST_SUBGROUP, true] });
  add('subgroupBroadcastFirst', {});
  add('subgroupShuffle', { picks: ['index', LARGEST_SUBGROUP] });
  for (const name of ['Up', 'Down', 'Xor']) add(`subgroupShuffle${name}`, { picks: ['u32', LARGEST_SUBGROUP] });
  add('quadBroadcast', { picks: ['index', 4, true] });
  for (const name of ['X', 'Y', 'Diagonal']) add(`quadSwap${name}`, {});
  addVote('subgroupAll', 1);
  addVote('subgroupAny', 1);
  addVote('subgroupBallot', 1, numericType('u32', 4));
  addVote('subgroupElect', 0);
}
