// The opcodes that are more than one operation, and what TGSI defines where the IR leaves a result to the machine.

import type { Builder, Operand } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import { floatType, numericType } from '../../ir/types.ts';
import type { AssemblyDialect } from './assembly-dialect.ts';

/** A second result follows the first in an array. */
export type OpcodeMeaning = (b: Builder, ...operands: Node[]) => Node | Node[];

const table = (meanings: Record<string, OpcodeMeaning>): Map<string, OpcodeMeaning> =>
  new Map(Object.entries(meanings));

const padded = (b: Builder, value: Node, ...lanes: number[]): Node =>
  b.vector(value, b.constant(numericType('float', lanes.length), lanes));

const allOnesIfZero = (b: Builder, divisor: Node, result: Node): Node => b.select(b.equal(divisor, 0), -1, result);

const modulo: OpcodeMeaning = (b, x, y) => allOnesIfZero(b, y, b.remainder(x, y));
const multiplyThenAdd: OpcodeMeaning = (b, x, y, z) => b.add(b.multiply(x, y), z);

const COMPOUND = table({
  SFL: (b) => b.literal(floatType, 0),
  STR: (b) => b.literal(floatType, 1),
  DP2A: (b, x, y, z) => b.add(b.dot2(x, y), z),
  SCS: (b, x) => padded(b, b.cosSin(x), 0, 1),
  XPD: (b, x, y) => padded(b, b.cross(x, y), 1),
  UP2H: (b, x) => b.swizzle(b.unpackHalf2x16(x), [0, 1, 0, 1]),
  UP2US: (b, x) => b.swizzle(b.unpackUnorm2x16(x), [0, 1, 0, 1]),
  ARR: (b, x) => b.toInt(b.roundEven(x)),
  UARL: (_, x) => x,
  UMAD: multiplyThenAdd,
  DMAD: multiplyThenAdd,
  UMOD: modulo,
  U64MOD: modulo,
  DFRACEXP: (b, x) => [b.frexp(x), b.frexpExponent(x)],
});

const shiftRight: OpcodeMeaning = (b, x, count) => b.shiftRight(x, b.and(count, 31));

/** GLSL leaves these undefined for some operands that TGSI does not. */
const GUARDED = table({
  SHL: (b, x, count) => b.shiftLeft(x, b.and(count, 31)),
  ISHR: shiftRight,
  USHR: shiftRight,
  UDIV: (b, x, y) => allOnesIfZero(b, y, b.divide(x, y)),
  MOD: (b, x, y) => b.subtract(x, b.multiply(b.divide(x, y), y)),
});

/** Each factor becomes 0 where the other is. */
const factors = (b: Builder, x: Node, y: Node): [Node, Node] => [
  b.select(b.equal(y, 0), 0, x),
  b.select(b.equal(x, 0), 0, y),
];

const times = (b: Builder, x: Node, y: Node): Node => b.multiply(...factors(b, x, y));
const timesPlus = (b: Builder, x: Node, y: Node, z: Operand): Node => b.multiplyAdd(...factors(b, x, y), z);
const dot = (b: Builder, x: Node, y: Node): Node => b.dot(...factors(b, x, y));

const ZERO_WINS = table({
  MUL: times,
  MAD: timesPlus,
  FMA: timesPlus,
  DP2: dot,
  DP3: dot,
  DP4: dot,
  DP2A: (b, x, y, z) => b.add(dot(b, x, y), z),
  DPH: (b, x, y) => b.add(dot(b, x, b.swizzle(y, [0, 1, 2])), b.extract(y, 3)),
  LRP: (b, weight, x, y) => timesPlus(b, weight, x, times(b, b.subtract(1, weight), y)),
  POW: (b, x, y) => b.exp2(times(b, b.log2(x), y)),
  DST: (b, x, y) => b.distanceVector(...factors(b, x, y).map((safe, place) => withLaneY(b, place ? y : x, safe))),
  XPD: (b, x, y) => {
    const term = (first: Node, second: Node): Node =>
      times(b, b.swizzle(first, [1, 2, 0]), b.swizzle(second, [2, 0, 1]));
    return padded(b, b.subtract(term(x, y), term(y, x)), 1);
  },
});

const withLaneY = (b: Builder, vector: Node, other: Node): Node =>
  b.vector(b.extract(vector, 0), b.extract(other, 1), b.swizzle(vector, [2, 3]));

/** Absent if the opcode's own operation says it all. */
export function opcodeMeaning(
  opcode: string,
  { keepsRegisters, zeroWins }: AssemblyDialect,
): OpcodeMeaning | undefined {
  const spelledOut = keepsRegisters
    ? undefined
    : ((zeroWins ? ZERO_WINS.get(opcode) : undefined) ?? GUARDED.get(opcode));
  return spelledOut ?? COMPOUND.get(opcode);
}
