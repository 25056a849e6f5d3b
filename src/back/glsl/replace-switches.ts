// Turns each `switch` into a row of `if`s, for a dialect without it. A `break` in the middle of a case needs more:
// a loop of one turn around the row.

import { Copier } from '../../ir/copy.ts';
import type { Module, Node, Switch } from '../../ir/module.ts';
import { withoutFinalBreak } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { boolType } from '../../ir/types.ts';
import { Summaries } from '../../transform/statement-effects.ts';
import { switchToIfs } from '../../transform/switch-to-ifs.ts';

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
    const selector = this.value(node.args[0]);
    const row = (): void => {
      for (const { condition, body } of switchToIfs(b, selector, node.data)) b.if(condition, () => this.nodes(body));
    };
    const jumps = this.#summaries.ofBlock(node.data.flatMap(({ body }) => withoutFinalBreak(body)));
    if (!jumps.break) {
      row();
      return;
    }
    const outer = this.#continuing;
    const flag = jumps.continue ? b.temporary('continuing', b.zero(boolType)) : undefined;
    this.#continuing = flag;
    b.loop(
      b.block(row),
      b.block(() => b.jump('break')),
    );
    this.#continuing = outer;
    if (flag) b.if(b.load(flag), () => this.#continue());
  }
}

export const replaceSwitches = (module: Module): Module =>
  summaryOf(module).switches.length ? new SwitchReplacer().module(module) : module;
