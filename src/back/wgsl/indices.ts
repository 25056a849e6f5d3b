// An index outside its array reaches the nearest element in WebGL. WebGPU's browsers compare the index as unsigned, so
// a negative one would reach the last element. This finds the indices that must be raised to zero first.

import { type Module, type Node, rootVariable, shapeOf, walkModule } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { writtenBy } from '../../ir/queries.ts';
import { isOperation } from '../../ir/simplify.ts';
import type { Variable } from '../../ir/variable.ts';

/** Bounds the time that one index takes. */
const DEEPEST_SEARCH = 6;

const isNatural = (node: Node): boolean => node.kind === 'constant' && node.data.every((lane) => lane >= 0);

/** Whether a write sets its variable to a natural number, or adds one to it. */
function countsUp({ kind, args: [target, value] }: Node): boolean {
  if (kind !== 'store' || target.kind !== 'variable') return false;
  if (!isOperation(value, op.add)) return isNatural(value);
  const [old, amount] = value.args;
  return old.kind === 'load' && old.args[0] === target && isNatural(amount);
}

/** The locals that start at zero or above and only count up, as a loop's counter does. */
function findCounters(module: Module): Set<Variable> {
  const counters = new Set<Variable>();
  walkModule(module, (node) => {
    if (node.kind === 'declare' && node.args.every(isNatural)) counters.add(node.data);
    else if (!countsUp(node)) for (const variable of writtenBy(node)) counters.delete(variable);
  });
  return counters;
}

export class Indices {
  readonly #module: Module;
  #counters: Set<Variable> | undefined;

  constructor(module: Module) {
    this.#module = module;
  }

  /** Takes an `access`. Compute shaders and storage buffers have no result in WebGL to agree with. */
  needsRaising(access: Node): boolean {
    const index = access.args[1];
    if (index.kind === 'constant' || shapeOf(index).scalar !== 'int' || this.#module.stage === 'compute') return false;
    return rootVariable(access).storage !== 'buffer' && !this.#isNeverNegative(index, 0);
  }

  /** Overflow is left out of account: an index that wraps round still reaches some element. */
  #isNeverNegative(node: Node, depth: number): boolean {
    if (node.kind === 'load') {
      this.#counters ??= findCounters(this.#module);
      return this.#counters.has(rootVariable(node.args[0]));
    }
    if (node.kind !== 'operation' || depth === DEEPEST_SEARCH) return isNatural(node);
    const holds = (operand: Node): boolean => this.#isNeverNegative(operand, depth + 1);
    switch (node.data.operation) {
      case op.add:
      case op.multiply:
      case op.shiftRight:
      case op.min:
        return node.args.every(holds);
      case op.and:
      case op.max:
        return node.args.some(holds);
      case op.clamp:
        return node.args.slice(1).every(holds);
      default:
        return false;
    }
  }
}
