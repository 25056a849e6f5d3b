// What every step after the front ends is given.

import type { Lowering, Options, Shader } from '../api/options.ts';
import type { Reflection } from '../api/reflection.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module } from '../ir/module.ts';
import type { Machine, TargetProfile } from '../targets/profile.ts';

/** Compiles the GLSL of a library of routines. It comes from outside, so that `lower/` never imports a front end. */
export type LibraryLoader = (source: string) => Module;

export interface Compilation {
  readonly options: Options;
  readonly profile: TargetProfile;
  readonly report: Report;
  /** Starts empty. The back end fills it, through the functions in `link/`. */
  readonly reflection: Reflection;
  readonly loadLibrary: LibraryLoader;
  /** The rules applied so far, for each stage. */
  readonly lowerings: Record<Module['stage'], Lowering[]>;
}

export type Emitted = Omit<Shader, 'lowerings'>;

/**
 * Takes the linked stages, vertex first, after the rewrites of state and textures. It settles their interface, fills
 * the reflection, legalises them, and gives the code of each in the same order.
 */
export type BackEnd = (modules: readonly Module[], compilation: Compilation) => Emitted[];

/** The pipeline has already refused a stage that the target lacks. */
export const machineFor = ({ stage }: Module, { profile }: Compilation): Machine => profile[stage] as Machine;
