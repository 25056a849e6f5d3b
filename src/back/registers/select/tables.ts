// A unit that can index only its constants gets a long table of literals as a uniform, which has them as its initial
// value. Choosing among the elements would cost several instructions for each.

import { type Module, rootVariable, walkModule } from '../../../ir/module.ts';
import { memberCount } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';

/** A shorter table is more often indexed by the counter of a loop that unrolls, and then needs no register at all. */
const SHORTEST_TABLE = 16;

/** Edits the module's variables in place. Call it before the uniforms are described. */
export function keepTablesInConstants(module: Module, { indexed }: RegisterUnit): void {
  if (!indexed.includes('CONST') || indexed.includes('TEMP')) return;
  const tables = new Set<Variable>();
  const written = new Set<Variable>();
  walkModule(module, ({ kind, args: [reference] }) => {
    if (kind === 'store') written.add(rootVariable(reference));
    if (kind === 'load' && reference.kind === 'access' && reference.args[1].kind !== 'constant')
      tables.add(rootVariable(reference));
  });
  for (const table of tables) {
    const { storage, initializer, type } = table;
    if (storage !== 'private' || !initializer || written.has(table) || memberCount(type) < SHORTEST_TABLE) continue;
    Object.assign(table, {
      storage: 'uniform',
      synthetic: true,
      name: `${module.stage}Table${module.variables.indexOf(table)}_`,
    });
  }
}
