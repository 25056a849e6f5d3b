// Runs an expansion on terms. Both sides of a branch are taken and then merged, and loops are unrolled.

import {
  type Block,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  shapeOf,
  walk,
} from '../../src/ir/module.ts';
import type { Overload } from '../../src/ir/operation.ts';
import { writtenBy } from '../../src/ir/queries.ts';
import { isNumeric, memberCount, memberType, type NumericType, range, type Type } from '../../src/ir/types.ts';
import type { Variable } from '../../src/ir/variable.ts';
import { t } from './meanings/lanes.ts';
import { constant, FALSE, Inexpressible, type Term, TRUE } from './terms.ts';

/** Takes the lanes of each operand, and gives those of the result. */
export type Operate = (overload: Overload, operands: Term[][], types: NumericType[]) => Term[];

/** A procedure's result is kept in memory too, under this. */
export const RESULT = { name: 'result' };

export type Memory = Map<Pick<Variable, 'name'>, Term[]>;

/** One way through the code. */
interface Path {
  readonly condition: Term;
  readonly memory: Memory;
}

/** Runs a loop's body once, and gives the path that goes round again, if any does. */
type Turn = (path: Path) => Path | undefined;

/** Other ways to get past a call or a loop than to run it. */
export interface Shortcuts {
  /** Gives the memory as the procedure leaves it, or nothing if it is to be run. */
  readonly call?: (procedure: Procedure, memory: Memory) => Memory | undefined;
  /** `written` has the variables that the loop may change. */
  readonly loop?: (start: Path, turn: Turn, written: ReadonlySet<Variable>) => void;
}

/** The paths that have left by each kind of jump, and wait at its end. */
type Exits = Record<'break' | 'continue' | 'return', Path[]>;

const MOST_TURNS = 16;

/** Gives the path that would still go round after the most turns. */
function unroll(start: Path, turn: Turn): Path | undefined {
  let path: Path | undefined = start;
  for (let count = 0; path && count <= MOST_TURNS; count++) path = turn(path);
  return path;
}

/** Ignores the runs that are too long to unroll. That serves a comparison on samples, but no proof. */
export const shortRunsOnly: Shortcuts = { loop: unroll };

function writtenIn(loop: NodeOf<'loop'>): Set<Variable> {
  const written = new Set<Variable>();
  walk([loop], (node) => {
    for (const variable of writtenBy(node)) written.add(variable);
  });
  return written;
}

const zerosOf = (type: Type): Term[] =>
  isNumeric(type)
    ? range(type.rows * type.columns).map(() => constant(type.scalar, 0))
    : range(memberCount(type)).flatMap((index) => zerosOf(memberType(type, index)));

const sizeOf = (type: Type): number => zerosOf(type).length;

const offsetOf = (type: Type, member: number): number =>
  range(member).reduce((sum, index) => sum + sizeOf(memberType(type, index)), 0);

/** `isFirst` tells the two apart, given that one of them was taken. */
function merged(isFirst: Term, first: Path, second: Path, condition = t.or(first.condition, second.condition)): Path {
  const memory = new Map(second.memory);
  for (const [place, lanes] of first.memory) {
    const others = memory.get(place) ?? lanes;
    memory.set(place, others === lanes ? lanes : lanes.map((lane, index) => t.select(isFirst, lane, others[index])));
  }
  return { condition, memory };
}

function joined(paths: readonly (Path | undefined)[]): Path | undefined {
  const taken = paths.filter((path) => path !== undefined);
  return taken.length ? taken.reduceRight((rest, path) => merged(path.condition, path, rest)) : undefined;
}

export const memoryFor = ({ parameters }: Procedure, operands: readonly Term[][]): Memory =>
  new Map(parameters.map((parameter, index) => [parameter, operands[index]]));

class Unfolder {
  readonly #values = new Map<Node, Term[]>();
  readonly #operate: Operate;
  readonly #shortcuts: Shortcuts;

  constructor(operate: Operate, shortcuts: Shortcuts) {
    this.#operate = operate;
    this.#shortcuts = shortcuts;
  }

  /** Gives the memory as the procedure leaves it. */
  run({ body }: Procedure, memory: Memory): Memory {
    const exits: Exits = { break: [], continue: [], return: [] };
    const end = this.#block(body, { condition: TRUE, memory }, exits);
    return (joined([...exits.return, end]) as Path).memory;
  }

  #lanes(node: Node): Term[] {
    if (node.kind !== 'constant') return this.#values.get(node) as Term[];
    if (node.args.length) return node.args.flatMap((member) => this.#lanes(member));
    return node.data.map((lane) => constant(shapeOf(node).scalar, lane));
  }

  #offset(reference: Node): number {
    if (reference.kind !== 'access') return 0;
    const [base, index] = reference.args;
    const member = Number(this.#lanes(index)[0].value);
    if (!(member >= 0 && member < memberCount(base.type))) throw new Inexpressible('it indexes at run time');
    return this.#offset(base) + offsetOf(base.type, member);
  }

  #stored(reference: Node, { memory }: Path): Term[] {
    const variable = rootVariable(reference);
    const stored = memory.get(variable) ?? (variable.initializer && this.#lanes(variable.initializer));
    // The one uniform that a rule may read is lowbeam's own, which no host sets.
    return stored ?? zerosOf(variable.type);
  }

  #load(reference: Node, path: Path): Term[] {
    const start = this.#offset(reference);
    return this.#stored(reference, path).slice(start, start + sizeOf(reference.type));
  }

  #store(reference: Node, lanes: readonly Term[], path: Path, places?: readonly number[]): void {
    const [stored, start] = [[...this.#stored(reference, path)], this.#offset(reference)];
    for (const [index, lane] of lanes.entries()) stored[start + (places?.[index] ?? index)] = lane;
    path.memory.set(rootVariable(reference), stored);
  }

  #compute(node: Node, path: Path): Term[] {
    const [first, second] = node.args;
    const operands = (): Term[][] => node.args.map((arg) => this.#lanes(arg));
    switch (node.kind) {
      case 'operation':
        return this.#operate(node.data, operands(), node.args.map(shapeOf));
      case 'construct':
        return operands().flat();
      case 'swizzle':
        return node.data.map((lane) => this.#lanes(first)[lane]);
      case 'extract':
        return this.#lanes(first).slice(offsetOf(first.type, node.data)).slice(0, sizeOf(node.type));
      case 'load':
        return this.#load(first, path);
      case 'declare':
        path.memory.set(node.data, first ? this.#lanes(first) : zerosOf(node.data.type));
        return [];
      case 'store':
        this.#store(first, this.#lanes(second), path, node.data);
        return [];
      case 'call':
        return this.#callNode(node, path);
      default:
        throw new Inexpressible(`it has a ${node.kind}`);
    }
  }

  #callNode({ data: procedure, args }: NodeOf<'call'>, path: Path): Term[] {
    const { parameters } = procedure;
    const operands = parameters.map(({ direction, type }, index) => {
      if (direction === 'out') return zerosOf(type);
      return direction === 'inout' ? this.#load(args[index], path) : this.#lanes(args[index]);
    });
    const start = memoryFor(procedure, operands);
    const memory = this.#shortcuts.call?.(procedure, start) ?? this.run(procedure, start);
    for (const [index, parameter] of parameters.entries()) {
      if (parameter.direction?.endsWith('out')) this.#store(args[index], memory.get(parameter) as Term[], path);
    }
    return memory.get(RESULT) ?? [];
  }

  #branch({ args, data: { accept, reject } }: NodeOf<'if'>, path: Path, exits: Exits): Path | undefined {
    const [test] = this.#lanes(args[0]);
    const conditions = [t.and(path.condition, test), t.and(path.condition, t.not(test))];
    const [taken, other] = [accept, reject].map((block, index) =>
      conditions[index] === FALSE
        ? undefined
        : this.#block(block, { condition: conditions[index], memory: new Map(path.memory) }, exits),
    );
    if (!taken || !other) return taken ?? other;
    const isWhole = taken.condition === conditions[0] && other.condition === conditions[1];
    return merged(test, taken, other, isWhole ? path.condition : undefined);
  }

  #loop(node: NodeOf<'loop'>, start: Path, outer: Exits): Path | undefined {
    const exits: Exits = { break: [], continue: [], return: outer.return };
    const turn: Turn = (path) => {
      const end = this.#block(node.data.body, path, exits);
      const next = joined([...exits.continue.splice(0), end]);
      return next && this.#block(node.data.step, next, exits);
    };
    if (this.#shortcuts.loop) this.#shortcuts.loop(start, turn, writtenIn(node));
    else if (unroll(start, turn)) throw new Inexpressible('its loop runs as long as its operands ask');
    return joined(exits.break);
  }

  /** Gives the path that reaches the end of the block, if any does. */
  #block(block: Block, start: Path, exits: Exits): Path | undefined {
    let path: Path | undefined = start;
    for (const node of block) {
      if (node.kind === 'if') path = this.#branch(node, path, exits);
      else if (node.kind === 'loop') path = this.#loop(node, path, exits);
      else if (node.kind === 'break' || node.kind === 'continue' || node.kind === 'return') {
        if (node.args.length) path.memory.set(RESULT, this.#lanes(node.args[0]));
        exits[node.kind].push(path);
        return undefined;
      } else this.#values.set(node, this.#compute(node, path));
      if (!path) return undefined;
    }
    return path;
  }
}

/** `operands` are the lanes of its parameters. Gives the memory as it leaves it. */
export const unfoldProcedure = (
  procedure: Procedure,
  operands: readonly Term[][],
  operate: Operate,
  shortcuts: Shortcuts,
): Memory => new Unfolder(operate, shortcuts).run(procedure, memoryFor(procedure, operands));

/** Gives the lanes of the entry's result. */
export const unfold = (
  { entries: [entry] }: Module,
  operands: readonly Term[][],
  operate: Operate,
  shortcuts: Shortcuts = {},
): Term[] => unfoldProcedure(entry, operands, operate, shortcuts).get(RESULT) as Term[];
