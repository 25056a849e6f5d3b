// In WGSL and in some drivers, `discard` does not stop the invocation: it runs on, to serve its neighbours'
// derivatives. A loop that only a discard would have ended, or kept from starting, then never ends. Where a loop that
// may be long can follow a discard, this pass records the discard in a flag, leaves every such loop once the flag is
// set, and discards when `main` returns.

import { Copier } from '../../ir/copy.ts';
import { type Block, blocksOf, type Module, type Node, type Procedure } from '../../ir/module.ts';
import { isExit, isValue } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { boolType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { countTurns } from './count-turns.ts';

/**
 * A loop runs on after a discard if it is sure to end within this many turns, counting those of the loops inside it.
 * It may hold lookups, whose derivatives need every invocation.
 */
const MOST_IDLE_TURNS = 16384;

/** The loops that can take a turn after a discard. */
function loopsAfterDiscard(module: Module): Set<Node> {
  const loops = new Set<Node>();
  const discarding = new Set<Procedure>();
  // The callees entered before any discard, and those entered after one.
  const visited = [new Set<Procedure>(), new Set<Procedure>()];
  /** Gives whether a discard can have happened by the end of the block. */
  const visit = (block: Block, before: boolean): boolean => {
    let after = before;
    for (const node of block) {
      if (node.kind === 'discard') after = true;
      else if (node.kind === 'call') {
        const callee = node.data;
        const seen = visited[Number(after)];
        if (!seen.has(callee) && visit(callee.body, after) && !after) discarding.add(callee);
        seen.add(callee);
        after ||= discarding.has(callee);
      } else {
        const atStart = after;
        for (const inner of blocksOf(node)) after = visit(inner, after);
        if (node.kind !== 'loop' || !after) continue;
        loops.add(node);
        if (!atStart) for (const inner of blocksOf(node)) visit(inner, true);
      }
    }
    return after;
  };
  for (const entry of module.entries) visit(entry.body, false);
  return loops;
}

/** Those of the loops that a discarded invocation must leave. */
function longLoops(module: Module, loops: ReadonlySet<Node>): Set<Node> {
  const turns = countTurns(module, loops, MOST_IDLE_TURNS);
  const long = new Set<Node>();
  const turnsInCall = new Map<Procedure, number>();
  /** How many turns a discarded invocation can spend in the block. */
  const turnsIn = (block: Block): number => block.reduce((sum, node) => sum + turnsOf(node), 0);
  const turnsOf = (node: Node): number => {
    if (node.kind === 'call') return turnsInCall.get(node.data) as number;
    const inside = blocksOf(node).reduce((sum, inner) => sum + turnsIn(inner), 0);
    if (!loops.has(node)) return inside;
    const total = (turns.get(node) ?? Infinity) * Math.max(inside, 1);
    if (total <= MOST_IDLE_TURNS) return total;
    long.add(node);
    return 0;
  };
  for (const procedure of module.procedures) turnsInCall.set(procedure, turnsIn(procedure.body));
  return long;
}

class LoopEnder extends Copier {
  readonly #loops: ReadonlySet<Node>;
  readonly #flag: Variable;
  readonly #entries: readonly Procedure[];
  /** Only a real discard keeps the rest of the shader from writing to buffers and images. */
  readonly #writesMemory: boolean;
  #isInEntry = false;

  constructor({ entries, variables }: Module, loops: ReadonlySet<Node>, flag: Variable) {
    super();
    this.#loops = loops;
    this.#flag = flag;
    this.#entries = entries;
    this.#writesMemory = variables.some(
      ({ storage, type, qualifiers }) =>
        (storage === 'buffer' || type.kind === 'image') && !qualifiers.memory?.includes('readonly'),
    );
  }

  protected override body(original: Procedure): void {
    const outer = this.#isInEntry;
    this.#isInEntry = this.#entries.includes(original);
    super.body(original);
    this.#leave();
    this.#isInEntry = outer;
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    if (node.kind === 'return') this.#leave();
    if (node.kind === 'discard') {
      b.store(b.reference(this.#flag), b.literal(boolType, true));
      if (!this.#writesMemory) return undefined;
    }
    if (node.kind !== 'loop' || !this.#loops.has(node)) return super.node(node);
    // The loop's own test stays first, so that it still prints in the header, as GLSL ES 1.00 demands.
    const first = node.data.body.findIndex((inner) => !isValue(inner));
    const header = isExit(node.data.body[first]) ? first + 1 : 0;
    const body = b.block(() => {
      this.nodes(node.data.body.slice(0, header));
      this.#whenDiscarded('break');
      this.nodes(node.data.body.slice(header));
    });
    b.loop(body, this.block(node.data.step));
    return undefined;
  }

  #leave(): void {
    if (this.#isInEntry) this.#whenDiscarded('discard');
  }

  #whenDiscarded(jump: 'break' | 'discard'): void {
    const { b } = this;
    b.if(b.load(b.reference(this.#flag)), () => b.jump(jump));
  }
}

export function endLoopsOnDiscard(module: Module): Module {
  const summary = summaryOf(module);
  if (!summary.discards.length || !summary.loops.length) return module;
  const loops = longLoops(module, loopsAfterDiscard(module));
  if (!loops.size) return module;
  const { span } = module;
  const flag: Variable = {
    name: 'discarded',
    type: boolType,
    storage: 'private',
    qualifiers: {},
    span,
    synthetic: true,
  };
  const copy = new LoopEnder(module, loops, flag).module(module);
  return { ...copy, variables: [...copy.variables, flag] };
}
