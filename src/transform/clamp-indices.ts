// In WGSL, an index out of range reaches no other variable. A native GLSL driver promises nothing of the kind, so for
// one of those each run-time index is kept within its array, as browsers do: a negative one reaches the last element.

import type { Builder } from '../ir/builder.ts';
import { length } from '../ir/intrinsics.ts';
import type { Module, Node } from '../ir/module.ts';
import { walkModule } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { intType, memberCount } from '../ir/types.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import { emitWithArguments, rewriteNodes } from './patch.ts';

function clamped(b: Builder, reference: Node): Node {
  if (reference.kind !== 'access') return reference;
  const base = clamped(b, reference.args[0]);
  const index = reference.args[1];
  const count = memberCount(base.type);
  if (count && index.kind === 'constant') return b.access(base, index);
  const last = count ? count - 1 : b.toUint(b.subtract(b.intrinsic(length, intType, [base]), 1));
  return b.access(base, b.min(b.convert('uint', index), last));
}

/** Even a constant index may lie beyond an array whose length only run time knows. */
const isOpen = (node: Node): boolean =>
  node.kind === 'access' &&
  (node.args[1].kind !== 'constant' || memberCount(node.args[0].type) === 0 || isOpen(node.args[0]));

function clampIndicesIn(module: Module): Module {
  if (module.settings.language !== 'wgsl') return module;
  const hasBuffers = module.variables.some(({ storage }) => storage === 'buffer');
  if (!hasBuffers && summaryOf(module).indexers.length === 0) return module;
  const indexers: Node[] = [];
  walkModule(module, (node) => node.args.some(isOpen) && indexers.push(node));
  return rewriteNodes(module, indexers, (b, node) =>
    emitWithArguments(
      b,
      node,
      node.args.map((argument) => clamped(b, argument)),
    ),
  );
}

export const clampIndices: Pass = /* @__PURE__ */ stagePass(
  'clamp-indices',
  clampIndicesIn,
  ({ profile }) => profile.glsl !== undefined && !profile.glsl.guardsAccesses,
);
