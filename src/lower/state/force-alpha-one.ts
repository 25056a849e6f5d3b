// The option `forceAlphaOne`: every float colour leaves the shader opaque.

import { isColorOutput } from '../../interface/host-facing.ts';
import { referenceTo } from '../../ir/leaves.ts';
import type { Module } from '../../ir/module.ts';
import { elementType, floatType, vec4Type } from '../../ir/types.ts';
import { usedElements } from '../../ir/used-elements.ts';
import { Edit } from '../../transform/edit.ts';

export function forceAlphaOne(module: Module): Module {
  if (module.stage !== 'fragment') return module;
  const edit = new Edit(module);
  for (const output of module.variables.filter(isColorOutput)) {
    if (elementType(output.type) !== vec4Type) continue;
    const paths = output.type === vec4Type ? [[]] : usedElements(module, output).map((index) => [index]);
    for (const path of paths)
      edit.after.push((b) => b.store(referenceTo(b, output, path), b.literal(floatType, 1), [3]));
  }
  return edit.finish();
}
