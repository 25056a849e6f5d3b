// Draws triangles with a vertex and a fragment stage, into RGBA bytes. There is no depth test and no blending.
// Each stage gets the conventions that its module states, and the surface holds the picture as it would be shown.
// It shades only the pixels that are asked for, and a triangle on which nothing varies only once.

import type { BuiltIn } from '../../ir/built-ins.ts';
import { traitsOf } from '../../ir/built-ins.ts';
import type { Conventions, YDirection } from '../../ir/conventions.ts';
import * as intrinsics from '../../ir/intrinsics.ts';
import { isAssigned } from '../../ir/mentions.ts';
import type { Module } from '../../ir/module.ts';
import type { Lane } from '../../ir/operation.ts';
import { summaryOf } from '../../ir/summary.ts';
import type { Variable } from '../../ir/variable.ts';
import { isSystemValue } from '../../link/link-varyings.ts';
import { ExecutionError } from '../error.ts';
import type { Interpreter } from '../interpreter/interpreter.ts';
import { clampNumber } from '../textures/sample.ts';
import { connect, inputsRead, type Varying } from './connect.ts';
import { type Facet, facetsOf, type Rectangle } from './triangles.ts';

/** RGBA bytes, with the bottom row first. */
export interface Surface {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

interface Triangle {
  facet: Facet;
  id: number;
  /** Each vertex's w. */
  depths: readonly number[];
  /** The varyings that differ from pixel to pixel, with their value at each vertex. */
  ramps: readonly { to: number; isPerspective: boolean; values: readonly number[] }[];
}

interface Pixel {
  x: number;
  y: number;
  isCovered: boolean;
}

/** The system values that differ from one pixel of a triangle to the next. */
const PER_PIXEL: readonly BuiltIn[] = ['fragCoord', 'helperInvocation'];

/** Those that are the same all over a triangle. Any that is in neither table is zero. */
const PER_TRIANGLE: Partial<Record<BuiltIn, (triangle: Triangle) => (Lane | boolean)[]>> = {
  frontFacing: ({ facet }) => [facet.isFront],
  primitiveIndex: ({ id }) => [id],
  samplePosition: () => [0.5, 0.5],
  sampleMaskIn: () => [1],
};

export const toByte = (channel: number): number => Math.round(clampNumber(channel, 0, 1) * 255);

export const findBuiltIn = ({ variables }: Module, wanted: BuiltIn): Variable | undefined =>
  variables.find(({ builtIn }) => builtIn === wanted);

function colorOutput(module: Module): Variable | undefined {
  const outputs = module.variables.filter(({ storage }) => storage === 'output');
  const candidates = [
    ...outputs.filter(({ builtIn }) => builtIn && traitsOf(builtIn).role === 'color'),
    ...outputs.filter(({ qualifiers }) => qualifiers.location === 0 && !qualifiers.index),
    ...outputs.filter((output) => !isSystemValue(output) && output.qualifiers.location === undefined),
  ];
  return candidates.find((output) => isAssigned(module, output)) ?? candidates[0];
}

/** The clip position that gives the same pixel and depth in OpenGL. */
function inOpenGlTerms([x, y, z, w]: readonly number[], { clipY, depthRange }: Conventions): number[] {
  return [x, clipY === 'up' ? y : -y, depthRange === 'zeroToOne' ? 2 * z - w : z, w];
}

/** Whether a pixel's result depends on its neighbours, and whether running it does more than give a colour. */
function survey(module: Module): { needsQuads: boolean; hasEffects: boolean } {
  const summary = summaryOf(module);
  const needsQuads =
    summary.operations.some(({ data }) => data.operation.derivative) ||
    summary.lookups.some(({ data }) => data.action === 'sample' || data.action === 'queryLod') ||
    summary.intrinsics.some(({ data }) => data === intrinsics.interpolateAtOffset);
  const hasEffects =
    module.variables.some(({ storage }) => storage === 'buffer') ||
    summary.intrinsics.some(({ data }) => data.subject === 'image');
  return { needsQuads, hasEffects };
}

export class Rasteriser {
  readonly #vertex: Interpreter;
  readonly #fragment: Interpreter;
  readonly #surface: Surface;
  readonly #varyings: readonly Varying[];
  readonly #systemValues: Map<BuiltIn, Variable>;
  readonly #color: Variable | undefined;
  readonly #differsByPixel: boolean;
  readonly #sample = new Float64Array(5);

  constructor(vertex: Interpreter, fragment: Interpreter, surface: Surface) {
    const { needsQuads, hasEffects } = survey(fragment.module);
    const systemValues = [...inputsRead(fragment.module)].filter(isSystemValue);
    this.#vertex = vertex;
    this.#fragment = fragment;
    this.#surface = surface;
    this.#varyings = connect(vertex, fragment);
    this.#systemValues = new Map(systemValues.map((variable) => [variable.builtIn as BuiltIn, variable]));
    this.#color = colorOutput(fragment.module);
    this.#differsByPixel = hasEffects || PER_PIXEL.some((builtIn) => this.#systemValues.has(builtIn));
    fragment.batch.inQuads = needsQuads;
  }

  /**
   * Each triangle is three vertex numbers. `feed` sets a vertex's attributes in an invocation
   * of the vertex stage. Pixels outside `regions` may be left as they are.
   */
  draw(
    triangles: readonly (readonly number[])[],
    feed: (invocation: number, vertex: number) => void,
    regions: readonly Rectangle[],
  ): void {
    const stage = this.#vertex;
    const position = findBuiltIn(stage.module, 'position');
    const vertexId = findBuiltIn(stage.module, 'vertexIndex');
    const distances = findBuiltIn(stage.module, 'clipDistance');
    if (!position) throw new ExecutionError('the vertex shader has no gl_Position, so nothing can be drawn');
    triangles.forEach((vertices, id) => {
      vertices.forEach((vertex, invocation) => {
        feed(invocation, vertex);
        if (vertexId) stage.write(vertexId, invocation, [vertex]);
      });
      stage.run(3);
      const positions = vertices.map((_, invocation) =>
        inOpenGlTerms(stage.read(position, invocation) as number[], stage.module.conventions),
      );
      const depths = positions.map(([, , , w]) => w);
      const ramps = this.#passVaryings();
      const planes = (distances ? stage.slots(distances) : []).map((slot) => [
        ...stage.batch.cells.slice(slot, slot + 3),
      ]);
      for (const facet of facetsOf(positions, planes, this.#surface.width, this.#surface.height)) {
        this.#fill({ facet, id, depths, ramps }, regions);
      }
    });
  }

  /** Sets the varyings that are the same all over the triangle, and gives the others. */
  #passVaryings(): Triangle['ramps'] {
    const { cells, words } = this.#vertex.batch;
    const { batch } = this.#fragment;
    const provoking = this.#vertex.module.conventions.provokingVertex === 'first' ? 0 : 2;
    return this.#varyings.flatMap(({ from, to, interpolation, isClamped }) => {
      if (isClamped) for (let cell = from; cell < from + 3; cell++) cells[cell] = clampNumber(cells[cell], 0, 1);
      const values = [cells[from], cells[from + 1], cells[from + 2]];
      if (interpolation !== 'flat' && !values.every((value) => Object.is(value, values[0]))) {
        return { to, values, isPerspective: interpolation === 'smooth' };
      }
      batch.words.set(words.subarray(2 * (from + provoking), 2 * (from + provoking + 1)), 2 * to);
      batch.spread(to);
      return [];
    });
  }

  #fill(triangle: Triangle, regions: readonly Rectangle[]): void {
    for (const [builtIn, variable] of this.#systemValues) {
      const lanes = PER_TRIANGLE[builtIn]?.(triangle);
      if (lanes) this.#fragment.writeAll(variable, lanes);
    }
    if (triangle.ramps.length === 0 && !this.#differsByPixel) this.#fillEvenly(triangle, regions);
    else for (const region of regions) this.#fillByPixel(triangle, region);
  }

  #fillEvenly(triangle: Triangle, regions: readonly Rectangle[]): void {
    if (!this.#color) return;
    const { data, width } = this.#surface;
    const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
    let shaded: number | undefined;
    for (const region of regions) {
      triangle.facet.forEachRun(region, (y, start, end) => {
        if (shaded === undefined) {
          const pixel = { x: start, y, isCovered: true };
          this.#shade(triangle, [pixel, pixel, pixel, pixel]);
          shaded = y * width + start;
        }
        if (!this.#fragment.batch.discarded[0]) pixels.fill(pixels[shaded], y * width + start, y * width + end);
      });
    }
  }

  #fillByPixel(triangle: Triangle, region: Rectangle): void {
    const { width, inQuads } = this.#fragment.batch;
    const { windowY } = this.#fragment.module.conventions;
    const runs = new Map<number, readonly [start: number, end: number]>();
    triangle.facet.forEachRun(region, (y, start, end) => runs.set(y, [start, end]));
    const covers = (x: number, y: number): boolean => {
      const run = runs.get(y);
      return run !== undefined && x >= run[0] && x < run[1];
    };
    let waiting: Pixel[] = [];
    // Squares of 8 by 8, because pixels that lie together mostly take the same branches and the same time.
    for (const bottom of new Set([...runs.keys()].map((y) => y & ~7))) {
      for (let left = region[0] & ~7; left < region[0] + region[2]; left += 8) {
        for (let square = 0; square < 16; square++) {
          const quad = quadAt(left + 2 * (square & 3), bottom + 2 * (square >> 2), windowY, covers);
          if (quad.some(({ isCovered }) => isCovered)) waiting.push(...quad.filter((own) => inQuads || own.isCovered));
          if (waiting.length + 4 <= width) continue;
          this.#shade(triangle, waiting);
          waiting = [];
        }
      }
    }
    if (waiting.length) this.#shade(triangle, waiting);
  }

  #shade(triangle: Triangle, pixels: readonly Pixel[]): void {
    const stage = this.#fragment;
    const { data, width } = this.#surface;
    for (const [invocation, pixel] of pixels.entries()) this.#setInputs(triangle, pixel, invocation);
    stage.run(pixels.length);
    if (!this.#color) return;
    const { cells, discarded } = stage.batch;
    const slots = stage.slots(this.#color);
    pixels.forEach(({ x, y, isCovered }, invocation) => {
      if (!isCovered || discarded[invocation]) return;
      for (let channel = 0; channel < 4; channel++) {
        const value = channel < slots.length ? cells[slots[channel] + invocation] : Number(channel === 3);
        data[4 * (y * width + x) + channel] = toByte(value);
      }
    });
  }

  #setInputs({ facet, depths, ramps }: Triangle, { x, y, isCovered }: Pixel, invocation: number): void {
    const stage = this.#fragment;
    const { cells, helpers } = stage.batch;
    facet.interpolate(x, y, this.#sample);
    const [depth, inverseW, , second, third] = this.#sample;
    for (const { to, isPerspective, values } of ramps) {
      const towardSecond = isPerspective ? second : second * depths[1] * inverseW;
      const towardThird = isPerspective ? third : third * depths[2] * inverseW;
      const rise = towardSecond * (values[1] - values[0]) + towardThird * (values[2] - values[0]);
      cells[to + invocation] = Math.fround(values[0] + rise);
    }
    helpers[invocation] = Number(!isCovered);
    const coordinate = this.#systemValues.get('fragCoord');
    const helper = this.#systemValues.get('helperInvocation');
    if (helper) stage.write(helper, invocation, [!isCovered]);
    if (!coordinate) return;
    const { fragCoordY, pixelCenter } = stage.module.conventions;
    const centre = pixelCenter === 'integer' ? 0 : 0.5;
    const row = fragCoordY === 'down' ? this.#surface.height - 1 - y : y;
    stage.write(coordinate, invocation, [x + centre, row + centre, depth, inverseW]);
  }
}

/** A square of four pixels, in the order that derivatives expect. */
function quadAt(left: number, bottom: number, windowY: YDirection, covers: (x: number, y: number) => boolean): Pixel[] {
  return [0, 1, 2, 3].map((corner) => {
    const x = left + (corner & 1);
    const y = bottom + (windowY === 'up' ? corner >> 1 : 1 - (corner >> 1));
    return { x, y, isCovered: covers(x, y) };
  });
}
