// Finds how a program uses its resources, since WGSL's declarations and WebGPU's layouts must say so.

import { isReference, type Module, rootVariable } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Variable } from '../../ir/variable.ts';
import { atomicLoad, textureLoad } from '../../ir/wgsl-intrinsics.ts';

export interface ResourceUse {
  /** The textures, parameters too, that need a sampler beside them. */
  readonly sampled: Set<Variable>;
  /** The images whose texels are read. */
  readonly loaded: Set<Variable>;
  /** The buffers and images that must be writable. */
  readonly written: Set<Variable>;
}

const isBuffer = ({ storage }: Variable): boolean => storage === 'buffer';

export function findResourceUse(modules: readonly Module[]): ResourceUse {
  const use: ResourceUse = { sampled: new Set(), loaded: new Set(), written: new Set() };
  const { sampled, loaded, written } = use;
  for (const module of modules) {
    const { lookups, calls, intrinsics, stores } = summaryOf(module);
    for (let index = 0; index < lookups.length; index++) {
      const { data, args } = lookups[index];
      if (data.action === 'sample' || data.action === 'gather') sampled.add(rootVariable(args[0]));
    }
    // A callee comes before its callers, so what its parameters need is known.
    for (const { data, args } of sampled.size ? calls : []) {
      data.parameters.forEach((parameter, index) => {
        if (sampled.has(parameter) && isReference(args[index])) sampled.add(rootVariable(args[index]));
      });
    }
    for (const { data, args } of intrinsics) {
      if (data === textureLoad) loaded.add(rootVariable(args[0]));
      // WGSL has atomics only in writable buffers, even to load them.
      else if (data.writes || data === atomicLoad) written.add(rootVariable(args[0]));
    }
    if (module.variables.some(isBuffer)) for (const { args } of stores) written.add(rootVariable(args[0]));
  }
  return use;
}
