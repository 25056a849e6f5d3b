// Finds how a reshaped module uses its resources, since WGSL's declarations and WebGPU's layouts must say so.

import type { Report } from '../../ir/diagnostics.ts';
import { isReference, type Module, rootVariable, walkModule } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { atomicLoad, textureLoad } from './intrinsics.ts';

export interface Usage {
  /** The global resources that the code names. */
  readonly named: Set<Variable>;
  /** The textures, parameters too, that need a sampler beside them. */
  readonly sampled: Set<Variable>;
  /** The images whose texels are read. */
  readonly loaded: Set<Variable>;
  /** The buffers and images that must be writable. */
  readonly written: Set<Variable>;
}

export function surveyUsage(module: Module, report: Report): Usage {
  const usage: Usage = { named: new Set(), sampled: new Set(), loaded: new Set(), written: new Set() };
  const { named, sampled, loaded, written } = usage;
  walkModule(module, (node) => {
    const { kind, args } = node;
    for (let index = 0; index < args.length; index++) {
      if (!isReference(args[index])) continue;
      const variable = rootVariable(args[index]);
      if (variable.storage === 'local' || variable.storage === 'private') continue;
      if (variable.storage === 'uniform' || variable.storage === 'buffer') named.add(variable);
      // Only an entry point has these.
      if (variable.storage === 'input' || variable.storage === 'output') {
        report.fail(node.span, `a WGSL library cannot use '${variable.name}'; make it a parameter`);
      }
      const filters = kind === 'texture' && (node.data.action === 'sample' || node.data.action === 'gather');
      const intrinsic = kind === 'intrinsic' ? node.data : undefined;
      // A callee comes before its callers, so what its parameters need is known.
      if (filters || (kind === 'call' && sampled.has(node.data.parameters[index]))) sampled.add(variable);
      else if (intrinsic === textureLoad) loaded.add(variable);
      // WGSL has atomics only in writable buffers, even to load them.
      else if (intrinsic?.writes || intrinsic === atomicLoad || (kind === 'store' && variable.storage === 'buffer'))
        written.add(variable);
    }
  });
  return usage;
}
