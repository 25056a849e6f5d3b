// Turns a block that the output language cannot lay out as the source does into one array of words, `uvec4 words[n]`
// for a uniform block and `uint words[]` for storage, and computes the place of every access. Comes before `legalise`.
// A loose uniform or a shared variable can be made raw too, and becomes the array itself.

import { promisesOf } from '../interface/lost-qualifiers.ts';
import { Copier } from '../ir/copy.ts';
import type { Intrinsic } from '../ir/intrinsic.ts';
import * as intrinsics from '../ir/intrinsics.ts';
import { type Layout, layOutBlock, memberAt } from '../ir/layout.ts';
import { isReference, type Module, type Node, rootVariable, shapeOf } from '../ir/module.ts';
import type { Operation } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { isWide } from '../ir/scalars.ts';
import {
  arrayType,
  elementType,
  intType,
  isScalarOrVector,
  memberCount,
  memberType,
  type NumericType,
  numericType,
  range,
  type Type,
  uintType,
} from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { sourceOf } from '../ir/variable.ts';

/** A place in a buffer: `offset` bytes, plus `quads` times 16, plus `words` times 4. */
interface Address {
  readonly array: Node;
  readonly layout: Layout;
  readonly offset: number;
  readonly quads: Node;
  readonly words: Node;
}

const holdsQuads = (array: Node): boolean => elementType(array.type) !== uintType;

function rawVariable(variable: Variable): Variable {
  const { size, type: block } = layOutBlock(variable);
  const words =
    variable.storage === 'uniform'
      ? arrayType(numericType('uint', 4), Math.ceil(size / 16))
      : arrayType(uintType, variable.storage === 'shared' ? size / 4 : 0);
  if (!variable.block) return { ...variable, type: words, initializer: undefined, origin: sourceOf(variable) };
  // Without an instance name the member is a global name, so it must differ from that of other blocks.
  const name = variable.block.hasInstanceName ? 'words' : `${block.name}_words`;
  const raw = (type: Type): Type =>
    type.kind === 'array'
      ? arrayType(raw(type.element), type.length)
      : { kind: 'struct', name: type.name, fields: [{ name, type: words, qualifiers: {} }] };
  const packing = variable.storage === 'buffer' ? 'std430' : 'std140';
  // The words stand for every member, so they take on what any member asks of memory.
  const memory = [...new Set([...(variable.qualifiers.memory ?? []), ...promisesOf(variable)])];
  const qualifiers = { ...variable.qualifiers, packing, memory, rowMajor: undefined } as const;
  return { ...variable, type: raw(variable.type), qualifiers, origin: sourceOf(variable) };
}

class RawAccess extends Copier {
  readonly #layouts = new Map<Variable, Layout>();

  constructor(replacements: readonly (readonly [Variable, Variable])[]) {
    super();
    for (const [block, raw] of replacements) {
      this.variables.set(block, raw);
      this.#layouts.set(block, layOutBlock(block));
    }
  }

  protected override node(node: Node): Node | undefined {
    const reference = node.args[0];
    if (!reference || !isReference(reference) || !this.#layouts.has(rootVariable(reference))) return super.node(node);
    const address = this.#address(reference) as Address;
    const values = this.values(node.args.slice(1));
    if (node.kind === 'load') return this.#load(address, node.type);
    if (node.kind === 'intrinsic')
      return node.data === intrinsics.length ? this.#length(address) : this.#atomic(node.data, address, values);
    if (node.kind === 'store') this.#store(address, values[0], node.data);
    return undefined;
  }

  /** Undefined while the reference is still choosing from an array of blocks. */
  #address(reference: Node): Address | undefined {
    const { b } = this;
    const outer = reference.kind === 'access' ? this.#address(reference.args[0]) : undefined;
    if (outer) return this.#step(outer, this.value(reference.args[1]));
    const root = rootVariable(reference);
    if (root.block && reference.type.kind === 'array') return undefined;
    const layout = this.#layouts.get(root) as Layout;
    return {
      array: root.block ? b.access(this.value(reference), 0) : this.value(reference),
      layout,
      offset: 0,
      quads: b.zero(intType),
      words: b.zero(intType),
    };
  }

  #step(address: Address, index: Node | number): Address {
    const { b } = this;
    const { array, quads, words } = address;
    if (typeof index === 'number' || index.kind === 'constant') {
      const { offset, layout } = memberAt(address.layout, typeof index === 'number' ? index : Number(index.data[0]));
      return { array, layout, offset: address.offset + offset, quads, words };
    }
    const { type, stride, members } = address.layout;
    // An index outside a uniform's array reaches the nearest element, as in WebGL, and not the member beside the array.
    const isUniform = rootVariable(array).storage === 'uniform';
    const place = isUniform ? b.clamp(index, 0, memberCount(type) - 1) : index;
    const unit = stride % 16 === 0 && holdsQuads(array) ? 'quads' : 'words';
    const distance = b.multiply(b.convert('int', place), stride / (unit === 'quads' ? 16 : 4));
    return { ...address, layout: members[0].layout, [unit]: b.add(address[unit], distance) };
  }

  #word({ array, offset, quads, words }: Address, extra = 0): Node {
    const { b } = this;
    if (!holdsQuads(array)) return b.access(array, b.add(words, offset / 4 + extra));
    // Most places are known, and arithmetic here is much cheaper than folding it.
    if (quads.kind === 'constant' && words.kind === 'constant') {
      const word = Number(quads.data[0]) * 4 + Number(words.data[0]) + offset / 4 + extra;
      return b.access(b.access(array, word >> 2), word & 3);
    }
    const index = b.add(words, offset / 4 + extra);
    return b.access(b.access(array, b.add(quads, b.shiftRight(index, 2))), b.and(index, 3));
  }

  /** The layout has the source's struct types, which linking may have swapped for the other stage's. */
  #load(address: Address, type: Type): Node {
    const { b } = this;
    const members = range(memberCount(type)).map((index) => this.#step(address, index));
    if (!isScalarOrVector(type))
      return b.construct(
        type,
        members.map((member, index) => this.#load(member, memberType(type, index))),
      );
    const words = (extra: number): Node =>
      b.vector(...(type.rows === 1 ? [address] : members).map((lane) => b.load(this.#word(lane, extra))));
    if (isWide(type.scalar)) return b.join(type.scalar, words(0), words(1));
    return b.bitcast(type.scalar, words(0));
  }

  #store(address: Address, value: Node, lanes?: readonly number[]): void {
    const { b } = this;
    if (address.layout.type.kind !== 'scalar') {
      b.members(value).forEach((member, index) => {
        this.#store(this.#step(address, lanes?.[index] ?? index), member);
      });
      return;
    }
    const words = isWide(shapeOf(value).scalar) ? [b.low(value), b.high(value)] : [b.bitcast('uint', value)];
    words.forEach((word, extra) => {
      b.store(this.#word(address, extra), word);
    });
  }

  #length({ array, offset, layout }: Address): Node {
    const { b } = this;
    return b.divide(
      b.max(b.subtract(b.intrinsic(intrinsics.length, intType, [array]), offset / 4), 0),
      layout.stride / 4,
    );
  }

  #atomic(intrinsic: Intrinsic, address: Address, values: readonly Node[]): Node {
    const { b } = this;
    const { scalar } = address.layout.type as NumericType;
    const word = this.#word(address);
    if (scalar === 'uint' || (intrinsic.update !== op.min && intrinsic.update !== op.max)) {
      return b.convert(
        scalar,
        b.intrinsic(intrinsic, uintType, [word, ...values.map((value) => b.convert('uint', value))]),
      );
    }
    // The words are unsigned, so a signed minimum or maximum must be computed outside and swapped in.
    const seen = b.temporary('seen', uintType);
    const attempt = b.block(() => {
      const expected = b.load(seen);
      const wanted = b.apply(intrinsic.update as Operation, b.toInt(expected), values[0]);
      const found = b.intrinsic(intrinsics.atomicCompSwap, uintType, [word, expected, b.toUint(wanted)]);
      b.if(b.equal(found, expected), () => b.jump('break'));
      b.store(seen, found);
    });
    b.loop(attempt);
    return b.toInt(b.load(seen));
  }
}

/** `needsRaw` is asked about every global variable. Stages that shared a block share its replacement. */
export function makeBuffersRaw(modules: readonly Module[], needsRaw: (block: Variable) => boolean): Module[] {
  const replacements = new Map<Variable, Variable>();
  return modules.map((module) => {
    const blocks = module.variables.filter(needsRaw);
    for (const block of blocks) if (!replacements.has(block)) replacements.set(block, rawVariable(block));
    return blocks.length ? new RawAccess([...replacements]).module(module) : module;
  });
}
