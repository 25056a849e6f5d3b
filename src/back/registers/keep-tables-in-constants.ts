// A unit that can index only its constants gets a long table of literals as a uniform, which has them as its initial
// value. Choosing among the elements would cost several instructions for each.

import { type Module, rootVariable, walkModule } from '../../ir/module.ts';
import { memberCount } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';
import { unitFor } from './select/kept.ts';

/** A shorter table is more often indexed by the counter of a loop that unrolls, and then needs no register at all. */
const SHORTEST_TABLE = 16;

const isLongTable = ({ storage, initializer, type }: Variable): boolean =>
  storage === 'private' && initializer !== undefined && memberCount(type) >= SHORTEST_TABLE;

/** Must run before the uniforms are listed in the reflection. */
export function keepTablesInConstants(module: Module, compilation: Compilation): Module {
  const { indexed } = unitFor(module, compilation);
  if (!indexed.includes('CONST') || indexed.includes('TEMP') || !module.variables.some(isLongTable)) return module;
  const indexedAtRunTime = new Set<Variable>();
  const written = new Set<Variable>();
  walkModule(module, ({ kind, args: [reference] }) => {
    if (kind === 'store') written.add(rootVariable(reference));
    if (kind === 'load' && reference.kind === 'access' && reference.args[1].kind !== 'constant')
      indexedAtRunTime.add(rootVariable(reference));
  });
  const edit = new Edit(module);
  module.variables.forEach((table, position) => {
    if (!isLongTable(table) || !indexedAtRunTime.has(table) || written.has(table)) return;
    // It has no origin, since to the host it is a new uniform.
    const { type, qualifiers, span, initializer } = table;
    const name = `${module.stage}Table${position}_`;
    edit.replace(table, { name, type, storage: 'uniform', qualifiers, span, initializer, synthetic: true });
  });
  return edit.finish();
}
