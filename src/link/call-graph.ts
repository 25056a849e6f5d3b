// Orders a stage's procedures, callees first, and refuses calls that cannot work.

import type { Report } from '../ir/diagnostics.ts';
import { type Block, blocksOf, hasBlocks, type NodeOf, type Procedure } from '../ir/module.ts';

/** Passes recurse along calls and into blocks, so the two together are limited. Browsers stop at 256 calls. */
const DEEPEST_NESTING = 400;
const CALL_WEIGHT = 2;

interface Site {
  readonly call: NodeOf<'call'>;
  readonly depth: number;
}

/** Gives how deep the block nests, and adds its calls to `sites`. */
function findCalls(block: Block, depth: number, sites: Site[]): number {
  let deepest = depth;
  for (let index = 0; index < block.length; index++) {
    const node = block[index];
    if (node.kind === 'call') sites.push({ call: node, depth });
    if (!hasBlocks(node)) continue;
    for (const inner of blocksOf(node)) deepest = Math.max(deepest, findCalls(inner, depth + 1, sites));
  }
  return deepest;
}

export const signatureOf = ({ name, parameters }: Procedure): string =>
  `${name}(${parameters.map(({ type }) => type.name).join(', ')})`;

/** Gives what `roots` reach. `resolve` finds the definition behind a prototype. */
export function orderProcedures(
  roots: readonly Procedure[],
  resolve: (callee: Procedure) => Procedure,
  report: Report,
): Procedure[] {
  const depths = new Map<Procedure, number>();
  const active = new Set<Procedure>();
  const visit = (procedure: Procedure, above: number): number => {
    const known = depths.get(procedure);
    if (known !== undefined) return known;
    active.add(procedure);
    const sites: Site[] = [];
    let deepest = findCalls(procedure.body, 0, sites);
    for (const { call, depth } of sites) {
      const callee = resolve(call.data);
      const here = depth + CALL_WEIGHT;
      if (callee.prototype) {
        report.error(call.span, `'${signatureOf(callee)}' is declared but never defined; give it a body`);
      } else if (active.has(callee)) {
        report.error(call.span, `'${callee.name}' calls itself, and a shader cannot recurse; use a loop`);
      } else {
        if (above + here <= DEEPEST_NESTING) deepest = Math.max(deepest, here + visit(callee, above + here));
        if (above + Math.max(here, deepest) > DEEPEST_NESTING) {
          report.fail(call.span, `calls and blocks nest past the limit of ${DEEPEST_NESTING} levels; flatten some`);
        }
      }
    }
    active.delete(procedure);
    depths.set(procedure, deepest);
    return deepest;
  };
  for (const root of roots) visit(root, 0);
  return [...depths.keys()];
}

/** Recursion is an error even in a function that nothing calls, but a missing body is not. */
export function checkRecursion(
  definitions: readonly Procedure[],
  report: Report,
  resolve = (callee: Procedure): Procedure => callee,
): void {
  const placeholder = { ...definitions[0], body: [], prototype: false };
  orderProcedures(definitions, (callee) => (resolve(callee).prototype ? placeholder : resolve(callee)), report);
}
