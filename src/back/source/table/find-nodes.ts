// Which statements and procedures hold a certain kind of node, at any depth.

import { type Block, blocksOf, type Module, type Node, type Procedure } from '../../../ir/module.ts';

export type Holders = ReadonlySet<Node | Procedure>;

/** The nodes that pass `test`, and the statements and procedures around them. `test` is shown those found so far. */
export function findHolders({ procedures }: Module, test: (node: Node, found: Holders) => boolean): Holders {
  const found = new Set<Node | Procedure>();
  const search = (block: Block): boolean => {
    const { size } = found;
    for (const node of block) if (search(blocksOf(node).flat()) || test(node, found)) found.add(node);
    return found.size > size;
  };
  for (const procedure of procedures) if (search(procedure.body)) found.add(procedure);
  return found;
}

/**
 * What several invocations must reach together: derivatives, the lookups that take them, and barriers. Invocations
 * drift apart in a table, so these stay outside it, as do the `others`.
 */
export const findCollective = (module: Module, others?: ReadonlySet<unknown>): Holders =>
  findHolders(module, (node, found) => {
    if (others?.has(node)) return true;
    if (node.kind === 'call') return found.has(node.data);
    if (node.kind === 'operation') return Boolean(node.data.operation.derivative);
    if (node.kind === 'intrinsic') return node.data.waits || !node.data.subject || node.data.subject === 'input';
    if (node.kind !== 'texture') return false;
    const { action, roles } = node.data;
    return action === 'queryLod' || (action === 'sample' && !roles.includes('lod') && !roles.includes('gradientX'));
  });
