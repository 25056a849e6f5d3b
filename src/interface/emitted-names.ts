// The names by which the host, the driver or the other stage reaches variables of the output. A printer must spell
// these as they are, and is free to choose all others.

import { sourceOf, type Variable } from '../ir/variable.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { sideTable } from '../pipeline/pass.ts';

const emittedNames = sideTable(() => new Map<Variable, string>());

/** After `settle-interface`, every input and output that is not a system value has one. */
export const emittedNameOf = (variable: Variable, compilation: Compilation): string | undefined =>
  emittedNames(compilation).get(sourceOf(variable));

/** The name also holds for whatever is later derived from the variable. */
export function setEmittedName(variable: Variable, name: string, compilation: Compilation): void {
  emittedNames(compilation).set(sourceOf(variable), name);
}
