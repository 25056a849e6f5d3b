// Rewrites the lookups whose operands are not those of one WGSL function. Most are, and stay as they are.

import type { Node } from '../../ir/module.ts';
import { type Module, type NodeOf, type Stage, textureOperands, walkModule } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { TextureType } from '../../ir/types.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { rewriteNodes } from '../../transform/patch.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { TextureCalls } from './texture-calls.ts';

function isNative({ args, data: { action, roles } }: NodeOf<'texture'>, stage: Stage): boolean {
  const { kind, scalar, arrayed } = args[0].type as TextureType;
  // Only `translate-intrinsics` asks an image for its size in this way, and it does so in WGSL's form.
  if (kind === 'image') return true;
  if (action !== 'sample' || scalar !== 'float' || arrayed || roles.includes('offset')) return false;
  const hasLevel = roles.includes('lod') || roles.includes('gradientX');
  if (roles.includes('shadowReference')) return stage === 'fragment' && !hasLevel && !roles.includes('bias');
  return stage === 'fragment' || hasLevel;
}

export function translateLookups(module: Module, { report }: Compilation): Module {
  const { stage } = module;
  const foreign = summaryOf(module).lookups.filter((lookup) => !isNative(lookup, stage));
  if (!foreign.length) return module;
  // The size of an array is put together from two calls, and most shaders take only some lanes of it.
  const sizes = new Set<Node>(foreign.filter(({ data }) => data.action === 'size'));
  const nodes: NodeOf<'texture' | 'swizzle'>[] = [...foreign];
  if (sizes.size) walkModule(module, (node) => node.kind === 'swizzle' && sizes.has(node.args[0]) && nodes.push(node));
  const translated = rewriteNodes(module, nodes, (b, node) =>
    node.kind === 'swizzle'
      ? b.swizzle(node.args[0], node.data)
      : new TextureCalls(b, stage, report, node.args[0]).texture(node.data.action, node.type, textureOperands(node)),
  );
  // A comparison, or a lookup of integers, drops the operands that choose its level.
  const dropsOperands = foreign.some(({ args }) => {
    const { shadow, scalar } = args[0].type as TextureType;
    return shadow || scalar !== 'float';
  });
  return dropsOperands ? removeDeadCode(translated) : translated;
}
