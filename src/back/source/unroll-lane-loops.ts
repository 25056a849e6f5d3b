// Lowerings loop over the lanes of a vector, so that a driver inlines each routine once. Inside a loop of the shader's
// own, those inner loops take more than a third of the time. So a shader that is small enough has them written out.

import { Copier } from '../../ir/copy.ts';
import { type Block, blocksOf, type Loop, type Module, type Node, type Procedure, walk } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { isExit } from '../../ir/queries.ts';
import { isOperation, uniformLane } from '../../ir/simplify.ts';
import { summaryOf } from '../../ir/summary.ts';
import { intType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { Summaries } from '../../transform/statement-effects.ts';

/** In nodes, with every call inlined. Beyond it, the time to compile matters more. */
const LARGEST_SHADER = 5000;

interface LaneLoop {
  readonly counter: Variable;
  readonly turns: number;
  /** The body after its test. */
  readonly work: Block;
}

/** Recognises what `Builder.repeat` makes: only its counters are the compiler's own. */
function asLaneLoop({ data: { body } }: Loop): LaneLoop | undefined {
  const [load, test] = body;
  const counter = load?.kind === 'load' && load.args[0].kind === 'variable' ? load.args[0].data : undefined;
  if (!counter?.synthetic || !isOperation(test, op.less) || test.args[0] !== load) return undefined;
  const turns = uniformLane(test.args[1]);
  return isExit(body[3]) && typeof turns === 'number' ? { counter, turns, work: body.slice(4) } : undefined;
}

/** The compiler's procedures that a loop of the shader's own leads to. */
function findHotRoutines({ procedures }: Module): Procedure[] {
  const hot = new Set<Procedure>();
  const addCallee = (node: Node): void => {
    if (node.kind === 'call') hot.add(node.data);
  };
  for (const { synthetic, body } of procedures) {
    walk(synthetic ? [] : body, (node) => {
      if (node.kind === 'loop') walk([node], addCallee);
    });
  }
  for (const { body } of hot) walk(body, addCallee);
  return [...hot].filter(({ synthetic }) => synthetic);
}

function sizeOnceUnrolled({ procedures, entries }: Module, unrolled: ReadonlyMap<Node, LaneLoop>): number {
  const sizes = new Map<Procedure, number>();
  const sizeOf = (block: Block): number =>
    block.reduce((size, node) => {
      const inside = node.kind === 'call' ? (sizes.get(node.data) ?? 0) : sizeOf(blocksOf(node).flat());
      return size + 1 + inside * (unrolled.get(node)?.turns ?? 1);
    }, 0);
  for (const procedure of procedures) sizes.set(procedure, sizeOf(procedure.body));
  return Math.max(...entries.map((entry) => sizes.get(entry) ?? 0));
}

class Unroller extends Copier {
  readonly #unrolled: ReadonlyMap<Node, LaneLoop>;
  readonly #lanes = new Map<Variable, number>();

  constructor(unrolled: ReadonlyMap<Node, LaneLoop>) {
    super();
    this.#unrolled = unrolled;
  }

  protected override node(node: Node): Node | undefined {
    const [source] = node.args;
    const lane = node.kind === 'load' && source.kind === 'variable' ? this.#lanes.get(source.data) : undefined;
    if (lane !== undefined) return this.b.literal(intType, lane);
    const loop = this.#unrolled.get(node);
    if (!loop) return super.node(node);
    for (let turn = 0; turn < loop.turns; turn++) {
      this.#lanes.set(loop.counter, turn);
      this.nodes(loop.work);
    }
    return undefined;
  }
}

export function unrollLaneLoops(module: Module): Module {
  const { loops, inlinedSizes } = summaryOf(module);
  const sizeOf = (procedure: Procedure): number => inlinedSizes.get(procedure) ?? 0;
  if (!loops.some(asLaneLoop) || module.entries.some((entry) => sizeOf(entry) > LARGEST_SHADER)) return module;
  const unrolled = new Map<Node, LaneLoop>();
  const summaries = new Summaries(module.procedures);
  // A loop costs the same around any routine, so the short ones gain the most for their size.
  for (const { body } of findHotRoutines(module).sort((first, second) => sizeOf(first) - sizeOf(second))) {
    walk(body, (node) => {
      const loop = node.kind === 'loop' && asLaneLoop(node);
      if (!loop) return;
      const jumps = summaries.ofBlock(loop.work);
      if (jumps.break || jumps.continue) return;
      if (sizeOnceUnrolled(module, unrolled.set(node, loop)) > LARGEST_SHADER) unrolled.delete(node);
    });
  }
  return unrolled.size ? removeDeadCode(new Unroller(unrolled).module(module)) : module;
}
