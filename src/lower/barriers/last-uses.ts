import { type Block, blocksOf, type Node } from '../../ir/module.ts';

/** For each value and local, the index of the last node of the block that uses it. */
export function lastUses(block: Block): Map<unknown, number> {
  const uses = new Map<unknown, number>();
  block.forEach((outer, index) => {
    const use = (node: Node): void => {
      uses.set(node.kind === 'variable' ? node.data : node, index);
      if (node.kind === 'access') node.args.forEach(use);
    };
    const visit = (node: Node): void => {
      node.args.forEach(use);
      for (const inner of blocksOf(node)) inner.forEach(visit);
    };
    visit(outer);
  });
  return uses;
}
