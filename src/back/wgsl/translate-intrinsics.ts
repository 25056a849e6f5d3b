// Turns the intrinsics that WGSL lacks, or has in another form, into its own.

import type { Intrinsic } from '../../ir/intrinsic.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import type { Module } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { uintType, voidType } from '../../ir/types.ts';
import { arrayLength, storageBarrier, textureBarrier, workgroupBarrier } from '../../ir/wgsl-intrinsics.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { rewriteNodes } from '../../transform/patch.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { compareAndSwap } from './atomics.ts';
import { TextureCalls } from './texture-calls.ts';

/**
 * The WGSL barriers that stand for `barrier()`. GLSL's memory barriers may stand anywhere and WGSL's may not, so each
 * kind of memory that the shader ever orders is ordered at every `barrier()`.
 */
function barriersOf(module: Module): Set<Intrinsic> {
  const barriers = new Set<Intrinsic>();
  const hasImages = module.variables.some(({ type }) => type.kind === 'image');
  for (const { data } of summaryOf(module).intrinsics) {
    if (data.waits) barriers.add(workgroupBarrier);
    if (data.orders.includes('buffer')) barriers.add(storageBarrier);
    if (data.orders.includes('image') && hasImages) barriers.add(textureBarrier);
  }
  return barriers;
}

export function translateIntrinsics(module: Module, { report }: Compilation): Module {
  const nodes = summaryOf(module).intrinsics;
  if (!nodes.length) return module;
  const barriers = barriersOf(module);
  const translated = rewriteNodes(module, nodes, (b, { data: intrinsic, type, args }) => {
    if (intrinsic.subject === 'image')
      return new TextureCalls(b, module.stage, report, args[0]).image(intrinsic, type, args.slice(1));
    if (intrinsic === intrinsics.length) return b.toInt(b.intrinsic(arrayLength, uintType, args));
    if (intrinsic.update === 'compareExchange') return compareAndSwap(b, args);
    if (intrinsic.orders.length === 0) return b.intrinsic(intrinsic, type, args);
    if (intrinsic.waits) for (const barrier of barriers) b.intrinsic(barrier, voidType, []);
    else if (!barriers.has(workgroupBarrier)) {
      const message = `WebGPU orders memory only at barrier(), so ${intrinsic.name}() does nothing; use atomics, or another dispatch`;
      report.warn(b.span, message);
    }
    return undefined;
  });
  // A memory barrier may have been all that a branch or a procedure did.
  return removeDeadCode(translated);
}
