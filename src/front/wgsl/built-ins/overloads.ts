// Overload resolution for the functions that are generic in one numeric type, T.

import { commonScalar, concreteScalar } from '../check/conversions.ts';
import { isFloat, isInteger, isNumeric, type NumericType, numericType, SCALARS, type Scalar } from '../check/types.ts';
import type { Value } from '../check/value.ts';
import { constantValue } from '../check/value.ts';
import type { BuiltInCall } from './call.ts';

/** A set of things, with the words for it in messages. */
export interface Choice<Item> {
  readonly text: string;
  has(item: Item): boolean;
}

export const FLOATS: Choice<Scalar> = { text: 'floats', has: isFloat };
export const NUMBERS: Choice<Scalar> = { text: 'numbers', has: (scalar) => scalar !== 'bool' };
export const SIGNED: Choice<Scalar> = {
  text: 'floats or signed integers',
  has: (scalar) => isFloat(scalar) || SCALARS[scalar].class === 'signed',
};
export const INTEGERS: Choice<Scalar> = {
  text: 'integers',
  has: (scalar) => isInteger(scalar) && scalar !== 'abstractInt',
};
export const WIDE_FLOATS: Choice<Scalar> = {
  text: 'f32 or f64',
  has: (scalar) => scalar === 'f32' || scalar === 'f64',
};

export const LANES: Choice<NumericType> = { text: 'a scalar or a vector', has: ({ kind }) => kind !== 'matrix' };

/**
 * - `T`, and `scalar` for the type of T's lanes. `either` is one of those two.
 * - `exponent` has an integer for each lane, and `condition` a bool for each lane or one for all.
 * - `index` is an i32 or a u32.
 */
export type Parameter = 'T' | 'scalar' | 'either' | 'exponent' | 'condition' | 'u32' | 'index';

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** What T may be. The first parameter is always T. */
  readonly scalars: Choice<Scalar>;
  readonly shapes: Choice<NumericType>;
}

const PARAMETER_TEXTS: Partial<Record<Parameter, string>> = {
  scalar: "T's scalar",
  either: "T or T's scalar",
  exponent: 'an i32 for each lane',
  condition: 'a bool or one for each lane',
  index: 'i32 or u32',
};

function mismatch(call: BuiltInCall, { parameters, scalars, shapes }: Signature): never {
  const list = parameters.map((parameter) => PARAMETER_TEXTS[parameter] ?? parameter).join(', ');
  return call.mismatch(`(${list}), where T is ${shapes.text} of ${scalars.text}`);
}

/** Finds T. It stays abstract only if the call is evaluated as a constant. */
export function resolveGeneric(call: BuiltInCall, signature: Signature, isConstant: boolean): NumericType {
  const { args } = call;
  const { parameters, scalars, shapes } = signature;
  const first = args[0]?.type;
  if (args.length !== parameters.length || !isNumeric(first) || !shapes.has(first)) return mismatch(call, signature);
  let scalar: Scalar | undefined = first.scalar;
  for (let index = 1; scalar && index < args.length; index++) {
    const { type } = args[index];
    const parameter = parameters[index];
    if (parameter !== 'T' && parameter !== 'scalar' && parameter !== 'either') continue;
    const fits =
      isNumeric(type) &&
      ((parameter !== 'scalar' && type.rows === first.rows && type.columns === 1) ||
        (parameter !== 'T' && type.kind === 'scalar'));
    scalar = fits ? commonScalar(scalar, type.scalar) : undefined;
  }
  if (!scalar) return mismatch(call, signature);
  if (scalar === 'abstractInt' && !scalars.has(scalar) && scalars.has('f32')) scalar = 'abstractFloat';
  if (!isConstant || !scalars.has(scalar)) scalar = concreteScalar(scalar);
  if (!scalars.has(scalar)) mismatch(call, signature);
  return scalar === first.scalar ? first : numericType(scalar, first.rows, first.columns);
}

/** The arguments as values of their parameters' types, once T is known. */
export function convertArguments(call: BuiltInCall, { parameters }: Signature, generic: NumericType): Value[] {
  const values: Value[] = [];
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index];
    values.push(parameter === 'T' ? call.converted(index, generic) : convertOther(call, index, parameter, generic));
  }
  return values;
}

function convertOther(call: BuiltInCall, index: number, parameter: Parameter, generic: NumericType): Value {
  const { type, lanes } = call.args[index];
  const rows = type.kind === 'scalar' ? 1 : generic.rows;
  if (parameter === 'index') return call.integers(index, 1, 'index');
  if (parameter === 'u32') return call.converted(index, numericType('u32'));
  if (parameter === 'condition') return call.converted(index, numericType('bool', rows), parameter);
  if (parameter !== 'exponent') return call.converted(index, numericType(generic.scalar, rows));
  // An abstract exponent may be beyond an i32, where it has long ceased to make a difference.
  if (lanes && type === numericType('abstractInt', generic.rows) && call.args[0].lanes) {
    const bounded = lanes.map((lane) => Math.max(-0x8000, Math.min(Number(lane), 0x8000)));
    return constantValue(numericType('i32', generic.rows), bounded);
  }
  return call.converted(index, numericType('i32', generic.rows), parameter);
}
