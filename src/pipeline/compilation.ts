// What every step after the front ends is given.

import type { Lowering, Options } from '../api/options.ts';
import type { Reflection } from '../api/reflection.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import type { Machine, TargetProfile } from '../targets/profile.ts';
import type { BackEnd, Language, Linker } from './parts.ts';
import type { Rule } from './rule.ts';

export interface Compilation {
  readonly options: Options;
  readonly profile: TargetProfile;
  /** The target's, with the linker's passes before its own. */
  readonly backEnd: BackEnd;
  readonly linker: Linker | undefined;
  /** All that the compiler reads. */
  readonly languages: readonly Language[];
  /** The rule table: the rows that the compiler's languages and targets bring. */
  readonly rules: readonly Rule[];
  readonly report: Report;
  /** Starts empty. The back end fills it, through the functions in `interface/`. */
  readonly reflection: Reflection;
  /** Holds what `sideTable` makes. */
  readonly tables: Map<unknown, unknown>;
  /** The rules applied so far, for each stage. */
  readonly lowerings: Record<Module['stage'], Lowering[]>;
}

/** The pipeline has already refused a stage that the target lacks. */
export const machineFor = ({ stage }: Module, { profile }: Compilation): Machine => profile[stage] as Machine;

/** What a compile fills in, as it starts. */
export const emptyResults = (): Pick<Compilation, 'reflection' | 'lowerings'> => ({
  reflection: { version: 1, attributes: [], uniforms: [], samplers: [], images: [], buffers: [], outputs: [] },
  lowerings: { vertex: [], fragment: [], compute: [] },
});

/** A library has no entry point, so the passes that add code around one do not apply to it. */
export const isLibrary = ({ options }: Compilation): boolean => options.exports !== undefined;
export const isProgram = (compilation: Compilation): boolean => !isLibrary(compilation);
