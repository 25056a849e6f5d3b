import { blocksOf, isJump, type Node } from '../../ir/module.ts';

const known = new WeakMap<Node, readonly Node[]>();

/** The jumps that go from a node to somewhere outside it. */
export function exitsOf(node: Node): readonly Node[] {
  if (isJump(node)) return [node];
  if (node.kind !== 'if' && node.kind !== 'loop' && node.kind !== 'switch') return [];
  const leaves = ({ kind }: Node): boolean =>
    node.kind === 'if' || kind === 'return' || (kind === 'continue' && node.kind === 'switch');
  const exits = known.get(node) ?? blocksOf(node).flat().flatMap(exitsOf).filter(leaves);
  known.set(node, exits);
  return exits;
}
