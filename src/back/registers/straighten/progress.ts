// What the passes that straighten a stage share.

import type { Module, Stage } from '../../../ir/module.ts';
import { planFor } from '../../../lower/plan.ts';
import { Algebra } from '../../../optimize/algebra.ts';
import { type Compilation, machineFor } from '../../../pipeline/compilation.ts';
import { sideTable } from '../../../pipeline/pass.ts';

/** What one pass leaves for a later one. */
interface Progress {
  /** By id, the turns of the loops that are known to end within those that the machine counts. Valid until `restate`. */
  briefLoops: ReadonlyMap<number, number>;
  /** Whether indexing has become selects since stores were last forwarded. */
  hasNewSelects: boolean;
  /** The stage as `restate` left it, before any lowering. */
  restated?: Module;
}

const start = (): Progress => ({ briefLoops: new Map(), hasNewSelects: false });

const progress = sideTable<Record<Stage, Progress>>(() => ({ vertex: start(), fragment: start(), compute: start() }));

export const progressOf = ({ stage }: Module, compilation: Compilation): Progress => progress(compilation)[stage];

/** A new Builder for one copy of the stage. */
export function algebraFor(module: Module, compilation: Compilation): Algebra {
  const { capabilities } = planFor(machineFor(module, compilation), compilation.options, compilation.rules);
  const { precise, language } = module.settings;
  // How a sum is rearranged depends on the code around it, which must not show in an invariant output.
  const isExact =
    precise !== undefined || language !== 'glsl' || module.variables.some(({ qualifiers }) => qualifiers.invariant);
  return new Algebra(capabilities, isExact);
}
