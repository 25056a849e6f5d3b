// The library. Everything exported here is kept in every later release.

import type { Compiler, Options, Program, Shader, Source, Target } from '../api/options.ts';
import type { Reflection } from '../api/reflection.ts';
import { CompileError, type Diagnostic, Report } from '../ir/diagnostics.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { compilerOf } from './create-compiler.ts';
import { everything } from './everything.ts';
import { profileFor } from './resolve-target.ts';

export type { Stage } from '../ir/module.ts';
export type { Diagnostic, Options, Program, Reflection, Shader, Source, Target, TargetProfile };
export { CompileError };

/** A copy of a target's profile, to change into one that describes another GPU. */
export function profileOf(target: Target): TargetProfile {
  return { version: 1, ...JSON.parse(JSON.stringify(profileFor(everything, target, new Report()))) };
}

const compiler = compilerOf(everything);

/** Compiles a program of one or more stages. Throws `CompileError` if it is wrong, or if the target cannot run it. */
export const link: Compiler['link'] = compiler.link;

/** Compiles one source by itself. Throws as `link` does. */
export const compile: Compiler['compile'] = compiler.compile;

/** Gives the errors and warnings of one source, and with `target` what that target cannot do. Never throws for bad input. */
export const check: Compiler['check'] = compiler.check;
