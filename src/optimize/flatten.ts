// Turns branches into selects: both arms run, and each cell then takes the value of the arm that was meant.
// A jump out of flattened code leaves its values and its condition at its target, where they are joined likewise.
// The few effects that cannot be undone (a discard, a store to memory, leaving a real loop) stay in a real `if`.
// A switch always becomes a row of ifs.

import type { Builder } from '../ir/builder.ts';
import type { Block, Case, Module, Node } from '../ir/module.ts';
import { boolType } from '../ir/types.ts';
import { choose } from '../transform/replace-lanes.ts';
import { Summaries, type Summary } from '../transform/statement-effects.ts';
import { switchToIfs } from '../transform/switch-to-ifs.ts';
import type { CellValues, Region } from './forward-stores.ts';
import { Forwarder } from './forward-stores.ts';

type Jump = 'break' | 'continue' | 'return';

interface Exits {
  /** When one of them has been taken. Absent before the first. */
  taken?: Node;
  /** What the cells that have changed held at the one that was taken, or else at the latest. */
  readonly values: CellValues;
  /** How much of the history those take in. */
  seen: number;
}

export interface ControlRegion extends Region {
  /** For an arm that is flattened, when it is meant to run. */
  readonly condition?: Node;
  /** The jump that comes to its end. */
  readonly target?: Jump;
  /** For a target: the jumps to it so far. */
  exits?: Exits;
  /** For a loop that stays one: emits what must come before a real `break`. */
  readonly leave?: () => void;
}

interface Arm {
  block: Block;
  /** Absent if control never reaches its end. */
  values?: CellValues;
}

export class Flattener extends Forwarder<ControlRegion> {
  protected readonly summaries: Summaries;
  /** False after a jump, until control flow meets again. */
  protected alive = true;
  readonly #heaviestFlattened: number;

  /** A branch that weighs no more than `heaviestFlattened` becomes selects. */
  constructor(b: Builder, module: Module, heaviestFlattened: number) {
    super(b, module);
    this.summaries = new Summaries(module.procedures);
    this.#heaviestFlattened = heaviestFlattened;
  }

  protected override node(node: Node): Node | undefined {
    if (!this.alive) return undefined;
    if (node.kind === 'if') {
      const { accept, reject } = node.data;
      const arms = [() => this.nodes(accept), () => this.nodes(reject)];
      this.branch(this.value(node.args[0]), this.#flattens(this.summaries.of(node)), arms);
    } else if (node.kind === 'switch') this.#switch(this.value(node.args[0]), node.data);
    else if (node.kind === 'break' || node.kind === 'continue') this.jump(node.kind);
    else if (node.kind === 'discard') this.#reallyJump('discard');
    else return super.node(node);
    return undefined;
  }

  /** What is computed inside a real branch cannot be seen at a target outside it, so such a branch is flattened too. */
  #flattens(summary: Summary): boolean {
    const escapes = (jump: Jump): boolean => summary[jump] && !this.regions[this.targetOf(jump)].leave;
    return summary.weight <= this.#heaviestFlattened || escapes('break') || escapes('continue') || escapes('return');
  }

  /** A real loop stands in the way of any jump. */
  protected targetOf(jump: Jump): number {
    return this.regions.findLastIndex(({ target, leave }) => target === jump || leave);
  }

  /** When control really is here, given that it is in the region `outer`: by default, the innermost real loop. */
  protected path(outer = this.regions.findLastIndex(({ leave }) => leave)): Node {
    const { b } = this;
    let path: Node = b.literal(boolType, true);
    for (const { condition, exits } of this.regions.slice(outer + 1)) {
      if (condition) path = b.and(path, condition);
      if (exits?.taken) path = b.and(path, b.not(exits.taken));
    }
    return path;
  }

  protected override storeInMemory(reference: Node, value: Node, lanes?: readonly number[]): void {
    this.b.if(this.path(), () => this.b.store(reference, value, lanes));
  }

  protected branch(condition: Node, flat: boolean, emitters: readonly (() => void)[]): void {
    const { b } = this;
    if (condition.kind === 'constant') {
      emitters[condition.data[0] ? 0 : 1]?.();
      return;
    }
    const { span } = b;
    const [accept, reject] = [condition, b.not(condition)].map((meant, index) => {
      const arm: Arm = { block: [] };
      const emit = (): void => {
        const values = this.tentatively({ before: new Map(), condition: flat ? meant : undefined }, () => {
          emitters[index]?.();
        });
        if (this.alive) arm.values = values;
        this.alive = true;
      };
      if (flat) emit();
      else arm.block = b.block(emit);
      return arm;
    });
    b.span = span;
    if (accept.values && reject.values) {
      if (flat) this.#join(condition, accept.values, reject.values);
      else this.#keepBranch(condition, [accept.block, reject.block], accept.values, reject.values);
      return;
    }
    // The arm that goes on needs no branch around it, so its values stay visible.
    const [dead, other] = accept.values ? [reject, accept] : [accept, reject];
    b.branch(dead === accept ? condition : b.not(condition), dead.block);
    b.splice(other.block);
    if (other.values) this.adopt(other.values);
    else this.alive = false;
  }

  #join(condition: Node, accept: CellValues, reject: CellValues): void {
    for (const cell of new Set([...accept.keys(), ...reject.keys()])) {
      const old = this.read(cell);
      this.write(cell, choose(this.b, condition, accept.get(cell) ?? old, reject.get(cell) ?? old));
    }
  }

  /** Each cell that an arm changes leaves the branch through a variable of its own. */
  #keepBranch(condition: Node, blocks: readonly Block[], ...values: CellValues[]): void {
    const { b } = this;
    const carriers = [...new Set(values.flatMap((changed) => [...changed.keys()]))].map((cell) => {
      const isAlwaysWritten = values.every((changed) => changed.has(cell));
      return { cell, reference: b.temporary(cell.name, isAlwaysWritten ? cell.type : this.read(cell)) };
    });
    const [accept, reject] = blocks.map((block, index) =>
      b.block(() => {
        b.splice(block);
        for (const { cell, reference } of carriers) {
          const value = values[index].get(cell);
          if (value) b.store(reference, value);
        }
      }),
    );
    b.branch(condition, accept, reject);
    for (const { cell, reference } of carriers) this.write(cell, b.load(reference));
  }

  /** Runs `emit` in a region to whose end `target` jumps. */
  protected catching(target: Jump, emit: () => void): void {
    const scope = { before: new Map(), target, exits: { values: new Map(), seen: this.history.length } as Exits };
    const depth = this.regions.length;
    const values = this.tentatively(scope, () => {
      emit();
      if (this.alive && scope.exits.taken) this.#arrive(scope.exits, depth);
    });
    this.adopt(scope.exits.taken ? scope.exits.values : values);
    this.alive ||= scope.exits.taken !== undefined;
  }

  protected jump(jump: Jump): void {
    const depth = this.targetOf(jump);
    const { exits, leave } = this.regions[depth];
    if (!exits) {
      this.#reallyJump('break', leave);
      return;
    }
    this.#arrive(exits, depth);
    exits.taken = exits.taken ? this.b.or(exits.taken, this.path(depth)) : this.path(depth);
    this.alive = false;
  }

  /** Brings the cells to a target. Only one that has changed since the last jump there needs a select. */
  #arrive(exits: Exits, depth: number): void {
    const { taken, values } = exits;
    // Reversed, so that each cell keeps the earliest of its former values.
    for (const [cell, former] of new Map(this.history.slice(exits.seen).reverse())) {
      const value = this.read(cell);
      if (cell.depth > depth || value === former) continue;
      values.set(cell, taken ? choose(this.b, taken, values.get(cell) ?? former, value) : value);
    }
    exits.seen = this.history.length;
  }

  #reallyJump(jump: 'break' | 'discard', prepare?: () => void): void {
    this.b.if(this.path(), () => {
      prepare?.();
      this.b.jump(jump);
    });
    this.alive = false;
  }

  #switch(selector: Node, cases: readonly Case[]): void {
    this.catching('break', () => {
      for (const { condition, body } of switchToIfs(this.b, selector, cases)) {
        this.branch(condition, this.#flattens(this.summaries.ofBlock(body)), [() => this.nodes(body)]);
        if (!this.alive) return;
      }
    });
  }
}
