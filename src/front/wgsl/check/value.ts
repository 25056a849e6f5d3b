// What an expression is, once it has been checked. A constant is evaluated here, by WGSL's rules, and enters the IR
// only when run-time code uses it. The Builder folds more than that, but what it folds stays a run-time value.

import type { Node } from '../../../ir/module.ts';
import type { Lane } from '../../../ir/operation.ts';
import type { ValueDeclaration } from '../parse/syntax.ts';
import type { Access, AddressSpace, NumericType, Type } from './types.ts';

/** When a value is known: as the shader is compiled, as a pipeline is made, or as it runs. */
export const CONSTANT = 0;
export const OVERRIDE = 1;
export const RUNTIME = 2;
export type Phase = typeof CONSTANT | typeof OVERRIDE | typeof RUNTIME;

/** The memory that a reference or a pointer leads into. */
export interface Place {
  readonly space: AddressSpace;
  readonly access: Access;
  /** A variable, or a parameter that is a pointer. */
  readonly root: ValueDeclaration;
  /** For a swizzle of several lanes, those that it takes of the vector that the node refers to. */
  readonly lanes?: readonly number[];
}

/** Every value has these fields in this order, which keeps property accesses monomorphic. */
export interface Value {
  /** For a reference, the type of what is there. */
  readonly type: Type;
  readonly phase: Phase;
  /**
   * A constant scalar, vector or matrix, column by column. A bool is 0 or 1. An abstract integer, an i64 and a u64 are
   * bigints. Each lane is finite, and one that its type holds exactly.
   */
  readonly lanes: readonly Lane[] | undefined;
  /** A constant array or struct. */
  readonly members: readonly Value[] | undefined;
  /**
   * For all but a constant: `context.nodeOf` serves both. It is a reference for a pointer, a texture and a sampler too,
   * and for a `let`, a parameter or an override until that is loaded.
   */
  readonly node: Node | undefined;
  /** Set for a reference, and for a pointer. */
  readonly place: Place | undefined;
}

/** Takes lanes that fit the type already. `evaluated`, in constants.ts, takes any. */
export const constantValue = (type: NumericType, lanes: readonly Lane[]): Value => ({
  type,
  phase: CONSTANT,
  lanes,
  members: undefined,
  node: undefined,
  place: undefined,
});

export const compositeValue = (type: Type, members: readonly Value[]): Value => ({
  type,
  phase: CONSTANT,
  lanes: undefined,
  members,
  node: undefined,
  place: undefined,
});

/** For the result of an operator or a `@const` function, `phase` is `latestPhase` of the operands. */
export const computedValue = (type: Type, node: Node, phase: Phase = RUNTIME, place?: Place): Value => ({
  type,
  phase,
  lanes: undefined,
  members: undefined,
  node,
  place,
});

export function latestPhase(values: readonly Value[]): Phase {
  let latest: Phase = CONSTANT;
  for (let index = 0; index < values.length; index++) if (values[index].phase > latest) latest = values[index].phase;
  return latest;
}

export const isReference = ({ place, type }: Value): boolean => place !== undefined && type.kind !== 'pointer';
