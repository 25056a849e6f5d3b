// The unary and binary operators: the types that each takes, the constants that it refuses, and what it gives.

import type { Builder } from '../../../ir/builder.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import { type Node, shapeOf } from '../../../ir/module.ts';
import { evaluate, type Lane, type LaneEvaluator, type Operation, type Overload } from '../../../ir/operation.ts';
import * as op from '../../../ir/operations.ts';
import { using } from '../../../ir/usage.ts';
import { emitDivide, emitRemainder } from '../built-ins/defined-results.ts';
import type { BinaryOperator } from '../parse/syntax.ts';
import { evaluated, isInRange } from './constants.ts';
import type { Context } from './context.ts';
import { commonScalar, concretize, convert, converts } from './conversions.ts';
import {
  isFloat,
  isInteger,
  isNumeric,
  isScalarOrVector,
  type NumericType,
  numericType,
  SCALARS,
  type Scalar,
  type Type,
} from './types.ts';
import { computedValue, constantValue, type Phase, type Value } from './value.ts';

type Accepts = (scalar: Scalar) => boolean;

const isAny: Accepts = () => true;
const isBool: Accepts = (scalar) => scalar === 'bool';
const isNumber: Accepts = (scalar) => scalar !== 'bool';
const isBits: Accepts = (scalar) => !isFloat(scalar);
const hasSign: Accepts = (scalar) => isFloat(scalar) || SCALARS[scalar].class === 'signed';

interface Operator {
  readonly family: 'arithmetic' | 'bits' | 'comparison' | 'shift';
  readonly accepts: Accepts;
  readonly operation: Operation;
  /** The operation takes the operands in the other order. */
  readonly exchanges: boolean;
  /** For constants, where the operation would wrap an abstract integer or takes no floats. It serves bigints too. */
  readonly exact: ((x: number, y: number) => number) | undefined;
}

const operator = (
  family: Operator['family'],
  accepts: Accepts,
  operation: Operation,
  exact?: Operator['exact'],
  exchanges = false,
): Operator => ({
  family,
  accepts,
  operation,
  exchanges,
  exact,
});

type Spelling = Exclude<BinaryOperator, '&&' | '||'>;

const OPERATORS: Record<Spelling, Operator> = {
  '+': operator('arithmetic', isNumber, op.add, (x, y) => x + y),
  '-': operator('arithmetic', isNumber, op.subtract, (x, y) => x - y),
  '*': operator('arithmetic', isNumber, op.multiply, (x, y) => x * y),
  '/': operator('arithmetic', isNumber, op.divide),
  '%': operator('arithmetic', isNumber, op.remainder, (x, y) => x % y),
  '&': operator('bits', isBits, op.and),
  '|': operator('bits', isBits, op.or),
  '^': operator('bits', isInteger, op.xor),
  '<<': operator('shift', isInteger, op.shiftLeft),
  '>>': operator('shift', isInteger, op.shiftRight),
  '==': operator('comparison', isAny, op.equal),
  '!=': operator('comparison', isAny, op.notEqual),
  '<': operator('comparison', isNumber, op.less),
  '<=': operator('comparison', isNumber, op.lessEqual),
  '>': operator('comparison', isNumber, op.less, undefined, true),
  '>=': operator('comparison', isNumber, op.lessEqual, undefined, true),
};

const UNARY_OPERATORS = {
  '-': { accepts: hasSign, operation: op.negate, wanted: 'a signed integer or a float' },
  '!': { accepts: isBool, operation: op.not, wanted: "a bool, and '~' an integer" },
  '~': { accepts: isInteger, operation: op.not, wanted: "an integer, and '!' a bool" },
};

const overloadOf = (operation: Operation, scalar: Scalar): Overload =>
  operation.overloads.get(SCALARS[scalar].kind) as Overload;

export function applyUnary(context: Context, span: Span, text: keyof typeof UNARY_OPERATORS, operand: Value): Value {
  const { accepts, operation, wanted } = UNARY_OPERATORS[text];
  const { type, lanes, node, phase } = operand;
  if (!isScalarOrVector(type) || !accepts(type.scalar))
    context.reject(span, `'${text}' cannot take ${type.name}; it takes ${wanted}`);
  const overload = overloadOf(operation, type.scalar);
  if (lanes)
    return constantValue(
      type,
      lanes.map((lane) => (overload.lane as LaneEvaluator)(lane)),
    );
  context.b.span = using(span, 'operator', text, [type]);
  return computedValue(type, context.b.operate(overload, [node as Node]), phase);
}

function refuseOperands(context: Context, span: Span, text: Spelling, left: Type, right: Type): never {
  const { family, accepts } = OPERATORS[text];
  let advice = 'it takes scalars and vectors';
  if (left.kind === 'pointer' || right.kind === 'pointer') advice = 'write * before a pointer to read through it';
  else if (isNumeric(left) && isNumeric(right)) {
    if (!accepts(left.scalar) || !accepts(right.scalar))
      advice = `it takes ${accepts === isNumber ? 'numbers' : 'integers'}`;
    else if (family === 'shift') advice = `the count must be ${numericType('u32', left.rows).name}`;
    else if (!commonScalar(left.scalar, right.scalar)) advice = "convert one operand to the other's type";
    else advice = 'their sizes do not go together';
  }
  context.reject(span, `'${text}' cannot take ${left.name} and ${right.name}; ${advice}`);
}

/** The operation that multiplies a matrix with a vector or a matrix. */
const productOf = (left: NumericType, right: NumericType): Operation =>
  left.columns === 1 ? op.vectorTimesMatrix : right.columns === 1 ? op.matrixTimesVector : op.matrixTimesMatrix;

const isProduct = (text: Spelling, left: NumericType, right: NumericType): boolean =>
  text === '*' && left.columns + right.columns > 2 && left.rows > 1 && right.rows > 1;

/** Takes operands of one scalar type. */
function resultOf(text: Spelling, left: NumericType, right: NumericType): NumericType | false {
  const { family } = OPERATORS[text];
  if (isProduct(text, left, right)) {
    if (left.columns === 1) return left.rows === right.rows && numericType(left.scalar, right.columns);
    return left.columns === right.rows && numericType(left.scalar, left.rows, right.columns);
  }
  const hasMatrix = left.columns + right.columns > 2;
  if (left === right)
    return family === 'comparison'
      ? !hasMatrix && numericType('bool', left.rows)
      : (!hasMatrix || text === '+' || text === '-') && left;
  return (hasMatrix ? text === '*' : family === 'arithmetic') && (left.rows === 1 ? right : right.rows === 1 && left);
}

/** A scalar stands for each lane of the other operand. */
const laneAt = (lanes: readonly Lane[], index: number): Lane => lanes[lanes.length === 1 ? 0 : index];

/** A constant divisor is checked even if the dividend is not constant. */
function checkDivision(
  context: Context,
  span: Span,
  scalar: Scalar,
  dividend: readonly Lane[] | undefined,
  divisor: readonly Lane[],
): void {
  const least = -(2 ** (SCALARS[scalar].bits - 1));
  for (let index = 0; index < Math.max(divisor.length, dividend?.length ?? 0); index++) {
    const lane = laneAt(divisor, index);
    if (!lane) context.rejectEvaluation(span, 'this divides an integer by zero; use another divisor');
    else if (dividend && Number(lane) === -1 && laneAt(dividend, index) <= least)
      context.rejectEvaluation(span, `the least value of its type divided by -1 overflows; use a wider type`);
  }
}

function foldBinary(context: Context, span: Span, text: Spelling, type: NumericType, left: Value, right: Value): Value {
  const { operation, exchanges, exact } = OPERATORS[text];
  const first = left.type as NumericType;
  const second = right.type as NumericType;
  const { scalar } = first;
  const x = (exchanges ? right : left).lanes as Lane[];
  const y = (exchanges ? left : right).lanes as Lane[];
  if (isProduct(text, first, second))
    return evaluated(
      context,
      span,
      "'*'",
      type,
      evaluate(overloadOf(productOf(first, second), scalar), [x, y], [first.ir, second.ir]),
    );
  const isExact = exact && (isFloat(scalar) || (scalar === 'abstractInt' && text !== '%'));
  const fold = (isExact ? exact : overloadOf(operation, scalar).lane) as LaneEvaluator;
  const lanes: Lane[] = [];
  for (let index = 0; index < type.rows * type.columns; index++) lanes.push(fold(laneAt(x, index), laneAt(y, index)));
  return evaluated(context, span, `'${text}'`, type, lanes);
}

function emitBinary(b: Builder, text: Spelling, type: NumericType, x: Node, y: Node): Node {
  const { operation, exchanges } = OPERATORS[text];
  if (text === '/') return emitDivide(b, x, y);
  if (text === '%') return emitRemainder(b, x, y);
  if (type.columns === 1) return exchanges ? b.apply(operation, y, x) : b.apply(operation, x, y);
  const column = (operand: Node, index: number): Node =>
    shapeOf(operand).rows === 1 ? operand : b.extract(operand, index);
  const columns: Node[] = [];
  for (let index = 0; index < type.columns; index++)
    columns.push(b.apply(operation, column(x, index), column(y, index)));
  return b.construct(type.ir, columns);
}

function foldShift(context: Context, span: Span, text: Spelling, scalar: Scalar, lane: Lane, count: number): Lane {
  // An abstract integer may be shifted by any count, and past 64 nothing changes.
  const places = BigInt(Math.min(count, 64));
  const shifted = text === '<<' ? BigInt(lane) << places : BigInt(lane) >> places;
  if (isInRange(scalar, shifted)) return typeof lane === 'bigint' ? shifted : Number(shifted);
  context.rejectEvaluation(
    span,
    `${lane} << ${count} does not fit in ${numericType(scalar).name}; use an unsigned or a wider type`,
  );
  return lane;
}

function applyShift(context: Context, span: Span, text: Spelling, given: Value, right: Value): Value {
  const left = right.lanes ? given : concretize(context, span, given);
  const type = left.type as NumericType;
  const countType = numericType('u32', type.rows);
  if (!isInteger(type.scalar) || !converts(right.type, countType))
    refuseOperands(context, span, text, given.type, right.type);
  const count = convert(context, span, right, countType);
  const counts = count.lanes as number[] | undefined;
  const { bits } = SCALARS[type.scalar];
  if (counts && type.scalar !== 'abstractInt' && Math.max(...counts) >= bits)
    context.rejectEvaluation(
      span,
      `${type.name} cannot be shifted by ${Math.max(...counts)}; use a count below ${bits}`,
    );
  if (counts && left.lanes)
    return constantValue(
      type,
      left.lanes.map((lane, index) => foldShift(context, span, text, type.scalar, lane, counts[index])),
    );
  return computeBinary(context, span, text, type, left, count);
}

function computeBinary(
  context: Context,
  span: Span,
  text: Spelling,
  type: NumericType,
  left: Value,
  right: Value,
): Value {
  const { b } = context;
  const first = left.type as NumericType;
  const second = right.type as NumericType;
  b.span = using(span, 'operator', text, [first, second]);
  const x = context.nodeOf(left);
  const y = context.nodeOf(right);
  const node = isProduct(text, first, second)
    ? b.apply(productOf(first, second), x, y)
    : emitBinary(b, text, type, x, y);
  return computedValue(type, node, Math.max(left.phase, right.phase) as Phase);
}

/** Takes operands that are loaded. */
export function applyBinary(context: Context, span: Span, text: Spelling, left: Value, right: Value): Value {
  const { family, accepts } = OPERATORS[text];
  if (!isNumeric(left.type) || !isNumeric(right.type)) refuseOperands(context, span, text, left.type, right.type);
  if (family === 'shift') return applyShift(context, span, text, left, right);
  const scalar = commonScalar(left.type.scalar, right.type.scalar);
  if (!scalar || !accepts(scalar)) refuseOperands(context, span, text, left.type, right.type);
  const first = numericType(scalar, left.type.rows, left.type.columns);
  const second = numericType(scalar, right.type.rows, right.type.columns);
  const type = resultOf(text, first, second) || refuseOperands(context, span, text, left.type, right.type);
  const x = convert(context, span, left, first);
  const y = convert(context, span, right, second);
  if (y.lanes && (text === '/' || text === '%') && !isFloat(scalar))
    checkDivision(context, span, scalar, x.lanes, y.lanes);
  return x.lanes && y.lanes
    ? foldBinary(context, span, text, type, x, y)
    : computeBinary(context, span, text, type, x, y);
}
