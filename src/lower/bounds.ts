// Finds bounds on the integers of a module, as they are when nothing overflows. Of a local variable it finds only
// whether it can be negative, which is enough for a loop's counter.

import { isReference, type Module, type Node, rootVariable, walkModule } from '../ir/module.ts';
import type { Operation } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { isScalarOrVector } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

/** These hold for every lane. */
export interface Bounds {
  readonly least: number;
  readonly most: number;
}

export type BoundsOf = (node: Node) => Bounds;

const UNKNOWN: Bounds = { least: -Infinity, most: Infinity };
const NOT_NEGATIVE: Bounds = { least: 0, most: Infinity };

/** Each round can find more variables negative. If that has not stopped by then, none is trusted. */
const MOST_ROUNDS = 4;

const either = (...all: Bounds[]): Bounds => ({
  least: Math.min(...all.map(({ least }) => least)),
  most: Math.max(...all.map(({ most }) => most)),
});

const lower = (x: Bounds, y: Bounds): Bounds => ({ least: Math.min(x.least, y.least), most: Math.min(x.most, y.most) });
const higher = (x: Bounds, y: Bounds): Bounds => ({
  least: Math.max(x.least, y.least),
  most: Math.max(x.most, y.most),
});
const keepsSign = (x: Bounds, y: Bounds): Bounds => (x.least >= 0 && y.least >= 0 ? NOT_NEGATIVE : UNKNOWN);
const masking = (mask: Bounds): Bounds => (mask.least >= 0 ? { least: 0, most: mask.most } : UNKNOWN);

const BOUNDS_OF_RESULT = new Map<Operation, (...operands: Bounds[]) => Bounds>([
  [op.add, (x, y) => ({ least: x.least + y.least, most: x.most + y.most })],
  [op.subtract, (x, y) => ({ least: x.least - y.most, most: x.most - y.least })],
  [op.multiply, keepsSign],
  [op.divide, keepsSign],
  [op.remainder, (x, y) => (x.least >= 0 && y.least > 0 ? { least: 0, most: y.most - 1 } : UNKNOWN)],
  [op.abs, () => NOT_NEGATIVE],
  [op.min, lower],
  [op.max, higher],
  [op.clamp, (x, low, high) => lower(higher(x, low), high)],
  [op.select, (_, x, y) => either(x, y)],
  [op.and, (x, y) => (x.least >= 0 && (y.least < 0 || x.most < y.most) ? masking(x) : masking(y))],
  [op.or, keepsSign],
  [op.xor, keepsSign],
  [op.shiftLeft, keepsSign],
  [op.shiftRight, masking],
  [op.toInt, (x) => x],
  [op.toUint, (x) => x],
]);

/** What a value's type alone says. */
function boundsOfType({ type }: Node): Bounds {
  const scalar = isScalarOrVector(type) && type.scalar;
  return scalar === 'bool' ? { least: 0, most: 1 } : scalar === 'uint' ? NOT_NEGATIVE : UNKNOWN;
}

const isWord = ({ type }: Node): boolean => isScalarOrVector(type) && (type.scalar === 'int' || type.scalar === 'uint');

export function findBounds(module: Module): BoundsOf {
  const known = new Map<Node, Bounds>();
  const negative = new Set<Variable>();
  let trustsLocals = true;

  function boundsOf(node: Node): Bounds {
    if (node.kind !== 'constant' || !isWord(node)) return known.get(node) ?? boundsOfType(node);
    return either(...node.data.map((lane) => ({ least: Number(lane), most: Number(lane) })));
  }

  function derive({ kind, data, args }: Node): Bounds {
    if (kind === 'operation') return BOUNDS_OF_RESULT.get(data.operation)?.(...args.map(boundsOf)) ?? UNKNOWN;
    if (kind === 'swizzle' || kind === 'construct') return either(...args.map(boundsOf));
    const variable = kind === 'load' && trustsLocals && rootVariable(args[0]);
    return variable && variable.storage === 'local' && !negative.has(variable) ? NOT_NEGATIVE : UNKNOWN;
  }

  function visit(node: Node): void {
    const { 0: first, 1: second } = node.args;
    if (isWord(node)) {
      // What takes a uint below zero has its own warning, so what follows it needs no second one.
      const { least, most } = derive(node);
      known.set(node, { least: Math.max(least, boundsOfType(node).least), most });
    }
    if (node.kind === 'declare' && first && boundsOf(first).least < 0) negative.add(node.data);
    if (node.kind === 'store' && boundsOf(second).least < 0) negative.add(rootVariable(first));
    if (node.kind === 'call') for (const passed of node.args.filter(isReference)) negative.add(rootVariable(passed));
  }

  for (let round = 1, before = -1; negative.size > before && trustsLocals; round++) {
    before = negative.size;
    trustsLocals = round < MOST_ROUNDS;
    walkModule(module, visit);
  }
  return boundsOf;
}
