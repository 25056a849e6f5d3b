// Plans the varyings that a straightened fragment stage reads, and makes the vertex stage's other outputs private.
// What a dropped output computes is never lowered, so it cannot be refused either.

import type { Module } from '../../ir/module.ts';
import { varyingsOf } from '../../link/link-varyings.ts';
import { Demand } from '../../optimize/demand.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { sideTable } from '../../pipeline/pass.ts';
import { Edit } from '../../transform/edit.ts';
import { keepsRegisters, unitFor } from './select/kept.ts';
import { surveyReads } from './select/layout.ts';
import { planFeeding, planRead, type VaryingPlan } from './select/varyings.ts';

/** `plan` is the fragment stage's. It is absent if there is only one stage, or if a stage keeps its registers. */
export const linkedVaryings = sideTable<{ plan?: VaryingPlan }>(() => ({}));

export function dropUnreadVaryings(modules: readonly Module[], compilation: Compilation): readonly Module[] {
  const [vertex, fragment] = modules;
  if (!fragment || modules.some((module) => keepsRegisters(module, unitFor(module, compilation)))) return modules;
  const plan = planRead(fragment, surveyReads(fragment, new Demand(fragment.entries[0].body)), compilation);
  linkedVaryings(compilation).plan = plan;
  const feeding = planFeeding(vertex, plan);
  const edit = new Edit(vertex);
  for (const output of varyingsOf(vertex)) if (!feeding.has(output) && !output.builtIn) edit.makePrivate(output);
  return [edit.finish(), fragment];
}
