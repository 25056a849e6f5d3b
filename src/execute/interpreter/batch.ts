// The state of invocations that run in lockstep.
//
// Every scalar of the program has a slot: one cell for each invocation, side by side. A slot goes by the index of its
// first cell. GLSL has no recursion, so each value and each variable keeps its slots for good.

import type { Lane } from '../../ir/operation.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { range } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Texture } from '../textures/texture.ts';

/** Wide enough that stepping through the program costs little beside the arithmetic. */
export const BATCH_WIDTH = 64;

/** One step of a compiled program. */
export type Action = () => void;

/** The slots of a value's scalars, in order. Values never change, so a swizzle only picks other slots. */
export type Slots = readonly number[];

/** Some of a batch's invocations, in no order. */
export class Group {
  readonly members: Uint16Array;
  size = 0;

  constructor(width: number) {
    this.members = new Uint16Array(width);
  }

  /** Moves every member of `other` here. */
  take(other: Group): void {
    const { members } = this;
    for (let index = 0; index < other.size; index++) members[this.size++] = other.members[index];
    other.size = 0;
  }
}

export class Batch {
  /** The most invocations that it can hold. */
  readonly width: number;
  /** How many it holds in this run. */
  count = 0;
  /** The invocations that control flow has brought to the running action. */
  readonly active: Group;
  /** 1 for an invocation that runs only to give its neighbours derivatives, and writes no memory. */
  readonly helpers: Uint8Array;
  readonly discarded: Uint8Array;
  /** Whether each four invocations are a square of pixels, in the order of the window's x and then its y. */
  inQuads = false;
  /** By unit. */
  textures: readonly (Texture | undefined)[] = [];
  images: readonly (Texture | undefined)[] = [];
  /** The bytes of each storage buffer and shared variable; an array of blocks has several. */
  readonly memory = new Map<Variable, readonly DataView[]>();

  cells = new Float64Array();
  /** The same bytes, for moving cells whatever they hold. */
  words = new Int32Array();
  #signed = new BigInt64Array();
  #unsigned = new BigUint64Array();
  #reserved = 0;

  constructor(width: number) {
    this.width = width;
    this.active = new Group(width);
    this.helpers = new Uint8Array(width);
    this.discarded = new Uint8Array(width);
  }

  /** Gives consecutive slots. They exist once `allocate` has run. */
  reserve(scalars: number): number[] {
    const first = this.#reserved;
    this.#reserved += scalars * this.width;
    return range(scalars).map((index) => first + index * this.width);
  }

  allocate(): void {
    this.cells = new Float64Array(this.#reserved);
    const { buffer } = this.cells;
    this.words = new Int32Array(buffer);
    this.#signed = new BigInt64Array(buffer);
    this.#unsigned = new BigUint64Array(buffer);
  }

  /** The cells, as they are read and written for a scalar kind. */
  view(scalar: ScalarKind): Record<number, Lane> {
    return scalar === 'int64' ? this.#signed : scalar === 'uint64' ? this.#unsigned : this.cells;
  }

  /** Copies a slot for every invocation. This is faster than `assign`, and right where the others never look. */
  copy(to: number, from: number): void {
    this.cells.copyWithin(to, from, from + this.count);
  }

  /** Copies a slot for the active invocations. */
  assign(to: number, from: number): void {
    const { members, size } = this.active;
    if (size === this.count) this.copy(to, from);
    else for (let index = 0; index < size; index++) this.move(to + members[index], from + members[index]);
  }

  /** Gives every invocation what the first has in a slot. */
  spread(slot: number): void {
    for (let invocation = 1; invocation < this.width; invocation++) this.move(slot + invocation, slot);
  }

  /** Copies one cell. */
  move(to: number, from: number): void {
    const { words } = this;
    words[2 * to] = words[2 * from];
    words[2 * to + 1] = words[2 * from + 1];
  }

  /** An action that runs `step` for each active invocation in turn. */
  forActive(step: (invocation: number) => void): Action {
    const { active } = this;
    return () => {
      for (let index = 0; index < active.size; index++) step(active.members[index]);
    };
  }

  /** One invocation's lanes of a value that has no 64-bit integers. */
  lanes(slots: Slots, invocation: number): number[] {
    return slots.map((slot) => this.cells[slot + invocation]);
  }

  setLanes(slots: Slots, invocation: number, lanes: readonly number[]): void {
    for (let index = 0; index < slots.length; index++) this.cells[slots[index] + invocation] = lanes[index];
  }

  /** How a slot changes along the window's x (axis 0) or y (axis 1). A coarse one is the same all over its square. */
  derivative(slot: number, invocation: number, axis: number, coarse = false): number {
    if (!this.inQuads) return 0;
    const first = slot + (invocation & (coarse ? ~3 : ~(1 << axis)));
    return Math.fround(this.cells[first + (1 << axis)] - this.cells[first]);
  }
}
