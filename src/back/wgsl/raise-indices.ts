// An index outside its array reaches the nearest element in WebGL. WebGPU's browsers compare the index as unsigned, so
// a negative one would reach the last element. An index that may be negative is raised to zero first.

import { type Module, type Node, rootVariable, shapeOf } from '../../ir/module.ts';
import * as op from '../../ir/operations.ts';
import { findRunTimeAccess, writtenBy } from '../../ir/queries.ts';
import { isOperation } from '../../ir/simplify.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Variable } from '../../ir/variable.ts';
import { emitWithArguments, rewriteNodes } from '../../transform/patch.ts';

/** Bounds the time that one index takes. */
const DEEPEST_SEARCH = 6;

const isNatural = (node: Node): boolean => node.kind === 'constant' && node.data.every((lane) => lane >= 0);

/** Whether a store sets its variable to a natural number, or adds one to it. */
function countsUp({ args: { 0: target, 1: value } }: Node): boolean {
  if (target.kind !== 'variable') return false;
  if (!isOperation(value, op.add)) return isNatural(value);
  const [old, amount] = value.args;
  return old.kind === 'load' && old.args[0].data === target.data && isNatural(amount);
}

/** The locals that start at zero or above and only count up, as a loop's counter does. */
function findCounters(module: Module): Set<Variable> {
  const { declarations, stores, calls } = summaryOf(module);
  const counters = new Set<Variable>();
  for (const { data, args } of declarations) if (args.every(isNatural)) counters.add(data);
  for (const store of stores) if (!countsUp(store)) counters.delete(rootVariable(store.args[0]));
  for (const call of calls) for (const variable of writtenBy(call)) counters.delete(variable);
  return counters;
}

class Indices {
  readonly #module: Module;
  #counters: Set<Variable> | undefined;

  constructor(module: Module) {
    this.#module = module;
  }

  /** Takes an `access`. A storage buffer has no result in WebGL to agree with. */
  readonly needsRaising = (access: Node): boolean => {
    const index = access.args[1];
    if (index.kind === 'constant' || shapeOf(index).scalar !== 'int') return false;
    return rootVariable(access).storage !== 'buffer' && !this.#isNeverNegative(index, 0);
  };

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

/** A compute shader has no result in WebGL to agree with. */
export function raiseIndices(module: Module): Module {
  const { indexers } = summaryOf(module);
  if (!indexers.length || module.stage === 'compute') return module;
  const { needsRaising } = new Indices(module);
  const unsafe = indexers.filter(({ args }) => args.some((argument) => findRunTimeAccess(argument, needsRaising)));
  return rewriteNodes(module, unsafe, (b, node) => {
    const raised = (reference: Node): Node => {
      if (reference.kind !== 'access') return reference;
      const [base, index] = reference.args;
      return b.access(raised(base), needsRaising(reference) ? b.max(index, 0) : index);
    };
    return emitWithArguments(b, node, node.args.map(raised));
  });
}
