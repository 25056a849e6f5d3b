// Finds the most turns that a loop can take, by running the part of it that constants decide: its counters, and the
// tests on them that leave it. The form of the loop does not matter, nor whether something else can end it sooner.

import {
  type Block,
  blocksOf,
  hasBlocks,
  type If,
  type Loop,
  type Module,
  type Node,
  shapeOf,
} from '../../ir/module.ts';
import { evaluate, type Lane } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isOperation } from '../../ir/simplify.ts';
import type { Variable } from '../../ir/variable.ts';
import { Summaries } from '../../transform/statement-effects.ts';

/** The nodes that may be run for one module, which bounds the time that this takes. */
const MOST_STEPS = 4_000_000;
/** How many of a loop's tests are tried. */
const MOST_TESTS = 16;

/** The loop ends when `condition` has this value. */
interface Test {
  readonly condition: Node;
  readonly leavesOn: boolean;
}

/** The scalar variable that a load, a store or a declaration names. */
function scalarOf(node: Node): Variable | undefined {
  const named = node.kind === 'declare' ? node : node.args[0];
  const variable = named?.kind === 'declare' || named?.kind === 'variable' ? named.data : undefined;
  return variable?.type.kind === 'scalar' ? variable : undefined;
}

/** The scalars that are known at one point of the code. */
class Knowledge {
  readonly variables = new Map<Variable, Lane | undefined>();
  /** By node id. */
  readonly #values: (Lane | undefined)[] = [];

  of(node: Node): Lane | undefined {
    return node.kind === 'constant' && node.type.kind === 'scalar' ? node.data[0] : this.#values[node.id];
  }

  /** Takes a node that has no blocks and is no call. */
  run(node: Node): void {
    const variable = scalarOf(node);
    if (node.kind === 'operation' && node.type.kind === 'scalar' && !node.data.operation.derivative) {
      const operands = node.args.map((operand) => [this.of(operand) as Lane]);
      const isKnown = operands.every((lanes) => lanes[0] !== undefined);
      this.#values[node.id] = isKnown ? evaluate(node.data, operands, node.args.map(shapeOf))[0] : undefined;
    } else if (!variable) return;
    else if (node.kind === 'load') this.#values[node.id] = this.variables.get(variable);
    else if (node.kind === 'store') this.variables.set(variable, this.of(node.args[1]));
    else if (node.kind === 'declare') this.variables.set(variable, node.args.length ? this.of(node.args[0]) : 0);
  }
}

/**
 * An `&&` or `||` whose right side may be skipped is a variable that starts as the left side, and an `if` that
 * overwrites it. Takes the load that follows them, and gives the left side if its being `value` decides the whole.
 */
function decidingSide(load: Node, value: boolean, nodes: Block): Node | undefined {
  const variable = load.kind === 'load' && scalarOf(load);
  const end = nodes.indexOf(load);
  if (!variable || end < 0) return undefined;
  const [declaration, first, ...rest] = nodes.slice(Math.max(0, end - (value ? 4 : 3)), end);
  const branch = rest.at(-1);
  if (declaration?.kind !== 'declare' || declaration.data !== variable) return undefined;
  if (branch?.kind !== 'if' || branch.data.reject.length || scalarOf(first) !== variable) return undefined;
  const [condition] = branch.args;
  const isSkipped = value ? isOperation(condition, op.not) && condition.args[0] === first : condition === first;
  return isSkipped ? declaration.args[0] : undefined;
}

const leaves = (block: Block): boolean => block.at(-1)?.kind === 'break' || block.at(-1)?.kind === 'return';

/** The tests that make an `if` leave its loop, each by itself. `nodes` run in every turn, and the `if` is one of them. */
function testsOf({ args: [whole], data }: If, nodes: Block): Test[] {
  if (!leaves(data.accept) && !leaves(data.reject)) return [];
  const tests: Test[] = [{ condition: whole, leavesOn: leaves(data.accept) }];
  for (let index = 0; index < tests.length && index < MOST_TESTS; index++) {
    const { condition, leavesOn } = tests[index];
    const side = decidingSide(condition, leavesOn, nodes);
    if (side) tests.push({ condition: side, leavesOn });
    else if (isOperation(condition, op.not)) tests.push({ condition: condition.args[0], leavesOn: !leavesOn });
    else if (isOperation(condition, leavesOn ? op.or : op.and))
      tests.push(...condition.args.map((operand) => ({ condition: operand, leavesOn })));
  }
  return tests;
}

class TurnCounter {
  readonly turns = new Map<Node, number>();
  readonly #loops: ReadonlySet<Node>;
  readonly #mostTurns: number;
  readonly #summaries: Summaries;
  readonly #known = new Knowledge();
  /** What every call so far gives each parameter. */
  readonly #arguments = new Map<Variable, Lane | undefined>();
  #steps = 0;

  constructor(module: Module, loops: ReadonlySet<Node>, mostTurns: number) {
    this.#loops = loops;
    this.#mostTurns = mostTurns;
    this.#summaries = new Summaries(module.procedures);
    const { variables } = this.#known;
    const written = this.#summaries.written(module.entries.flatMap(({ body }) => body));
    const globals = module.variables.filter(({ storage, type }) => storage === 'private' && type.kind === 'scalar');
    for (const procedure of module.procedures.toReversed()) {
      const isEntry = module.entries.includes(procedure);
      variables.clear();
      for (const global of globals) {
        const isFresh = !written.has(global) || (isEntry && procedure.name === 'main');
        if (isFresh) variables.set(global, global.initializer?.data[0] ?? 0);
      }
      for (const parameter of isEntry ? [] : procedure.parameters)
        variables.set(parameter, this.#arguments.get(parameter));
      this.#visit(procedure.body);
    }
  }

  #visit(block: Block): void {
    for (const node of block) {
      if (node.kind === 'call') {
        node.data.parameters.forEach((parameter, index) => {
          const value = this.#known.of(node.args[index]);
          const agrees = !this.#arguments.has(parameter) || Object.is(this.#arguments.get(parameter), value);
          this.#arguments.set(parameter, agrees ? value : undefined);
        });
      }
      if (node.kind === 'loop' && this.#loops.has(node)) this.#count(node);
      if (node.kind === 'call' || hasBlocks(node)) this.#visitInside(node);
      else this.#known.run(node);
    }
  }

  #visitInside(statement: Node): void {
    const { variables } = this.#known;
    const before = [...this.#summaries.written([statement])].map((name) => [name, variables.get(name)] as const);
    for (const inner of blocksOf(statement)) {
      // Only the blocks of an `if` are sure to start as the statement does.
      for (const [variable, value] of before) variables.set(variable, statement.kind === 'if' ? value : undefined);
      this.#visit(inner);
    }
    for (const [variable] of before) variables.delete(variable);
  }

  #count(loop: Loop): void {
    const { body, step } = loop.data;
    const cut = body.findIndex((node) => this.#summaries.ofBlock([node]).continue);
    const everyTurn = [...(cut < 0 ? body : body.slice(0, cut)), ...step];
    const isSimple = ({ kind }: Node): boolean => kind === 'store' || kind === 'declare';
    const followed = new Set(everyTurn.filter(isSimple));
    const inside = [...body, ...step];
    const unsteady = new Set<Variable>();
    for (const node of inside) if (!followed.has(node)) this.#summaries.written([node], unsteady);
    const tests = everyTurn.flatMap((node) => (node.kind === 'if' ? testsOf(node, everyTurn) : []));
    let fewest = everyTurn.some((node) => leaves([node])) ? 1 : Infinity;
    for (const test of tests.slice(0, MOST_TESTS)) {
      const nodes = this.#slice(test.condition, everyTurn, unsteady);
      if (nodes) fewest = Math.min(fewest, this.#run(nodes, test, Math.min(fewest, this.#mostTurns)));
    }
    if (fewest < Infinity) this.turns.set(loop, fewest);
  }

  /** The nodes of a turn that the condition depends on, unless it also depends on a write that some turns skip. */
  #slice(condition: Node, everyTurn: Block, unsteady: ReadonlySet<Variable>): Block | undefined {
    const own = new Set(everyTurn);
    const needed = new Set([condition]);
    const read = new Set<Variable>();
    for (const node of needed) {
      if (!own.has(node)) continue;
      for (const argument of node.args) needed.add(argument);
      const variable = node.kind === 'load' && scalarOf(node);
      if (!variable || read.has(variable)) continue;
      if (unsteady.has(variable)) return undefined;
      read.add(variable);
      for (const other of everyTurn) if (other.kind !== 'load' && scalarOf(other) === variable) needed.add(other);
    }
    return everyTurn.filter((node) => needed.has(node));
  }

  /** Counts the turn that leaves too. Gives Infinity if the test is not met in `most` turns. */
  #run(nodes: Block, { condition, leavesOn }: Test, most: number): number {
    const known = this.#known;
    const before = nodes
      .flatMap((node) => scalarOf(node) ?? [])
      .map((name) => [name, known.variables.get(name)] as const);
    let found = Infinity;
    for (let turn = 1; turn <= most && turn < found && this.#steps < MOST_STEPS; turn++) {
      for (let index = 0; index < nodes.length; index++) known.run(nodes[index]);
      this.#steps += nodes.length + 1;
      const value = known.of(condition);
      if (value === undefined) break;
      if (Boolean(value) === leavesOn) found = turn;
    }
    for (const [variable, value] of before) known.variables.set(variable, value);
    return found;
  }
}

/** For those of `loops` that are sure to end within `mostTurns`, how many turns they can begin. */
export function countTurns(module: Module, loops: ReadonlySet<Node>, mostTurns = Infinity): Map<Node, number> {
  return loops.size ? new TurnCounter(module, loops, mostTurns).turns : new Map();
}
