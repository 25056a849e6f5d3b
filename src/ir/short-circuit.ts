// Builds `&&` and `||`, whose right operand may not run.

import type { Builder } from './builder.ts';
import type { Block, Node } from './module.ts';

/** The most nodes that may be computed needlessly to save a branch. */
const MOST_SPECULATED = 12;
const PURE = new Set(['operation', 'load', 'swizzle', 'construct', 'extract']);

/** Whether code may as well run when its value is not needed. */
export const isCheap = (code: Block): boolean =>
  code.length <= MOST_SPECULATED && code.every(({ kind }) => PURE.has(kind));

/** `code` is a finished block, which computes `right`. */
export function emitShortCircuit(b: Builder, isAnd: boolean, left: Node, code: Block, right: Node): Node {
  if (left.kind === 'constant' && !left.data[0] === isAnd) return left;
  if (left.kind === 'constant' || isCheap(code)) {
    b.splice(code);
    return isAnd ? b.and(left, right) : b.or(left, right);
  }
  const result = b.temporary(isAnd ? 'both' : 'either', left);
  b.if(isAnd ? b.load(result) : b.not(b.load(result)), () => {
    b.splice(code);
    b.store(result, right);
  });
  return b.load(result);
}
