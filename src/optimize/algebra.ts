// A Builder that also applies the table of identities.

import { Builder } from '../ir/builder.ts';
import { type Node, shapeOf } from '../ir/module.ts';
import type { Operation, Overload } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import { floatType, type NumericType } from '../ir/types.ts';
import type { Capabilities } from '../lower/capabilities.ts';
import { type Identity, identities, type Rewrite } from './identities.ts';
import { build, matchOperands } from './patterns.ts';

interface Candidate {
  readonly identity: Identity;
  readonly rewrite: Rewrite;
  readonly scalar: ScalarKind;
}

const candidates = new Map<Overload, Candidate[]>();

/** Where an operation takes bools, as `not` does, the kind of its identity is that of something further in. */
function candidatesFor(overload: Overload): Candidate[] {
  let found = candidates.get(overload);
  if (!found) {
    const mayServe = (scalar: ScalarKind): boolean =>
      scalar === overload.scalar || (overload.scalar === 'bool' && overload.operands.length === 1);
    found = identities.flatMap((identity) =>
      identity.rewrites
        .filter(([[operation]]) => operation === overload.operation)
        .flatMap((rewrite) => identity.scalars.filter(mayServe).map((scalar) => ({ identity, rewrite, scalar }))),
    );
    candidates.set(overload, found);
  }
  return found;
}

const NO_BLANKS = new Map<never, never>();

export class Algebra extends Builder {
  readonly #capabilities: Capabilities;
  readonly #exact: boolean;

  /** With `exact`, nothing is done that could change a result. */
  constructor(capabilities: Capabilities, exact: boolean) {
    super();
    this.#capabilities = capabilities;
    this.#exact = exact;
  }

  /** Whether the machine has the operation, so that making it undoes no lowering. */
  has({ overloads }: Operation): boolean {
    return this.#capabilities.cost(overloads.get('float') as Overload, [floatType]) !== undefined;
  }

  /** Whether arithmetic on this value may be rearranged. Doubles never are. */
  mayRound(value: Node): boolean {
    const { scalar } = shapeOf(value);
    return scalar === 'float' ? !this.#exact : scalar === 'int';
  }

  protected override operation(overload: Overload, args: readonly Node[], type: NumericType): Node {
    const { 0: first } = args;
    if (overload.operation === op.selectNegative && first.kind === 'constant')
      return this.vector(...first.data.map((lane, index) => this.extract(args[lane < 0 ? 1 : 2], index)));
    for (const { identity, rewrite, scalar } of candidatesFor(overload)) {
      const { rearranges, needs, when } = identity;
      if (rearranges && this.#exact) continue;
      const match = matchOperands(this, rewrite[0], args, { blanks: NO_BLANKS, scalar, rows: type.rows });
      if (match && (!needs || this.has(needs)) && (when?.(...args) ?? true)) return build(this, rewrite[1], match);
    }
    return super.operation(overload, args, type);
  }
}
