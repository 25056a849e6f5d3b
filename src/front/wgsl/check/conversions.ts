// The conversions that WGSL makes by itself. All start from an abstract number, and so from a constant.

import type { Span } from '../../../ir/diagnostics.ts';
import { compose } from '../../../ir/ieee.ts';
import type { Lane } from '../../../ir/operation.ts';
import { isInRange, roundTo, zeroLane } from './constants.ts';
import type { Context } from './context.ts';
import {
  ABSTRACT,
  arrayType,
  isFloat,
  isNumeric,
  isSameType,
  type NumericType,
  numericType,
  SCALARS,
  type Scalar,
  type StructType,
  type Type,
} from './types.ts';
import { compositeValue, constantValue, type Value } from './value.ts';

/** Converting one member takes about as long as making this many nodes. */
const CONVERSION_STEPS = 4;

export const scalarConverts = (from: Scalar, to: Scalar): boolean =>
  from === to || (from === 'abstractInt' ? to !== 'bool' : from === 'abstractFloat' && isFloat(to));

/** The one of the two that the other converts to, if there is one. */
export const commonScalar = (first: Scalar, second: Scalar): Scalar | undefined =>
  scalarConverts(second, first) ? first : scalarConverts(first, second) ? second : undefined;

/** What an abstract number becomes where nothing asks for another type. */
export const concreteScalar = (scalar: Scalar): Scalar =>
  scalar === 'abstractInt' ? 'i32' : scalar === 'abstractFloat' ? 'f32' : scalar;

/** The scalar type at the bottom of a type, going by a struct's first member. */
const leafOf = (type: Type): Scalar | undefined =>
  isNumeric(type)
    ? type.scalar
    : type.kind === 'array'
      ? leafOf(type.element)
      : type.kind === 'struct'
        ? leafOf(type.members[0].type)
        : undefined;

/** Takes a numeric type, or one that holds abstract numbers. */
export function withScalar(type: Type, scalar: Scalar): Type {
  if (isNumeric(type)) return numericType(scalar, type.rows, type.columns);
  if (type.kind === 'array') return arrayType(withScalar(type.element, scalar), type.length);
  return (type as StructType).withScalar?.(scalar) ?? type;
}

export function converts(from: Type, to: Type): boolean {
  if (from === to) return true;
  if (!(from.holds & ABSTRACT)) return isSameType(from, to);
  const scalar = leafOf(to);
  return !!scalar && scalarConverts(leafOf(from) as Scalar, scalar) && isSameType(withScalar(from, scalar), to);
}

export const concreteType = (type: Type): Type =>
  type.holds & ABSTRACT ? withScalar(type, concreteScalar(leafOf(type) as Scalar)) : type;

/** The same number as a lane of another type, rounded if that is a float. It is an error if it is out of range. */
export function convertLane(context: Context, span: Span, lane: Lane, scalar: Scalar): Lane {
  if (!isInRange(scalar, lane)) {
    context.rejectEvaluation(span, `${lane} does not fit in ${scalar}; use a smaller value, or a wider type`);
    return zeroLane(scalar);
  }
  if (!isFloat(scalar)) return SCALARS[scalar].bits === 64 ? BigInt(lane) : Number(lane);
  const number = Number(lane);
  // Going through a double would round a long integer twice.
  const isLong = typeof lane === 'bigint' && scalar === 'f32' && !Number.isSafeInteger(number);
  return isLong ? compose(lane, 0, 24) : roundTo(scalar, number);
}

function convertConstant(context: Context, span: Span, value: Value, type: Type): Value {
  const { lanes, members } = value;
  if (value.type === type) return value;
  if (lanes) {
    const converted: Lane[] = [];
    for (let index = 0; index < lanes.length; index++)
      converted.push(convertLane(context, span, lanes[index], (type as NumericType).scalar));
    return constantValue(type as NumericType, converted);
  }
  const typeOf = (index: number): Type =>
    type.kind === 'array' ? type.element : (type as StructType).members[index].type;
  const known = context.conversions.get(value);
  if (known && isSameType(known.type, type)) return known;
  const parts = members as readonly Value[];
  context.spend(span, parts.length * CONVERSION_STEPS);
  const converted = compositeValue(
    type,
    parts.map((member, index) => convertConstant(context, span, member, typeOf(index))),
  );
  if (context.isEvaluating) context.conversions.set(value, converted);
  return converted;
}

/** Takes a value that is loaded. If it does not convert, the message starts with `what`, such as `the condition`. */
export function convert(context: Context, span: Span, value: Value, type: Type, what = 'this value'): Value {
  const from = value.type;
  if (from === type) return value;
  if (!converts(from, type)) {
    const canCast = isNumeric(from) && isNumeric(type) && from.rows === type.rows && from.columns === type.columns;
    const advice = canCast ? `; convert it with ${type.name}(…)` : '';
    context.reject(span, `${what} must be ${type.name}, but is ${from.name}${advice}`);
  }
  return from.holds & ABSTRACT ? convertConstant(context, span, value, type) : value;
}

/** Gives abstract numbers their default types. */
export const concretize = (context: Context, span: Span, value: Value): Value =>
  value.type.holds & ABSTRACT ? convertConstant(context, span, value, concreteType(value.type)) : value;
