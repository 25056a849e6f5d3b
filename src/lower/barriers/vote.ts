// A function that tells every invocation of a workgroup whether any of them gave it `true`.

import type { Builder } from '../../ir/builder.ts';
import { atomicExchange, barrier } from '../../ir/intrinsics.ts';
import type { Module, Procedure } from '../../ir/module.ts';
import { arrayType, boolType, type Type, uintType, voidType } from '../../ir/types.ts';
import type { Storage, Variable } from '../../ir/variable.ts';
import { Edit } from '../../transform/edit.ts';

/**
 * A yes writes the number of the vote into a slot, which therefore needs no clearing. Votes take the two slots in turn,
 * so the barrier of the next vote keeps a slot from being written while a slow invocation has yet to read it.
 */
export class Vote {
  readonly procedure: Procedure;
  readonly #slots: Variable;
  readonly #round: Variable;

  constructor(b: Builder) {
    const { span } = b;
    const variable = (name: string, type: Type, storage: Storage): Variable => ({
      name,
      type,
      storage,
      qualifiers: {},
      span,
      synthetic: true,
    });
    this.#slots = variable('votes', arrayType(uintType, 2), 'shared');
    this.#round = variable('voteRound', uintType, 'private');
    const yes = variable('yes', boolType, 'parameter');
    const body = b.body(() => {
      const round = b.add(b.load(b.reference(this.#round)), 1);
      b.store(b.reference(this.#round), round);
      const slot = b.access(b.reference(this.#slots), b.and(round, 1));
      b.if(b.load(b.reference(yes)), () => b.intrinsic(atomicExchange, uintType, [slot, round]));
      b.intrinsic(barrier, voidType, []);
      b.return(b.equal(b.load(slot), round));
    });
    this.procedure = { name: 'anyInvocation', parameters: [yes], result: boolType, body, span, synthetic: true };
  }

  /** Gives the module the function and its variables. Shared memory starts with any value, so `main` clears the slots. */
  addTo(module: Module): Module {
    const edit = new Edit({ ...module, procedures: [this.procedure, ...module.procedures] });
    edit.add(this.#slots);
    edit.add(this.#round);
    const invocation = edit.builtIn('localInvocationIndex', uintType, 'input');
    edit.before.push((b) => {
      b.if(b.equal(b.load(b.reference(invocation)), 0), () => {
        for (const index of [0, 1]) b.store(b.access(b.reference(this.#slots), index), b.zero(uintType));
      });
      b.intrinsic(barrier, voidType, []);
    });
    return edit.finish();
  }
}
