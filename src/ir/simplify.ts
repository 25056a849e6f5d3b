// The Builder's identities. Each holds in every bit, so `x + 0.0` and `x * 0.0` stay as they are.

import type { Builder } from './builder.ts';
import { type Node, shapeOf } from './module.ts';
import type { Lane, Operation, Overload } from './operation.ts';
import * as op from './operations.ts';
import { isReal, isUnsigned } from './scalars.ts';
import { isScalarOrVector, memberCount, type NumericType, type Type } from './types.ts';

/** The lanes of a constant scalar, vector or matrix. */
export function lanesOf(constant: Node): readonly Lane[] {
  if (constant.kind !== 'constant') throw new Error(`expected a constant, found ${constant.kind}`);
  return constant.args.length ? constant.args.flatMap(lanesOf) : constant.data;
}

/** The value that every lane of a constant scalar or vector has, if they agree. */
export function uniformLane(node: Node): Lane | undefined {
  if (node.kind !== 'constant') return undefined;
  const lanes = node.data;
  for (let index = 1; index < lanes.length; index++) if (!Object.is(lanes[index], lanes[0])) return undefined;
  return lanes[0];
}

export function areConstants(nodes: readonly Node[]): boolean {
  for (let index = 0; index < nodes.length; index++) if (nodes[index].kind !== 'constant') return false;
  return true;
}

export const isOperation = (node: Node, operation: Operation): boolean =>
  node.kind === 'operation' && node.data.operation === operation;

/** True for +0 but not for -0. */
const holds = (node: Node, value: number): boolean =>
  node.kind === 'constant' && Object.is(Number(uniformLane(node)), value);

function isAllOnes(node: Node): boolean {
  const { scalar } = shapeOf(node);
  if (scalar === 'uint64') return uniformLane(node) === 0xffffffffffffffffn;
  return holds(node, scalar === 'bool' ? 1 : scalar === 'uint' ? 0xffffffff : -1);
}

type Identity = (b: Builder, type: NumericType, ...args: Node[]) => Node | false;

const undoes =
  (inverse: Operation): Identity =>
  (_, type, x) =>
    isOperation(x, inverse) && x.args[0].type === type && x.args[0];

const shiftIdentity: Identity = (_, __, x, count) => (holds(count, 0) || holds(x, 0)) && x;

/** Those of a commutative operation are tried with the operands in both orders. */
const IDENTITIES = new Map<Operation, Identity>([
  [op.add, (_, { scalar }, x, y) => holds(y, isReal(scalar) ? -0 : 0) && x],
  [op.subtract, (_, __, x, y) => holds(y, 0) && x],
  [op.multiply, (_, { scalar }, x, y) => (holds(y, 1) ? x : !isReal(scalar) && holds(y, 0) && y)],
  [op.multiplyHigh, (_, __, ___, y) => holds(y, 0) && y],
  [op.divide, (_, __, x, y) => holds(y, 1) && x],
  [op.and, (_, __, x, y) => (x === y || isAllOnes(y) ? x : holds(y, 0) && y)],
  [op.or, (_, __, x, y) => (x === y || holds(y, 0) ? x : isAllOnes(y) && y)],
  [op.xor, (_, __, x, y) => holds(y, 0) && x],
  [op.min, (_, __, x, y) => x === y && x],
  [op.max, (_, __, x, y) => x === y && x],
  [op.less, (b, type, x, y) => isUnsigned(shapeOf(x).scalar) && holds(y, 0) && b.zero(type)],
  [op.carry, (b, type, x, y) => (holds(x, 0) || holds(y, 0)) && b.zero(type)],
  [op.borrow, (_, __, ___, y) => holds(y, 0) && y],
  [op.shiftLeft, shiftIdentity],
  [op.shiftRight, shiftIdentity],
  [op.select, (_, __, condition, x, y) => (x === y || holds(condition, 1) ? x : holds(condition, 0) && y)],
  [op.notEqual, (_, type, x, y) => holds(y, 0) && isOperation(x, op.toFloat) && x.args[0].type === type && x.args[0]],
  [op.saturate, (_, __, x) => isOperation(x, op.saturate) && x],
  [op.negate, undoes(op.negate)],
  [op.not, undoes(op.not)],
  [op.toInt, undoes(op.toUint)],
  [op.toUint, undoes(op.toInt)],
  [op.toInt64, undoes(op.toUint64)],
  [op.toUint64, undoes(op.toInt64)],
  [op.floatBitsToUint, undoes(op.uintBitsToFloat)],
  [op.uintBitsToFloat, undoes(op.floatBitsToUint)],
  [op.float16BitsToUint, undoes(op.uintBitsToFloat16)],
  [op.uintBitsToFloat16, undoes(op.float16BitsToUint)],
  [op.toFloat16, undoes(op.toFloat)],
]);

/** Takes a part out of what put it in, looking through any rearranging of lanes, so that the whole value dies. */
function simplifyPart(b: Builder, overload: Overload, value: Node, type: NumericType): Node | undefined {
  if (value.kind === 'swizzle') return b.swizzle(b.operate(overload, value.args), value.data);
  if (value.kind === 'construct') {
    const parts = value.args.map((part) => b.operate(overload, [part]));
    return b.construct(type, parts);
  }
  return value.kind === 'operation'
    ? value.args[value.data.operation.parts?.indexOf(overload.operation) ?? -1]
    : undefined;
}

export function simplifyOperation(
  b: Builder,
  overload: Overload,
  args: readonly Node[],
  type: NumericType,
): Node | undefined {
  const { operation } = overload;
  const x = args[0];
  if (operation.isPart) return simplifyPart(b, overload, x, type);
  if (operation.parts) {
    const source = x.args[0];
    const rejoins = operation.parts.every(
      (part, index) => isOperation(args[index], part) && args[index].args[0] === source,
    );
    return rejoins && source.type === type ? source : undefined;
  }
  const y = args[1];
  // Most operations end here: every identity of two operands needs a constant, or the same value twice.
  if (args.length === 2 && x !== y && x.kind !== 'constant' && y.kind !== 'constant') return undefined;
  const identity = IDENTITIES.get(operation);
  if (!identity) return undefined;
  return identity(b, type, x, y, args[2]) || (operation.commutative && identity(b, type, y, x)) || undefined;
}

export function isInOrder(lanes: readonly number[]): boolean {
  for (let index = 0; index < lanes.length; index++) if (lanes[index] !== index) return false;
  return true;
}

const pick = <Item>(items: readonly Item[], lanes: readonly number[]): Item[] => lanes.map((lane) => items[lane]);

function laneOfParts(b: Builder, parts: readonly Node[], lane: number): Node {
  let index = 0;
  let rest = lane;
  while (rest >= shapeOf(parts[index]).rows) rest -= shapeOf(parts[index++]).rows;
  return b.swizzle(parts[index], [rest]);
}

export function simplifySwizzle(
  b: Builder,
  value: Node,
  lanes: readonly number[],
  type: NumericType,
): Node | undefined {
  if (type === value.type && isInOrder(lanes)) return value;
  if (value.kind === 'constant') return b.constant(type, pick(value.data, lanes));
  if (value.kind === 'swizzle') return b.swizzle(value.args[0], pick(value.data, lanes));
  if (value.kind !== 'construct') return undefined;
  const parts = lanes.map((lane) => laneOfParts(b, value.args, lane));
  return b.construct(type, parts);
}

/** The lanes of `source`, which neighbouring parts of a vector take. */
interface Run {
  readonly source: Node;
  readonly lanes: number[];
}

function addToRuns(runs: Run[], parts: readonly Node[]): void {
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (part.kind === 'construct') {
      addToRuns(runs, part.args);
      continue;
    }
    const source = part.kind === 'swizzle' ? part.args[0] : part;
    if (runs.length === 0 || runs[runs.length - 1].source !== source) {
      const lanes: number[] = [];
      runs.push({ source, lanes });
    }
    const { lanes } = runs[runs.length - 1];
    for (let lane = 0; lane < shapeOf(part).rows; lane++) lanes.push(part.kind === 'swizzle' ? part.data[lane] : lane);
  }
}

/** Whether the part is a whole value that its neighbour is not, so that nothing can merge with it. */
const standsAlone = (part: Node, index: number, parts: readonly Node[]): boolean =>
  part.kind !== 'swizzle' && part.kind !== 'construct' && (index === 0 || parts[index - 1] !== part);

/** Gives the value itself, or the parts that it must still be built from. */
export function simplifyConstruct(b: Builder, type: Type, parts: readonly Node[]): Node | Node[] {
  if (!isScalarOrVector(type)) {
    const source = parts[0].args[0];
    const isMember = (part: Node, index: number): boolean =>
      part.kind === 'extract' && part.data === index && part.args[0] === source;
    return source?.type === type && parts.length === memberCount(type) && parts.every(isMember) ? source : [...parts];
  }
  if (parts.length === 1) return parts[0];
  if (areConstants(parts)) return b.constant(type, ([] as Lane[]).concat(...parts.map(lanesOf)));
  if (parts.every(standsAlone)) return [...parts];

  // Neighbours that come from one vector become one swizzle.
  const runs: Run[] = [];
  addToRuns(runs, parts);
  if (runs.length === 1) return b.swizzle(runs[0].source, runs[0].lanes);
  const merged: Node[] = [];
  for (const { source, lanes } of runs) {
    if (source.type.kind !== 'scalar') merged.push(b.swizzle(source, lanes));
    else for (let count = lanes.length; count > 0; count--) merged.push(source);
  }
  return merged;
}
