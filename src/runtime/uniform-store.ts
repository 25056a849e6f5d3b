// The current value of every uniform, both as the data of `gl.uniform*` calls and as the bytes of buffers.
// Setting a value allocates nothing, and records what it changed.

import type { Reflection, UniformInfo } from '../link/reflection.ts';
import { unknownName } from './nearest.ts';
import { laneOffset, lanesOf, type Shape, shapeOf, type Value, writeWords } from './words.ts';

/** Keys are source names, such as `lights[1].pos`. Matrices are flat, column by column. */
export type UniformValues<Uniforms = unknown> = unknown extends Uniforms
  ? Readonly<Record<string, Value | undefined>>
  : Readonly<Uniforms>;

export interface Call {
  name: string;
  type: string;
  data: Float32Array | Int32Array | Uint32Array;
}

export interface Leaf {
  readonly info: UniformInfo;
  readonly shape: Shape;
  readonly words: Uint32Array;
  readonly calls: readonly Call[];
}

/** A uniform buffer. The bytes from `start` to `end` have changed since they were last sent. */
interface Block {
  readonly view: DataView<ArrayBuffer>;
  start: number;
  end: number;
}

/** Room for a dmat4. */
const scratch = new DataView(new ArrayBuffer(128));

/** The number that a word of a leaf stands for. */
function numberIn(word: number, kind: string): number {
  scratch.setUint32(0, word);
  return kind === 'f' ? scratch.getFloat32(0) : kind === 'i' ? word | 0 : word;
}

function heldInFloat(name: string, value: number): number {
  if (Math.abs(value) <= 2 ** 24) return value;
  throw new RangeError(`the target keeps '${name}' in a float, which cannot hold ${value}`);
}

export class UniformStore {
  readonly leaves = new Map<string, Leaf>();
  /** One for each of the reflection's buffers. That of a storage buffer is empty. */
  readonly blocks: Block[];
  readonly #reflection: Reflection;

  constructor(reflection: Reflection) {
    this.#reflection = reflection;
    this.blocks = reflection.buffers.map(({ kind, size, literals = [] }) => {
      const bytes = new ArrayBuffer(kind === 'uniform' ? size : 0);
      for (const { offset, words } of literals) new Uint32Array(bytes).set(words, offset / 4);
      return { view: new DataView(bytes), start: 0, end: bytes.byteLength };
    });
    for (const info of reflection.uniforms) {
      const shape = shapeOf(info.type);
      const calls = (info.calls ?? []).map(({ name, type, words }) => {
        // `gl.uniform*` takes a bool as an int.
        const { kind } = shapeOf(type);
        return { name, type, data: lanesOf(kind === 'b' ? 'i' : kind, words) as Call['data'] };
      });
      const leaf = {
        info,
        shape,
        words: new Uint32Array(info.initial ?? new Array(shape.rows * shape.columns * shape.width)),
        calls,
      };
      this.leaves.set(info.name, leaf);
      this.#spread(leaf);
    }
  }

  /** Tells `changed` of each leaf whose bits differ from before. A key that the program does not have throws. */
  set(values: UniformValues, changed?: (leaf: Leaf) => void): void {
    for (const name in values) {
      const leaf = this.leaves.get(name);
      if (!leaf) throw this.#unknown(name);
      const value = values[name];
      if (value === undefined) continue;
      const { words } = leaf;
      writeWords(scratch, name, leaf.shape, value);
      let differs = false;
      for (let index = 0; index < words.length; index++) {
        const word = scratch.getUint32(index * 4, true);
        differs ||= word !== words[index];
        words[index] = word;
      }
      if (!differs) continue;
      this.#spread(leaf);
      changed?.(leaf);
    }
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

  #spread({ info: { name, places }, shape, words, calls }: Leaf): void {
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
        else block.view.setUint32(offset, words[index], true);
        block.start = Math.min(block.start, offset);
        block.end = Math.max(block.end, offset + 4);
      }
    }
  }

  #unknown(key: string): Error {
    return this.#reflection.samplers.some(({ name }) => name === key)
      ? new Error(`'${key}' is a sampler`)
      : unknownName('uniform', key, [...this.leaves.keys()]);
  }
}
