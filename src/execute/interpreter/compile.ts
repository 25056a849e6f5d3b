// Compiles procedures to closures over a batch, once, so that running them never looks at a node.
//
// All invocations take each step together. A branch runs both sides, each for the invocations that chose it, and a
// jump parks the active ones until control reaches its destination. So a barrier has nothing left to do.

import type { Span } from '../../ir/diagnostics.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import { type Block, isReference, type Node, type NodeOf, type Procedure } from '../../ir/module.ts';
import { ExecutionError } from '../error.ts';
import { compileImageAccess } from '../textures/images.ts';
import { compileLookup } from '../textures/lookup.ts';
import { type Action, type Batch, Group, type Slots } from './batch.ts';
import { Callees } from './callees.ts';
import type { Frame } from './frame.ts';
import { compileAtomic, compileLength, loadMemory, storeMemory } from './memory.ts';
import { compileOperation, operationCount } from './operations.ts';
import { scalarCount, scalarOffset } from './scalars.ts';

export interface Routine {
  run: Action;
  result: Slots;
}

/** Where each kind of jump parks its invocations. */
interface Exits {
  result: Slots;
  return: Group;
  break?: Group;
  continue?: Group;
}

/** Actions that the same invocations run, since only the last can be control flow. */
interface Stretch {
  actions: Action[];
  operations: number;
}

export class Compiler {
  /** Executed so far, summed over the invocations. */
  operations = 0;
  /** Actions run since this was last set to zero. */
  steps = 0;
  readonly #frame: Frame;
  readonly #batch: Batch;
  readonly #poison: boolean;
  readonly #stepLimit: number;
  readonly #callees: Callees<Routine>;

  constructor(frame: Frame, poison: boolean, stepLimit: number) {
    this.#frame = frame;
    this.#batch = frame.batch;
    this.#poison = poison;
    this.#stepLimit = stepLimit;
    this.#callees = new Callees(frame, (procedure) => this.routine(procedure));
  }

  routine(procedure: Procedure): Routine {
    const { active } = this.#batch;
    const exits = { result: this.#batch.reserve(scalarCount(procedure.result)), return: this.#group() };
    const body = this.#block(procedure.body, exits);
    const run = (): void => {
      exits.return.size = 0;
      this.#checkSteps(procedure.span);
      body();
      active.take(exits.return);
    };
    return { run, result: exits.result };
  }

  #group(): Group {
    return new Group(this.#batch.width);
  }

  #checkSteps({ file, offset }: Span): void {
    if (this.steps <= this.#stepLimit) return;
    const { fileName = 'shader', line } = file.locate(offset);
    throw new ExecutionError(
      `${fileName}:${line}: still running after ${this.#stepLimit} steps; end the loop, or raise stepLimit`,
    );
  }

  #block(block: Block, exits: Exits): Action {
    const stretches: Stretch[] = [];
    let open: Stretch | undefined;
    for (const node of block) {
      if (!open) {
        open = { actions: [], operations: 0 };
        stretches.push(open);
      }
      this.#node(node, open.actions, exits);
      if (node.kind === 'operation') open.operations += operationCount(node);
      if (node.kind === 'if' || node.kind === 'loop' || node.kind === 'switch') open = undefined;
    }
    const { active } = this.#batch;
    return () => {
      for (let index = 0; index < stretches.length && active.size > 0; index++) {
        const { actions, operations } = stretches[index];
        this.operations += operations * active.size;
        this.steps += actions.length;
        for (const action of actions) action();
      }
    };
  }

  /** Adds to `actions`. What it returns means nothing; it only lets each case be one statement. */
  #node(node: Node, actions: Action[], exits: Exits): unknown {
    const frame = this.#frame;
    const batch = this.#batch;
    const [first, second] = node.args;
    const values = (): Slots[] => node.args.map((argument) => this.#argument(argument, actions));
    switch (node.kind) {
      case 'operation':
        return actions.push(...compileOperation(batch, node, frame.result(node), values(), this.#poison));
      case 'construct':
        return frame.alias(node, values().flat());
      case 'extract': {
        const start = scalarOffset(first.type, node.data);
        return frame.alias(node, frame.value(first).slice(start, start + scalarCount(node.type)));
      }
      case 'swizzle': {
        const picked = node.data.map((lane) => frame.value(first)[lane]);
        return frame.alias(node, picked);
      }
      case 'declare':
        return actions.push(frame.copy(frame.variable(node.data), first && frame.value(first)));
      case 'load':
        return frame.alias(node, this.#argument(first, actions));
      case 'store': {
        const stored = [first, frame.value(second), node.data] as const;
        return actions.push(frame.isInMemory(first) ? storeMemory(frame, ...stored) : frame.store(...stored));
      }
      case 'call':
        return this.#call(node, actions);
      case 'texture':
        return actions.push(compileLookup(batch, node, frame.result(node), values()));
      case 'intrinsic':
        return this.#intrinsic(node, actions);
      case 'if':
        return actions.push(this.#if(node, exits));
      case 'loop':
        return actions.push(this.#loop(node, exits));
      case 'switch':
        return actions.push(this.#switch(node, exits));
      case 'discard':
        return actions.push(batch.forActive((invocation) => this.#discard(invocation)));
      default: {
        const parked = exits[node.kind as 'break' | 'continue' | 'return'] as Group;
        if (first) actions.push(frame.assign(exits.result, frame.value(first)));
        return actions.push(() => parked.take(batch.active));
      }
    }
  }

  /** A value, or what a reference holds. */
  #argument(node: Node, actions: Action[]): Slots {
    const frame = this.#frame;
    if (!isReference(node)) return frame.value(node);
    return frame.isInMemory(node) ? loadMemory(frame, node, actions) : frame.load(node, actions);
  }

  /** It runs on as a helper, as on a GPU, so that a lookup after the discard still has its derivatives. */
  #discard(invocation: number): void {
    this.#batch.discarded[invocation] = 1;
    this.#batch.helpers[invocation] = 1;
  }

  #call(node: NodeOf<'call'>, actions: Action[]): void {
    const frame = this.#frame;
    const { parameters } = node.data;
    parameters.forEach((parameter, index) => {
      if (parameter.refersTo) return;
      const value = parameter.direction === 'out' ? undefined : this.#argument(node.args[index], actions);
      actions.push(frame.copy(frame.variable(parameter), value));
    });
    const { run, result } = this.#callees.prepare(node, actions);
    actions.push(run, frame.copy(frame.result(node), result));
    parameters.forEach((parameter, index) => {
      if (parameter.direction?.endsWith('out')) actions.push(frame.store(node.args[index], frame.variable(parameter)));
    });
  }

  #intrinsic(node: NodeOf<'intrinsic'>, actions: Action[]): void {
    const frame = this.#frame;
    const { name, subject, orders } = node.data;
    if (node.data === intrinsics.length) actions.push(compileLength(frame, node));
    else if (node.data === intrinsics.demote)
      actions.push(this.#batch.forActive((invocation) => this.#discard(invocation)));
    else if (subject === 'memory') actions.push(compileAtomic(frame, node));
    else if (subject) {
      const values = node.args.map((argument) => this.#argument(argument, actions));
      const compile = subject === 'image' ? compileImageAccess : compileInterpolation;
      actions.push(compile(this.#batch, node, frame.result(node), values));
    } else if (orders.length === 0) throw new ExecutionError(`the executor lacks ${name}; test this shader on a GPU`);
  }

  #if({ args, data }: NodeOf<'if'>, exits: Exits): Action {
    const batch = this.#batch;
    const { active } = batch;
    const [condition] = this.#frame.value(args[0]);
    const accept = this.#block(data.accept, exits);
    const reject = this.#block(data.reject, exits);
    const rejecting = this.#group();
    const finished = this.#group();
    return () => {
      const { cells } = batch;
      const { members, size } = active;
      let accepted = 0;
      let rejected = 0;
      for (let index = 0; index < size; index++) {
        const invocation = members[index];
        if (cells[condition + invocation]) members[accepted++] = invocation;
        else rejecting.members[rejected++] = invocation;
      }
      if (accepted === 0) return reject();
      active.size = accepted;
      rejecting.size = rejected;
      accept();
      if (rejected === 0) return;
      finished.size = 0;
      finished.take(active);
      active.take(rejecting);
      reject();
      active.take(finished);
    };
  }

  #loop({ data, span }: NodeOf<'loop'>, outer: Exits): Action {
    const { active, discarded } = this.#batch;
    const exits = { ...outer, break: this.#group(), continue: this.#group() };
    const body = this.#block(data.body, exits);
    const step = this.#block(data.step, exits);
    return () => {
      exits.break.size = exits.continue.size = 0;
      while (active.size > 0) {
        this.steps++;
        this.#checkSteps(span);
        body();
        active.take(exits.continue);
        // A discard may be the loop's only way out.
        moveWhere(active, exits.break, (invocation) => discarded[invocation] === 1);
        step();
      }
      active.take(exits.break);
    };
  }

  #switch({ args, data }: NodeOf<'switch'>, outer: Exits): Action {
    const batch = this.#batch;
    const { active } = batch;
    const [selector] = this.#frame.value(args[0]);
    const exits = { ...outer, break: this.#group() };
    const bodies = data.map(({ body }) => this.#block(body, exits));
    const entries = new Map(data.flatMap(({ values }, index) => values.map((value) => [value | 0, index])));
    const fallback = data.findIndex(({ isDefault }) => isDefault);
    const entryOf = (invocation: number): number => entries.get(batch.cells[selector + invocation] | 0) ?? fallback;
    const waiting = this.#group();
    return () => {
      waiting.size = exits.break.size = 0;
      waiting.take(active);
      bodies.forEach((body, index) => {
        moveWhere(waiting, active, (invocation) => entryOf(invocation) === index);
        body();
      });
      active.take(waiting);
      active.take(exits.break);
    };
  }
}

function moveWhere(from: Group, to: Group, test: (invocation: number) => boolean): void {
  const { members, size } = from;
  from.size = 0;
  for (let index = 0; index < size; index++) {
    const invocation = members[index];
    const group = test(invocation) ? to : from;
    group.members[group.size++] = invocation;
  }
}

/** A pixel has one sample, at its centre, so only an offset moves the value: along its derivatives. */
function compileInterpolation(batch: Batch, node: NodeOf<'intrinsic'>, result: Slots, values: Slots[]): Action {
  const [input, offset] = values;
  return batch.forActive((invocation) => {
    const [x, y] = node.data === intrinsics.interpolateAtOffset ? batch.lanes(offset, invocation) : [0, 0];
    const moved = (slot: number): number =>
      batch.cells[slot + invocation] +
      x * batch.derivative(slot, invocation, 0) +
      y * batch.derivative(slot, invocation, 1);
    batch.setLanes(result, invocation, input.map(moved).map(Math.fround));
  });
}
