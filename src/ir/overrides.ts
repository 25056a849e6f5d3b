// Constants that the host may set when it makes a pipeline: WGSL's overrides and Vulkan's specialization constants.
//
// One is a global variable whose storage is `override`. Code loads it, and nothing stores it. Its default is its
// `initializer` if that is constant, its `formula` if it depends on other overrides, and with neither the host must
// set it. It comes after the overrides that its formula names, in `Module.variables`.
//
// A workgroup size or an array length that depends on overrides is an override too. If the source gives more than a
// name there, the front end makes a `synthetic` override for that expression, which the host never sees.

import { type Block, type Node, rootVariable } from './module.ts';
import type { Variable } from './variable.ts';

/**
 * A value that stands in no procedure. Its arguments, and theirs, are constants, loads of overrides, and the nodes that
 * only compute: operations, swizzles, constructs and extracts. So `&&` is the operation `and` here, and not a branch.
 * Make one inside `Builder.body`, and keep the value without the block.
 */
export type Formula = Node;

export const isOverride = ({ storage }: Variable): boolean => storage === 'override';

/** The nodes of a formula as a block, in which each comes after its arguments. */
export function nodesOfFormula(formula: Formula): Block {
  const nodes = new Set<Node>();
  const add = (node: Node): void => {
    if (node.kind === 'constant' || node.kind === 'variable' || nodes.has(node)) return;
    node.args.forEach(add);
    nodes.add(node);
  };
  add(formula);
  return [...nodes];
}

/** The overrides that a formula names. */
export const overridesIn = (formula: Formula): Variable[] =>
  nodesOfFormula(formula).flatMap(({ kind, args }) => (kind === 'load' ? rootVariable(args[0]) : []));
