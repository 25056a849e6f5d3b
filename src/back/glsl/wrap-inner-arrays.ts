// For a machine without arrays of arrays, puts each array that is the element of another into a struct.

import type { Module } from '../../ir/module.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { Retyping, retype } from '../../transform/retype.ts';

export function wrapInnerArrays(modules: readonly Module[], compilation: Compilation): Module[] {
  // One for the program, so that the stages go on sharing their uniforms and structs.
  const nesting = new Retyping({
    wrapping: (type) => (type.kind === 'array' && type.element.kind === 'array' ? {} : undefined),
  });
  return modules.map((module) =>
    machineFor(module, compilation).features.includes('arraysOfArrays') ? module : retype(module, nesting),
  );
}
