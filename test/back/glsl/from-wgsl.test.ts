import { describe, expect, test } from 'vitest';
import { compile, link } from '../../../src/compiler/index.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { validateWithNaga } from '../wgsl/support.ts';

const COVER = `@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2(index & 1, index >> 1)) * 4 - 1, 0.5, 1);
}\n`;

const build = (source, options = {}) =>
  link(
    ['vertex', 'fragment'].map((stage) => ({ source, language: 'wgsl', stage })),
    { target: 'webgl2', ...options },
  );

const BUFFERS = `${COVER}
  struct Tight { weight: f32, turn: mat2x2f, @size(24) far: f64, @align(16) last: u32 }
  struct Plain { tint: vec3f, gain: f32 }
  @group(0) @binding(1) var<uniform> tight: Tight;
  @group(1) @binding(1) var<uniform> plain: Plain;
  @group(1) @binding(0) var<uniform> single: f32;
  @fragment fn paint() -> @location(0) vec4f {
    return vec4f(tight.turn[1].x + f32(tight.last), f32(tight.far - 1e15), plain.gain, single) / 255;
  }`;

test('a uniform buffer is a block, with the group and the binding of the source', () => {
  const { fragment, reflection } = build(BUFFERS);
  expect(fragment.code).toContain('plain.gain');
  for (const { emittedName } of reflection.buffers) expect(fragment.code).toContain(`uniform ${emittedName} {`);
  expect(reflection.buffers).toMatchObject([
    { name: 'tight', group: 0, binding: 1, size: 64 },
    { name: 'plain', group: 1, binding: 1, size: 16 },
    { name: 'single', group: 1, binding: 0, size: 16 },
  ]);
  expect(reflection.uniforms[2]).toEqual({ name: 'tight.far', type: 'f64', places: [{ buffer: 0, offset: 24 }] });
});

test('a compute shader for GLSL ES 3.1 merges its groups and clears its shared memory', () => {
  const { code, reflection } = compile(
    `struct List { count: u32, items: array<vec2f> }
    @group(0) @binding(0) var<storage> list: List; @group(1) @binding(0) var<storage, read_write> sums: array<f32>;
    var<workgroup> tile: array<f32, 6>;
    @compute @workgroup_size(4) fn main() { sums[0] = tile[5] + list.items[list.count].y; }`,
    { language: 'wgsl', target: 'essl310' },
  );
  expect(reflection.buffers).toMatchObject([
    { name: 'list', group: 0, binding: 0, members: [{ name: 'list.count' }, { name: 'list.items[]' }] },
    { name: 'sums', group: 1, binding: 0, emittedBinding: 1 },
  ]);
  expect(code).toContain('binding = 1) buffer sums_block');
  expect(code).toMatch(/tile\[\w+\] = 0\.0;.*barrier\(\);\s*sourceMain\(\);/s);
});

test('a WGSL stage links with a GLSL one, for WebGPU too', () => {
  const vertex = '#version 450\nvoid main() { gl_Position = vec4(0); }';
  const sources = [
    { source: vertex, stage: 'vertex' },
    { source: BUFFERS, language: 'wgsl', stage: 'fragment' },
  ];
  const { fragment, reflection } = link(sources, { target: 'webgpu' });
  validateWithNaga(fragment.code);
  expect(reflection.buffers[1]).toMatchObject({ name: 'plain', group: 1, binding: 1 });
});

/** Runs in the page. Gives the 2 by 2 pixels in the order that they are stored. */
function drawInPage({ createProgram }, { compiled, blocks = [], values }) {
  const gl = new OffscreenCanvas(2, 2).getContext('webgl2', { antialias: false });
  const bindings = createProgram(gl, compiled);
  for (const [block, bytes] of blocks) bindings.writeBuffer(block, bytes);
  bindings.use(values);
  gl.enable(gl.CULL_FACE);
  gl.frontFace(compiled.reflection.frontFace === 'cw' ? gl.CW : gl.CCW);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(16);
  gl.readPixels(0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [0, 4, 8, 12].map((start) => [...pixels.subarray(start, start + 4)]);
}

describe.skipIf(!chromiumPath)('WGSL on WebGL 2 in Chromium', () => {
  const browsing = useBrowser();
  const draw = async (job) =>
    (await browsing.page.evaluateHandle("import('/dist/runtime.js')")).evaluate(drawInPage, job);

  test("createProgram takes WebGPU's bytes, or values by name", async () => {
    const compiled = build(BUFFERS);
    const tight = new DataView(new ArrayBuffer(256));
    tight.setFloat32(16, 10, true);
    tight.setFloat64(24, 1e15 + 20, true);
    tight.setUint32(48, 1, true);
    const blocks = [
      [{ group: 0, binding: 1 }, new Uint8Array(tight.buffer)],
      ['plain', new Float32Array([0, 0, 0, 30])],
      ['single', new Float32Array([40])],
    ];
    expect((await draw({ compiled, blocks }))[0]).toEqual([11, 20, 30, 40]);
    const values = { tight: { turn: [0, 0, 10, 0], far: 1e15 + 20, last: 1 }, 'plain.gain': 30, single: 40 };
    expect((await draw({ compiled, values }))[0]).toEqual([11, 20, 30, 40]);
  });

  test('the canvas is upright, and flipY stores the top row first', async () => {
    const source = `struct Carried { @builtin(position) place: vec4f, @location(0) height: f32 }
      @vertex fn cover(@builtin(vertex_index) index: u32) -> Carried {
        let corner = vec2f(vec2(index & 1, index >> 1)) * 4 - 1;
        return Carried(vec4f(corner, 0.25, 1), corner.y);
      }
      @fragment fn paint(given: Carried) -> @location(0) vec4f {
        return vec4f(given.place.y * 10, f32(given.height > 0), dpdy(given.height) + 5, given.place.z * 100) / 255;
      }`;
    const [top, bottom] = [
      [5, 1, 4, 25],
      [15, 0, 4, 25],
    ];
    expect(await draw({ compiled: build(source), values: { targetHeight_: 2 } })).toEqual([bottom, bottom, top, top]);
    expect(await draw({ compiled: build(source, { flipY: true }) })).toEqual([top, top, bottom, bottom]);
  });

  test("a discarded fragment still serves its neighbours' derivatives", async () => {
    const compiled = build(`${COVER} @fragment fn paint(@builtin(position) place: vec4f) -> @location(0) vec4f {
      var level = 30.0;
      if place.x < 1 { discard; level = 10; }
      return vec4f(dpdx(level) / 255);
    }`);
    expect((await draw({ compiled })).map(([red]) => red)).toEqual([0, 20, 0, 20]);
  });
});
