// Puts a computation between an input and the code that reads it.

import type { Builder } from '../../ir/builder.ts';
import { type Leaf, leavesOf, referenceTo } from '../../ir/leaves.ts';
import type { Node } from '../../ir/module.ts';
import { isScalarOrVector } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Edit } from '../../transform/edit.ts';

/** The scalars and vectors of a variable. A matrix gives its columns. */
export const vectorsOf = (variable: Variable): Leaf[] => leavesOf(variable, (type) => !isScalarOrVector(type));

/** The code sees `change` of each scalar and vector that arrives. */
export function filterInput(edit: Edit, input: Variable, change: (b: Builder, value: Node, leaf: Leaf) => Node): void {
  const given = edit.detach(input);
  edit.before.unshift((b) => {
    for (const leaf of vectorsOf(input))
      b.store(referenceTo(b, input, leaf.path), change(b, b.load(referenceTo(b, given, leaf.path)), leaf));
  });
}
