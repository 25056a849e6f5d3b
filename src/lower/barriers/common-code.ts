// Finds the conditions around barriers that an idle invocation can work out for itself, from constants, uniforms and
// loop counters. A branch or a loop on such a condition keeps its form, and needs no vote in each turn.

import { type Block, blocksOf, isReference, type Loop, type Node, rootVariable, walk } from '../../ir/module.ts';
import { isExit, isIndexedAtRunTime, isValue, writtenBy } from '../../ir/queries.ts';
import type { Variable } from '../../ir/variable.ts';
import { isWorkgroupInput } from './divergence.ts';
import { exitsOf } from './exits.ts';

const neverChanges = (variable: Variable): boolean =>
  variable.storage === 'uniform' || variable.storage === 'override' || isWorkgroupInput(variable);

export class CommonCode {
  /** What every invocation runs, idle or not: values, declarations, and the exit and the step of each counted loop. */
  readonly nodes = new Set<Node>();
  /** The branches and the loops that those decide. */
  readonly decided = new Set<Node>();
  /** The loops that constants alone decide. */
  readonly constant = new Set<Node>();
  readonly #declarations = new Map<Variable, Node>();
  readonly #writers = new Map<Variable, Node[]>();
  /** For each counter of a counted loop, all that its value depends on. */
  readonly #counters = new Map<Variable, ReadonlySet<Node>>();

  constructor(body: Block, waiting: ReadonlySet<unknown>) {
    walk(body, (node) => {
      if (node.kind === 'declare') this.#declarations.set(node.data, node);
      for (const variable of writtenBy(node)) {
        if (!this.#writers.get(variable)?.push(node)) this.#writers.set(variable, [node]);
      }
    });
    const search = (block: Block): void => {
      for (const node of block.filter((each) => waiting.has(each))) {
        if (node.kind === 'loop') this.#count(node, block);
        else if (node.kind === 'if') this.#decide(node, node.args, []);
        blocksOf(node).forEach(search);
      }
    };
    search(body);
  }

  /** Tries a loop of the form `for (int i = …; test; step)`, which nothing but its test ends. */
  #count(loop: Loop, around: Block): void {
    const { body, step } = loop.data;
    const exit = body.find((node) => !isValue(node));
    const isOtherExit = (node: Node): boolean => node !== exit && exitsOf(node).some(({ kind }) => kind !== 'continue');
    if (!isExit(exit) || body.some(isOtherExit)) return;
    const counters = step.flatMap(writtenBy);
    // An idle invocation has left the block around the loop, so it cannot see what it does to a local of that block.
    const isCounter = (variable: Variable): boolean =>
      around.includes(this.#declarations.get(variable) as Node) &&
      Boolean(this.#writers.get(variable)?.every((writer) => step.includes(writer)));
    if (counters.every(isCounter) && this.#decide(loop, [exit.args[0], ...step], counters)) this.nodes.add(exit);
  }

  #decide(statement: Node, roots: readonly Node[], counters: readonly Variable[]): boolean {
    const needed = new Set(roots);
    let isConstant = true;
    for (const node of needed) {
      if (node.kind === 'variable') {
        const { data: variable } = node;
        const declaration = this.#declarations.get(variable);
        const outer = this.#counters.get(variable);
        if (neverChanges(variable)) isConstant = false;
        else if (outer) for (const each of outer) needed.add(each);
        else if (declaration && (counters.includes(variable) || !this.#writers.has(variable))) needed.add(declaration);
        else return false;
      } else if (isReference(node) ? isIndexedAtRunTime(node) : !isComputed(node)) return false;
      for (const argument of node.args) needed.add(argument);
    }
    for (const node of needed) this.nodes.add(node);
    for (const counter of counters) this.#counters.set(counter, needed);
    this.decided.add(statement);
    if (isConstant) this.constant.add(statement);
    return true;
  }
}

const isComputed = (node: Node): boolean =>
  isValue(node) ||
  node.kind === 'constant' ||
  node.kind === 'declare' ||
  (node.kind === 'store' && rootVariable(node.args[0]).storage === 'local');
