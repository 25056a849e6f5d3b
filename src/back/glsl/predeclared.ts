// The globals that the output names and leaves for the driver or the host to declare. Passes find them, and the printer
// reads this table.

import type { Stage } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';
import { sideTable } from '../../pipeline/pass.ts';

export interface Predeclaration {
  /** Set if the driver declares it: the name under which it may be declared again, to size it or make it invariant. */
  readonly builtInName?: string;
  /** The output must enable this to get it. */
  readonly extension?: string;
  /** It is declared only where this macro is defined. Elsewhere the output declares it. */
  readonly macro?: string;
}

/**
 * Keyed by the variables that are printed, so no pass may replace one after it has an entry. A host may declare a
 * uniform in one stage and not in the other.
 */
export const predeclarations = sideTable(
  (): Record<Stage, Map<Variable, Predeclaration>> => ({ vertex: new Map(), fragment: new Map(), compute: new Map() }),
);
