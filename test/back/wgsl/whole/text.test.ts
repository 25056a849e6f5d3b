import { describe, expect, test } from 'vitest';
import { compile, link } from '../../../../src/compiler/index.ts';
import { bindGroupLayouts, decodeBuffer, encodeBuffer, encodeUniforms } from '../../../../src/runtime/index.ts';
import { refusal } from '../../../transform/support.ts';
import { validateWithNaga } from '../support.ts';

const build = (source, options = {}) => compile(source, { language: 'wgsl', target: 'webgpu', ...options });
const errorOf = (source, options?) => refusal(() => build(source, options)).message;

const SCENE = `struct Camera { view: mat4x4f, @size(32) gain: f32, @align(32) tint: vec3f }
struct Varyings {
  @builtin(position) @invariant place: vec4f,
  @location(3) @interpolate(linear, centroid) uv: vec2f,
  @location(1) @interpolate(flat) id: u32,
}
@group(0) @binding(2) var<uniform> camera: Camera;
@group(1) @binding(0) var map: texture_2d<f32>;
@group(2) @binding(5) var smoothly: sampler;
@group(1) @binding(1) var shadows: texture_depth_2d;
@group(1) @binding(2) var nearer: sampler_comparison;
@group(3) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
@group(3) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;
@group(3) @binding(9) var<storage> unused: vec2i;
@id(4) override gain = 1.5;
override width: u32 = 8;
fn lookUp(source: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f { return textureSample(source, how, uv); }
@vertex fn project(@location(2) corner: vec3f) -> Varyings { return Varyings(camera.view * vec4f(corner, 1), corner.xy, 1); }
@fragment fn paint(given: Varyings) -> @location(0) vec4f {
  let lit = textureSampleCompare(shadows, nearer, given.uv, 0.5);
  return lookUp(map, smoothly, given.uv) * camera.gain * gain * lit;
}
@compute @workgroup_size(width, 2) fn step() { atomicAdd(&counts[0], 1); textureStore(picture, vec2u(), textureLoad(map, vec2u(), 0)); }`;

describe('a whole module', () => {
  test('keeps its declarations and its names', () => {
    const { code } = build(SCENE);
    validateWithNaga(code);
    for (const line of [
      '@size(32) gain: f32,',
      '@align(32) tint: vec3f,',
      '@builtin(position) @invariant place: vec4f,',
      '@location(3) @interpolate(linear, centroid) uv: vec2f,',
      '@group(2) @binding(5) var smoothly: sampler;',
      '@group(3) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;',
      '@group(3) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;',
      '@id(4) override gain: f32 = 1.5;',
      '@vertex fn project(@location(2) corner: vec3f) -> Varyings {',
      'let lit = textureSampleCompare(shadows, nearer, given.uv, 0.5);',
      '@compute @workgroup_size(width, 2, 1) fn step() {',
    ])
      expect(code).toContain(line);
  });

  test('is described by the reflection', () => {
    const { reflection } = build(SCENE);
    expect(reflection).toMatchObject({
      entryPoints: [
        { name: 'project', stage: 'vertex' },
        { name: 'paint', stage: 'fragment' },
        { name: 'step', stage: 'compute' },
      ],
      attributes: [{ name: 'corner', type: 'vec3<f32>', location: 2, emittedType: 'vec3f' }],
      overrides: [
        { name: 'gain', type: 'f32', id: 4, value: 1.5 },
        { name: 'width', type: 'u32', value: 8 },
      ],
      buffers: [
        { name: 'camera', kind: 'uniform', group: 0, binding: 2, size: 128, stages: ['vertex', 'fragment'] },
        { name: 'counts', kind: 'storage', readOnly: false, stages: ['compute'] },
        { name: 'unused', readOnly: true, group: 3, binding: 9, stages: [] },
      ],
      samplers: [
        { textureName: 'shadows', samplerName: 'nearer', samplerType: 'sampler_comparison' },
        { textureName: 'map', group: 1, textureBinding: 0, samplerGroup: 2, samplerBinding: 5, stages: ['fragment'] },
        { name: 'map', stages: ['compute'] },
      ],
      images: [{ name: 'picture', access: 'write', group: 3, binding: 1 }],
    });
    expect(reflection.workgroupSize).toBeUndefined();
    const { bytes } = encodeUniforms(reflection, { 'camera.tint': [1, 2, 3] }).buffers[0];
    expect([...new Float32Array(bytes, 96, 3)]).toEqual([1, 2, 3]);
    expect(bindGroupLayouts(reflection).map(({ entries }) => entries.map(({ binding }) => binding))).toEqual([
      [2],
      [1, 2, 0],
      [5],
      [0, 1],
    ]);
    expect(bindGroupLayouts(reflection)[1].entries[2]).toMatchObject({
      visibility: 6,
      texture: { sampleType: 'float' },
    });
  });

  test('stays whole when a stage is asked for, which narrows the reflection', () => {
    const { code, reflection } = build(SCENE, { stage: 'vertex' });
    expect(code).toBe(build(SCENE).code);
    expect(reflection.entryPoints).toMatchObject([{ name: 'project' }]);
    expect(reflection.samplers).toEqual([]);
    expect(errorOf(SCENE, { entryPoint: 'pain' })).toMatch(/no entry point 'pain'; the source has 'project'/);
  });

  test('is each stage of a linked program', () => {
    const sources = ['vertex', 'fragment'].map((stage) => ({ source: SCENE, language: 'wgsl', stage }));
    const { vertex, fragment, compute, reflection } = link(sources, { target: 'webgpu' });
    expect([vertex.code, compute]).toEqual([fragment.code, undefined]);
    expect(reflection.buffers[0].stages).toEqual(['vertex', 'fragment']);
    expect(reflection.uniforms).toHaveLength(3);
  });

  test('without entry points keeps its functions, and as a library those that it exports', () => {
    const source = 'fn twice(x: ptr<function, f32>) { *x *= 2; } fn other() {} fn outer() { var x = 1.0; twice(&x); }';
    expect(build(source).code).toContain('fn other()');
    const { code } = build(source, { exports: ['outer'] });
    expect(code).toMatch(/^fn outer\(\).*twice\(&x\).*ptr<function, f32>/s);
    expect(code).not.toContain('other');
  });

  test('keeps the names that a host uses when it is minified', () => {
    const { code } = build(`${SCENE} @compute @workgroup_size(1) fn größe_α() {}`, { minify: true });
    validateWithNaga(code);
    for (const part of ['fn step(', 'fn größe_α(', 'override width']) expect(code).toContain(part);
    expect(code).not.toContain('lookUp');
  });

  test('is not held to the default limits of a device', () => {
    const { code } = build(`var<workgroup> tile: array<vec4f, 4096>;
      @group(7) @binding(0) var<storage, read_write> cells: array<u32, 4000000>;
      @compute @workgroup_size(1024) fn main() { cells[1] = u32(tile[0].x); }`);
    expect(code).toContain('array<u32, 4000000>');
  });

  test('does not let a local hide a function once its block is gone', () => {
    validateWithNaga(build('fn f(x: f32) -> f32 { { var ldexp = x; } return ldexp(x, 2); }').code);
  });

  test('is refused if a name that must stay hides what a lowering needs', () => {
    const source = (type) => `@group(0) @binding(0) var<storage, read_write> x: ${type};
      @compute @workgroup_size(1) fn select() { x = x * x; }`;
    expect(build(source('f32')).code).toContain('fn select()');
    expect(errorOf(source('f64'))).toBe("the output needs WGSL's own 'select', which this name hides; rename it");
  });
});

describe('the option overrides', () => {
  const SIZED = `@id(3) override side: i32; override area = side * side; override scale = 1.0 / f32(area);
    var<workgroup> tile: array<f32, area + 1>;
    @compute @workgroup_size(side, side) fn main() { tile[0] = scale; }`;

  test('fixes what it names, and leaves the others to the pipeline', () => {
    const { code, reflection } = build(SIZED, { overrides: { 3: 4 } });
    expect(code).not.toContain('side');
    expect(code).toContain('override area: i32 = 16;');
    expect(code).toContain('array<f32, area + 1>');
    expect(reflection.workgroupSize).toEqual([4, 4, 1]);
    expect(reflection.overrides[0]).toEqual({ name: 'side', type: 'i32', id: 3, value: 4, fixed: true });
  });

  test('and the defaults settle everything on another target', () => {
    const { code, reflection } = build(SIZED, { target: 'essl310', overrides: { side: 4 } });
    expect(code).toContain('shared float tile[17];');
    expect(reflection.overrides.map(({ value }) => value)).toEqual([4, 16, 1 / 16]);
  });

  test.each([
    [{}, /'side' has no default/],
    [{ side: 2 ** 31 }, /sets 'side' to 2147483648, which its type cannot hold/],
    [{ side: '4' }, /which its type cannot hold/],
    [{ side: -2 }, /makes a workgroup's size -2/],
    [{ side: 1, area: -1 }, /makes an array's length 0/],
    [{ side: 1, area: 0 }, /no finite number/],
  ])('refuses %o', (overrides, message) => {
    expect(errorOf(SIZED, { target: 'essl310', overrides })).toMatch(message);
  });

  test('warns of a name that matches nothing, and of a 64-bit override that it leaves out', () => {
    expect(build(SIZED, { overrides: { sid: 1 } }).warnings[0].message).toMatch(/did you mean 'side'/);
    const wide = 'override seed: u64 = 5; fn f() -> u64 { return seed; }';
    expect(build(wide).warnings[0].message).toMatch(/'seed' needs, so a pipeline cannot set it/);
    const { code, warnings } = build(wide, { overrides: { seed: (7n << 32n) + 1n } });
    expect([warnings, code]).toEqual([[], expect.stringContaining('vec2u(1u, 7u)')]);
  });
});

describe('64-bit types', () => {
  test('have the places that the host helpers use', () => {
    const { reflection } = build(`struct Body { place: vec3<f64>, id: i64 }
      @group(0) @binding(0) var<storage> bodies: array<Body>;`);
    const bytes = encodeBuffer(reflection, 'bodies', {
      'bodies[].place': [1, 2, 3, 4, 5, 0.1],
      'bodies[].id': [-1n, 2n],
    });
    expect([bytes.byteLength, new Float64Array(bytes)[6], new BigInt64Array(bytes)[3]]).toEqual([64, 0.1, -1n]);
    expect([...decodeBuffer(reflection, 'bodies', bytes)['bodies[].id']]).toEqual([-1n, 2n]);
  });

  test('cannot share the second location of a long attribute', () => {
    const source = `@vertex fn main(@location(0) far: vec3<f64>, @location(1) near: f32) -> @builtin(position) vec4f { return vec4f(); }`;
    expect(errorOf(source)).toMatch(/'far' .* takes location 1 too; move 'near'/);
  });

  test('need one more binding if doubles are fast', () => {
    const { code, reflection, warnings } = build(
      '@group(0) @binding(0) var<storage, read_write> x: f64; @compute @workgroup_size(1) fn main() { x *= x; }',
      { doubles: 'fast' },
    );
    validateWithNaga(code);
    expect(reflection.buffers[1]).toMatchObject({ name: 'hiddenZero_', group: 0, binding: 1, stages: ['compute'] });
    expect(warnings[0].message).toContain('group 0, binding 1');
  });
});
