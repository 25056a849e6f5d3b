// Finds, adds and changes a module's global variables. The changes are made in place, and leave the code as it is.

import { builtInNamed } from './built-ins.ts';
import { isReference, type Module, rootVariable, walkModule } from './module.ts';
import { memberCount, range } from './types.ts';
import type { Variable } from './variable.ts';
import { derive } from './variable.ts';

/**
 * Turns an input or an output into a private variable, which the module's code goes on using, and gives a new
 * variable that takes its place in the interface. The caller copies between the two with `aroundMain`.
 */
export function detach(module: Module, variable: Variable): Variable {
  const outer = derive(variable, {});
  module.variables = [...module.variables.map((other) => (other === variable ? outer : other)), variable];
  makePrivate(variable);
  return outer;
}

export function makePrivate(variable: Variable): void {
  const { precision } = variable.qualifiers;
  Object.assign(variable, {
    storage: 'private',
    qualifiers: { precision },
    block: undefined,
    builtIn: undefined,
  });
  variable.name = variable.name.replace(/^gl_/, '');
}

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

/** The global of this name and storage, which is added to the module if it has none. */
export function ensureGlobal(
  module: Pick<Module, 'variables' | 'span'>,
  description: Pick<Variable, 'name' | 'type' | 'storage'> & Partial<Variable>,
): Variable {
  const known = module.variables.find(
    ({ name, storage, synthetic }) =>
      name === description.name && storage === description.storage && (synthetic || !description.synthetic),
  );
  if (known) return known;
  const variable = {
    qualifiers: {},
    span: module.span,
    builtIn: description.name.startsWith('gl_') ? builtInNamed(description.name) : undefined,
    ...description,
  };
  module.variables = [...module.variables, variable];
  return variable;
}
