// A dialect without arrays of arrays keeps each inner array in a struct, which lets a row be passed and copied whole.
// But WebGL nests structs only four deep. So in a type that would go deeper, this pass gives every array one dimension:
// `a[i][j]` of a `float a[2][3]` becomes `a[i * 3 + j]`. A part of such a type that is loaded or stored whole is
// converted member by member.
//
// The choice depends on the type alone, so stages that are compiled apart agree. The std140 layout does not change.

import { Copier } from '../../ir/copy.ts';
import type { Report } from '../../ir/diagnostics.ts';
import { type Constant, isReference, type Module, type Node, type Procedure, rootVariable } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { arrayType, elementType, intType, memberCount, memberType, range, type Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { derive } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { dialectOf } from './dialect.ts';
import { cellCount } from './type-measures.ts';

class FlatTypes {
  readonly #deepest: number;
  /** No struct can hold a block, so an array of them is always flattened. */
  readonly #blocks: ReadonlySet<Type>;
  readonly #depths = new Map<Type, number>();
  readonly #flat = new Map<Type, Type>();

  constructor({ variables }: Module, deepest: number) {
    this.#deepest = deepest;
    this.#blocks = new Set(variables.filter(({ block }) => block).map(({ type }) => type));
  }

  /** The type of a variable or a value in the copy. */
  kept(type: Type): Type {
    const isArrayOfArrays = type.kind === 'array' && type.element.kind === 'array';
    return this.#depth(type) > this.#deepest || (isArrayOfArrays && this.#blocks.has(type)) ? this.flat(type) : type;
  }

  /** The type with one dimension in each of its arrays. */
  flat(type: Type): Type {
    if (type.kind === 'array') return arrayType(this.flat(elementType(type)), cellCount(type));
    if (type.kind !== 'struct') return type;
    let flat = this.#flat.get(type);
    if (!flat) {
      const fields = type.fields.map((field) => ({ ...field, type: this.flat(field.type) }));
      flat = fields.every((field, index) => field.type === type.fields[index].type) ? type : { ...type, fields };
      this.#flat.set(type, flat);
    }
    return flat;
  }

  /** How many structs would lie inside one another if the type were not flattened. */
  #depth(type: Type): number {
    if (type.kind === 'array') return this.#depth(type.element) + Number(type.element.kind === 'array');
    if (type.kind !== 'struct') return 0;
    const depth =
      this.#depths.get(type) ?? 1 + type.fields.reduce((most, field) => Math.max(most, this.#depth(field.type)), 0);
    this.#depths.set(type, depth);
    return depth;
  }
}

/** A reference into a flattened variable. With `start` it is a row: the cells of that array from this index on. */
interface FlatReference {
  readonly reference: Node;
  readonly start?: Node;
}

class ArrayFlattener extends Copier {
  readonly #types: FlatTypes;
  readonly #report: Report;
  readonly #constants = new Map<Node, Node>();

  constructor(types: FlatTypes, report: Report) {
    super();
    this.#types = types;
    this.#report = report;
  }

  override module(module: Module): Module {
    for (const variable of module.variables.filter(({ type }) => this.#changes(type))) {
      const initializer = variable.initializer && (this.value(variable.initializer) as Constant);
      const type = this.#types.kept(variable.type);
      this.variables.set(variable, derive(variable, { type, initializer }));
    }
    return super.module(module);
  }

  protected override local(original: Variable): Variable {
    return super.local(original, { type: this.#types.kept(original.type) });
  }

  protected override signature(original: Procedure): Procedure {
    return { ...super.signature(original), result: this.#types.kept(original.result) };
  }

  override value(node: Node): Node {
    if (this.#isInFlattened(node)) return this.#wholeReference(node);
    if (node.kind !== 'constant' || !this.#changes(node.type)) return super.value(node);
    const copy = this.#constants.get(node) ?? this.#construct(node.type, this.values(node.args));
    this.#constants.set(node, copy);
    return copy;
  }

  protected override node(node: Node): Node | undefined {
    const [first, second] = node.args;
    if (node.kind === 'construct' && this.#changes(node.type))
      return this.#construct(node.type, this.values(node.args));
    if (node.kind === 'extract' && this.#changes(first.type))
      return this.#extract(this.value(first), first.type, node.data);
    if (node.kind === 'load' && this.#isInFlattened(first)) return this.#load(this.#place(first), node.type);
    if (node.kind !== 'store' || node.data || !this.#isInFlattened(first)) return super.node(node);
    this.#store(this.#place(first), this.value(second), second.type);
    return undefined;
  }

  #changes(type: Type): boolean {
    return this.#types.kept(type) !== type;
  }

  #isInFlattened(node: Node): boolean {
    return isReference(node) && this.#changes(rootVariable(node).type);
  }

  #place(reference: Node): FlatReference {
    const { b } = this;
    if (reference.kind !== 'access') return { reference: super.value(reference) };
    const [base, index] = reference.args;
    const outer = this.#place(base);
    const isRow = base.type.kind === 'array' && reference.type.kind === 'array';
    if (!isRow && !outer.start) return { reference: b.access(outer.reference, this.value(index)) };
    const distance = b.multiply(b.convert('int', this.value(index)), cellCount(reference.type));
    const start = b.add(outer.start ?? b.zero(intType), distance);
    return isRow ? { reference: outer.reference, start } : { reference: b.access(outer.reference, start) };
  }

  /** What holds a sampler is passed by reference, since it cannot be copied. */
  #wholeReference(original: Node): Node {
    const { reference, start } = this.#place(original);
    if (!start && reference.type === this.#types.kept(original.type)) return reference;
    const cause = `'${rootVariable(original).name}' nests so deeply that its arrays are flattened`;
    return this.#report.fail(this.b.span, `${cause}, so this part of it cannot be passed; pass each sampler by itself`);
  }

  #load({ reference, start }: FlatReference, type: Type): Node {
    const { b } = this;
    if (!start) return this.#fromFlat(b.load(reference), type);
    return this.#fromCells(type, (index) => b.load(b.access(reference, b.add(start, index))));
  }

  #store({ reference, start }: FlatReference, value: Node, type: Type): void {
    const { b } = this;
    if (!start) b.store(reference, this.#toFlat(value, type));
    else
      for (const [index, cell] of this.#toCells(value, type).entries())
        b.store(b.access(reference, b.add(start, index)), cell);
  }

  #extract(flat: Node, type: Type, index: number): Node {
    const { b } = this;
    const member = memberType(type, index);
    if (type.kind === 'struct') return this.#fromFlat(b.extract(flat, index), member);
    return this.#fromCells(member, (cell) => b.extract(flat, index * cellCount(member) + cell));
  }

  /** The flat form of an array or a struct, from its members. */
  #construct(type: Type, members: readonly Node[]): Node {
    const parts = members.flatMap((member, index) =>
      type.kind === 'array' ? this.#toCells(member, type.element) : this.#toFlat(member, memberType(type, index)),
    );
    return this.b.construct(this.#types.flat(type), parts);
  }

  // In the four conversions below, `type` is the original's. One side has the type that is kept, and the other is flat.

  #toFlat(value: Node, type: Type): Node {
    return value.type === this.#types.flat(type) ? value : this.#construct(type, this.b.members(value));
  }

  #toCells(value: Node, type: Type): Node[] {
    const flat = this.#toFlat(value, type);
    return type.kind === 'array' ? this.b.members(flat) : [flat];
  }

  #fromFlat(flat: Node, type: Type): Node {
    if (flat.type === this.#types.kept(type)) return flat;
    const members = range(memberCount(type)).map((index) => this.#extract(flat, type, index));
    return this.b.construct(type, members);
  }

  #fromCells(type: Type, cell: (index: number) => Node): Node {
    const flat =
      type.kind === 'array' ? this.b.construct(this.#types.flat(type), range(cellCount(type)).map(cell)) : cell(0);
    return this.#fromFlat(flat, type);
  }
}

export function flattenArrays(module: Module, compilation: Compilation): Module {
  if (machineFor(module, compilation).features.includes('arraysOfArrays')) return module;
  const types = new FlatTypes(module, dialectOf(compilation).deepestStruct ?? Infinity);
  const changes = (type: Type): boolean => types.kept(type) !== type;
  const isNeeded =
    module.variables.some(({ type }) => changes(type)) ||
    module.procedures.some(({ parameters }) => parameters.some(({ type }) => changes(type))) ||
    [...summaryOf(module).types].some(changes);
  return isNeeded ? new ArrayFlattener(types, compilation.report).module(module) : module;
}
