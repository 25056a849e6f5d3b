// Finds, adds and changes a module's global variables. The changes are made in place, and leave the code as it is.

import { builtInNamed } from './built-ins.ts';
import type { Module } from './module.ts';
import type { Variable } from './variable.ts';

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
