// A lowering is a row: how one operation is written in others, on what domain, and with what error.
// What a rule needs and costs is found by running it, so neither is written down.

import type { Builder } from '../ir/builder.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module, Node, NodeOf } from '../ir/module.ts';
import type { Operation } from '../ir/operation.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import type { Machine } from '../targets/profile.ts';
import type { RoutineLibrary } from './routines.ts';

/**
 * The promise that the rule checker holds a rule to. A result may be off by the sum of the errors stated.
 * `lowbeam/core` is built with `absolute` and `approximate` alone, so a compile must read no other field.
 */
export interface Accuracy {
  /** In units of the last place of the right result. */
  readonly ulps?: number;
  /** As a fraction of the largest magnitude among the right result and the operands, for formulas that cancel. */
  readonly relative?: number;
  readonly absolute?: number;
  /** Worse than GLSL allows, so it is admissible only where the profile's `tolerance` covers `absolute`. */
  readonly approximate?: boolean;
  /** +0 and -0 count as the same result. */
  readonly eitherZero?: boolean;
  /**
   * Where the promise holds. `test` takes one lane of each operand, or for an operation that mixes lanes, all the lanes
   * of all the operands. A 64-bit integer arrives as a bigint.
   */
  readonly domain?: { readonly text: string; test(...lanes: number[]): boolean };
  /** What the promise asks of the machine's own operations, where a profile cannot say. Completes "exact if …". */
  readonly proviso?: string;
  /** Why the rule costs more than the known expansion, or what else a user should know. */
  readonly note?: string;
}

export const exact: Accuracy = {};

/** Lanewise operands all have the same length, and the expansion must work for any. */
export type Expansion = (b: Builder, ...operands: Node[]) => Node;

/** What must be said of a shader whose integers are held in floats. It comes with the rows that hold them. */
export interface IntegerChecks {
  before(module: Module, report: Report, target: string): void;
  /** `lowered` has those of the module's operations that the machine lacks. */
  after(module: Module, lowered: readonly NodeOf<'operation'>[], report: Report, target: string): void;
}

export interface Rule {
  /** Unique; `explain` prints it. */
  readonly name: string;
  readonly operation: Operation;
  /** The overloads that it serves. */
  readonly scalars: readonly ScalarKind[];
  readonly accuracy: Accuracy;
  readonly body: Expansion | { readonly library: RoutineLibrary; readonly name: string };
  /** Set if the rule serves only some operands, such as a constant divisor. */
  readonly when?: (...operands: Node[]) => boolean;
  /** Set if the rule keeps its promise, or is as cheap as it looks, only on some machines. */
  readonly suits?: (machine: Machine) => boolean;
  /** Set if the rule serves only where doubles are of this sort. A machine's own are exact. */
  readonly doubles?: 'exact' | 'fast';
  /** Set if the rule serves only whole programs, or only what `exports` makes. */
  readonly serves?: 'programs' | 'libraries';
  /** Set if the result may be one that GLSL does not allow. Each use is warned of, with this after the target's name. */
  readonly warning?: string;
  /** Set if the rule holds integers in floats. */
  readonly integerChecks?: IntegerChecks;
}

/** `when` may look only at which operands are constants, at their values, and at whether two doubles are one node. */
export function rule(
  name: string,
  operation: Operation,
  scalars: readonly ScalarKind[],
  accuracy: Accuracy,
  body: Expansion,
  when?: Rule['when'],
): Rule {
  return { name, operation, scalars, accuracy, body, when };
}

/** Marks a rule that puts constants in the lanes of an operand, which costs moves where no swizzle can pick them. */
export const padding = (row: Rule): Rule => ({
  ...row,
  suits: ({ registers }) => !registers || (registers.swizzleConstants.length > 0 && !registers.pairing?.swizzles),
});

/**
 * A rule too long for an expression: a GLSL function with the overload's own scalar types, from a file in `lower/library/`.
 * It is legalised like any other code, emitted once, and called in a loop over the lanes of a vector.
 * It may leave out last operands that `when` has settled.
 */
export function routine(
  name: string,
  operation: Operation,
  scalar: ScalarKind,
  accuracy: Accuracy,
  library: RoutineLibrary,
  functionName: string,
  when?: Rule['when'],
): Rule {
  return { name, operation, scalars: [scalar], accuracy, body: { library, name: functionName }, when };
}
