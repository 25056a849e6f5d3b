// Built-in arrays such as `gl_TexCoord` are long, and only the elements that the code reaches take up a location.

import { isReference, type Module, rootVariable, walkModule } from './module.ts';
import { memberCount, range } from './types.ts';
import type { Variable } from './variable.ts';

/** The elements of an array variable that the code can reach, in order. */
export function usedElements(module: Module, variable: Variable): number[] {
  const used = new Set<number | undefined>();
  walkModule(module, ({ args }) => {
    for (let reference of args) {
      if (!isReference(reference) || rootVariable(reference) !== variable) continue;
      while (reference.args[0]?.kind === 'access') reference = reference.args[0];
      const index = reference.args[1];
      used.add(index?.kind === 'constant' ? Number(index.data[0]) : undefined);
    }
  });
  return range(memberCount(variable.type)).filter((index) => used.has(index) || used.has(undefined));
}
