// Where the bindings start that lowbeam gives out in a bind group.

import type { Module, Stage } from '../ir/module.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { sideTable } from '../pipeline/pass.ts';

/** A stage compiled by itself numbers its bindings from here, so that it can meet the other in one bind group. */
const FIRST_BINDING: Record<Stage, number> = { vertex: 100, fragment: 200, compute: 0 };

/** By group: one more than the highest binding that is spoken for, whether or not the code uses it. */
export const bindingsInUse = sideTable(() => new Map<number, number>());

export const firstFreeBinding = (group: number, modules: readonly Module[], compilation: Compilation): number =>
  Math.max(modules.length === 1 ? FIRST_BINDING[modules[0].stage] : 0, bindingsInUse(compilation).get(group) ?? 0);
