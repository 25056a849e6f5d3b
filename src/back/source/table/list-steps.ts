// Turns a stretch of structured code into a flat list of steps that name their successors. A step is either an
// instruction, which is a row of the table, or a fragment of ordinary code.

import { Builder } from '../../../ir/builder.ts';
import type { Span } from '../../../ir/diagnostics.ts';
import { type Block, isJump, isReference, type Node, type NodeOf, type Procedure } from '../../../ir/module.ts';
import { alwaysReturns, isValue, mayWriteArgument } from '../../../ir/queries.ts';
import type { Type } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import { clear } from '../zero-variables.ts';
import type { TableCalls } from './expose-calls.ts';
import type { Holders } from './find-nodes.ts';
import { wordsType } from './signs.ts';

/** What one step can leave for another. */
export type Slot = Node | Variable;

/** `move` copies its operand. `branch` goes to its `otherwise` if its operand is false. */
export type Action = Procedure | 'move' | 'branch';

export class Step {
  /** A fragment's code. One that has none, and no choice to make, is only a label. */
  nodes: Node[] = [];
  /** Set for an instruction. */
  action?: Action;
  /** A constant or a step's address can be one of an instruction's operands. */
  operands: (Slot | Step)[] = [];
  signs: readonly number[] = [];
  target?: Slot;
  next?: Step;
  /** A fragment that has one goes to `otherwise` if it is false. */
  condition?: Node;
  otherwise?: Step;
  /** Holds the address that the last fragment of a subroutine goes to. */
  returnAddress?: Variable;
}

/** What the lister must know of the module. */
export interface Surroundings {
  readonly calls: TableCalls;
  readonly collective: Holders;
  /** The nodes that are, or hold, one of `calls`. */
  readonly heavy: Holders;
  /** The variables that hot loops use or that calls take by reference. They get no register. */
  readonly pinned: ReadonlySet<Slot | Procedure>;
  /** How many arguments name each value. */
  readonly uses: ReadonlyMap<Slot, number>;
  isRoutine(callee: Procedure): boolean;
  /** Whether control can leave the node other than by its end. */
  jumps(node: Node): boolean;
}

type Jump = 'break' | 'continue' | 'return';

interface Subroutine {
  readonly start: Step;
  readonly result: Variable;
  readonly returnAddress: Variable;
}

/** A value moves up past at most this many instructions, since it holds a register from there on. */
const FURTHEST_HOIST = 64;

/** Visits the values and variables that an argument stands for. */
export function forEachSlot(argument: Node, visit: (slot: Slot) => void): void {
  if (argument.kind === 'variable') visit(argument.data);
  else if (argument.kind === 'access') for (const part of argument.args) forEachSlot(part, visit);
  else if (argument.kind !== 'constant') visit(argument);
}

export class StepList {
  /** The first runs before the table. Subroutines follow the main stretch. */
  readonly steps: Step[] = [];
  /** The fragment that runs after the table. */
  readonly end = new Step();
  /** The fragments that every invocation must reach together, in their order. */
  readonly meetings: Step[] = [];
  /** The fragments that jump out of the stretch. */
  readonly exits = new Map<Jump, Step>();
  /** The places at which the stretch and each subroutine start. */
  readonly starts = [0];
  /** The first and last step of each loop, inner loops first. */
  readonly loops: [number, number][] = [];
  /** The variables that the steps declare. */
  readonly locals = new Set<Variable>();
  /** Those among them that carry arguments and results, and so live throughout. */
  readonly lasting = new Set<Slot>();
  /** The value that stands for each call of a subroutine. */
  readonly results = new Map<Node, Node>();
  /** The callee of each call that has become an instruction or a jump. */
  readonly callees: Procedure[] = [];
  readonly span: Span;
  readonly #b = new Builder();
  readonly #around: Surroundings;
  readonly #subroutines = new Map<Procedure, Subroutine>();
  readonly #inPlace = new Map<Node, Variable>();
  #targets: Partial<Record<Jump, Step>> = {};
  #result: Variable;
  /** The latest fragment, and what the instructions since then have written. */
  #fragment = new Step();
  readonly #written = new Set<Slot | undefined>();

  /** The stretch is `block` from `start` up to `end`. */
  constructor(around: Surroundings, procedure: Procedure, block: Block, start: number, end: number) {
    this.#around = around;
    this.span = block[start].span;
    this.#b.span = this.span;
    this.#result = this.#variable('result', procedure.result);
    this.#open().nodes = block.slice(0, start);
    this.#block(block.slice(start, end));
    this.#open(this.end).nodes = block.slice(end);
    this.steps.push(...this.exits.values());
    for (const [{ body }, { start, result, returnAddress }] of this.#subroutines) {
      const last = new Step();
      last.returnAddress = returnAddress;
      this.#targets = { return: last };
      this.#result = result;
      this.starts.push(this.steps.length);
      this.#open(start);
      this.#block(body);
      if (result.type.kind !== 'void' && !alwaysReturns(body)) this.#build((b) => clear(b, this.#keep(result)));
      this.#open(last);
    }
  }

  isInRegister(variable: Variable): boolean {
    return variable.type === wordsType && this.locals.has(variable) && !this.#around.pinned.has(variable);
  }

  #variable(name: string, type: Type): Variable {
    return { name, type, storage: 'local', qualifiers: {}, span: this.span, synthetic: true };
  }

  get #last(): Step {
    return this.steps[this.steps.length - 1];
  }

  #append(step: Step): Step {
    if (this.#last) this.#last.next ??= step;
    this.steps.push(step);
    return step;
  }

  #open(fragment = new Step()): Step {
    this.#written.clear();
    this.#fragment = fragment;
    return this.#append(fragment);
  }

  /** Whether code can be added without making one more fragment. */
  get #isInFragment(): boolean {
    return this.#last.nodes.length > 0 || this.steps.length === 1;
  }

  #goTo(step: Step): void {
    this.#last.next = step;
    this.#open();
  }

  #instruction(action: Action, given: readonly (Slot | Step)[], target?: Slot, signs: readonly number[] = []): void {
    // A row has room for one constant, so any other goes through a register.
    const firstConstant = given.findIndex(isConstant);
    const operands = given.map((operand, index) => {
      if (index === firstConstant || !isConstant(operand))
        return this.#inPlace.get(operand as Node) ?? this.results.get(operand as Node) ?? operand;
      const constant = this.#variable('constant', wordsType);
      this.#instruction('move', [operand], constant);
      return constant;
    });
    Object.assign(this.#append(new Step()), { action, operands, target, signs });
    this.#written.add(target);
  }

  #build(emit: (b: Builder) => void): void {
    this.#block(this.#b.block(() => emit(this.#b)));
  }

  #block(block: Block): void {
    const { collective, heavy, jumps, isRoutine, calls } = this.#around;
    for (const [index, node] of block.entries()) {
      if (node.kind === 'declare') {
        this.locals.add(node.data);
        const b = this.#b;
        const reference = b.reference(node.data);
        const stores = b.block(() => (node.args.length ? b.store(reference, node.args[0]) : clear(b, reference)));
        if (collective.has(node)) this.#meet(stores);
        else this.#block(stores);
      } else if (collective.has(node)) {
        this.#meet([node]);
      } else if (node.kind === 'call' && (heavy.has(node) || isRoutine(node.data))) {
        this.callees.push(node.data);
        if (isRoutine(node.data)) this.#instruction(node.data, node.args, node, calls.get(node.id));
        else this.#call(node);
      } else if (heavy.has(node) || jumps(node)) this.#control(node);
      else if (!this.#readsInPlace(block, index)) this.#plain(node);
    }
  }

  #meet(nodes: Block): void {
    const latest = this.meetings.at(-1);
    if (latest?.next === this.#last && !this.#isInFragment) latest.nodes.push(...nodes);
    else {
      this.meetings.push(this.#open());
      this.#last.nodes.push(...nodes);
      this.#open();
    }
  }

  /** A load needs no step if only the instructions right after it use it, since they can name the variable's register. */
  #readsInPlace(block: Block, index: number): boolean {
    const load = block[index];
    const [place] = load.args;
    if (load.kind !== 'load' || place.kind !== 'variable' || !this.isInRegister(place.data)) return false;
    let unseen = this.#around.uses.get(load);
    for (let later = index + 1; unseen && later < block.length; later++) {
      const node = block[later];
      if (node.kind === 'call' && this.#around.isRoutine(node.data))
        unseen -= node.args.filter((argument) => argument === load).length;
      else if (!isValue(node)) break;
    }
    if (unseen === 0) this.#inPlace.set(load, place.data);
    return unseen === 0;
  }

  #plain(node: Node): void {
    const [place, value] = node.args;
    const isMove = place?.kind === 'variable' && this.isInRegister(place.data) && !node.data && !this.#isInFragment;
    if (isMove && node.kind === 'load') this.#instruction('move', [place.data], node);
    else if (isMove && node.kind === 'store') {
      const isOnlyUse = this.#last.target === value && this.#around.uses.get(value) === 1;
      if (isOnlyUse) this.#last.target = place.data;
      else this.#instruction('move', [value], place.data);
      this.#written.add(place.data);
    } else {
      // A value that needs none of the instructions since the latest fragment joins that fragment.
      let canHoist = isValue(node) && this.#written.size <= FURTHEST_HOIST;
      for (const argument of node.args)
        forEachSlot(argument, (slot) => {
          canHoist &&= !this.#written.has(this.results.get(slot as Node) ?? slot);
        });
      (canHoist || !this.#last.action ? this.#fragment : this.#open()).nodes.push(node);
      if (isJump(node)) this.#open();
    }
  }

  /** Goes on if the condition holds, and otherwise to the given step. */
  #branch(condition: Node, otherwise: Step): void {
    if (this.#written.has(condition)) this.#instruction('branch', [condition, otherwise]);
    else Object.assign(this.#last.action ? this.#open() : this.#last, { condition, otherwise });
    this.#open();
  }

  #control(node: Node): void {
    const outer = this.#targets;
    const [first] = node.args;
    const after = new Step();
    const second = new Step();
    if (node.kind === 'if') {
      this.#branch(first, second);
      this.#block(node.data.accept);
      this.#goTo(after);
      this.#open(second);
      this.#block(node.data.reject);
    } else if (node.kind === 'loop') {
      const start = this.steps.length;
      const head = this.#open();
      this.#targets = { ...outer, break: after, continue: second };
      this.#block(node.data.body);
      this.#open(second);
      this.#block(node.data.step);
      this.#goTo(head);
      this.loops.push([start, this.steps.length]);
    } else if (node.kind === 'switch') this.#switch(node, after);
    else {
      if (first) this.#build((b) => b.store(this.#keep(this.#result), first));
      this.#goTo(outer[node.kind as Jump] ?? this.#exit(node));
    }
    this.#targets = outer;
    this.#open(after);
  }

  #switch({ args: [selector], data: cases }: NodeOf<'switch'>, after: Step): void {
    const starts = cases.map(() => new Step());
    cases.forEach(({ values }, index) => {
      for (const value of values) {
        let differs = selector;
        this.#build((b) => {
          differs = b.notEqual(selector, value);
        });
        this.#branch(differs, starts[index]);
      }
    });
    this.#goTo(starts[cases.findIndex(({ isDefault }) => isDefault)] ?? after);
    this.#targets = { ...this.#targets, break: after };
    cases.forEach(({ body }, index) => {
      this.#open(starts[index]);
      this.#block(body);
    });
  }

  #exit(jump: Node): Step {
    const b = this.#b;
    const exit = this.exits.get(jump.kind as Jump) ?? new Step();
    exit.nodes = jump.args.length ? [...b.block(() => b.return(b.load(this.#keep(this.#result))))] : [jump];
    this.exits.set(jump.kind as Jump, exit);
    return exit;
  }

  /** Gives the reference of a variable that lives throughout. */
  #keep(variable: Variable): Node {
    this.locals.add(variable);
    this.lasting.add(variable);
    return this.#b.reference(variable);
  }

  #call(call: NodeOf<'call'>): void {
    const { data: callee, args } = call;
    const subroutine = this.#subroutines.get(callee) ?? {
      start: new Step(),
      result: this.#variable(`${callee.name} result`, callee.result),
      returnAddress: this.#variable('return address', wordsType),
    };
    this.#subroutines.set(callee, subroutine);
    this.#build((b) => {
      callee.parameters.forEach((parameter, index) => {
        const given = parameter.direction === 'out' ? b.zero(parameter.type) : args[index];
        b.store(this.#keep(parameter), isReference(given) ? b.load(given) : given);
      });
    });
    const back = new Step();
    this.#keep(subroutine.returnAddress);
    this.#instruction('move', [back], subroutine.returnAddress);
    this.#goTo(subroutine.start);
    this.#open(back);
    this.#build((b) => {
      if (call.type.kind !== 'void') this.results.set(call, b.load(this.#keep(subroutine.result)));
      callee.parameters.forEach((parameter, index) => {
        if (mayWriteArgument(parameter)) b.store(args[index], b.load(b.reference(parameter)));
      });
    });
  }
}

export const isConstant = (operand: Slot | Step): boolean =>
  operand instanceof Step || (operand as Node).kind === 'constant';
