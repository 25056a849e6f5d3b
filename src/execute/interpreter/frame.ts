// Gives each value and variable of a program its slots, and compiles the loads and stores between them.

import { type Node, type Procedure, rootVariable, shapeOf, walk } from '../../ir/module.ts';
import type { Lane } from '../../ir/operation.ts';
import { writtenBy } from '../../ir/queries.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { memberCount } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Action, Batch, Slots } from './batch.ts';
import { scalarCount, scalarOffset } from './scalars.ts';

/** A run-time index: the slot that holds it, its highest value, and the cells from one member to the next. */
interface Index {
  slot: number;
  last: number;
  stride: number;
}

/** Where a reference leads: `slots`, when each of `indices` is zero. */
interface Place {
  slots: Slots;
  indices: readonly Index[];
}

export class Frame {
  readonly batch: Batch;
  readonly #values = new Map<Node, Slots>();
  readonly #variables = new Map<Variable, Slots>();
  readonly #constants: { slot: number; scalar: ScalarKind; lane: Lane }[] = [];
  readonly #changing = new Set<Variable>();
  /** What each reference parameter stands for, in the routine that is being compiled. */
  readonly referents = new Map<Variable, Node>();

  constructor(batch: Batch, procedures: readonly Procedure[]) {
    this.batch = batch;
    for (const { body } of procedures) {
      walk(body, (node) => {
        for (const variable of writtenBy(node)) this.#changing.add(variable);
      });
    }
  }

  /** Makes the slots, once everything has been compiled. */
  allocate(): void {
    const { batch } = this;
    batch.allocate();
    for (const { slot, scalar, lane } of this.#constants) {
      const view = batch.view(scalar);
      for (let invocation = 0; invocation < batch.width; invocation++) view[slot + invocation] = lane;
    }
  }

  /** The same place, reached from the variable itself and not through a reference parameter. */
  resolve(reference: Node): Node {
    if (reference.kind === 'variable') return this.referents.get(reference.data) ?? reference;
    const [base, index] = reference.args;
    const resolved = this.resolve(base);
    return resolved === base ? reference : { ...reference, args: [resolved, index] };
  }

  /** Whether a reference leads to bytes that all invocations share, and not to slots. */
  isInMemory(reference: Node): boolean {
    return ['buffer', 'shared'].includes(rootVariable(this.resolve(reference)).storage);
  }

  variable(variable: Variable): Slots {
    const slots = this.#variables.get(variable) ?? this.batch.reserve(scalarCount(variable.type));
    this.#variables.set(variable, slots);
    return slots;
  }

  /** The slots of a constant, or of a node that has been compiled. */
  value(node: Node): Slots {
    const known = this.#values.get(node);
    if (known) return known;
    if (node.kind !== 'constant') throw new Error(`${node.kind} %${node.id} is used before it is computed`);
    if (node.args.length) {
      const members = node.args.flatMap((member) => this.value(member));
      return this.alias(node, members);
    }
    const slots = this.result(node);
    const { scalar } = shapeOf(node);
    for (const [index, slot] of slots.entries()) this.#constants.push({ slot, scalar, lane: node.data[index] });
    return slots;
  }

  /** Gives a node slots of its own. */
  result(node: Node): Slots {
    return this.alias(node, this.batch.reserve(scalarCount(node.type)));
  }

  alias(node: Node, slots: Slots): Slots {
    this.#values.set(node, slots);
    return slots;
  }

  /** The value that a reference holds at this point, with what must run to fetch it. */
  load(reference: Node, actions: Action[]): Slots {
    const { batch } = this;
    const resolved = this.resolve(reference);
    const { slots, indices } = this.#place(resolved);
    if (indices.length === 0 && !this.#changing.has(rootVariable(resolved))) return slots;
    const result = batch.reserve(slots.length);
    const gather = (invocation: number): void => {
      const from = this.#displace(indices, invocation);
      for (let index = 0; index < slots.length; index++) batch.move(result[index] + invocation, slots[index] + from);
    };
    actions.push(indices.length ? batch.forActive(gather) : this.copy(result, slots));
    return result;
  }

  store(reference: Node, value: Slots, lanes?: readonly number[]): Action {
    const { batch } = this;
    const { slots: all, indices } = this.#place(this.resolve(reference));
    const slots = lanes?.map((lane) => all[lane]) ?? all;
    if (indices.length === 0) return this.assign(slots, value);
    return batch.forActive((invocation) => {
      const to = this.#displace(indices, invocation);
      for (let index = 0; index < slots.length; index++) batch.move(slots[index] + to, value[index] + invocation);
    });
  }

  /** For every invocation. Without `from`, it writes zeros. */
  copy(to: Slots, from?: Slots): Action {
    const { batch } = this;
    if (!from) return () => batch.cells.fill(0, to[0], to[0] + to.length * batch.width);
    return () => {
      for (let index = 0; index < to.length; index++) batch.copy(to[index], from[index]);
    };
  }

  /** For the active invocations. */
  assign(to: Slots, from: Slots): Action {
    const { batch } = this;
    return () => {
      for (let index = 0; index < to.length; index++) batch.assign(to[index], from[index]);
    };
  }

  #place(reference: Node): Place {
    if (reference.kind === 'variable') return { slots: this.variable(reference.data), indices: [] };
    const [base, index] = reference.args;
    const { slots, indices } = this.#place(base);
    const size = scalarCount(reference.type);
    if (index.kind === 'constant') {
      const first = scalarOffset(base.type, Number(index.data[0]));
      return { slots: slots.slice(first, first + size), indices };
    }
    const step = { slot: this.value(index)[0], last: memberCount(base.type) - 1, stride: size * this.batch.width };
    return { slots: slots.slice(0, size), indices: [...indices, step] };
  }

  /** From a place's slots to one invocation's cells. An index out of range takes the nearest member. */
  #displace(indices: readonly Index[], invocation: number): number {
    let distance = invocation;
    for (const { slot, last, stride } of indices) {
      distance += stride * Math.max(0, Math.min(this.batch.cells[slot + invocation], last));
    }
    return distance;
  }
}
