// Reads code that lowbeam has emitted, with lowbeam's own front ends.

import type { Source } from '../../api/options.ts';
import { linkSources } from '../../compiler/build-program.ts';
import { everything } from '../../compiler/everything.ts';
import { CompileError } from '../../ir/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import { lowerWgslFunctionsIn } from '../../transform/lower-wgsl-functions.ts';

/** Output that a front end refuses is lowbeam's fault, so it must not pass for a refusal of the user's shader. */
export function readBack(emitted: readonly Source[]): Module[] {
  try {
    return linkSources(everything, emitted, {}).map((module) => lowerWgslFunctionsIn(module));
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new Error(`the emitted code is not valid:\n${error.message}`, { cause: error });
  }
}
