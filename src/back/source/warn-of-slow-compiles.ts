// Warns of a shader that is so large, once a driver has inlined every call, that compiling it takes many seconds.

import { type Block, blocksOf, type Module, type Node, type Procedure, walk } from '../../ir/module.ts';
import { sumCalls } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Compilation } from '../../pipeline/compilation.ts';

// Each is what takes Chromium's software driver about five seconds, in nodes. Routines are full of branches.
const MOST_IN_ROUTINES = 12_000;
const MOST_IN_ALL = 40_000;

/** The node of the user's own code at which the sizes add up to more than `room`. `sizeOf` counts all that a node holds. */
function findExcess(block: Block, room: number, sizeOf: (node: Node) => number): Node | undefined {
  let left = room;
  for (const node of block) {
    const size = sizeOf(node);
    if (size > left) {
      const inside = node.kind === 'call' && !node.data.synthetic ? node.data.body : blocksOf(node).flat();
      return findExcess(inside, left, sizeOf) ?? node;
    }
    left -= size;
  }
  return undefined;
}

export function warnOfSlowCompiles(module: Module, { report, options }: Compilation): void {
  const { inlinedSizes } = summaryOf(module);
  for (const { name, body } of module.entries.filter((entry) => Number(inlinedSizes.get(entry)) > MOST_IN_ROUTINES)) {
    const inRoutines = new Map<Procedure, number | undefined>();
    const weigh = (block: Block): number => sumCalls(block, (callee) => inRoutines.get(callee));
    for (const procedure of module.procedures)
      inRoutines.set(procedure, procedure.synthetic ? inlinedSizes.get(procedure) : weigh(procedure.body));
    const sizeOf = (node: Node): number => {
      let size = sumCalls([node], (callee) => inlinedSizes.get(callee));
      walk([node], () => size++);
      return size;
    };
    const byRoutines = findExcess(body, MOST_IN_ROUTINES, (node) => weigh([node]));
    const excess = byRoutines ?? findExcess(body, MOST_IN_ALL, sizeOf);
    if (!excess) continue;
    let advice = 'put repeated work in a loop';
    if (byRoutines && options.routines === 'inline') advice = "set `routines` to 'auto'";
    else if (byRoutines) advice += ', and emulated arithmetic outside the branches that hold lookups or barriers';
    const cause = `with every call inlined, '${name}' is so large that a driver may take many seconds to compile it`;
    report.warn(excess.span, `${cause}; ${advice}`);
  }
}
