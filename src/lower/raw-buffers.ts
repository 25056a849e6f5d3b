// Turns a block that the output language cannot lay out as the source does into one array of words, `uvec4 words[n]`
// for a uniform block and `uint words[]` for storage, and computes the place of every access. Comes before `legalise`.
// A loose uniform or a shared variable can be made raw too, and becomes the array itself.
//
// A store to part of a word is two atomics, which clear and then set its bits, so that a neighbour's store is not lost.

import { promisesOf } from '../interface/lost-qualifiers.ts';
import { Copier } from '../ir/copy.ts';
import * as intrinsics from '../ir/intrinsics.ts';
import { type Layout, layOutBlock, memberAt } from '../ir/layout.ts';
import { isReference, type Module, type Node, type NodeOf, rootVariable, shapeOf } from '../ir/module.ts';
import type { Operation } from '../ir/operation.ts';
import * as op from '../ir/operations.ts';
import { bitsOf, isSmall, isWide, kindOf } from '../ir/scalars.ts';
import { uniformLane } from '../ir/simplify.ts';
import {
  arrayType,
  contains,
  elementType,
  intType,
  isScalarOrVector,
  isSmallType,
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
import { exchangeType, isExchange } from '../ir/wgsl-intrinsics.ts';

/** A place in a buffer: `offset` bytes, plus `quads` times 16, plus `words` times 4, plus `bytes`. */
interface Address {
  readonly array: Node;
  readonly layout: Layout;
  readonly offset: number;
  readonly quads: Node;
  readonly words: Node;
  /** Only small kinds have strides that are not whole words. */
  readonly bytes: Node;
}

/** What a store puts in one word, which it may not fill. */
interface Update {
  readonly mask: Node;
  readonly bits: Node;
}

const holdsQuads = (array: Node): boolean => elementType(array.type) !== uintType;

function rawVariable(variable: Variable): Variable {
  const { size, type: block } = layOutBlock(variable);
  const words =
    variable.storage === 'uniform'
      ? arrayType(numericType('uint', 4), Math.ceil(size / 16))
      : arrayType(uintType, variable.storage === 'shared' ? Math.ceil(size / 4) : 0);
  if (!variable.block) return { ...variable, type: words, initializer: undefined, origin: sourceOf(variable) };
  // Without an instance name the member is a global name, so it must differ from that of other blocks.
  const name = variable.block.hasInstanceName ? 'words' : `${block.name}_words`;
  const raw = (type: Type): Type =>
    type.kind === 'array'
      ? arrayType(raw(type.element), type.length)
      : { kind: 'struct', name: type.name, fields: [{ name, type: words, qualifiers: {} }] };
  const packing = variable.storage === 'buffer' ? 'std430' : 'std140';
  // The words stand for every member, so they take on what any member asks of memory.
  const asked = new Set([...(variable.qualifiers.memory ?? []), ...promisesOf(variable)]);
  // An atomic reads what it writes.
  if (contains(block, isSmallType)) asked.delete('writeonly');
  const memory = [...asked];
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
    if (node.kind === 'load') return this.#load(address, node.type, new Map());
    if (node.kind === 'intrinsic')
      return node.data.reads || node.data.writes ? this.#atomic(node, address, values) : this.#length(node, address);
    const updates = new Map<Node, Update>();
    if (node.kind === 'store') this.#store(address, values[0], updates, node.data);
    for (const [word, update] of updates) this.#update(word, update);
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
      bytes: b.zero(intType),
    };
  }

  #step(address: Address, index: Node | number): Address {
    const { b } = this;
    const { array } = address;
    if (typeof index === 'number' || index.kind === 'constant') {
      const { offset, layout } = memberAt(address.layout, typeof index === 'number' ? index : Number(index.data[0]));
      return { ...address, layout, offset: address.offset + offset };
    }
    const { type, stride, members } = address.layout;
    // An index outside a uniform's array reaches the nearest element, as in WebGL, and not the member beside the array.
    const isUniform = rootVariable(array).storage === 'uniform';
    const place = isUniform ? b.clamp(index, 0, memberCount(type) - 1) : index;
    const [unit, size] =
      stride % 16 === 0 && holdsQuads(array)
        ? (['quads', 16] as const)
        : stride % 4
          ? (['bytes', 1] as const)
          : (['words', 4] as const);
    const distance = b.multiply(b.convert('int', place), stride / size);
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

  /** The word that holds a scalar of a small kind, and how many bits up that word it lies. */
  #field(address: Address): [word: Node, shift: Node] {
    const { b } = this;
    const bytes = b.add(address.bytes, address.offset % 4);
    const words = b.add(address.words, b.shiftRight(bytes, 2));
    return [this.#word({ ...address, words, offset: address.offset & ~3 }), b.toUint(b.shiftLeft(b.and(bytes, 3), 3))];
  }

  /**
   * `loaded` has the words that small scalars of this value share. `type` is given because the layout has the source's
   * struct types, which linking may have swapped for the other stage's.
   */
  #load(address: Address, type: Type, loaded: Map<Node, Node>): Node {
    const { b } = this;
    const members = range(memberCount(type)).map((index) => this.#step(address, index));
    if (!isScalarOrVector(type))
      return b.construct(
        type,
        members.map((member, index) => this.#load(member, memberType(type, index), loaded)),
      );
    const lanes = type.rows === 1 ? [address] : members;
    if (isSmall(type.scalar)) {
      const fields = lanes.map((lane) => {
        const [word, shift] = this.#field(lane);
        if (!loaded.has(word)) loaded.set(word, b.load(word));
        return b.shiftRight(loaded.get(word) as Node, shift);
      });
      return b.bitcast(type.scalar, b.vector(...fields));
    }
    const words = (extra: number): Node => b.vector(...lanes.map((lane) => b.load(this.#word(lane, extra))));
    if (isWide(type.scalar)) return b.join(type.scalar, words(0), words(1));
    return b.bitcast(type.scalar, words(0));
  }

  /** Leaves the scalars of small kinds in `updates`, by their words. */
  #store(address: Address, value: Node, updates: Map<Node, Update>, lanes?: readonly number[]): void {
    const { b } = this;
    if (isSmallType(value.type) && value.type.columns === 1) {
      const width = bitsOf(value.type.scalar);
      b.members(b.toUint(b.bitcast(kindOf('unsigned', width), value))).forEach((lane, index) => {
        const isLane = address.layout.type.kind === 'vector';
        const [word, shift] = this.#field(isLane ? this.#step(address, lanes?.[index] ?? index) : address);
        const { mask = 0, bits = 0 } = updates.get(word) ?? {};
        const ones = b.literal(uintType, 2 ** width - 1);
        updates.set(word, { mask: b.or(mask, b.shiftLeft(ones, shift)), bits: b.or(bits, b.shiftLeft(lane, shift)) });
      });
      return;
    }
    if (address.layout.type.kind !== 'scalar') {
      b.members(value).forEach((member, index) => {
        this.#store(this.#step(address, lanes?.[index] ?? index), member, updates);
      });
      return;
    }
    const words = isWide(shapeOf(value).scalar) ? [b.low(value), b.high(value)] : [b.bitcast('uint', value)];
    words.forEach((word, extra) => {
      b.store(this.#word(address, extra), word);
    });
  }

  #update(word: Node, { mask, bits }: Update): void {
    const { b } = this;
    const kept = b.not(mask);
    if (uniformLane(kept) === 0) b.store(word, bits);
    else {
      b.intrinsic(intrinsics.atomicAnd, uintType, [word, kept]);
      b.intrinsic(intrinsics.atomicOr, uintType, [word, bits]);
    }
  }

  #length({ data, type }: NodeOf<'intrinsic'>, { array, offset, layout: { stride } }: Address): Node {
    const { b } = this;
    const unit = (offset | stride) % 4 ? 1 : 4;
    const size = b.multiply(b.convert('int', b.intrinsic(data, type, [array])), 4 / unit);
    return b.convert((type as NumericType).scalar, b.divide(b.max(b.subtract(size, offset / unit), 0), stride / unit));
  }

  #atomic({ data: intrinsic, type }: NodeOf<'intrinsic'>, address: Address, values: readonly Node[]): Node {
    const { b } = this;
    const { scalar } = address.layout.type as NumericType;
    const word = this.#word(address);
    if (scalar === 'uint' || (intrinsic.update !== op.min && intrinsic.update !== op.max)) {
      const args = [word, ...values.map((value) => b.convert('uint', value))];
      if (type.kind === 'void') return b.intrinsic(intrinsic, type, args);
      if (!isExchange(type)) return b.convert(scalar, b.intrinsic(intrinsic, uintType, args));
      const [old, exchanged] = b.members(b.intrinsic(intrinsic, exchangeType(uintType), args));
      return b.construct(type, [b.convert(scalar, old), exchanged]);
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
