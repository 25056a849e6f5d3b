// What a machine that holds integers in floats must say about a shader: an error for a constant that no float can stand
// for, and a warning where a true integer would wrap at 32 bits.

import type { Report } from '../ir/diagnostics.ts';
import { type Module, type Node, type NodeOf, shapeOf, walkModule } from '../ir/module.ts';
import * as op from '../ir/operations.ts';
import { isReal } from '../ir/scalars.ts';
import { isOperation } from '../ir/simplify.ts';
import { describeUsage } from '../ir/usage.ts';
import type { IntegerChecks } from '../pipeline/rule.ts';
import { type BoundsOf, findBounds } from './bounds.ts';
import { EXACT_IN_FLOAT, isHeld } from './rules/float-terms.ts';

const isTooLarge = (node: Node): boolean =>
  node.kind === 'constant' &&
  (node.args.some(isTooLarge) || node.data.some((lane) => !isReal(shapeOf(node).scalar) && !isHeld(Number(lane))));

function checkIntegerConstants(module: Module, report: Report, target: string): void {
  walkModule(module, (node) => {
    // A mask only says which bits to keep, so no float has to hold it.
    if (!node.args.some(isTooLarge) || isOperation(node, op.and)) return;
    const cause = `${target} keeps integers in floats, which are exact only up to ${EXACT_IN_FLOAT}`;
    report.error(node.span, `${cause}; use smaller constants, or a target with integers`);
  });
}

/** A mask whose highest bits are not all alike is meant for numbers that need all 32. */
const picksHighBits = (node: Node): boolean =>
  node.kind === 'constant' && node.data.some((lane) => !isHeld(Number(lane) | 0));

/** When the operation would need to wrap, and what would work. Undefined if it never does. */
function wrappingOf({ data, args }: NodeOf<'operation'>, boundsOf: BoundsOf): string | undefined {
  const { operation, scalar } = data;
  const { 0: x, 1: y } = args;
  if (operation === op.toUint && scalar === 'int' && boundsOf(x).least < 0)
    return 'a negative number; make sure that it gets none, as with max(x, 0)';
  if (operation === op.subtract && scalar === 'uint' && boundsOf(x).least < boundsOf(y).most)
    return 'a result below zero; make sure that there is none, or subtract ints';
  if (operation === op.and && args.some(picksHighBits))
    return `numbers beyond ${EXACT_IN_FLOAT}; make sure that what is masked and the result stay below that`;
  return undefined;
}

function warnOfWrapping(
  module: Module,
  operations: readonly NodeOf<'operation'>[],
  report: Report,
  target: string,
): void {
  // Most shaders have nothing that could wrap, and so never ask.
  let found: BoundsOf | undefined;
  const boundsOf: BoundsOf = (node) => {
    found ??= findBounds(module);
    return found(node);
  };
  for (const node of operations) {
    const wrapping = wrappingOf(node, boundsOf);
    if (!wrapping) continue;
    const cause = `${target} keeps integers in floats, which do not wrap at 32 bits`;
    report.warn(node.span, `${cause}, so ${describeUsage(node.span) ?? 'this'} differs for ${wrapping}`);
  }
}

export const integerChecks: IntegerChecks = { before: checkIntegerConstants, after: warnOfWrapping };
