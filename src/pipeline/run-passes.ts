// Runs a list of passes over a program's stages.

import type { Module } from '../ir/module.ts';
import type { Compilation } from './compilation.ts';
import type { Pass } from './pass.ts';

/** Is shown the stages after each pass. */
export type Observer = (pass: string, modules: readonly Module[]) => void;

/** A pass may report several errors, and none runs after one that has. */
export function runPasses(
  passes: readonly Pass[],
  linked: readonly Module[],
  compilation: Compilation,
  observe?: Observer,
): readonly Module[] {
  let modules = linked;
  for (let index = 0; index < passes.length; index++) {
    const pass = passes[index];
    if (pass.applies?.(compilation) === false) continue;
    modules = pass.run(modules, compilation);
    compilation.report.throwIfFailed();
    observe?.(pass.name, modules);
  }
  return modules;
}
