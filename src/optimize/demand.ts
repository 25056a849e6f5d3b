// Finds which lanes of each value can reach an effect, in a procedure that calls nothing.

import { type Block, blocksOf, type Node, type NodeOf, shapeOf } from '../ir/module.ts';
import { isScalarOrVector } from '../ir/types.ts';

export const ALL_LANES = 15;

export const maskOf = (lanes: readonly number[]): number => lanes.reduce((mask, lane) => mask | (1 << lane), 0);

export class Demand {
  /** By node id. Bit i is set if lane i is needed. Any other type is needed whole or not at all. */
  readonly #lanes = new Map<number, number>();
  readonly #uses = new Map<number, number>();
  readonly #stored: (store: NodeOf<'store'>) => number;

  /** `stored` gives the lanes of a store's value that matter. */
  constructor(body: Block, stored: (store: NodeOf<'store'>) => number = () => ALL_LANES) {
    this.#stored = stored;
    this.#survey(body);
  }

  lanes(node: Node): number {
    return this.#lanes.get(node.id) ?? 0;
  }

  /** How many times the value is an argument of something that is needed. */
  uses(node: Node): number {
    return this.#uses.get(node.id) ?? 0;
  }

  #survey(block: Block): void {
    for (const node of block.toReversed()) {
      for (const inner of blocksOf(node)) this.#survey(inner);
      const mask = node.type.kind === 'void' ? ALL_LANES : this.lanes(node);
      if (mask) this.#needArguments(node, mask);
    }
  }

  #needArguments(node: Node, mask: number): void {
    const [first, second] = node.args;
    if (node.kind === 'swizzle') this.#need(first, maskOf(node.data.filter((_, lane) => mask & (1 << lane))));
    else if (node.kind === 'store') {
      this.#need(first, ALL_LANES);
      this.#need(second, this.#stored(node));
    } else if (node.kind === 'construct' && isScalarOrVector(node.type)) {
      let rest = mask;
      for (const part of node.args) {
        this.#need(part, rest);
        rest >>= shapeOf(part).rows;
      }
    } else {
      const isLanewise = node.kind === 'operation' && !node.data.operation.sizes;
      for (const argument of node.args) this.#need(argument, isLanewise ? mask : ALL_LANES);
    }
  }

  #need(node: Node, wanted: number): void {
    if (node.kind === 'access') for (const part of node.args) this.#need(part, ALL_LANES);
    const mask = isScalarOrVector(node.type) ? wanted & ((1 << node.type.rows) - 1) : wanted;
    if (!mask) return;
    this.#lanes.set(node.id, this.lanes(node) | mask);
    this.#uses.set(node.id, this.uses(node) + 1);
  }
}
