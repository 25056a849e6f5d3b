// A pass is one named step between linking and printing. It gives new modules, or the ones that it was given if it
// has nothing to do, and never changes what it was given: an earlier module or another stage may share any part of it.

import type { Module } from '../ir/module.ts';
import type { Compilation } from './compilation.ts';

export interface Pass {
  /** What `lowbeam passes` lists and `--print-after` takes. */
  readonly name: string;
  /** Takes the program's stages, vertex first, and gives them in the same order. */
  run(modules: readonly Module[], compilation: Compilation): readonly Module[];
  /** Set if only some targets or options call for the pass. */
  applies?(compilation: Compilation): boolean;
}

/** A pass that sees all the stages together. */
export const programPass = (name: string, run: Pass['run'], applies?: Pass['applies']): Pass => ({
  name,
  run,
  applies,
});

/** A pass that rewrites each stage by itself. */
export const stagePass = (
  name: string,
  rewrite: (module: Module, compilation: Compilation) => Module,
  applies?: Pass['applies'],
): Pass => programPass(name, (modules, compilation) => modules.map((module) => rewrite(module, compilation)), applies);

/** A pass that only reports errors and warnings about each stage. */
export const checkPass = (
  name: string,
  check: (module: Module, compilation: Compilation) => void,
  applies?: Pass['applies'],
): Pass =>
  programPass(
    name,
    (modules, compilation) => {
      for (const module of modules) check(module, compilation);
      return modules;
    },
    applies,
  );

/**
 * Makes a table that belongs to one step, such as the bindings that it chose, and that later steps read. The result
 * gives each compilation its own, so that such facts need no place in the IR.
 */
export function sideTable<Table extends object>(create: () => Table): (compilation: Compilation) => Table {
  const tableOf = ({ tables }: Compilation): Table => {
    if (!tables.has(tableOf)) tables.set(tableOf, create());
    return tables.get(tableOf) as Table;
  };
  return tableOf;
}
