// The window of a test, and the draws that have gone into it.
//
// A draw shades only the pixels that some later probe reads before the next clear. So the commands are first recorded,
// each as a step to take, and a probe adds its rectangle to the draws that it can see.

import { ExecutionError } from '../error.ts';
import type { Scalar } from '../host/bindings.ts';
import { DEFAULT_LANES } from '../host/executable.ts';
import type { ProgramState } from '../host/state.ts';
import type { Interpreter } from '../interpreter/interpreter.ts';
import { Rasteriser, type Surface, toByte } from '../raster/rasteriser.ts';
import type { Rectangle } from '../raster/triangles.ts';

/** The rows of each attribute that has an array, under `name/column`. */
export type VertexArrays = ReadonlyMap<string, readonly (readonly Scalar[])[]>;

export interface Mismatch {
  x: number;
  y: number;
  /** From 0 to 1, with or without alpha. */
  expected: number[];
  actual: number[];
}

/** What a command does when its turn comes. */
export type SceneStep = () => Mismatch | undefined;

export class Scene {
  readonly state: ProgramState;
  readonly surface: Surface;
  /** The values of attributes that have no array. */
  readonly current = new Map<string, readonly number[]>([
    ['gl_Color', [1, 1, 1, 1]],
    ['gl_Normal', [0, 0, 1]],
  ]);
  #rasteriser: Rasteriser | undefined;
  /** For each draw since the last clear, the rectangles that have been probed since. */
  #visible: Map<string, Rectangle>[] = [];

  constructor(state: ProgramState, width: number, height: number) {
    this.state = state;
    this.surface = { width, height, data: new Uint8Array(4 * width * height) };
  }

  clear(color: readonly number[]): SceneStep {
    this.#visible = [];
    const [pixel] = new Uint32Array(Uint8Array.from(color, toByte).buffer);
    return () => void new Uint32Array(this.surface.data.buffer).fill(pixel);
  }

  draw(triangles: readonly (readonly number[])[], arrays: VertexArrays): SceneStep {
    const regions = new Map<string, Rectangle>();
    this.#visible.push(regions);
    const { program } = this.state;
    const feed = (invocation: number, vertex: number): void =>
      program.setAttributes(invocation, (name, column) => {
        const given = arrays.get(`${name}/${column}`)?.[vertex] ?? this.current.get(name);
        return given && DEFAULT_LANES.map((absent, lane) => given[lane] ?? absent);
      });
    return () => {
      const { vertex, fragment } = program.stages;
      this.#rasteriser ??= new Rasteriser(vertex as Interpreter, fragment as Interpreter, this.surface);
      this.state.flush(this.surface.height, this.surface.width);
      return void this.#rasteriser.draw(triangles, feed, [...regions.values()]);
    };
  }

  /** `matches` takes a byte of the window and the index of its channel. */
  probe(region: Rectangle, expected: number[], matches: (byte: number, channel: number) => boolean): SceneStep {
    const [left, bottom, columns, rows] = region;
    const { width, height, data } = this.surface;
    if (!(left >= 0 && bottom >= 0 && left + columns <= width && bottom + rows <= height)) {
      throw new ExecutionError(`the probe reaches outside the window of ${width} by ${height}`);
    }
    for (const regions of this.#visible) regions.set(region.join(), region);
    return () => {
      const pixels = new Uint32Array(data.buffer);
      let accepted: number | undefined;
      for (let y = bottom; y < bottom + rows; y++) {
        for (let x = left; x < left + columns; x++) {
          const index = y * width + x;
          if (pixels[index] === accepted) continue;
          const bytes = [...data.subarray(4 * index, 4 * index + expected.length)];
          if (!bytes.every(matches)) return { x, y, expected, actual: bytes.map((byte) => byte / 255) };
          accepted = pixels[index];
        }
      }
      return undefined;
    };
  }
}
