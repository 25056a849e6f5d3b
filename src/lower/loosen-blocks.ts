// Where there are no uniform blocks, each becomes a uniform of a struct type, whose leaves keep their names.

import type { Module } from '../ir/module.ts';
import type { Variable } from '../ir/variable.ts';
import { derive } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { Edit } from '../transform/edit.ts';

export function loosenBlocks(modules: readonly Module[], { profile, report }: Compilation): Module[] {
  // The stages go on sharing a block that they shared.
  const loosened = new Map<Variable, Variable>();
  return modules.map((module) => {
    const edit = new Edit(module);
    for (const variable of module.variables) {
      const { block, storage, span, name } = variable;
      if (!block || storage !== 'uniform') continue;
      let loose = loosened.get(variable);
      if (!loose) {
        report.warn(
          span,
          `${profile.name} has no uniform buffers; set the members of '${block.name}' as plain uniforms`,
        );
        loose = derive(variable, { block: undefined, name: block.hasInstanceName ? name : `${name}_block` });
        loosened.set(variable, loose);
      }
      edit.replace(variable, loose);
    }
    return edit.finish();
  });
}
