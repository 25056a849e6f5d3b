// Takes a legal module that calls nothing, and fuses products into the sums that use them.

import { Copier } from '../ir/copy.ts';
import type { Module, Node } from '../ir/module.ts';
import { shapeOf } from '../ir/module.ts';
import * as op from '../ir/operations.ts';
import { isOperation } from '../ir/simplify.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import type { Algebra } from './algebra.ts';
import { Demand } from './demand.ts';
import { operandsOf } from './patterns.ts';

/** The multiply-adds that a term may be moved past. */
const LONGEST_CHAIN = 8;

/** The value under any swizzles, signs and saturation. */
function bare(node: Node): Node {
  const isWrapper = node.kind === 'swizzle' || isOperation(node, op.negate) || isOperation(node, op.saturate);
  return isWrapper ? bare(node.args[0]) : node;
}

function isFractionOf(fraction: Node, value: Node): boolean {
  const inner = bare(fraction);
  return isOperation(inner, op.fract) && bare(inner.args[0]) === bare(value);
}

class Fuser extends Copier<Algebra> {
  readonly #demand: Demand;

  constructor(b: Algebra, module: Module) {
    super(b);
    this.#demand = new Demand(module.entries[0].body);
  }

  protected override node(node: Node): Node | undefined {
    if (!isOperation(node, op.add) || shapeOf(node).scalar !== 'float') return super.node(node);
    const [x, y] = node.args;
    // A chip need not round a fused product, and then taking the rounded one's fraction away leaves no whole number.
    if (isFractionOf(x, y) || isFractionOf(y, x)) return super.node(node);
    const fused = (shared: boolean): Node | undefined =>
      this.#onto(y, this.value(x), shared) ?? this.#onto(x, this.value(y), shared);
    return fused(false) ?? fused(true) ?? super.node(node);
  }

  /**
   * `term + addend` with no addition of its own, if `term` is a product or a sum of products. A `shared` product has
   * other uses, and dies only if they are fused too.
   */
  #onto(term: Node, addend: Node, shared: boolean): Node | undefined {
    const { b } = this;
    let source = term;
    while (source.kind === 'swizzle' || isOperation(source, op.negate)) {
      if (!shared && this.#demand.uses(source) > 1) return undefined;
      source = source.args[0];
    }
    if (!shared && this.#demand.uses(source) > 1) return undefined;
    const [opposite] = operandsOf(b, this.value(term), op.negate);
    const value = opposite ?? this.value(term);
    const mayMove = !shared && b.mayRound(value) && this.#ownsChain(source);
    const chain = (sum: Node, room: number): Node | undefined => {
      const [x, y, rest] = [...operandsOf(b, sum, op.multiply), ...operandsOf(b, sum, op.multiplyAdd)];
      const inner = rest ? room > 0 && chain(rest, room - 1) : addend;
      return x && inner ? b.multiplyAdd(opposite ? b.negate(x) : x, y, inner) : undefined;
    };
    return chain(value, mayMove ? LONGEST_CHAIN : 0);
  }

  /** Whether nothing else uses the partial sums that lead to this one. */
  #ownsChain(sum: Node): boolean {
    const links = [sum];
    for (const link of links) {
      if (this.#demand.uses(link) > 1 || links.length > 2 * LONGEST_CHAIN) return false;
      if (isOperation(link, op.multiplyAdd)) links.push(link.args[2]);
      else if (isOperation(link, op.add)) links.push(...link.args);
    }
    return true;
  }
}

export function fuse(module: Module, b: Algebra): Module {
  return b.has(op.multiplyAdd) ? removeDeadCode(new Fuser(b, module).module(module)) : module;
}
