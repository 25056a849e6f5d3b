// Small questions about nodes and blocks that several passes ask. None of them changes the code or makes a node.

import type { Procedure } from './module.ts';
import { type Block, type If, type Node, rootVariable, walk } from './module.ts';
import { uniformLane } from './simplify.ts';
import type { Variable } from './variable.ts';

/** Whether a parameter is `out` or `inout`, so that a call writes its argument. */
export const isHandedBack = ({ direction = 'in' }: Variable): boolean => direction !== 'in';

/** Whether a call may write the argument of this parameter, by handing a value back or through a reference. */
export const mayWriteArgument = (parameter: Variable): boolean =>
  parameter.refersTo?.writable ?? isHandedBack(parameter);

/** Whether the node only computes a value from its arguments, or reads one. */
export const isValue = ({ kind }: Node): boolean =>
  kind === 'load' || kind === 'operation' || kind === 'swizzle' || kind === 'extract' || kind === 'construct';

const NOTHING: readonly Variable[] = [];

/** The variables that the node itself names and writes. */
export function writtenBy(node: Node): readonly Variable[] {
  if (node.kind === 'store') return [rootVariable(node.args[0])];
  if (node.kind !== 'call') return NOTHING;
  const { parameters } = node.data;
  return node.args.filter((_, index) => mayWriteArgument(parameters[index])).map(rootVariable);
}

/** The `access` nodes of a reference, from its variable outward. */
export const stepsOf = (reference: Node): Node[] =>
  reference.kind === 'access' ? [...stepsOf(reference.args[0]), reference] : [];

export const isIndexedAtRunTime = (reference: Node): boolean =>
  reference.kind === 'access' && (reference.args[1].kind !== 'constant' || isIndexedAtRunTime(reference.args[0]));

/** The `access` of a reference, nearest its variable, that has a run-time index and passes `test`. */
export function findRunTimeAccess(reference: Node | undefined, test: (access: Node) => boolean): Node | undefined {
  if (reference?.kind !== 'access') return undefined;
  const { 0: base, 1: index } = reference.args;
  return findRunTimeAccess(base, test) ?? (index.kind !== 'constant' && test(reference) ? reference : undefined);
}

/** Whether all the lanes of a vector are plainly the same. */
export const isRepeated = (node: Node): boolean =>
  node.kind === 'swizzle' ? node.data.every((lane) => lane === node.data[0]) : uniformLane(node) !== undefined;

/** Whether the node is an `if` that holds nothing but a `break`. */
export const isExit = (node: Node | undefined): node is If =>
  node?.kind === 'if' &&
  node.data.accept.length + node.data.reject.length === 1 &&
  (node.data.accept[0] ?? node.data.reject[0]).kind === 'break';

export function alwaysReturns(block: Block): boolean {
  const last = block.at(-1);
  if (last?.kind === 'if') return alwaysReturns(last.data.accept) && alwaysReturns(last.data.reject);
  return last?.kind === 'return';
}

/** The body of a case, less the `break` that only ends it. */
export const withoutFinalBreak = (body: Block): Block => (body.at(-1)?.kind === 'break' ? body.slice(0, -1) : body);

/** Adds up what `weigh` gives for the callee of each call in the block. */
export function sumCalls(block: Block, weigh: (callee: Procedure) => number | undefined): number {
  let sum = 0;
  walk(block, (node) => {
    if (node.kind === 'call') sum += weigh(node.data) ?? 0;
  });
  return sum;
}
