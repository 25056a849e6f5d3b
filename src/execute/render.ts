// Renders a fragment shader over a whole picture.

import type { Source } from '../api/options.ts';
import { Builder } from '../ir/builder.ts';
import { openGlConventions, shaderConventions, type YDirection } from '../ir/conventions.ts';
import { leavesOf, referenceTo } from '../ir/leaves.ts';
import type { Module, Procedure } from '../ir/module.ts';
import { isDiscrete, isScalarOrVector, range, vec4Type, voidType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { varyingsOf } from '../link/link-varyings.ts';
import { ExecutionError } from './error.ts';
import { type Loaded, type LoadOptions, load } from './host/load.ts';
import { bindResources, type Resources } from './host/resources.ts';
import { Interpreter } from './interpreter/interpreter.ts';
import { Rasteriser } from './raster/rasteriser.ts';
import { makeLevel, type Sampling, type Texture, withMipmaps } from './textures/texture.ts';

/** RGBA bytes with the top row first, as in a PNG or an ImageData. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/**
 * A texture has its bottom row at t = 0, or for WGSL its top row. Unless it says otherwise, each repeats and has linear
 * mipmaps.
 */
export interface RenderOptions extends LoadOptions, Resources<Picture & Sampling>, Omit<Source, 'source' | 'stage'> {
  width: number;
  height: number;
  /** Called after each band of rows, with the share of the picture that is done. */
  onProgress?: (done: number) => void;
}

const LONGEST_SIDE = 8192;
/** Rows between two reports of progress. */
const BAND = 8;

/** One triangle that holds the whole window. */
const CORNERS = [
  [-1, -1, 0, 1],
  [3, -1, 0, 1],
  [-1, 3, 0, 1],
];

function toTexture({ width, height, data, ...sampling }: Picture & Sampling, windowY: YDirection): Texture {
  if (data.length !== 4 * width * height || data.length === 0) {
    throw new ExecutionError(`a texture of ${width} by ${height} has ${data.length} bytes; give four for each texel`);
  }
  const rowOf = (y: number): number => (windowY === 'up' ? height - 1 - y : y);
  const base = makeLevel([width, height], (x, y) =>
    range(4).map((channel) => data[4 * (rowOf(y) * width + x) + channel] / 255),
  );
  const { min = 'linear_mipmap_linear', mag = 'linear', wrap = ['repeat', 'repeat'], border, compare } = sampling;
  return { levels: min.includes('mipmap') ? withMipmaps(base) : [base], min, mag, wrap, border, compare };
}

/** A vertex stage that gives each float varying of `fragment` the value (u, v, 0, 1), from 0 to 1 over the window. */
function coveringStage(fragment: Module, { clipPosition, windowY }: Loaded): Module {
  const b = new Builder();
  const { span } = b;
  const corner: Variable = { name: 'corner', type: vec4Type, storage: 'input', qualifiers: {}, span };
  const position: Variable = { ...corner, name: 'position', builtIn: 'position', storage: 'output' };
  const outputs = varyingsOf(fragment).map((input): Variable => ({ ...input, storage: 'output' }));
  const body = b.body(() => {
    const place = b.load(b.reference(corner));
    b.store(b.reference(position), place);
    const directions = b.constant(vec4Type, [1, windowY === 'up' ? 1 : -1, 1, 1]);
    const coordinate = b.multiply(b.add(b.multiply(place, directions), b.constant(vec4Type, [1, 1, 0, 1])), 0.5);
    for (const output of outputs) {
      for (const { path, type } of leavesOf(output, (part) => !isScalarOrVector(part))) {
        if (!isScalarOrVector(type) || isDiscrete(type)) continue;
        b.store(
          referenceTo(b, output, path),
          b.convert(type.scalar, b.swizzle(output.name === clipPosition?.name ? place : coordinate, range(type.rows))),
        );
      }
    }
  });
  const main: Procedure = { name: 'main', parameters: [], result: voidType, body, span };
  return {
    ...fragment,
    stage: 'vertex',
    conventions: shaderConventions(openGlConventions),
    variables: [corner, position, ...outputs],
    procedures: [main],
    entries: [main],
  };
}

/**
 * Every float varying is (u, v, 0, 1), from the bottom left or for WGSL the top left, and `iResolution` is the size unless it
 * is given. A discarded pixel is transparent black. Throws a CompileError or an ExecutionError.
 */
export function render(source: string, options: RenderOptions): Picture {
  const { fileName, language, entryPoint } = options;
  return renderLoaded(load([{ source, stage: 'fragment', fileName, language, entryPoint }], options), options);
}

/** `render`, for a fragment shader that has been loaded with the same options. */
export function renderLoaded(program: Loaded, options: RenderOptions): Picture {
  const { width, height, textures = {} } = options;
  if (![width, height].every((side) => Number.isInteger(side) && side > 0 && side <= LONGEST_SIDE)) {
    throw new ExecutionError(`cannot render ${width} by ${height} pixels; each side must be from 1 to ${LONGEST_SIDE}`);
  }
  const size = program.uniforms.get('iResolution') === 'vec3' && { iResolution: [width, height, 1] };
  const state = bindResources(program, {
    ...options,
    uniforms: { ...size, ...options.uniforms },
    textures: Object.fromEntries(
      Object.entries(textures).map(([name, each]) => [name, toTexture(each, program.windowY)]),
    ),
  });
  state.flush(height, width);

  const fragment = program.stages.fragment as Interpreter;
  const vertex = new Interpreter(coveringStage(fragment.module, program), 3);
  const surface = { width, height, data: new Uint8Array(4 * width * height) };
  const rasteriser = new Rasteriser(vertex, fragment, surface);
  const feed = (invocation: number, corner: number): void =>
    vertex.write(vertex.module.variables[0], invocation, CORNERS[corner]);
  for (let bottom = 0; bottom < height; bottom += BAND) {
    const rows = Math.min(BAND, height - bottom);
    rasteriser.draw([[0, 1, 2]], feed, [[0, bottom, width, rows]]);
    options.onProgress?.((bottom + rows) / height);
  }
  const data = new Uint8Array(surface.data.length);
  const stride = 4 * width;
  for (const row of range(height))
    data.set(surface.data.subarray(row * stride, (row + 1) * stride), (height - 1 - row) * stride);
  return { width, height, data };
}
