// Every invocation of a workgroup must reach each barrier, yet kernels commonly open with `if (id >= n) return;`.
// After this pass an invocation that has jumped away still goes through the barriers that it would have skipped, and does
// nothing else on the way. That is also what the executor does with the source.

import { endsInJump } from '../../ir/emitter.ts';
import { type Block, blocksOf, type Module, type Node } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { type Compilation, isProgram } from '../../pipeline/compilation.ts';
import { type Pass, stagePass } from '../../pipeline/pass.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { Divergence } from './divergence.ts';
import { Predicator } from './predicator.ts';

export const DIVERGENT_BARRIER =
  'this condition can differ between invocations, and all of them must reach each barrier() together; put the work under the condition, and leave barrier() outside it';

export const hasBarriers = (module: Module): boolean =>
  module.stage === 'compute' && summaryOf(module).intrinsics.some(({ data }) => data.waits);

/** The statements after which a procedure returns or a loop takes its next turn, so that skipping one is like a jump. */
function findLastStatements({ procedures }: Module): Set<Node | undefined> {
  const found = new Set<Node | undefined>();
  const search = (block: Block, isLast: boolean): void => {
    const end = block.at(-1);
    if (end?.kind === 'return' && !end.args.length) found.add(block.at(-2));
    else if (isLast) found.add(end);
    for (const node of block) {
      for (const inner of blocksOf(node))
        search(inner, node.kind === 'loop' ? inner === node.data.body : node.kind === 'if' && found.has(node));
    }
  };
  for (const { body } of procedures) search(body, true);
  return found;
}

function converge(module: Module, { report }: Compilation, otherwise: 'fail' | 'warn'): Module {
  // WGSL's own rules have already refused such code.
  if (module.settings.language === 'wgsl' || !hasBarriers(module)) return module;
  const divergence = new Divergence(module);
  const { forks, waiting, targets } = divergence;
  if (!forks.length) return module;
  const last = findLastStatements(module);
  const doubtful = new Set<Node>();
  for (const fork of forks) {
    if (fork.kind === 'break') doubtful.add(targets.get(fork) as Node);
    const blocks = blocksOf(fork);
    if (!blocks.length) continue;
    // GPUs pair a barrier on one side of a branch with the next on the other side, which a flag cannot imitate.
    const other = fork.kind === 'if' ? blocks.find((block) => !block.some((node) => waiting.has(node))) : undefined;
    if (!other || !(endsInJump(other) || last.has(fork))) {
      report[otherwise](fork.span, DIVERGENT_BARRIER);
      return module;
    }
    if (!endsInJump(other)) doubtful.add(fork);
  }
  for (const { span, kind } of doubtful) {
    report.warn(
      span,
      `some invocations may skip a barrier() in this ${kind === 'if' ? 'branch' : kind}, which GLSL leaves undefined; here they wait at its end for the others`,
    );
  }
  return removeDeadCode(new Predicator(divergence).module(module));
}

/** `otherwise` says what becomes of a barrier that cannot be mended: WGSL rejects it, and a GLSL driver takes it. */
export const convergeAtBarriers = (otherwise: 'fail' | 'warn'): Pass =>
  stagePass('converge-at-barriers', (module, compilation) => converge(module, compilation, otherwise), isProgram);
