// Splits variables into their scalars and vectors, and keeps the value of each while it copies, so that a load becomes
// the value last stored, lane by lane. Only a variable that is indexed at run time stays in memory.
// This layer copies straight-line code; those above it join the values where control flow meets.

import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copy.ts';
import { type Module, type Node, rootVariable, walkModule } from '../ir/module.ts';
import { isIndexedAtRunTime } from '../ir/queries.ts';
import { isScalarOrVector, memberCount, memberType, range, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { replaceLanes } from '../transform/replace-lanes.ts';
import { ALL_LANES, maskOf } from './demand.ts';

/** A variable or a part of one. Only a scalar or a vector has a value. */
export interface StoreCell {
  readonly type: Type;
  readonly name: string;
  /** How many regions were open when its variable was declared. */
  readonly depth: number;
  /** Those that have been used. */
  readonly members: StoreCell[];
  value: Node | undefined;
  /** Bit i is set if any store has written lane i. */
  written: number;
}

export type CellValues = Map<StoreCell, Node>;

/** A stretch of code whose stores can be told apart, and undone. */
export interface Region {
  /** What each cell that it has changed held before. */
  readonly before: CellValues;
}

export class Forwarder<Open extends Region> extends Copier {
  protected readonly regions: Open[] = [];
  /** Each change of a cell so far, undoing included, with what it held before. */
  protected readonly history: [StoreCell, Node][] = [];
  readonly #cells = new Map<Variable, StoreCell>();
  readonly #inMemory = new Set<Variable>();

  constructor(b: Builder, module: Module) {
    super(b);
    walkModule(module, ({ args: [first] }) => {
      if (first && isIndexedAtRunTime(first)) this.#inMemory.add(rootVariable(first));
    });
  }

  /** Starts the life of a variable of the original, which is zero unless it has an initial value. */
  protected start(original: Variable, initial?: Node): void {
    if (!this.#inMemory.has(original)) {
      const cell = this.cell(original.name, original.type);
      this.#cells.set(original, cell);
      if (initial) this.write(cell, initial);
    } else if (original.storage !== 'output') {
      const local: Variable = { ...original, storage: 'local', direction: undefined };
      this.variables.set(original, local);
      this.b.declare(local, initial);
    }
  }

  protected cell(name: string, type: Type, depth = this.regions.length): StoreCell {
    return { type, name, depth, members: [], value: undefined, written: 0 };
  }

  /** The cell of a variable of the original, unless it is in memory. */
  protected cellOf(original: Variable): StoreCell | undefined {
    return this.#cells.get(original);
  }

  protected leaves(cell: StoreCell): StoreCell[] {
    return isScalarOrVector(cell.type) ? [cell] : this.#members(cell).flatMap((member) => this.leaves(member));
  }

  protected read(cell: StoreCell): Node {
    if (isScalarOrVector(cell.type)) return cell.value ?? this.b.zero(cell.type);
    const members = this.#members(cell).map((member) => this.read(member));
    return this.b.construct(cell.type, members);
  }

  protected write(cell: StoreCell, value: Node): void {
    if (!isScalarOrVector(cell.type)) {
      for (const [index, member] of this.#members(cell).entries()) this.write(member, this.b.extract(value, index));
      return;
    }
    const region = this.regions.at(-1);
    if (region && cell.depth < this.regions.length && !region.before.has(cell)) {
      region.before.set(cell, this.read(cell));
    }
    this.#set(cell, value);
  }

  #set(cell: StoreCell, value: Node): void {
    this.history.push([cell, this.read(cell)]);
    cell.value = value;
  }

  /** Runs `emit` in a region, then undoes its stores. Gives what the cells from outside it held at its end. */
  protected tentatively(region: Open, emit: () => void): CellValues {
    this.regions.push(region);
    emit();
    this.regions.pop();
    const after: CellValues = new Map();
    for (const [cell, value] of region.before) {
      after.set(cell, this.read(cell));
      this.#set(cell, value);
    }
    return after;
  }

  protected adopt(values: CellValues): void {
    for (const [cell, value] of values) this.write(cell, value);
  }

  /** Takes a reference of the original. */
  protected load(reference: Node): Node {
    const cell = this.#find(reference);
    return cell ? this.read(cell) : this.b.load(this.value(reference));
  }

  protected loadVariable(original: Variable): Node {
    const cell = this.#cells.get(original);
    return cell ? this.read(cell) : this.b.load(this.b.reference(this.variables.get(original) as Variable));
  }

  protected store(reference: Node, value: Node, lanes?: readonly number[]): void {
    const cell = this.#find(reference);
    if (!cell) {
      this.storeInMemory(this.value(reference), value, lanes);
      return;
    }
    this.write(cell, lanes ? replaceLanes(this.b, this.read(cell), value, lanes) : value);
    for (const leaf of this.leaves(cell)) leaf.written |= lanes ? maskOf(lanes) : ALL_LANES;
  }

  protected storeInMemory(reference: Node, value: Node, lanes?: readonly number[]): void {
    this.b.store(reference, value, lanes);
  }

  /** Stores whatever has been written to a cell in the place that it stands for. */
  protected flush(cell: StoreCell, reference: Node): void {
    const { b } = this;
    for (const [index, member] of cell.members.entries()) if (member) this.flush(member, b.access(reference, index));
    const lanes = range(memberCount(cell.type) || 1).filter((lane) => lane < 4 && cell.written & (1 << lane));
    if (lanes.length) b.store(reference, b.swizzle(this.read(cell), lanes), lanes);
  }

  protected override node(node: Node): Node | undefined {
    const [first, second] = node.args;
    if (node.kind === 'load') return this.load(first);
    if (node.kind === 'store') this.store(first, this.value(second), node.data);
    else if (node.kind === 'declare') this.start(node.data, first && this.value(first));
    else return super.node(node);
    return undefined;
  }

  #find(reference: Node): StoreCell | undefined {
    if (reference.kind === 'variable') return this.#cells.get(reference.data);
    const [base, index] = reference.args;
    const cell = this.#find(base);
    return cell && this.#member(cell, (index.data as number[])[0]);
  }

  #member(cell: StoreCell, index: number): StoreCell {
    cell.members[index] ??= this.cell(cell.name, memberType(cell.type, index), cell.depth);
    return cell.members[index];
  }

  #members(cell: StoreCell): StoreCell[] {
    return range(memberCount(cell.type)).map((index) => this.#member(cell, index));
  }
}
