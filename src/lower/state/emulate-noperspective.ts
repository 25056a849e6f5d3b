// Interpolating v·w with perspective, and then multiplying by the interpolated 1/w, interpolates v without it.

import type { Builder } from '../../ir/builder.ts';
import { referenceTo } from '../../ir/leaves.ts';
import type { Module, Node } from '../../ir/module.ts';
import { elementType, type Qualifiers, vec4Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { varyingsOf } from '../../link/link-varyings.ts';
import { type Compilation, machineFor } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';
import { filterInput, vectorsOf } from './filter-input.ts';

const isLinear = ({ qualifiers }: { qualifiers: Qualifiers }): boolean => qualifiers.interpolation === 'noperspective';

/** Only the members of a struct or a block have qualifiers of their own. */
const hasLinearPart = (varying: Variable): boolean =>
  elementType(varying.type).kind === 'struct' ? vectorsOf(varying).some(isLinear) : isLinear(varying);

export function emulateNoperspective(module: Module, compilation: Compilation): Module {
  if (machineFor(module, compilation).features.includes('noperspectiveVaryings')) return module;
  const varyings = varyingsOf(module).filter(hasLinearPart);
  if (varyings.length === 0) return module;
  const edit = new Edit(module);
  const isVertex = module.stage === 'vertex';
  const position = isVertex
    ? edit.builtIn('position', vec4Type, 'output')
    : edit.builtIn('fragCoord', vec4Type, 'input');
  const scale = (b: Builder, value: Node): Node => b.multiply(value, b.extract(b.load(b.reference(position)), 3));
  for (const varying of varyings) {
    if (!isVertex) {
      filterInput(edit, varying, (b, value, leaf) => (isLinear(leaf) ? scale(b, value) : value));
      continue;
    }
    edit.after.push((b) => {
      for (const { path } of vectorsOf(varying).filter(isLinear)) {
        const place = referenceTo(b, varying, path);
        b.store(place, scale(b, b.load(place)));
      }
    });
  }
  return edit.finish();
}
