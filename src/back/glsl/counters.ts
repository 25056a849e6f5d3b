// Finds the variable that counts a loop's turns, and the indices that GLSL ES 1.00 takes: those made of counters.

import { type Block, type Loop, type Module, type Node, rootVariable, walk, walkModule } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { isExit, isValue, writtenBy } from '../../ir/queries.ts';
import { isOperation } from '../../ir/simplify.ts';
import { floatType, intType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { isOwnedByCall } from '../../ir/variable.ts';
import { Summaries } from '../../transform/statement-effects.ts';

export interface Counter {
  readonly variable: Variable;
  readonly start: number;
  readonly stride: number;
  /** The loop's only write to the variable, which runs once in every turn. */
  readonly increment: Node;
  /** A comparison with a constant that must hold for a turn to begin. */
  readonly bound?: Node;
  /** The `if` that leaves the loop, if it tests nothing but the bound. */
  readonly exit?: Node;
}

const COMPARISONS: readonly Operation[] = [op.less, op.lessEqual, op.equal, op.notEqual];
// These keep the search linear in the size of the shader.
const LARGEST_EXPRESSION = 24;
const MOST_CANDIDATES = 8;
const FARTHEST_START = 500;

const variableIn = (node: Node | undefined): Variable | undefined =>
  node?.kind === 'variable' ? node.data : undefined;

const loads = (node: Node, variable: Variable): boolean =>
  node.kind === 'load' && variableIn(node.args[0]) === variable;

function writesIn(block: Block, variable: Variable): Node[] {
  const writes: Node[] = [];
  walk(block, (node) => writtenBy(node).includes(variable) && writes.push(node));
  return writes;
}

/** The constant that the variable holds after these nodes, if they decide it. */
function startOf(variable: Variable, before: Block, end: number): number | undefined {
  for (let index = end - 1; index >= Math.max(0, end - FARTHEST_START); index--) {
    const node = before[index];
    const isDeclared = node.kind === 'declare' && node.data === variable;
    if (!isDeclared && !writesIn([node], variable).length) continue;
    if (isDeclared && !node.args.length) return 0;
    const value = isDeclared || node.kind === 'store' ? node.args.at(-1) : undefined;
    return value?.kind === 'constant' ? Number(value.data[0]) : undefined;
  }
  return undefined;
}

function conjuncts(condition: Node): Node[] {
  const parts = [condition];
  for (const part of parts)
    if (isOperation(part, op.and) && parts.length < LARGEST_EXPRESSION) parts.push(...part.args);
  return parts;
}

/** By how much the node moves an int or a float of the procedure's own, if it is `x += constant` or `x -= constant`. */
function strideOf({ kind, args: [target, sum] }: Node): number {
  const variable = kind === 'store' ? variableIn(target) : undefined;
  if (!variable || (variable.type !== intType && variable.type !== floatType) || !isOwnedByCall(variable)) return 0;
  const sign = isOperation(sum, op.add) ? 1 : isOperation(sum, op.subtract) ? -1 : 0;
  const [old, amount] = sign > 0 && sum.args[0].kind === 'constant' ? sum.args.toReversed() : sum.args;
  return sign && loads(old, variable) && amount.kind === 'constant' ? sign * Number(amount.data[0]) : 0;
}

function counterFrom(increment: Node, block: Block, position: number): Counter | undefined {
  const { body, step } = (block[position] as Loop).data;
  const inside = [...body, ...step];
  const [variable, stride] = [rootVariable(increment.args[0]), strideOf(increment)];
  const isSteady =
    increment.args[1].args.some((old) => inside.includes(old)) && writesIn(inside, variable).length === 1;
  const start = isSteady ? startOf(variable, block, position) : undefined;
  if (start === undefined || !Number.isFinite(start + stride)) return undefined;
  const exit = body.find((node) => !isValue(node));
  const test = isExit(exit) && exit.data.accept.length && isOperation(exit.args[0], op.not) && exit.args[0].args[0];
  const isBound = (node: Node): boolean =>
    COMPARISONS.some((comparison) => isOperation(node, comparison)) &&
    node.args.some((side) => loads(side, variable) && body.includes(side)) &&
    node.args.some((side) => side.kind === 'constant');
  const bound = test ? conjuncts(test).find(isBound) : undefined;
  return { variable, start, stride, increment, bound, exit: bound === test ? exit : undefined };
}

/** Takes the loop at a position in its block. A counter with a bound wins over one without. */
export function findCounter(block: Block, position: number): Counter | undefined {
  const { body, step } = (block[position] as Loop).data;
  const everyTurn = new Summaries([]).ofBlock(body).continue ? step : [...step, ...body];
  const increments = everyTurn.filter(strideOf).slice(0, MOST_CANDIDATES);
  const counters = increments.flatMap((increment) => counterFrom(increment, block, position) ?? []);
  return counters.find(({ bound }) => bound) ?? counters[0];
}

/** Takes a module whose loops are all counted, so that a step writes nothing but its counter. */
export function countersOf(module: Module): Set<Variable> {
  const counters = new Set<Variable>();
  walkModule(module, (node) => {
    if (node.kind === 'loop') for (const counter of node.data.step.flatMap(writtenBy)) counters.add(counter);
  });
  return counters;
}

/** The nodes of an index, if it is a small expression of counters and constants. */
export function indexExpression(index: Node, counters: ReadonlySet<Variable>): Node[] | undefined {
  const parts = [index];
  for (const part of parts) {
    if (part.kind === 'operation' && !part.data.operation.derivative && parts.length < LARGEST_EXPRESSION)
      parts.push(...part.args);
    else if (part.kind !== 'constant' && !(part.kind === 'load' && counters.has(variableIn(part.args[0]) as Variable)))
      return undefined;
  }
  return parts;
}
