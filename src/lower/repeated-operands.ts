// Finds the operations on doubles that take one value twice, as in `z.x * z.x`, since they have quicker rules.
// The Builder cannot tell: each mention of a variable is a load of its own.

import { Copier } from '../ir/copy.ts';
import type { Node } from '../ir/module.ts';
import type { Overload } from '../ir/operation.ts';

/** Enough for `(a[i].x - b.x) * (a[i].x - b.x)`. Without a limit, shared values could make the search exponential. */
const DEEPEST = 6;

const PURE: readonly Node['kind'][] = ['operation', 'swizzle', 'extract', 'construct', 'access'];

const takesTwoDoubles = ({ operands }: Overload): boolean =>
  operands.length === 2 && operands[0] === 'double' && operands[1] === 'double';

export const repeatsOperand = (overload: Overload, operands: readonly Node[]): boolean =>
  operands[0] === operands[1] && takesTwoDoubles(overload);

/** Gives such an operation the very same node for both operands. */
export class RepeatFinder extends Copier {
  /** The loads since the last node that could write to memory, or that control could come back to. */
  readonly #freshLoads = new Set<Node>();

  protected override node(node: Node): Node | undefined {
    if (node.kind === 'load') this.#freshLoads.add(node);
    else if (!PURE.includes(node.kind)) {
      if (this.#freshLoads.size) this.#freshLoads.clear();
    } else if (node.kind === 'operation' && takesTwoDoubles(node.data) && this.#areEqual(node.args[0], node.args[1])) {
      const [value] = this.values(node.args);
      return this.b.operate(node.data, [value, value]);
    }
    return super.node(node);
  }

  #areEqual(x: Node, y: Node, depth = 0): boolean {
    if (x === y) return true;
    if (x.kind !== y.kind || x.type !== y.type || x.args.length !== y.args.length || depth > DEEPEST) return false;
    const areAlike =
      x.kind === 'load'
        ? this.#freshLoads.has(x) && this.#freshLoads.has(y)
        : PURE.includes(x.kind) && (x.kind === 'swizzle' ? `${x.data}` === `${y.data}` : x.data === y.data);
    return areAlike && x.args.every((part, index) => this.#areEqual(part, y.args[index], depth + 1));
  }
}
