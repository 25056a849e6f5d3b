// Unrolls a loop by running it: the body is copied again and again, with the values that are known by then, until a
// `break` is certain. A loop that does not end so within its allowance stays a loop, with no step and no `continue`.

import type { Builder } from '../ir/builder.ts';
import type { Block, Loop, Module, Node } from '../ir/module.ts';
import { Flattener, type Scope } from './flatten.ts';
import type { Cell } from './forward-stores.ts';

/** How much code is worth making, in operations, to be rid of control flow. */
export interface Allowance {
  /** A branch whose arms together weigh no more becomes selects. */
  readonly branch: number;
  /** A loop is unrolled if that makes no more, and takes no more turns. */
  readonly loop: number;
  /** The same, for a loop that indexes by a run-time value, which unrolling may make a constant. */
  readonly indexingLoop: number;
  /** A loop that stays is still followed this far, to learn whether it ends by then. */
  readonly turnsCounted?: number;
}

/** The operations that following a loop may go through. */
const LONGEST_COUNT = 10_000;

export class Unroller extends Flattener {
  /** The bodies of the loops that stay, and are known to end within `turnsCounted`. */
  readonly brief = new Set<Block>();
  /** The operations and texture reads emitted so far. */
  #weight = 0;
  readonly #allowance: Allowance;
  /** With whether each is brief. Trying each once keeps the time for nested loops from doubling with every level. */
  readonly #refused = new Map<Loop, boolean>();

  constructor(b: Builder, module: Module, allowance: Allowance) {
    super(b, module, allowance.branch);
    this.#allowance = allowance;
  }

  protected override node(node: Node): Node | undefined {
    if (node.kind === 'loop' && this.alive) {
      if (this.#refused.has(node) || !this.#unroll(node)) this.keepLoop(node, []);
      return undefined;
    }
    const value = super.node(node);
    if (value?.kind === node.kind && (node.kind === 'operation' || node.kind === 'texture')) this.#weight++;
    return value;
  }

  #turn({ data: { body, step } }: Loop): void {
    this.catching('continue', () => this.nodes(body));
    this.nodes(step);
  }

  #unroll(loop: Loop): boolean {
    const { b } = this;
    const procedure = this.regions[this.targetOf('return')];
    const { exits } = procedure;
    const returns = exits && this.summaries.of(loop).return ? { ...exits, values: new Map(exits.values) } : exits;
    const { turnsCounted = 0, indexingLoop, loop: plainLoop } = this.#allowance;
    const allowed = this.summaries.of(loop).indexes ? indexingLoop : plainLoop;
    const start = this.#weight;
    let isWorthIt = true;
    let hasEnded = false;
    const run = (): void => {
      const scope = this.regions.at(-1) as Scope;
      for (let turn = 0; !hasEnded; turn++) {
        const weight = this.#weight - start;
        isWorthIt = Math.max(turn, weight) <= allowed;
        // A loop that may already have ended is seldom one whose end is known, so following it is not worth the time.
        if (!isWorthIt && (turn >= turnsCounted || scope.exits?.taken || weight > LONGEST_COUNT)) return;
        this.#turn(loop);
        hasEnded = !this.alive;
      }
    };
    let block: Block = [];
    const values = this.tentatively({ before: new Map() }, () => {
      block = b.block(() => this.catching('break', run));
    });
    if (isWorthIt) {
      b.splice(block);
      this.adopt(values);
    } else {
      procedure.exits = returns;
      this.alive = true;
      this.#weight = start;
      this.#refused.set(loop, hasEnded);
    }
    return isWorthIt;
  }

  /** Each cell that the loop may change goes round it in a variable of its own. So does each of `others`. */
  protected keepLoop(loop: Loop, others: readonly Cell[]): void {
    const { b } = this;
    this.locate(loop);
    const written = [...this.summaries.written([loop])].flatMap((variable) => this.cellOf(variable) ?? []);
    const cells = [...written, ...others].flatMap((cell) => this.leaves(cell));
    const references = cells.map((cell) => b.temporary(cell.name, this.read(cell)));
    let loaded: Node[] = [];
    const load = (): void => {
      loaded = references.map((reference) => b.load(reference));
      for (const [index, cell] of cells.entries()) this.write(cell, loaded[index]);
    };
    const leave = (): void => {
      for (const [index, cell] of cells.entries()) {
        if (cell.value !== loaded[index]) b.store(references[index], this.read(cell));
      }
    };
    // Code that was not meant to run must not enter a loop that might never end.
    const path = this.path();
    const body = b.block(() => {
      b.if(b.not(path), () => b.jump('break'));
      this.tentatively({ before: new Map(), leave }, () => {
        load();
        this.#turn(loop);
        if (this.alive) leave();
      });
    });
    this.alive = true;
    this.locate(loop);
    b.loop(body);
    if (this.#refused.get(loop)) this.brief.add(body);
    load();
  }
}
