// Vulkan's stages meet at sets and bindings, and never by name. So two stages may each have a block called `UBO`, with
// other members or at another binding, and the linker, which goes by names, must be told to keep them apart.

import type { Module } from '../ir/module.ts';
import type { Variable } from '../ir/variable.ts';
import type { Mutable } from '../support/mutable.ts';
import { patchCode } from '../transform/patch.ts';
import { linkName, structureOf } from './match.ts';

/** Equal for two declarations that the linker may merge. */
function identityOf({ type, qualifiers: { set, binding, pushConstant, packing, memory }, block }: Variable): string {
  return `${structureOf(type)} ${[set, binding, pushConstant, packing, memory, block?.hasInstanceName]}`;
}

export function separateVulkanBlocks(sources: readonly Module[]): Module[] {
  const first = new Map<string, { identity: string; stage: Module['stage'] }>();
  return sources.map((source) => {
    const { stage } = source;
    const renamed = new Map<Variable, Variable>();
    for (const variable of source.variables) {
      const { block, storage } = variable;
      if (!block || (storage !== 'uniform' && storage !== 'buffer')) continue;
      const identity = identityOf(variable);
      const earlier = first.get(linkName(variable));
      if (!earlier) first.set(linkName(variable), { identity, stage });
      else if (earlier.stage !== stage && earlier.identity !== identity)
        renamed.set(variable, { ...variable, block: { ...block, onlyIn: stage } });
    }
    if (renamed.size === 0) return source;
    // The setup is a procedure like the others here, and none of them calls it.
    const procedures = source.setup ? [...source.procedures, source.setup] : source.procedures;
    const patched: Mutable<Module> = { ...patchCode({ ...source, procedures }, { variables: renamed }) };
    if (source.setup)
      Object.assign(patched, { setup: patched.procedures.at(-1), procedures: patched.procedures.slice(0, -1) });
    const current = (variable: Variable): Variable => renamed.get(variable) ?? variable;
    patched.variables = source.variables.map(current);
    patched.mentions = new Map(
      Array.from(source.mentions ?? [], ([variable, mention]) => [current(variable), mention]),
    );
    return patched;
  });
}
