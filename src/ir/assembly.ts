// What a module keeps of a TGSI or ARB source beside its meaning, so that output in the same language can take the
// source's place. The assembly front ends fill it, and the register back end reads it.

import type { Module } from './module.ts';
import type { RegisterFile, RegisterProgram } from './registers.ts';
import { sourceOf, type Variable } from './variable.ts';

/** The first register of a variable, such as `IN` 2. */
export interface SourceRegister {
  readonly file: RegisterFile;
  readonly index: number;
  readonly buffer?: number;
  /** What the source declares it to be, such as `GENERIC[0], PERSPECTIVE` or `state.fog.color`. */
  readonly declaration?: string;
}

export interface Assembly {
  /** Read it through `sourceRegisterOf`. */
  readonly registers: ReadonlyMap<Variable, SourceRegister>;
  /** TGSI properties with their values, or ARB options. */
  readonly properties: readonly string[];
  /** The program as it was read, if it is compiled to its own language. */
  readonly original?: RegisterProgram;
}

/** A variable that a pass has added, or has made private, has none. */
export const sourceRegisterOf = ({ assembly }: Module, variable: Variable): SourceRegister | undefined =>
  assembly?.registers.get(sourceOf(variable));
