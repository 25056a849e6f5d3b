// The globals that each entry point of a whole module uses, in WebGPU's sense: those that its text can name.

import type { Module } from '../../../ir/module.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { sourceOf, type Variable } from '../../../ir/variable.ts';
import { reachedFrom } from '../../../transform/slice-entry-point.ts';

/** They are as the source declares them, whatever passes have made of them. */
export function staticUses(module: Module, index: number): ReadonlySet<Variable> {
  const uses = module.entryPoints?.[index].uses;
  if (uses) return uses;
  const { globals } = summaryOf({ procedures: reachedFrom([module.entries[index]], module) });
  return new Set(Array.from(globals.keys(), sourceOf));
}
