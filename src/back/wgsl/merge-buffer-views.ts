// In Vulkan, blocks that share a binding are views of one buffer. WGSL allows only one variable at a binding, so each
// view becomes an array of words, and the code then reaches all of them through one of those arrays.

import { Copier } from '../../ir/copy.ts';
import { layOutBlock } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { sourceOf, type Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';

/** The blocks that the code uses, in groups of two or more that share a binding. */
export function findViews(module: Module, { options }: Compilation): Variable[][] {
  if (options.preset !== 'vulkan') return [];
  const { globals } = summaryOf(module);
  const groups = new Map<string, Variable[]>();
  for (const variable of module.variables) {
    const { block, storage, qualifiers } = variable;
    const isView = block && qualifiers.binding !== undefined && sourceOf(variable).type.kind === 'struct';
    if (!isView || !globals.has(variable)) continue;
    const slot = `${storage} ${qualifiers.set} ${qualifiers.binding}`;
    groups.set(slot, [...(groups.get(slot) ?? []), variable]);
  }
  return [...groups.values()].filter((views) => views.length > 1);
}

/** The view that allows all that the others do. */
function widestOf(views: readonly Variable[]): Variable {
  const reach = (view: Variable): number =>
    view.storage === 'uniform' ? layOutBlock(view).size : Number(!view.qualifiers.memory?.includes('readonly'));
  return views.reduce((widest, view) => (reach(view) > reach(widest) ? view : widest));
}

/** Takes a module whose views are raw. Those that the code no longer names stay, so that the reflection lists them. */
export function mergeBufferViews(module: Module, compilation: Compilation): Module {
  const groups = findViews(module, compilation);
  if (!groups.length) return module;
  const copier = new Copier();
  for (const views of groups) for (const view of views) copier.variables.set(view, widestOf(views));
  return { ...copier.module(module), variables: module.variables };
}
