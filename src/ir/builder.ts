// The one way to make IR. It folds constants, simplifies and shares equal values as it emits.
// A simplification never changes a result, and never makes an operation that the caller did not ask for.

import { Emitter, mixHash } from './emitter.ts';
import { hashNumber } from './ieee.ts';
import type { Intrinsic } from './intrinsic.ts';
import {
  type Block,
  type Case,
  type Constant,
  type Node,
  type Procedure,
  rootVariable,
  type SeparateOperands,
  shapeOf,
  type TextureAction,
  type TextureOperands,
} from './module.ts';
import { evaluate, fit, type Lane, type Operation, type Overload, resultType } from './operation.ts';
import * as op from './operations.ts';
import { routineEvaluators } from './routine-evaluators.ts';
import type { ScalarKind } from './scalars.ts';
import { isLong, isWide } from './scalars.ts';
import { areConstants, isInOrder, lanesOf, simplifyConstruct, simplifyOperation, simplifySwizzle } from './simplify.ts';
import {
  intType,
  isScalarOrVector,
  memberCount,
  memberType,
  type NumericType,
  numericType,
  range,
  type Type,
  voidType,
} from './types.ts';
import type { Variable } from './variable.ts';

/** A literal takes the scalar kind that its place asks for. */
export type Operand = Node | Lane | boolean;

type OperationMethods = Record<keyof typeof op, (...operands: Operand[]) => Node>;

const CONVERSIONS: Record<ScalarKind, Operation> = {
  bool: op.toBool,
  int: op.toInt,
  uint: op.toUint,
  float: op.toFloat,
  int64: op.toInt64,
  uint64: op.toUint64,
  double: op.toDouble,
  int8: op.toInt8,
  uint8: op.toUint8,
  int16: op.toInt16,
  uint16: op.toUint16,
  float16: op.toFloat16,
};

const SHRINKINGS: Partial<Record<ScalarKind, Operation>> = {
  int8: op.shrinkToInt8,
  uint8: op.shrinkToUint8,
  int16: op.shrinkToInt16,
  uint16: op.shrinkToUint16,
  float16: op.shrinkToFloat16,
};

const NONE: readonly never[] = [];

/** Folding leaves no node behind, yet takes as long as making several. */
const FOLDING_STEPS = 8;
/** And for each lane, where it runs a routine. */
const ROUTINE_STEPS = 500;
/** The swizzles that pick one lane. */
const SINGLE_LANES = range(4).map((lane) => [lane]);

/** By length, the lanes of a swizzle that repeats a scalar. */
const REPEATS = range(5).map((rows) => range(rows).map(() => 0));

/** The base class is typed with a method for each operation, so `b.add(x, 1)` is `b.apply(op.add, x, 1)`. */
export class Builder extends (Emitter as new (firstId?: number) => Emitter & OperationMethods) {
  /** The globals that a lowering rule may use and add to. Whoever runs rules puts them in the module. */
  variables: readonly Variable[] = [];
  readonly #references = new Map<Variable, Node>();
  readonly #zeros = new Map<Type, Constant>();
  /** The int constants that stand for members, by their value. */
  readonly #indices: (Constant | undefined)[] = [];

  static {
    for (const operation of Object.values(op)) {
      Builder.prototype[operation.name as keyof typeof op] = function (this: Builder, ...operands: Operand[]): Node {
        return this.#apply(operation, operands);
      };
    }
  }

  /** A scalar, vector or matrix from its lanes, column by column. Each is wrapped or rounded to fit the type. */
  constant(type: NumericType, lanes: readonly (Lane | boolean)[]): Constant {
    if (type.columns > 1) return this.#matrix(type, lanes);
    return this.#intern(
      type,
      lanes.map((lane) => fitted(type.scalar, lane)),
    );
  }

  #matrix(type: NumericType, lanes: readonly (Lane | boolean)[]): Constant {
    const { scalar, rows, columns } = type;
    const column = (index: number): Node =>
      this.constant(numericType(scalar, rows), lanes.slice(index * rows, (index + 1) * rows));
    return this.construct(type, range(columns).map(column)) as Constant;
  }

  /** Takes lanes that fit the type already. */
  #intern(type: NumericType, lanes: readonly Lane[]): Constant {
    let hash = lanes.length;
    for (let index = 0; index < lanes.length; index++) hash = mixHash(hash, hashNumber(Number(lanes[index])));
    return this.share('constant', type, NONE, lanes, hash) as Constant;
  }

  /** A scalar or vector with the same value in every lane. */
  literal(type: NumericType, value: Lane | boolean): Constant {
    const lane = fitted(type.scalar, value);
    return this.#intern(type, type.rows === 1 ? [lane] : new Array(type.rows).fill(lane));
  }

  zero(type: Type): Constant {
    if (isScalarOrVector(type)) return this.literal(type, 0);
    const members = (): Node[] => range(memberCount(type)).map((index) => this.zero(memberType(type, index)));
    const zero = this.#zeros.get(type) ?? (this.construct(type, members()) as Constant);
    this.#zeros.set(type, zero);
    return zero;
  }

  /** A constant of another Builder, such as a variable's initializer, as one of this. */
  adopt(constant: Node): Constant {
    const { type, args } = constant;
    if (isScalarOrVector(type)) return this.#intern(type, lanesOf(constant));
    const members = args.map((member) => this.adopt(member));
    return this.construct(type, members) as Constant;
  }

  /** For a lanewise operation, a scalar operand is repeated to the length of the others. */
  apply(operation: Operation, ...operands: Operand[]): Node {
    return this.#apply(operation, operands);
  }

  /** Takes operands of exactly the overload's kinds and sizes. */
  operate(overload: Overload, args: readonly Node[]): Node {
    const type = overload.operation.sizes
      ? resultType(overload, args.map(shapeOf))
      : withScalar(args[0].type as NumericType, overload.result);
    if (!areConstants(args))
      return simplifyOperation(this, overload, args, type) ?? this.operation(overload, args, type);
    this.spend(routineEvaluators.has(overload.key) ? ROUTINE_STEPS * type.rows : FOLDING_STEPS);
    return this.constant(type, evaluate(overload, args.map(lanesOf), args.map(shapeOf)));
  }

  /** Emits an operation that did not simplify. The legaliser steps in here. */
  protected operation(overload: Overload, args: readonly Node[], type: NumericType): Node {
    return this.share('operation', type, args, overload, overload.key.length);
  }

  convert(scalar: ScalarKind, value: Node): Node {
    return shapeOf(value).scalar === scalar ? value : this.apply(CONVERSIONS[scalar], value);
  }

  /** The same bits as another kind of the same width. A small kind can also take the lowest bits of a uint. */
  bitcast(scalar: ScalarKind, value: Node): Node {
    const from = shapeOf(value).scalar;
    if (from === scalar) return value;
    if (from === 'double' || scalar === 'double') return this.join(scalar, this.low(value), this.high(value));
    if (scalar === 'float') return this.uintBitsToFloat(this.convert('uint', value));
    if (scalar === 'float16') return this.uintBitsToFloat16(this.convert('uint16', value));
    if (from === 'float16') return this.convert(scalar, this.float16BitsToUint(value));
    return this.convert(scalar, from === 'float' ? this.floatBitsToUint(value) : value);
  }

  /** A 64-bit value from its two words. */
  join(scalar: ScalarKind, low: Operand, high: Operand): Node {
    if (!isWide(scalar)) throw new Error(`${scalar} is not 64 bits wide`);
    return this.apply(
      scalar === 'double' ? op.joinDouble : scalar === 'int64' ? op.joinInt64 : op.joinUint64,
      low,
      high,
    );
  }

  /** The bool or integer that a float stands for. */
  hold(scalar: ScalarKind, value: Operand): Node {
    return this.apply(scalar === 'bool' ? op.holdBool : scalar === 'int' ? op.holdInt : op.holdUint, value);
  }

  /** The value of a small kind that a promoted one stands for. */
  shrink(scalar: ScalarKind, value: Node): Node {
    return this.apply(SHRINKINGS[scalar] as Operation, value);
  }

  dot(x: Node, y: Node): Node {
    return this.apply([op.multiply, op.dot2, op.dot3, op.dot4][shapeOf(x).rows - 1], x, y);
  }

  construct(type: Type, parts: readonly Node[]): Node {
    if (!isScalarOrVector(type) && areConstants(parts)) {
      return this.share('constant', type, parts, NONE, 0);
    }
    const simpler = simplifyConstruct(this, type, parts);
    return Array.isArray(simpler) ? this.share('construct', type, simpler, undefined, 1) : simpler;
  }

  /** The lanes of all the parts in one vector, or the one scalar. */
  vector(...parts: Node[]): Node {
    const rows = parts.reduce((sum, part) => sum + shapeOf(part).rows, 0);
    return this.construct(numericType(shapeOf(parts[0]).scalar, rows), parts);
  }

  swizzle(value: Node, lanes: readonly number[]): Node {
    const type = numericType((value.type as NumericType).scalar, lanes.length);
    return simplifySwizzle(this, value, lanes, type) ?? this.share('swizzle', type, [value], lanes, lanes[0] + 2);
  }

  splat(scalar: Node, rows: number): Node {
    return rows === 1 ? scalar : this.swizzle(scalar, REPEATS[rows]);
  }

  /** One lane, column, element or field of a value. */
  extract(value: Node, index: number): Node {
    if (isScalarOrVector(value.type)) return this.swizzle(value, SINGLE_LANES[index]);
    if (value.kind === 'constant' || value.kind === 'construct') return value.args[index];
    if (value.kind === 'load' && isReadOnly(value.args[0])) return this.load(this.access(value.args[0], index));
    return this.share('extract', memberType(value.type, index), [value], index, index + 6);
  }

  /** Every lane, column, element or field. A scalar is its own one lane. */
  members(value: Node): Node[] {
    return range(memberCount(value.type) || 1).map((index) => this.extract(value, index));
  }

  reference(variable: Variable): Node {
    let node = this.#references.get(variable);
    if (!node) {
      node = this.create('variable', variable.type, NONE, variable);
      this.#references.set(variable, node);
    }
    return node;
  }

  /** Steps into a reference, by an int or a uint. A constant out of range becomes the nearest index that is in it. */
  access(base: Node, index: Node | number): Node {
    if (typeof index !== 'number' && index.kind !== 'constant') {
      return this.share('access', memberType(base.type, 0), [base, index], undefined, 2);
    }
    const last = (memberCount(base.type) || 0x80000000) - 1;
    const place = Math.max(0, Math.min(typeof index === 'number' ? index : Number(index.data[0]), last));
    this.#indices[place] ??= this.literal(intType, place);
    return this.share('access', memberType(base.type, place), [base, this.#indices[place]], undefined, 2);
  }

  /** Starts a local's life, and gives its reference. */
  declare(variable: Variable, initial?: Node): Node {
    this.emit('declare', voidType, initial ? [initial] : NONE, variable);
    return this.reference(variable);
  }

  /** Declares a local of the compiler's own, from its initial value or, to start at zero, from its type. */
  temporary(name: string, start: Node | Type): Node {
    const initial = 'id' in start ? start : undefined;
    const type = 'id' in start ? start.type : start;
    return this.declare({ name, type, storage: 'local', qualifiers: {}, span: this.span, synthetic: true }, initial);
  }

  load(reference: Node): Node {
    if (reference.kind === 'access' && reference.args[0].type.kind === 'vector') {
      const { 0: vector, 1: index } = reference.args;
      if (index.kind === 'constant') return this.swizzle(this.load(vector), index.data as number[]);
    }
    return isReadOnly(reference)
      ? this.share('load', reference.type, [reference], undefined, 3)
      : this.emit('load', reference.type, [reference]);
  }

  /** With `lanes`, lane i of the value goes to lane `lanes[i]` of the vector. */
  store(reference: Node, value: Node, lanes?: readonly number[]): void {
    if (reference.kind === 'access' && reference.args[0].type.kind === 'vector') {
      const { 0: vector, 1: index } = reference.args;
      if (index.kind === 'constant') {
        this.store(vector, value, index.data as number[]);
        return;
      }
    }
    const isWhole = lanes && lanes.length === shapeOf(reference).rows && isInOrder(lanes);
    this.emit('store', voidType, [reference, value], isWhole ? undefined : lanes);
  }

  call(callee: Procedure, args: readonly Node[]): Node {
    return this.emit('call', callee.result, args, callee);
  }

  texture(action: TextureAction, type: Type, given: TextureOperands | SeparateOperands): Node {
    const operands = given as TextureOperands;
    const roles = [operands.separateTexture ? 'separateTexture' : 'sampler'];
    const args = [operands.separateTexture ?? operands.sampler];
    for (const role in operands) {
      const operand = operands[role as keyof TextureOperands];
      if (!operand || role === 'sampler' || role === 'separateTexture') continue;
      roles.push(role);
      args.push(operand);
    }
    return this.emit('texture', type, args, { action, roles });
  }

  intrinsic(intrinsic: Intrinsic, type: Type, args: readonly Node[]): Node {
    return this.emit('intrinsic', type, args, intrinsic);
  }

  /** Takes finished blocks, so a front end can check a branch that a constant condition then drops. */
  branch(condition: Node, accept: Block, reject: Block = []): void {
    if (condition.kind === 'constant') this.splice(condition.data[0] ? accept : reject);
    else if (accept.length || reject.length) this.emit('if', voidType, [condition], { accept, reject });
  }

  /** With a constant condition, only the branch taken is built. */
  if(condition: Node, accept: () => void, reject?: () => void): void {
    if (condition.kind === 'constant') (condition.data[0] ? accept : reject)?.();
    else this.branch(condition, this.block(accept), reject && this.block(reject));
  }

  loop(body: Block, step: Block = []): void {
    if (body[0]?.kind !== 'break') this.emit('loop', voidType, NONE, { body, step });
  }

  /** `for (int i = 0; i < count; i++)`. */
  repeat(count: number, emit: (index: Node) => void): void {
    const counter = this.temporary('i', this.zero(intType));
    const body = this.block(() => {
      this.if(this.not(this.less(this.load(counter), count)), () => this.jump('break'));
      emit(this.load(counter));
    });
    const step = this.block(() => this.store(counter, this.add(this.load(counter), 1)));
    this.loop(body, step);
  }

  switch(selector: Node, cases: readonly Case[]): void {
    if (cases.length) this.emit('switch', voidType, [selector], cases);
  }

  jump(kind: 'break' | 'continue' | 'discard'): void {
    this.emit(kind, voidType, NONE);
  }

  return(value?: Node): void {
    this.emit('return', voidType, value ? [value] : NONE);
  }

  #apply(operation: Operation, operands: Operand[]): Node {
    const overload = overloadFor(operation, operands);
    let rows = 1;
    for (let index = 0; !operation.sizes && index < operands.length; index++) {
      const operand = operands[index];
      const own = typeof operand === 'object' ? (operand.type as NumericType).rows : 1;
      if (own > rows) rows = own;
    }
    // The list is the caller's rest parameter, so its operands can become nodes where they are.
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      const kind = overload.operands[index];
      if (typeof operand !== 'object') operands[index] = this.literal(numericType(kind, rows), operand);
      else if ((operand.type as NumericType).scalar !== kind)
        throw new Error(`${overload.key} cannot take a ${operand.type.name}`);
      else if (rows > 1 && operand.type.kind === 'scalar') operands[index] = this.splat(operand, rows);
    }
    return this.operate(overload, operands as Node[]);
  }
}

const fitted = (scalar: ScalarKind, lane: Lane | boolean): Lane =>
  scalar === 'float' ? Math.fround(Number(lane)) : fit[scalar](isLong(scalar) ? BigInt(lane) : Number(lane));

/** A scalar or a vector of as many lanes. Most operations give what they take. */
const withScalar = (type: NumericType, scalar: ScalarKind): NumericType =>
  type.scalar === scalar ? type : numericType(scalar, type.rows);

function isReadOnly(reference: Node): boolean {
  const { storage } = reference.kind === 'variable' ? reference.data : rootVariable(reference);
  return storage === 'uniform' || storage === 'input' || storage === 'override';
}

/** The first node from the principal operand on decides. Literals alone can only pick an operation's sole overload. */
function overloadFor({ name, overloads, principal = 0 }: Operation, operands: readonly Operand[]): Overload {
  for (let index = principal; overloads.size > 1 && index < operands.length; index++) {
    const operand = operands[index];
    if (typeof operand !== 'object') continue;
    const overload = overloads.get(shapeOf(operand).scalar);
    if (overload) return overload;
    throw new Error(`${name} cannot take a ${operand.type.name}`);
  }
  if (overloads.size > 1) throw new Error(`${name} needs a typed operand`);
  return overloads.values().next().value as Overload;
}
