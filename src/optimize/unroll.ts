// Unrolls a loop by running it: the body is copied again and again, with the values that are known by then, until a
// `break` is certain. A loop that does not end so within its allowance stays a loop, with no step and no `continue`.

import type { Builder } from '../ir/builder.ts';
import type { Block, Loop, Module, Node } from '../ir/module.ts';
import { type ControlRegion, Flattener } from './flatten.ts';
import type { StoreCell } from './forward-stores.ts';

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

/** Once failed trials have made this many operations, only short ones follow. */
const MOST_WASTED = 60_000;
const SHORT_TRIAL = 500;

export class Unroller extends Flattener {
  /** The bodies of the loops that stay, and are known to end within `turnsCounted`, each with its turns. */
  readonly brief = new Map<Block, number>();
  /** The operations and texture reads emitted so far. */
  #weight = 0;
  readonly #allowance: Allowance;
  /** Inside a trial each is tried once, which keeps the time for nested loops from doubling with every level. */
  readonly #refused = new Set<Loop>();
  /** How many loops around this point are on trial. */
  #trials = 0;
  /** The operations that failed trials have made. */
  #wasted = 0;

  constructor(b: Builder, module: Module, allowance: Allowance) {
    super(b, module, allowance.branch);
    this.#allowance = allowance;
  }

  protected override node(node: Node): Node | undefined {
    if (node.kind === 'loop' && this.alive) {
      const verdict = this.#trials && this.#refused.has(node) ? 'open' : this.#unroll(node);
      const body = verdict !== 'unrolled' && this.keepLoop(node, []);
      if (body && typeof verdict === 'number') this.brief.set(body, verdict);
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

  /** For a loop that stays and is known to end, gives its turns, with the one in which it does. */
  #unroll(loop: Loop): 'unrolled' | 'open' | number {
    const { b } = this;
    const procedure = this.regions[this.targetOf('return')];
    const { exits } = procedure;
    const returns = exits && this.summaries.of(loop).return ? { ...exits, values: new Map(exits.values) } : exits;
    const { turnsCounted = 0, indexingLoop, loop: plainLoop } = this.#allowance;
    const worth = this.summaries.of(loop).indexes ? indexingLoop : plainLoop;
    const allowed = Math.min(worth, Math.max(MOST_WASTED - this.#wasted, SHORT_TRIAL));
    const start = this.#weight;
    let isWorthIt = true;
    let hasEnded = false;
    let turn = 0;
    const run = (): void => {
      const scope = this.regions.at(-1) as ControlRegion;
      for (; !hasEnded; turn++) {
        const weight = this.#weight - start;
        isWorthIt = Math.max(turn, weight) <= allowed;
        // A loop that may already have ended is seldom one whose end is known, so following it is not worth the time.
        if (!isWorthIt && (turn >= turnsCounted || scope.exits?.taken || weight > LONGEST_COUNT)) return;
        this.#turn(loop);
        hasEnded = !this.alive;
      }
    };
    let block: Block = [];
    this.#trials++;
    const values = this.tentatively({ before: new Map() }, () => {
      block = b.block(() => this.catching('break', run));
    });
    this.#trials--;
    if (isWorthIt) {
      b.splice(block);
      this.adopt(values);
      return 'unrolled';
    }
    procedure.exits = returns;
    this.alive = true;
    this.#wasted += this.#weight - start;
    this.#weight = start;
    this.#refused.add(loop);
    return hasEnded ? turn : 'open';
  }

  /** Gives the new body. Each cell that the loop may change, or is in `others`, goes round in a variable of its own. */
  protected keepLoop(loop: Loop, others: readonly StoreCell[]): Block {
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
    load();
    return body;
  }
}
