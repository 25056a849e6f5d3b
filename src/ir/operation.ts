// How an operation is defined: a name, its types, and an evaluator with an answer for every input.
// The folder, the executor and the rule checker all use that one evaluator.

import { roundToHalf } from '../support/halves.ts';
import type { Feature } from './features.ts';
import { promotedKind, type ScalarKind } from './scalars.ts';
import { type NumericType, numericType } from './types.ts';

/**
 * One component of a value. A bool is 0 or 1, a float is a number that binary32 holds, and the 64-bit integers are
 * bigints. A NaN keeps no payload, which GLSL allows; bits that must survive travel as `uint`.
 */
export type Lane = number | bigint;

export type LaneEvaluator = (...lanes: Lane[]) => Lane;

/** Takes each operand's lanes, a matrix's column by column. */
export type WholeEvaluator = (operands: readonly (readonly number[])[], types: readonly NumericType[]) => number[];

/** An operation on one scalar kind. */
export interface Overload {
  readonly operation: Operation;
  /** Such as `add.float`: the name that profiles and messages use. */
  readonly key: string;
  readonly scalar: ScalarKind;
  readonly operands: readonly ScalarKind[];
  readonly result: ScalarKind;
  /** Exactly one of the two evaluators is set. */
  readonly lane?: LaneEvaluator;
  readonly whole?: WholeEvaluator;
}

/** Rows, and for a matrix columns. */
export type Size = readonly [rows: number, columns?: number];

export interface Sizes {
  /** The sizes of valid operands, for any n, m and k from 2 to 4. */
  operands(n: number, m: number, k: number): Size[];
  result(...operands: NumericType[]): Size;
}

export interface Traits {
  /** The operand whose scalar kind picks the overload: the first, unless set. */
  readonly principal?: number;
  readonly commutative?: boolean;
  /** Reads neighbouring pixels. Its evaluator gives the answer for an operand that is the same in all of them. */
  readonly derivative?: boolean;
  /** The window's axis, for a derivative whose sign depends on which way that axis runs. */
  readonly along?: 'x' | 'y';
  /** This operation puts a value together, and these take each of its operands back out. */
  readonly parts?: readonly Operation[];
  /** This operation is one of some operation's `parts`. */
  readonly isPart?: boolean;
  /** Kinds for which no GPU API has the operation. A profile has one only if it lists the key, such as `findMSB.int64`. */
  readonly onlyByKey?: readonly ScalarKind[];
  /** A machine that has this feature has the operation, though its profile does not list it. */
  readonly feature?: Feature;
  /** The operation that this one is printed as. The two differ in their types, or in what they promise. */
  readonly variantOf?: Operation;
}

export interface Operation extends Traits {
  readonly name: string;
  readonly overloads: ReadonlyMap<ScalarKind, Overload>;
  /** Absent if the operation works lane by lane, on scalars and vectors that all have the same length. */
  readonly sizes?: Sizes;
}

/** `T` stands for the overload's own scalar kind, and `P` for that kind promoted. The last entry is the result. */
export type Signature = readonly (ScalarKind | 'T' | 'P')[];

type Evaluator = ((...lanes: number[]) => Lane | boolean) | ((...lanes: bigint[]) => Lane | boolean);

/** Wraps or rounds an exact result to what each kind can hold. */
export const fit: Record<ScalarKind, (value: Lane | boolean) => Lane> = {
  bool: (value) => (value ? 1 : 0),
  int: (value) => (value as number) | 0,
  uint: (value) => (value as number) >>> 0,
  float: (value) => Math.fround(value as number),
  int64: (value) => BigInt.asIntN(64, value as bigint),
  uint64: (value) => BigInt.asUintN(64, value as bigint),
  double: (value) => value as number,
  int8: (value) => ((value as number) << 24) >> 24,
  uint8: (value) => (value as number) & 0xff,
  int16: (value) => ((value as number) << 16) >> 16,
  uint16: (value) => (value as number) & 0xffff,
  float16: (value) => roundToHalf(Number(value)),
};

function define(
  base: Omit<Operation, 'overloads'>,
  scalars: readonly ScalarKind[],
  signature: Signature,
  evaluators: (scalar: ScalarKind, result: ScalarKind) => Pick<Overload, 'lane' | 'whole'>,
): Operation {
  const overloads = new Map<ScalarKind, Overload>();
  const { name, sizes, principal, commutative, derivative, along, parts, isPart, onlyByKey, feature, variantOf } = base;
  const operation = {
    name,
    overloads,
    sizes,
    principal,
    commutative,
    derivative,
    along,
    parts,
    isPart,
    onlyByKey,
    feature,
    variantOf,
  };
  for (const scalar of scalars) {
    const operands = signature.map((kind) => (kind === 'T' ? scalar : kind === 'P' ? promotedKind(scalar) : kind));
    const result = operands.pop() as ScalarKind;
    const { lane, whole } = evaluators(scalar, result);
    overloads.set(scalar, { operation, key: `${name}.${scalar}`, scalar, operands, result, lane, whole });
  }
  return operation;
}

/** `meaning` gives each kind's evaluator for one lane. Its result is then wrapped or rounded to the result's kind. */
export function lanewise(
  name: string,
  scalars: readonly ScalarKind[],
  signature: Signature,
  meaning: (scalar: ScalarKind) => Evaluator,
  traits?: Traits,
): Operation {
  return define({ name, ...traits }, scalars, signature, (scalar, result) => {
    const exact = meaning(scalar) as (...lanes: Lane[]) => Lane | boolean;
    const finish = fit[result];
    return { lane: (x, y, z, w) => finish(exact(x, y, z, w)) };
  });
}

/** An operation that mixes lanes. */
export function whole(
  name: string,
  scalars: readonly ScalarKind[],
  signature: Signature,
  sizes: Sizes,
  meaning: (scalar: ScalarKind) => WholeEvaluator,
  traits?: Traits,
): Operation {
  return define({ name, sizes, ...traits }, scalars, signature, (scalar, result) => {
    const exact = meaning(scalar);
    return { whole: (operands, types) => exact(operands, types).map((lane) => fit[result](lane) as number) };
  });
}

export function fixedSizes(operands: readonly number[], result: number): Sizes {
  return { operands: () => operands.map((rows) => [rows]), result: () => [result] };
}

/** Rounds a step of a formula as the kind's own arithmetic would. */
export const rounding = (scalar: ScalarKind): ((value: number) => number) => fit[scalar] as (value: number) => number;

export function resultType(overload: Overload, operands: readonly NumericType[]): NumericType {
  const { sizes } = overload.operation;
  return sizes
    ? numericType(overload.result, ...sizes.result(...operands))
    : numericType(overload.result, operands[0].rows);
}

export function evaluate(
  overload: Overload,
  operands: readonly (readonly Lane[])[],
  types: readonly NumericType[],
): Lane[] {
  const { lane, whole } = overload;
  if (whole) return whole(operands as number[][], types);
  const [x, y, z, w] = operands;
  return x.map((first, index) => (lane as LaneEvaluator)(first, y?.[index], z?.[index], w?.[index]));
}

export const reals = ['float', 'double'] as const;
export const words = ['int', 'uint'] as const;
export const longs = ['int64', 'uint64'] as const;
export const integers = [...words, ...longs] as const;
export const numbers = [...integers, ...reals] as const;

export const smallIntegers = ['int8', 'uint8', 'int16', 'uint16'] as const;
// These take in the small kinds too.
export const everyReal = [...reals, 'float16'] as const;
export const everyInteger = [...integers, ...smallIntegers] as const;
export const everyNumber = [...numbers, ...smallIntegers, 'float16'] as const;
export const signed = ['int', 'int64', 'int8', 'int16', ...everyReal] as const;

export const unary: Signature = ['T', 'T'];
export const binary: Signature = ['T', 'T', 'T'];
export const ternary: Signature = ['T', 'T', 'T', 'T'];
