// Turns each `switch` into a row of `if`s, for a dialect without it. A case that another runs on into is entered on
// either's condition. Only a `break` in the middle of a case needs more: a loop of one turn around the row.

import { Copier } from '../../ir/copy.ts';
import { endsInJump } from '../../ir/emitter.ts';
import type { Module, Node, Switch } from '../../ir/module.ts';
import { withoutFinalBreak } from '../../ir/queries.ts';
import { boolType } from '../../ir/types.ts';
import { Summaries } from '../../transform/statement-effects.ts';

class SwitchReplacer extends Copier {
  readonly #summaries = new Summaries([]);
  /** Inside a loop of one turn: the flag that carries a `continue` out of it. */
  #continuing: Node | undefined;

  protected override node(node: Node): Node | undefined {
    const outer = this.#continuing;
    if (node.kind === 'loop') this.#continuing = undefined;
    let value: Node | undefined;
    if (node.kind === 'switch') this.#switch(node);
    else if (node.kind === 'continue') this.#continue();
    else value = super.node(node);
    this.#continuing = outer;
    return value;
  }

  #continue(): void {
    const { b } = this;
    if (this.#continuing) b.store(this.#continuing, b.literal(boolType, true));
    b.jump(this.#continuing ? 'break' : 'continue');
  }

  #switch(node: Switch): void {
    const { b } = this;
    const [selector, cases, never] = [this.value(node.args[0]), node.data, b.zero(boolType)];
    const either = (tests: Node[]): Node => tests.reduce((any, next) => b.or(any, next), never);
    const matches = cases.map(({ values }) => either(values.map((value) => b.equal(selector, value))));
    const bodies = cases.map(({ body }) => withoutFinalBreak(body));
    const row = (): void => {
      let running: Node = never;
      cases.forEach(({ isDefault, body }, index) => {
        const entered = b.or(running, isDefault ? b.not(either(matches.toSpliced(index, 1))) : matches[index]);
        b.if(entered, () => this.nodes(bodies[index]));
        running = endsInJump(body) ? never : entered;
      });
    };
    const jumps = this.#summaries.ofBlock(bodies.flat());
    if (!jumps.break) {
      row();
      return;
    }
    const outer = this.#continuing;
    const flag = jumps.continue ? b.temporary('continuing', never) : undefined;
    this.#continuing = flag;
    b.loop(
      b.block(row),
      b.block(() => b.jump('break')),
    );
    this.#continuing = outer;
    if (flag) b.if(b.load(flag), () => this.#continue());
  }
}

export const replaceSwitches = (module: Module): Module => new SwitchReplacer().module(module);
