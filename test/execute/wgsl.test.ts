// WGSL in the executor: as it is written, and as each target's output is read back.

import { describe, expect, test } from 'vitest';
import { CompileError } from '../../src/compiler/index.ts';
import { dispatch, ExecutionError, render, runShaderTest } from '../../src/execute/index.ts';
import { makeLevel } from '../../src/execute/textures/texture.ts';

const SUMS = `
  struct Settings { scale: f64, offset: vec2u }
  struct Totals { count: atomic<u32>, winner: atomic<u32>, sums: array<f64> }
  override width: u32;
  @id(3) override bias = 0.0;
  @group(0) @binding(0) var<uniform> settings: Settings;
  @group(0) @binding(1) var<storage> terms: array<f64>;
  @group(1) @binding(0) var<storage, read_write> totals: Totals;
  var<workgroup> partial: array<f64, width>;
  var<workgroup> arrivals: atomic<u32>;

  @compute @workgroup_size(width)
  fn sum(@builtin(local_invocation_index) own: u32, @builtin(workgroup_id) group: vec3u) {
    partial[own] += terms[group.x * width + own + settings.offset.y] * settings.scale;
    atomicAdd(&arrivals, 1);
    for (var reach = width / 2; reach > 0; reach /= 2) {
      workgroupBarrier();
      if own < reach { partial[own] += partial[own + reach]; }
    }
    if own == 0 {
      totals.sums[group.x] = partial[0] + f64(bias);
      atomicAdd(&totals.count, atomicLoad(&arrivals));
      atomicCompareExchangeWeak(&totals.winner, 0, arrayLength(&terms) + group.x);
    }
  }

  @compute @workgroup_size(1)
  fn clear() { atomicStore(&totals.count, 0); }`;

const COPY = `
  @group(0) @binding(0) var source: texture_2d<f32>;
  @group(0) @binding(1) var blended: sampler;
  @group(0) @binding(2) var plain: sampler;
  @group(1) @binding(0) var result: texture_storage_2d<rgba32float, write>;
  @compute @workgroup_size(1) fn main() {
    let place = vec2f(0.625, 0.5);
    let both = vec2(textureSampleLevel(source, blended, place, 0).r, textureSampleLevel(source, plain, place, 0).r);
    textureStore(result, vec2(1, 0), vec4(both, textureLoad(source, vec2(0), 0).r, f32(textureDimensions(source).x)));
  }`;

describe.for([undefined, 'webgpu', 'essl310'] as const)('dispatch with target %s', (target) => {
  const common = { language: 'wgsl', target, overrides: { width: 4, 3: 0.5 }, workgroups: [2] } as const;
  const terms = Float64Array.from({ length: 9 }, (_, index) => 2 ** (-5 * index));
  const sumOf = (start) => 3 * terms.slice(start, start + 4).reduce((x, y) => x + y) + 0.5;
  const settings = new Float64Array([3, 0]);
  new Uint32Array(settings.buffer)[3] = 1;

  test.for([
    ['names', (totals) => ({ buffers: { terms, totals }, uniforms: { settings: { scale: 3, offset: [0, 1] } } })],
    ['bindings', (totals) => ({ buffers: { '0:0': settings, '0:1': terms, '1:0': totals.buffer } })],
  ])('takes resources by their %s, and each entry point those that it uses', ([, resources]) => {
    const totals = new Float64Array(3);
    dispatch(SUMS, { ...common, ...resources(totals), entryPoint: 'sum' });
    expect([...new Uint32Array(totals.buffer, 0, 2), ...totals.slice(1)]).toEqual([8, 9, sumOf(1), sumOf(5)]);
    dispatch(SUMS, { ...common, ...resources(totals), entryPoint: 'clear' });
    expect([...new Uint32Array(totals.buffer, 0, 2)]).toEqual([0, 9]);
  });

  test('pairs one texture with two samplers', () => {
    const source = { levels: [makeLevel([2, 1], (x) => [1 + 4 * x, 0, 0, 1])] };
    const result = { levels: [makeLevel([2, 1], () => [0, 0, 0, 0])] };
    const samplers = { blended: { min: 'linear', mag: 'linear' } } as const;
    dispatch(COPY, { fileName: 'copy.wgsl', target, textures: { source, '1:0': result }, samplers });
    expect([...result.levels[0].texels]).toEqual([0, 0, 0, 0, 4, 5, 1, 2]);
  });

  test.for([
    [{ entryPoint: undefined }, CompileError, 'more than one compute entry point'],
    [{ overrides: {} }, CompileError, "'width' has no default"],
    [{ buffers: { terms } }, ExecutionError, "'totals' has no bytes"],
    [{ buffers: { term: terms } }, ExecutionError, "binds nothing as 'term'; the nearest is 'terms'"],
    [{ buffers: { terms, totals: terms, settings: new Uint8Array(4) } }, ExecutionError, "'settings' takes 16 bytes"],
    [{ buffers: { terms, totals: terms }, uniforms: { settings: { scal: 1 } } }, ExecutionError, "'settings.scale'"],
  ])('says what is wrong: %#', ([options, kind, message]) => {
    const attempt = () => dispatch(SUMS, { ...common, entryPoint: 'sum', ...options });
    expect(attempt).toThrow(kind);
    expect(attempt).toThrow(message);
  });
});

test('subgroups are refused', () => {
  const source = (value) => `enable subgroups; @group(0) @binding(0) var<storage, read_write> x: u32;
    @compute @workgroup_size(4) fn main(@builtin(subgroup_size) size: u32) { x = ${value}; }`;
  for (const value of ['subgroupAdd(1u)', 'size'])
    expect(() => dispatch(source(value), { language: 'wgsl', buffers: { x: new Uint32Array(1) } })).toThrow(
      ExecutionError,
    );
});

describe.for([{}, { target: 'webgpu' }, { target: 'webgl2' }, { target: 'webgl2', flipY: true }])(
  'render with %o',
  (options) => {
    const paint = (body, more = {}) => {
      const source = `@group(0) @binding(0) var picture: texture_2d<f32>; @group(0) @binding(1) var plain: sampler;
        @fragment fn other() {}
        @fragment fn paint(@builtin(position) place: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f { ${body} }`;
      return [
        ...render(source, { language: 'wgsl', entryPoint: 'paint', width: 1, height: 2, ...options, ...more }).data,
      ];
    };

    test('rows, varyings and derivatives run downward', () => {
      expect(paint('return vec4f((place.y + 0.5) / 255, uv.y, dpdy(place.y), 1);')).toEqual([
        1, 64, 255, 255, 2, 191, 255, 255,
      ]);
    });

    test('a texture comes out as it went in', () => {
      const picture = { width: 1, height: 2, data: Uint8Array.from([1, 2, 3, 4, 5, 6, 7, 8]) };
      for (const lookup of ['textureSample(picture, plain, uv)', 'textureLoad(picture, vec2u(place.xy), 0)'])
        expect(paint(`return ${lookup};`, { textures: { picture } })).toEqual([...picture.data]);
    });

    test('a discarded pixel still gives its neighbour derivatives', () => {
      expect(paint('if place.y < 1 { discard; } return vec4f(dpdy(uv.y * 2));')).toEqual([
        0, 0, 0, 0, 255, 255, 255, 255,
      ]);
    });
  },
);

test.for([false, true])("the WGSL that is printed for GLSL keeps OpenGL's coordinates, with flipY %s", (flipY) => {
  const text = `[require]\nGLSL >= 1.30\nSIZE 10 10
[vertex shader]
void main() { gl_Position = vec4(gl_Vertex.xy, -0.5, 1); }
[fragment shader]
void main() { gl_FragColor = vec4(gl_FragCoord.y / 10.0, gl_FragCoord.z, dFdy(gl_FragCoord.y), gl_FrontFacing); }
[test]
draw rect -1 -1 2 1
probe rgba 3 1 0.15 0.25 1 1
probe rgba 3 8 0 0 0 0`;
  expect(runShaderTest(text, { target: 'webgpu', flipY })).toEqual({ outcome: 'pass' });
});
