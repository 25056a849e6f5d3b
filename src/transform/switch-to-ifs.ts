// A `switch` as a row of `if`s. What becomes of a `break` in the middle of a case is left to the caller.

import type { Builder } from '../ir/builder.ts';
import { endsInJump } from '../ir/emitter.ts';
import type { Block, Case, Node } from '../ir/module.ts';
import { withoutFinalBreak } from '../ir/queries.ts';
import { boolType } from '../ir/types.ts';

/**
 * Gives each case in turn, with the condition on which it runs: that the selector picks it, or that the case before it
 * ran on into it. A condition is emitted when its case is asked for, so it stands right before the caller's `if`.
 */
export function* switchToIfs(
  b: Builder,
  selector: Node,
  cases: readonly Case[],
): Generator<{ condition: Node; body: Block }> {
  const never = b.literal(boolType, false);
  const matches = (values: readonly number[]): Node =>
    values.reduce((found: Node, value) => b.or(found, b.equal(selector, value)), never);
  let fallsIn: Node = never;
  for (const branch of cases) {
    const isPicked = branch.isDefault
      ? b.not(matches(cases.flatMap((other) => (other === branch ? [] : other.values))))
      : matches(branch.values);
    const condition = b.or(fallsIn, isPicked);
    yield { condition, body: withoutFinalBreak(branch.body) };
    fallsIn = endsInJump(branch.body) ? never : condition;
  }
}
