// A parameter that holds a sampler is the caller's uniform under another name, since most targets cannot copy a sampler.
// Its other members are still the function's own to write. So if any function does, each such parameter gets a
// companion, which holds those members and is passed by value.

import { Copier } from '../ir/copy.ts';
import {
  isReference,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
  walkModule,
} from '../ir/module.ts';
import { writtenBy } from '../ir/queries.ts';
import { arrayType, contains, isNumeric, isTexture, memberCount, memberType, range, type Type } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';

const isOpaque = (type: Type): boolean => contains(type, isTexture);
const holdsData = (type: Type): boolean => contains(type, isNumeric);
const isMixed = (type: Type): boolean => isOpaque(type) && holdsData(type);

/** The indices of the members that the companion keeps. */
const dataMembers = (type: Type): number[] =>
  range(memberCount(type)).filter((index) => holdsData(memberType(type, index)));

class ParameterCopier extends Copier {
  readonly #companions = new Map<Variable, Variable>();
  readonly #dataTypes = new Map<Type, Type>();

  /** The type without its samplers and images. */
  #dataType(type: Type): Type {
    if (!isOpaque(type)) return type;
    if (type.kind === 'array') return arrayType(this.#dataType(type.element), type.length);
    if (type.kind !== 'struct') return type;
    const stripped = this.#dataTypes.get(type) ?? {
      kind: 'struct',
      name: `${type.name}Data`,
      fields: dataMembers(type).map((index) => ({
        ...type.fields[index],
        type: this.#dataType(memberType(type, index)),
      })),
    };
    this.#dataTypes.set(type, stripped);
    return stripped;
  }

  protected override signature(original: Procedure): Procedure {
    const copy = super.signature(original);
    const parameters = [...copy.parameters];
    for (const parameter of original.parameters.filter(({ type }) => isMixed(type))) {
      const { name, type } = parameter;
      const companion = { ...parameter, name: `${name}Data`, type: this.#dataType(type), synthetic: true };
      this.#companions.set(parameter, companion);
      parameters.push(companion);
    }
    return { ...copy, parameters };
  }

  /** The place in a companion that stands for this reference into its parameter. */
  #inCompanion(reference: Node): Node {
    const { b } = this;
    if (reference.kind === 'variable') return b.reference(this.#companions.get(reference.data) as Variable);
    const [base, index] = reference.args;
    const isField = base.type.kind === 'struct' && index.kind === 'constant';
    const place = isField ? dataMembers(base.type).indexOf(Number(index.data[0])) : this.value(index);
    return b.access(this.#inCompanion(base), place);
  }

  /** The data of a uniform, which is given as a reference of the copy. */
  #gather(reference: Node): Node {
    const { b } = this;
    const { type } = reference;
    if (!isOpaque(type)) return b.load(reference);
    const members = dataMembers(type).map((index) => this.#gather(b.access(reference, index)));
    return b.construct(this.#dataType(type), members);
  }

  #hasCompanion(reference: Node): boolean {
    return this.#companions.has(rootVariable(reference));
  }

  override value(node: Node): Node {
    const isData = isReference(node) && this.#hasCompanion(node) && !isOpaque(node.type);
    return isData ? this.#inCompanion(node) : super.value(node);
  }

  #call({ args, data: callee }: NodeOf<'call'>): Node {
    const { b } = this;
    const companions = args
      .filter(({ type }) => isMixed(type))
      .map((argument) =>
        this.#hasCompanion(argument) ? b.load(this.#inCompanion(argument)) : this.#gather(this.value(argument)),
      );
    const copies = this.values(args);
    return b.call(this.procedure(callee), [...copies, ...companions]);
  }

  protected override node(node: Node): Node | undefined {
    return node.kind === 'call' ? this.#call(node) : super.node(node);
  }
}

export function copyOpaqueParameters(module: Module): Module {
  if (!module.procedures.some(({ parameters }) => parameters.some(({ type }) => isMixed(type)))) return module;
  let isWritten = false;
  walkModule(module, (node) => {
    isWritten ||= writtenBy(node).some(({ type }) => isOpaque(type));
  });
  return isWritten ? new ParameterCopier().module(module) : module;
}
