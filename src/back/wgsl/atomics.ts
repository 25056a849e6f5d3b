// WGSL has atomic types where GLSL has atomic functions, so whatever one of those functions
// touches is declared atomic, and all its other uses are atomic too.

import type { Builder } from '../../ir/builder.ts';
import { type Module, type Node, rootVariable, walkModule } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { elementType, type Field, type StructType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { atomicCompareExchangeWeak, exchangeType } from '../../ir/wgsl-intrinsics.ts';

/** What is declared atomic: a shared variable, or a member of a block. */
export type AtomicCell = Variable | Field;

export const isAtomicCall = (node: Node): boolean =>
  node.kind === 'intrinsic' && node.data.subject === 'memory' && node.data.update !== undefined;

/** The cell that a reference leads into, if it leads into buffer or shared memory. */
export function cellOf(reference: Node): AtomicCell | undefined {
  if (reference.kind === 'variable') return reference.data.storage === 'shared' ? reference.data : undefined;
  if (reference.kind !== 'access') return undefined;
  const [base, index] = reference.args;
  if (base.kind !== 'variable' || base.data.storage !== 'buffer' || index.kind !== 'constant') return cellOf(base);
  return (base.type as StructType).fields[Number(index.data[0])];
}

export function atomicCells(module: Module): Set<AtomicCell | undefined> {
  const cells = new Set<AtomicCell | undefined>();
  for (const node of summaryOf(module).intrinsics) if (isAtomicCall(node)) cells.add(cellOf(node.args[0]));
  return cells;
}

/** The variables whose cells cannot simply be declared atomic: they hold more than integers, or are copied whole. */
export function mixedWithAtomics(module: Module): Variable[] {
  const cells = atomicCells(module);
  const mixed: Variable[] = [];
  if (!cells.size) return mixed;
  walkModule(module, (node) => {
    const [reference] = node.args;
    const cell = reference && cellOf(reference);
    if (!cell || !cells.has(cell) || (node.kind === 'intrinsic' && !node.data.reads)) return;
    if (elementType(cell.type) !== reference.type || reference.type.kind !== 'scalar')
      mixed.push(rootVariable(reference));
  });
  return mixed;
}

/** WGSL's exchange may fail though the values agree, so it is tried until it succeeds or they differ. */
export function compareAndSwap(b: Builder, [reference, expected, wanted]: readonly Node[]): Node {
  const { type } = reference;
  const result = exchangeType(type);
  const found = b.temporary('found', type);
  b.loop(
    b.block(() => {
      const [old, exchanged] = b.members(b.intrinsic(atomicCompareExchangeWeak, result, [reference, expected, wanted]));
      b.store(found, old);
      b.if(b.or(exchanged, b.notEqual(old, expected)), () => b.jump('break'));
    }),
  );
  return b.load(found);
}
