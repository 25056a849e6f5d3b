// Memory that is declared atomic can be read and written only by atomic functions.

import { type Module, type Node, walkModule } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { atomicLoad, atomicStore } from '../../ir/wgsl-intrinsics.ts';
import { rewriteNodes } from '../../transform/patch.ts';
import { atomicCells, cellOf } from './atomics.ts';

export function accessAtomically(module: Module): Module {
  if (!summaryOf(module).intrinsics.length) return module;
  const cells = atomicCells(module);
  if (!cells.size) return module;
  const accesses: Node[] = [];
  walkModule(module, (node) => {
    if ((node.kind === 'load' || node.kind === 'store') && cells.has(cellOf(node.args[0]))) accesses.push(node);
  });
  return rewriteNodes(module, accesses, (b, { kind, type, args }) =>
    b.intrinsic(kind === 'load' ? atomicLoad : atomicStore, type, args),
  );
}
