// GLSL ES 1.00 has only float inputs and outputs. A varying of another type becomes private: only `flat` could carry it,
// so it has been refused already if anything reads it. Such an attribute or colour is refused here.

import type { Module } from '../../ir/module.ts';
import { contains, isDiscrete } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { varyingsOf } from '../../link/link-varyings.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';

const holdsNonFloat = ({ type }: Variable): boolean => contains(type, isDiscrete);

export function removeIntegerPorts(module: Module, { report, profile }: Compilation): Module {
  const edit = new Edit(module);
  for (const varying of varyingsOf(module).filter(holdsNonFloat)) edit.makePrivate(varying);
  for (const variable of edit.variables) {
    const { name, storage, builtIn, span } = variable;
    if ((storage !== 'input' && storage !== 'output') || builtIn || !holdsNonFloat(variable)) continue;
    const cause = `${profile.name} has only float inputs and outputs, and '${name}' is not one`;
    report.error(span, `${cause}; make it a float or a vec`);
  }
  return edit.finish();
}
