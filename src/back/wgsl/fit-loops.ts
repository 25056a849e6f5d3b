// Mends the two things about a loop that WGSL takes otherwise than the IR: having no way out, and locals with no value.

import type { Builder } from '../../ir/builder.ts';
import { type Block, blocksOf, type Module, type Node, walk } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { boolType } from '../../ir/types.ts';
import { opaqueFalse } from '../../ir/wgsl-intrinsics.ts';
import { rewriteNodes } from '../../transform/patch.ts';

/** Whether WGSL sees a way out of a loop in this block, which may stand inside a statement that `break` would leave. */
const hasWayOut = (block: Block, isNested = false): boolean =>
  block.some(
    (node) =>
      node.kind === 'return' ||
      (node.kind === 'break' && !isNested) ||
      blocksOf(node).some((inner) => hasWayOut(inner, isNested || node.kind !== 'if')),
  );

const startsAtZero = ({ kind, args }: Node): boolean => kind === 'declare' && args.length === 0;

function mend(b: Builder, node: Node): undefined {
  // WGSL promises a fresh zero in every turn, but Chromium keeps the last turn's value unless one is written.
  if (node.kind === 'declare') b.declare(node.data, b.zero(node.data.type));
  else if (node.kind === 'loop') {
    // WGSL rejects a loop with no way out, even where it never runs.
    const exit = b.block(() => b.if(b.intrinsic(opaqueFalse, boolType, []), () => b.jump('break')));
    b.loop([...exit, ...node.data.body], node.data.step);
  }
}

export function fitLoops(module: Module): Module {
  const { loops, declarations } = summaryOf(module);
  if (!loops.length) return module;
  const unfit: Node[] = loops.filter(({ data }) => !hasWayOut(data.body) && !hasWayOut(data.step));
  if (declarations.some(startsAtZero)) walk([...loops], (node) => startsAtZero(node) && unfit.push(node));
  return rewriteNodes(module, unfit, mend);
}
