// The current value of every uniform, both as the data of `gl.uniform*` calls and as the bytes of buffers.
// Setting a leaf to a number or a flat list allocates nothing. The store records what it changed.

import type { Reflection, UniformInfo } from '../api/reflection.ts';
import { areOneBuffer } from '../support/buffer-views.ts';
import { unknownName } from '../support/nearest.ts';
import {
  allocateLanes,
  checkCount,
  type LaneKind,
  laneOffset,
  type NumericShape,
  parseTypeName,
  readLane,
  type Scalar,
  writeLane,
} from './encode-lanes.ts';
import { isList, isObject, scalarsIn, type UniformValue } from './values.ts';

/** Keys are source names, such as `lights[1].pos` or `lights`. Matrices are flat, column by column. */
export type UniformValues<Uniforms = unknown> = unknown extends Uniforms
  ? Readonly<Record<string, UniformValue | undefined>>
  : Readonly<Uniforms>;

export interface EncodedCall {
  name: string;
  type: string;
  data: Float32Array | Int32Array | Uint32Array;
}

export interface StoredUniform {
  readonly info: UniformInfo;
  readonly shape: NumericShape;
  readonly words: Uint32Array;
  readonly calls: readonly EncodedCall[];
}

/** A uniform buffer. The bytes from `start` to `end` have changed since they were last sent. */
interface Block {
  readonly view: DataView<ArrayBuffer>;
  start: number;
  end: number;
}

/** Hears of each leaf that is given a value, and whether its bits differ from before. */
type Listener = (leaf: StoredUniform, differs: boolean) => void;

/** Room for a dmat4. */
const scratch = new DataView(new ArrayBuffer(128));

/** The number that a word of a leaf stands for. */
function numberIn(word: number, kind: string): number {
  scratch.setUint32(0, word);
  return kind[0] === 'f' ? scratch.getFloat32(0) : kind[0] === 'i' ? word | 0 : word;
}

const laneCount = ({ shape }: StoredUniform): number => shape.rows * shape.columns;

/** Holds a scalar, so that it can be read as a list. */
const single: Scalar[] = [0];

function heldInFloat(name: string, value: number): number {
  if (Math.abs(value) <= 2 ** 24) return value;
  throw new RangeError(`the target keeps '${name}' in a float, which cannot hold ${value}`);
}

export class UniformStore {
  readonly leaves = new Map<string, StoredUniform>();
  /** One for each of the reflection's buffers, and the same one for those that are views of one. That of a storage buffer is empty. */
  readonly blocks: Block[];
  readonly #reflection: Reflection;
  /** For each array and struct: the character that follows its name in those of its leaves. */
  readonly #aggregates = new Map<string, string>();
  readonly #elements = new Map<string, StoredUniform[]>();

  constructor(reflection: Reflection) {
    this.#reflection = reflection;
    this.blocks = [];
    for (const info of reflection.buffers) {
      const views = reflection.buffers.filter((other) => areOneBuffer(info, other));
      const bytes = new ArrayBuffer(info.kind === 'uniform' ? Math.max(...views.map(({ size }) => size)) : 0);
      for (const { offset, words } of info.literals ?? []) new Uint32Array(bytes).set(words, offset / 4);
      this.blocks.push(
        this.blocks[reflection.buffers.indexOf(views[0])] ?? {
          view: new DataView(bytes),
          start: 0,
          end: bytes.byteLength,
        },
      );
    }
    for (const info of reflection.uniforms) {
      const shape = parseTypeName(info.type);
      const calls = (info.calls ?? []).map(({ name, type, words }) => {
        // `gl.uniform*` takes a bool as an int.
        const { kind } = parseTypeName(type);
        return { name, type, data: allocateLanes(kind === 'b' ? 'i' : kind, words) as EncodedCall['data'] };
      });
      const leaf = {
        info,
        shape,
        words: new Uint32Array(info.initial ?? new Array(shape.rows * shape.columns * shape.width)),
        calls,
      };
      this.leaves.set(info.name, leaf);
      for (const step of info.name.matchAll(/[.[]/g)) this.#aggregates.set(info.name.slice(0, step.index), step[0]);
      this.#spread(leaf);
    }
  }

  /** A key that the program does not have throws. */
  set(values: UniformValues, listener?: Listener): void {
    for (const name in values) this.#assign(name, values[name], listener);
  }

  /** Hands each buffer's changed bytes to `send`, once. */
  flush(send: (index: number, view: DataView<ArrayBuffer>, start: number, size: number) => void): void {
    for (let index = 0; index < this.blocks.length; index++) {
      const block = this.blocks[index];
      if (block.end > block.start) send(index, block.view, block.start, block.end - block.start);
      block.start = block.view.byteLength;
      block.end = 0;
    }
  }

  #assign(name: string, value: unknown, listener?: Listener): void {
    const leaf = this.leaves.get(name);
    const separator = this.#aggregates.get(name);
    if (!leaf && !separator) throw this.#unknown(name);
    if (value === undefined) return;
    if (leaf) {
      const isScalar = value !== null && !isObject(value);
      if (isScalar) single[0] = value as Scalar;
      const lanes = isScalar ? single : scalarsIn(name, value);
      checkCount(name, lanes.length, laneCount(leaf));
      this.#write(leaf, lanes, 0, listener);
    } else if (separator === '.') {
      if (!isObject(value) || isList(value)) throw new TypeError(`'${name}' takes an object with its members`);
      for (const member in value) this.#assign(`${name}.${member}`, value[member], listener);
    } else if (isList(value) && isObject(value[0])) {
      for (let index = 0; index < value.length; index++) this.#assign(`${name}[${index}]`, value[index], listener);
    } else this.#fill(name, value, listener);
  }

  /** The leaves of an array of any depth, in order. An array of structs has none. */
  #elementsOf(name: string): StoredUniform[] {
    let elements = this.#elements.get(name);
    if (elements) return elements;
    elements = [];
    for (let index = 0; ; index++) {
      const element = `${name}[${index}]`;
      const leaf = this.leaves.get(element);
      if (!leaf && this.#aggregates.get(element) !== '[') break;
      for (const each of leaf ? [leaf] : this.#elementsOf(element)) elements.push(each);
    }
    this.#elements.set(name, elements);
    return elements;
  }

  /** Sets an array from one flat list. As in `gl.uniform*v`, a shorter list sets the first elements. */
  #fill(name: string, value: unknown, listener?: Listener): void {
    const elements = this.#elementsOf(name);
    if (elements.length === 0) throw new TypeError(`'${name}' takes a list of objects, or a key for each element`);
    const lanes = scalarsIn(name, value);
    const size = laneCount(elements[0]);
    const count = lanes.length / size;
    if (count % 1 || count > elements.length) checkCount(name, lanes.length, size * elements.length);
    for (let index = 0; index < count; index++) this.#write(elements[index], lanes, index * size, listener);
  }

  #write(leaf: StoredUniform, lanes: ArrayLike<Scalar>, start: number, listener?: Listener): void {
    const { shape, words } = leaf;
    for (let lane = 0; lane < laneCount(leaf); lane++) {
      const offset = lane * shape.width * 4;
      writeLane(scratch, offset, shape.kind, lanes[start + lane]);
      // Once it has wrapped or been rounded, a small lane is kept in a whole word.
      if (shape.size < 4) writeLane(scratch, offset, shape.kind[0] as LaneKind, readLane(scratch, offset, shape.kind));
    }
    let differs = false;
    for (let index = 0; index < words.length; index++) {
      const word = scratch.getUint32(index * 4, true);
      differs ||= word !== words[index];
      words[index] = word;
    }
    if (differs) this.#spread(leaf);
    listener?.(leaf, differs);
  }

  #spread({ info: { name, places }, shape, words, calls }: StoredUniform): void {
    let next = 0;
    for (const { data } of calls) {
      // Each typed array converts the number to its own kind, which is how WebGL 1 gets a uint as a float.
      for (let index = 0; index < data.length; index++) data[index] = numberIn(words[next++], shape.kind);
    }
    if (!places) return;
    for (const place of places) {
      const block = this.blocks[place.buffer];
      for (let index = 0; index < words.length; index++) {
        const offset = laneOffset(place, shape, Math.floor(index / shape.width)) + (index % shape.width) * 4;
        if (place.asFloat) block.view.setFloat32(offset, heldInFloat(name, numberIn(words[index], shape.kind)), true);
        else if (shape.size < 4 && !place.promoted)
          writeLane(block.view, offset, shape.kind, numberIn(words[index], shape.kind));
        else block.view.setUint32(offset, words[index], true);
        block.start = Math.min(block.start, offset & ~3);
        block.end = Math.max(block.end, (offset & ~3) + 4);
      }
    }
  }

  #unknown(key: string): Error {
    return this.#reflection.samplers.some(({ name }) => name === key || name.startsWith(`${key}[`))
      ? new Error(`'${key}' is a sampler`)
      : unknownName('uniform', key, [...this.leaves.keys(), ...this.#aggregates.keys()]);
  }
}
