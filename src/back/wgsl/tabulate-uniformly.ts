// WGSL accepts a barrier only where its analysis proves that every invocation arrives, and that analysis trusts nothing
// which has passed through a table. This is tabulate-routines, with all that such a proof rests on kept out of tables.

import { type Block, blocksOf, isReference, type Module, type Node, type Procedure } from '../../ir/module.ts';
import { writtenBy } from '../../ir/queries.ts';
import { isOwnedByCall } from '../../ir/variable.ts';
import { type Compilation, isLibrary } from '../../pipeline/compilation.ts';
import { findCollective, findHolders, type Holders } from '../source/table/find-nodes.ts';
import { forEachSlot, type Slot } from '../source/table/list-steps.ts';
import { tabulateRoutines } from '../source/table/tabulate-routines.ts';

/**
 * The values, variables and statements that decide whether a node of `judged` is reached. The search goes into the
 * procedures that hold such a node and into the `heavy` ones. Any other call counts as one operation.
 */
function findProof(module: Module, judged: Holders, heavy: Holders): Set<Slot | Procedure> {
  /** A procedure is in it if its result is. */
  const proof = new Set<Slot | Procedure>();
  const add = (argument: Node): void =>
    forEachSlot(argument, (slot) => {
      if (!('storage' in slot) || isOwnedByCall(slot)) proof.add(slot);
    });
  /** The statements and the calls that must be reached alike, whether or not they give a value. */
  const reached = new Set<Node>();

  /** Goes backward, and gives whether anything from the block's start on must be reached. */
  const search = (block: Block, procedure: Procedure, hasLater: boolean, breakable?: Node, loop?: Node): boolean => {
    let isNeeded = hasLater;
    for (const node of block.toReversed()) {
      const { kind, args } = node;
      const written = kind === 'declare' ? [node.data] : writtenBy(node);
      const gives =
        proof.has(node) ||
        written.some((variable) => proof.has(variable)) ||
        (kind === 'return' && proof.has(procedure));
      const repeats = kind === 'loop' && reached.has(node);
      for (const inner of blocksOf(node))
        search(
          inner,
          procedure,
          isNeeded || repeats || (kind === 'switch' && reached.has(node)),
          kind === 'if' ? breakable : node,
          kind === 'loop' ? node : loop,
        );
      const holds = blocksOf(node).some((inner) => inner.some((each) => reached.has(each)));
      const target = kind === 'break' ? breakable : kind === 'continue' ? loop : undefined;
      const skips = kind === 'return' ? isNeeded : target !== undefined && reached.has(target);
      if (!gives && !holds && !skips && !judged.has(node)) continue;
      isNeeded = true;
      reached.add(node);
      if (kind === 'call' && (judged.has(node.data) || heavy.has(node.data))) {
        if (proof.has(node)) proof.add(node.data);
        node.data.parameters.forEach((parameter, index) => {
          if (gives && isReference(args[index])) proof.add(parameter);
          if (proof.has(parameter)) add(args[index]);
        });
      } else if (gives || holds || (kind === 'intrinsic' && node.data.waits)) args.forEach(add);
    }
    return isNeeded;
  };

  for (let known = -1; known < proof.size + reached.size; ) {
    known = proof.size + reached.size;
    for (const procedure of module.procedures.toReversed()) {
      const handsBack = procedure.parameters.some((parameter) => parameter.direction !== 'in' && proof.has(parameter));
      search(procedure.body, procedure, handsBack);
    }
  }
  for (const node of reached) proof.add(node);
  return proof;
}

export const tabulateUniformly = (module: Module, compilation: Compilation): Module =>
  tabulateRoutines(module, compilation, (exposed, heavy) => {
    // A program turns the analysis off for derivatives. A library cannot, since it becomes part of another's text.
    const judged = isLibrary(compilation)
      ? findCollective(exposed)
      : findHolders(exposed, (node, found) =>
          node.kind === 'call' ? found.has(node.data) : node.kind === 'intrinsic' && node.data.waits,
        );
    if (!judged.size) return new Set();
    const leadsToTable = (node: Node, found: Holders): boolean =>
      heavy.has(node) || (node.kind === 'call' && found.has(node.data));
    return findProof(exposed, judged, findHolders(exposed, leadsToTable));
  });
