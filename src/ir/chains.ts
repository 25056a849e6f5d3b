// Builds a chain of `else if` or of `?:`. Each link nests in the one before it, and targets limit how deep code nests,
// so a long chain is cut into pieces that follow one another. A flag says that no link has been taken yet.

import type { Builder } from './builder.ts';
import type { Span } from './diagnostics.ts';
import type { Block, Node } from './module.ts';
import { boolType } from './types.ts';

/** The most links in one piece. */
export const LONGEST_CHAIN = 24;

export interface Link {
  readonly test: Node;
  readonly accept: Block;
  readonly span: Span;
}

/** `link` emits the code of a link's test into the open block, and `otherwise` emits what runs if every test fails. */
export function emitChain(b: Builder, count: number, link: (index: number) => Link, otherwise?: () => void): void {
  const undecided = count > LONGEST_CHAIN ? b.temporary('undecided', boolType) : undefined;
  const chain = (index: number): void => {
    const { test, accept, span } = link(index);
    const reject =
      index + 1 === count
        ? otherwise && b.block(otherwise)
        : b.block(() => {
            if (undecided && (index + 1) % LONGEST_CHAIN === 0) b.store(undecided, b.literal(boolType, true));
            else chain(index + 1);
          });
    b.span = span;
    b.branch(test, accept, reject);
  };
  chain(0);
  for (let start = LONGEST_CHAIN; undecided && start < count; start += LONGEST_CHAIN) {
    b.if(b.load(undecided), () => {
      b.store(undecided, b.zero(boolType));
      chain(start);
    });
  }
}
