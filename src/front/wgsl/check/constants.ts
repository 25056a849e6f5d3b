// Makes constants: from the exact result of an evaluation, which may not fit, and from nothing.

import type { Span } from '../../../ir/diagnostics.ts';
import { fit, type Lane } from '../../../ir/operation.ts';
import type { Context } from './context.ts';
import { isNumeric, type NumericType, SCALARS, type Scalar, type Type } from './types.ts';
import { compositeValue, constantValue, type Value } from './value.ts';

const LARGEST_FLOATS: Partial<Record<Scalar, number>> = { f16: 65504, f32: 3.4028234663852886e38 };

export const zeroLane = (scalar: Scalar): Lane =>
  SCALARS[scalar].bits === 64 && SCALARS[scalar].class !== 'real' ? 0n : 0;

/** The nearest value of a floating-point type, or an infinity. */
export const roundTo = (scalar: Scalar, value: number): number =>
  scalar === 'f16' ? (fit.float16(value) as number) : scalar === 'f32' ? Math.fround(value) : value;

/** Whether the type's range takes in this number, which for an integer type is whole. */
export function isInRange(scalar: Scalar, value: Lane): boolean {
  const { bits, class: group } = SCALARS[scalar];
  if (group === 'real') return Math.abs(Number(value)) <= (LARGEST_FLOATS[scalar] ?? Number.MAX_VALUE);
  const end = 2 ** (group === 'signed' ? bits - 1 : bits);
  return value < end && value >= (group === 'signed' ? -end : 0);
}

/**
 * The constant that an evaluation gives. Floats are rounded and concrete integers wrap. A float that is not finite
 * afterwards and an abstract integer that overflows are errors, whose message starts with `what`, such as `'exp'`.
 */
export function evaluated(
  context: Context,
  span: Span,
  what: string,
  type: NumericType,
  lanes: readonly Lane[],
): Value {
  const { scalar } = type;
  const { kind, class: group } = SCALARS[scalar];
  const fitted: Lane[] = [];
  for (let index = 0; index < lanes.length; index++) {
    const exact = lanes[index];
    let lane = group === 'real' ? roundTo(scalar, exact as number) : fit[kind](exact);
    if (group === 'real' ? !Number.isFinite(lane) : scalar === 'abstractInt' && lane !== exact) {
      const cause = Number.isNaN(lane) ? 'is not a number' : `does not fit in ${type.name}`;
      context.rejectEvaluation(span, `the result of ${what} ${cause}; a constant must be a finite value of its type`);
      lane = zeroLane(scalar);
    }
    fitted.push(lane);
  }
  return constantValue(type, fitted);
}

/** Takes a constructible type. */
export function zeroValue(type: Type): Value {
  if (isNumeric(type)) return constantValue(type, new Array(type.rows * type.columns).fill(zeroLane(type.scalar)));
  if (type.kind === 'array') return compositeValue(type, new Array(type.length).fill(zeroValue(type.element)));
  return compositeValue(type, type.kind === 'struct' ? type.members.map((member) => zeroValue(member.type)) : []);
}
