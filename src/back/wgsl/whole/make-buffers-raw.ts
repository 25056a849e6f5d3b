import type { Module, Procedure } from '../../../ir/module.ts';
import type { Storage, Variable } from '../../../ir/variable.ts';
import { makeBuffersRaw } from '../../../lower/raw-buffers.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import { Specialiser } from '../../../transform/specialise.ts';

/** Whether it is such memory, or points into it. */
export const isIn = (memory: Storage, { storage, refersTo }: Variable): boolean =>
  (refersTo?.storage ?? storage) === memory;

/** Turns buffers of a whole module into arrays of words. Those have no part that a pointer could stand for. */
export function makeWholeBuffersRaw(
  module: Module,
  needsRaw: (variable: Variable) => boolean,
  { report, options }: Compilation,
): Module {
  const memories = new Set(module.variables.filter(needsRaw).map(({ storage }) => storage));
  if (!memories.size) return module;
  const isPointer = ({ refersTo }: Variable): boolean => refersTo !== undefined && memories.has(refersTo.storage);
  const takesValues = ({ parameters }: Procedure): boolean => !parameters.some(isPointer);
  if (module.procedures.every(takesValues)) return makeBuffersRaw([module], needsRaw)[0];
  class PointerRemover extends Specialiser {
    protected override removes = isPointer;
  }
  const entries = options.exports ? module.entries : module.entries.filter(takesValues);
  return makeBuffersRaw([new PointerRemover(report).module({ ...module, entries })], needsRaw)[0];
}
