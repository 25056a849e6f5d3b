// Decides how many turns each loop that stays may take, on a machine whose loops end by themselves.
//
// A loop whose end is not known is put inside a second one, which starts it again. Where a break does not end a loop,
// every turn costs time whether it is needed or not, so there the loops of one nest share a budget.

import { type Block, blocksOf, type Loop, type Module } from '../../../ir/module.ts';
import { summaryOf } from '../../../ir/summary.ts';
import type { Limits } from '../../../targets/profile.ts';

export interface LoopPlan {
  /** Of the machine's loop. */
  turns: number;
  /** How often the loop around it starts it. With 1 there is none. */
  rounds: number;
  /** Set if the loop may want more turns than it gets: how many it gets. */
  endsAfter?: number;
}

/** With fewer it would be no loop. */
const FEWEST_TURNS = 2;

const loopsIn = (block: Block): Loop[] =>
  block.flatMap((node) => (node.kind === 'loop' ? [node] : blocksOf(node).flatMap(loopsIn)));

/** `knownTurns` has the loops that are known to end within the machine's turns. Both it and the result go by id. */
export function planLoops(
  module: Module,
  knownTurns: ReadonlyMap<number, number>,
  limits: Limits,
): Map<number, LoopPlan> {
  const { loopTurns, nestedTurns = Infinity, flowEntries = Infinity } = limits;
  const plans = new Map<number, LoopPlan>();
  const { loops } = summaryOf(module);
  if (!loopTurns || loops.length === 0) return plans;
  let spareEntries = flowEntries - loops.length;

  /** The most turns that each open loop may have, on any way down from this one, if those are to stay within `budget`. */
  const shareOf = (loop: Loop, budget: number, openAbove: number): number => {
    const known = knownTurns.get(loop.id);
    const [left, open] = known ? [budget / known, openAbove] : [budget, openAbove + 1];
    const shares = loopsIn(loop.data.body).map((inner) => shareOf(inner, left, open));
    // The root is nudged up, since a whole one may come out a little short.
    return Math.min(Math.floor(left ** (1 / open) + 1e-6), ...shares);
  };

  const planOpen = (loop: Loop, budget: number): LoopPlan => {
    const share = Math.max(shareOf(loop, budget, 0), FEWEST_TURNS);
    const rounds = spareEntries > 0 ? Math.min(Math.floor(share / loopTurns), loopTurns) : 1;
    const turns = Math.min(share, loopTurns);
    if (rounds < 2) return { turns, rounds: 1, endsAfter: turns };
    spareEntries--;
    // The inner loop is left a turn early, to tell that from its own end.
    return { turns, rounds, endsAfter: rounds * (turns - 1) };
  };

  const visit = (block: Block, budget: number): void => {
    for (const loop of loopsIn(block)) {
      const known = knownTurns.get(loop.id);
      const plan = known ? { turns: known, rounds: 1 } : planOpen(loop, budget);
      plans.set(loop.id, plan);
      visit(loop.data.body, budget / (plan.turns * plan.rounds));
    }
  };
  visit(module.entries[0].body, nestedTurns);
  return plans;
}
