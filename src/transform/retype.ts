// Keeps some types as others, and leaves the code that computes with them alone.
//
// Variables, parameters, results and the members of aggregates take the stored type. A scalar or vector is unpacked
// when it comes out of one and packed when it goes in; where the two meet, they cancel in the Builder.

import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copy.ts';
import { type Constant, isReference, type Module, type Node, type Procedure, rootVariable } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import {
  arrayType,
  isScalarOrVector,
  memberCount,
  memberType,
  type NumericType,
  type Qualifiers,
  range,
  type StructType,
  type Type,
} from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { derive } from '../ir/variable.ts';

export interface Storing {
  /**
   * The type that keeps `type`, which is `original` with its members mapped already. A vector must stay a vector or become an
   * array of its lanes, and a matrix may become an array of its columns.
   */
  type?(type: Type, original: Type): Type;
  /** Needed if `type` changes a scalar or a vector. */
  pack?(b: Builder, value: Node, stored: Type): Node;
  unpack?(b: Builder, stored: Node, type: NumericType): Node;
  /** Gives qualifiers for an array or a matrix whose members must each be kept in a struct, as its one field. */
  wrapping?(type: Type): Qualifiers | undefined;
  /** Retypes these variables alone. Every value then keeps its type, and aggregates are converted member by member. */
  only?(variable: Variable): boolean;
}

/** The types of a module's values and locals. */
export const typesInCode = (module: Module): Type[] => [...summaryOf(module).types];

/** One mapping of types and globals. Stages that share a Retyping go on sharing their structs and uniforms. */
export class Retyping {
  readonly storing: Storing;
  readonly #types = new Map<Type, Type>();
  readonly #wrappers = new Map<Type, StructType>();
  readonly #globals = new Map<Variable, Variable>();

  constructor(storing: Storing) {
    this.storing = storing;
  }

  type(type: Type): Type {
    let stored = this.#types.get(type);
    if (!stored) {
      const inner = this.#withStoredMembers(type);
      stored = this.storing.type?.(inner, type) ?? inner;
      this.#types.set(type, stored);
    }
    return stored;
  }

  /** Whether a step into the stored type arrives at a wrapper, and needs one more step to reach the member. */
  wraps(type: Type): boolean {
    return this.storing.wrapping?.(type) !== undefined;
  }

  applies(variable: Variable): boolean {
    return (this.storing.only?.(variable) ?? true) && this.type(variable.type) !== variable.type;
  }

  /** `convert` gives an initializer in the stored type. */
  global(variable: Variable, convert: (initializer: Constant) => Constant): Variable {
    if (!this.applies(variable)) return variable;
    const stored =
      this.#globals.get(variable) ??
      derive(variable, {
        type: this.type(variable.type),
        initializer: variable.initializer && convert(variable.initializer),
      });
    this.#globals.set(variable, stored);
    return stored;
  }

  /** Whether retyping would change a global or a parameter. */
  affectsInterface({ variables, procedures }: Module): boolean {
    const applies = (variable: Variable): boolean => this.applies(variable);
    return variables.some(applies) || procedures.some(({ parameters }) => parameters.some(applies));
  }

  /** Whether retyping would change the module at all. */
  affects(module: Module): boolean {
    if (this.storing.only) return module.variables.some((variable) => this.applies(variable));
    return this.affectsInterface(module) || typesInCode(module).some((type) => this.type(type) !== type);
  }

  #withStoredMembers(type: Type): Type {
    if (type.kind === 'matrix') {
      const column = this.type(memberType(type, 0));
      return column === memberType(type, 0) ? type : arrayType(this.#element(column, type), type.columns);
    }
    if (type.kind === 'array') {
      const element = this.type(type.element);
      return arrayType(this.#element(element, type), type.lengthOverride ?? type.length);
    }
    if (type.kind !== 'struct' || type.fields.every((field) => this.type(field.type) === field.type)) return type;
    return { ...type, fields: type.fields.map((field) => ({ ...field, type: this.type(field.type) })) };
  }

  /** What an array or a matrix holds, given the stored type of its members. */
  #element(member: Type, outer: Type): Type {
    const qualifiers = this.storing.wrapping?.(outer);
    if (!qualifiers) return member;
    const name = member.name.replace(/\[(\d+)\]/, '_array$1');
    const wrapper = this.#wrappers.get(member) ?? {
      kind: 'struct',
      name,
      fields: [{ name: 'items', type: member, qualifiers }],
    };
    this.#wrappers.set(member, wrapper);
    return wrapper;
  }
}

export class Retyper extends Copier {
  protected readonly retyping: Retyping;
  readonly #constants = new Map<Node, Node>();

  constructor(retyping: Retyping, b?: Builder) {
    super(b);
    this.retyping = retyping;
  }

  override module(module: Module): Module {
    for (const variable of module.variables) this.variables.set(variable, this.global(variable));
    return super.module(module);
  }

  global(variable: Variable): Variable {
    return this.retyping.global(
      variable,
      (initializer) => this.#pack(this.value(initializer), variable.type) as Constant,
    );
  }

  protected override local(original: Variable): Variable {
    return super.local(
      original,
      this.retyping.applies(original) ? { type: this.retyping.type(original.type) } : undefined,
    );
  }

  protected override signature(original: Procedure): Procedure {
    const copy = super.signature(original);
    return this.retyping.storing.only ? copy : { ...copy, result: this.retyping.type(copy.result) };
  }

  override value(node: Node): Node {
    if (node.kind === 'access' && this.retyping.wraps(node.args[0].type) && this.retyping.applies(rootVariable(node)))
      return this.b.access(super.value(node), 0);
    if (node.kind !== 'constant' || !this.#isStoredAggregate(node.type)) return super.value(node);
    const copy = this.#constants.get(node) ?? this.#construct(node.type, this.values(node.args));
    this.#constants.set(node, copy);
    return copy;
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const first = node.args[0];
    if (node.kind === 'load' && this.retyping.applies(rootVariable(first))) {
      return this.#unpack(b.load(this.value(first)), node.type);
    }
    if (node.kind === 'store' && this.retyping.applies(rootVariable(first))) {
      this.#store(this.value(first), this.value(node.args[1]), node.args[1].type, node.data);
      return undefined;
    }
    return this.retyping.storing.only ? super.node(node) : this.#passing(node);
  }

  /** The nodes that put values into aggregates, locals and procedures, or take them out. */
  #passing(node: Node): Node | undefined {
    const { b } = this;
    const packed = (argument: Node): Node =>
      isReference(argument) ? this.value(argument) : this.#pack(this.value(argument), argument.type);
    const first = node.args[0];
    if (node.kind === 'call') return this.#unpack(b.call(this.procedure(node.data), node.args.map(packed)), node.type);
    if (node.kind === 'intrinsic' && node.data.reads && node.type === first.type)
      return this.#unpack(b.intrinsic(node.data, this.retyping.type(node.type), this.values(node.args)), node.type);
    if (node.kind === 'extract') return this.#unpack(this.#member(this.value(first), first.type, node.data), node.type);
    if (node.kind === 'construct' && !isScalarOrVector(node.type))
      return this.#construct(node.type, this.values(node.args));
    if (node.kind === 'declare') b.declare(this.local(node.data), first && packed(first));
    else if (node.kind === 'return') b.return(first && packed(first));
    else return super.node(node);
    return undefined;
  }

  #store(reference: Node, value: Node, type: Type, lanes: readonly number[] | undefined): void {
    const { b } = this;
    if (!lanes || reference.type.kind !== 'array') {
      b.store(reference, this.#pack(value, type), lanes);
      return;
    }
    b.members(value).forEach((lane, index) => {
      b.store(b.access(reference, lanes[index]), this.#pack(lane, lane.type));
    });
  }

  /** Whether values of this aggregate type are kept in the stored type, rather than converted as they are loaded. */
  #isStoredAggregate(type: Type): boolean {
    return !isScalarOrVector(type) && !this.retyping.storing.only && this.retyping.type(type) !== type;
  }

  #member(stored: Node, type: Type, index: number): Node {
    const member = this.b.extract(stored, index);
    return this.retyping.wraps(type) ? this.b.extract(member, 0) : member;
  }

  #construct(type: Type, members: readonly Node[]): Node {
    const stored = this.retyping.type(type);
    const parts = members.map((member, index) => {
      const part = this.#pack(member, memberType(type, index));
      return this.retyping.wraps(type) ? this.b.construct(memberType(stored, index), [part]) : part;
    });
    return this.b.construct(stored, parts);
  }

  #pack(value: Node, type: Type): Node {
    const stored = this.retyping.type(type);
    if (value.type === stored) return value;
    if (isScalarOrVector(type)) return this.retyping.storing.pack?.(this.b, value, stored) as Node;
    return this.#construct(type, this.b.members(value));
  }

  #unpack(stored: Node, type: Type): Node {
    if (stored.type === type || this.#isStoredAggregate(type)) return stored;
    if (isScalarOrVector(type)) return this.retyping.storing.unpack?.(this.b, stored, type) as Node;
    const member = (index: number): Node => this.#unpack(this.#member(stored, type, index), memberType(type, index));
    return this.b.construct(type, range(memberCount(type)).map(member));
  }
}

/** Gives `module` itself if it has none of the types concerned. */
export function retype(module: Module, retyping: Retyping): Module {
  return retyping.affects(module) ? new Retyper(retyping).module(module) : module;
}
