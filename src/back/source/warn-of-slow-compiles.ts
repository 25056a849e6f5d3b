// Warns of a shader that is so large, once a driver has inlined every call, that compiling it takes many seconds.

import type { Block, Module, Node, Procedure } from '../../ir/module.ts';
import { sumCalls } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Compilation } from '../../pipeline/compilation.ts';

// Each is what takes Chromium's software driver about five seconds, in nodes. Routines are full of branches.
const MOST_IN_ROUTINES = 12_000;
const MOST_IN_ALL = 40_000;

export function warnOfSlowCompiles(module: Module, { report, options }: Compilation): void {
  const { inlinedSizes } = summaryOf(module);
  const sizeOf = (procedure: Procedure): number => inlinedSizes.get(procedure) as number;
  for (const entry of module.entries) {
    if (sizeOf(entry) <= MOST_IN_ROUTINES) continue;
    const weights = new Map<Procedure, number>();
    const weigh = (block: Block): number => sumCalls(block, (callee) => weights.get(callee));
    for (const procedure of module.procedures)
      weights.set(procedure, procedure.synthetic ? sizeOf(procedure) : weigh(procedure.body));
    const isFromRoutines = weigh(entry.body) > MOST_IN_ROUTINES;
    if (!isFromRoutines && sizeOf(entry) <= MOST_IN_ALL) continue;

    // The message stands at the statement that passes the limit.
    let room = isFromRoutines ? MOST_IN_ROUTINES : MOST_IN_ALL;
    const passesLimit = (node: Node): boolean => {
      room -= isFromRoutines ? weigh([node]) : 1 + sumCalls([node], sizeOf);
      return room < 0;
    };
    const advice =
      isFromRoutines && options.routines === 'inline'
        ? "set `routines` to 'auto'"
        : 'put repeated work in a loop, and keep 64-bit arithmetic apart from texture lookups, derivatives and barriers';
    report.warn(
      (entry.body.find(passesLimit) ?? entry).span,
      `with every call inlined, '${entry.name}' is so large that a driver may take many seconds to compile it; ${isFromRoutines ? advice : 'put repeated work in a loop'}`,
    );
  }
}
