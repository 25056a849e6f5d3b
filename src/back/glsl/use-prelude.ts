// Leaves to the host what its prelude does: declaring some variables, and giving attributes their locations.

import { setEmittedName } from '../../interface/emitted-names.ts';
import type { Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { derive } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';
import { predeclarations } from './predeclared.ts';
import type { Prelude } from './prelude.ts';
import { preludeOf } from './prelude.ts';

const isAttribute = ({ stage }: Module, { storage, builtIn }: Variable): boolean =>
  stage === 'vertex' && storage === 'input' && !builtIn;

function withoutLocations(module: Module): Module {
  const edit = new Edit(module);
  for (const variable of module.variables.filter((each) => isAttribute(module, each)))
    edit.replace(variable, derive(variable, { qualifiers: { ...variable.qualifiers, location: undefined } }));
  return edit.finish();
}

export function usePrelude(source: Module, compilation: Compilation): Module {
  const { variables, locatesAttributes } = preludeOf(compilation.options) as Prelude;
  const module = locatesAttributes ? withoutLocations(source) : source;
  const declared = variables[module.stage];
  for (const variable of module.variables) {
    const { name, type, storage } = variable;
    const known = declared.get(name);
    if (!known || (storage !== 'uniform' && !isAttribute(module, variable))) continue;
    if (known.macro === undefined ? known.type !== type.name : storage === 'uniform') continue;
    setEmittedName(variable, name, compilation);
    predeclarations(compilation)[module.stage].set(variable, { macro: known.macro });
  }
  return module;
}
