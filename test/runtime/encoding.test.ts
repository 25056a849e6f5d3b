import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import {
  bindGroupLayouts,
  decodeBuffer,
  encodeBuffer,
  encodeUniforms,
  encodeVertices,
  pairStages,
  threeUniforms,
  workgroupCounts,
} from '../../src/runtime/index.ts';
import { projectRoot } from '../support/browser.ts';

const HEAD = '#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n';
const stage = (stage, text, target = 'webgpu') => compile(HEAD + text, { stage, target });

test('a page pays only for what it imports of lowbeam/runtime, which holds none of the compiler', async () => {
  const options = {
    absWorkingDir: projectRoot,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  };
  const { metafile } = await build({ ...options, entryPoints: ['src/runtime/index.ts'] });
  expect(Object.keys(metafile.inputs).filter((path) => !/^src\/(runtime|support)\//.test(path))).toEqual([]);
  const stdin = { contents: "export { encodeUniforms } from './dist/runtime.js';", resolveDir: projectRoot };
  const part = await build({ ...options, stdin });
  expect(gzipSync(part.outputFiles[0].contents, { level: 9 }).length).toBeLessThan(3000);
});

describe('encodeUniforms', () => {
  const text = `uniform double scale = 0.5lf; uniform bvec2 flags; uniform int64_t __proto__; uniform sampler2D map;
    out vec4 color; void main() { color = vec4(scale, flags, __proto__) * texture(map, vec2(0)); }`;
  const { reflection } = stage('fragment', text);
  const words = (values) => [...new Uint32Array(encodeUniforms(reflection, values).buffers[0].bytes)];

  test('takes initializers, bools and bigints, under any name', () => {
    const values = Object.fromEntries([
      ['flags', [false, 7]],
      ['__proto__', -2n],
    ]);
    expect(words(values)).toEqual([0, 0x3fe00000, 0, 0, 0, 1, 0, 0, 0xfffffffe, 0xffffffff, 0, 0]);
  });

  test.each([
    [{ scael: 1 }, "the program has no uniform 'scael'; the nearest is 'scale'"],
    [{ flags: true }, "'flags' takes 2 values, not 1"],
    [{ map: 0 }, "'map' is a sampler"],
  ])('refuses %j', (values, message) => {
    expect(() => words(values)).toThrow(message);
  });
});

describe('buffers', () => {
  const { reflection } = stage(
    'compute',
    `layout(local_size_x = 8, local_size_y = 4) in;
    struct Item { uint64_t key; float weights[2]; int tag; };
    buffer Table { double total; Item items[]; };
    layout(std140) uniform Settings { layout(row_major) mat2 turn; };
    void main() { total = turn[0][1]; }`,
  );

  test('follow std430, and take their length from the longest list', () => {
    const bytes = encodeBuffer(reflection, 'Table', {
      total: 1,
      'items[].key': [2n ** 32n + 5n],
      'items[].tag': [-1, 3],
    });
    expect([...new Int32Array(bytes)]).toEqual([0, 0x3ff00000, 5, 1, 0, 0, -1, 0, 0, 0, 0, 0, 3, 0]);
  });

  test('read back as they were written', () => {
    const values = {
      total: Math.PI,
      'items[].key': BigUint64Array.of(2n ** 64n - 1n, 1n),
      'items[].weights[]': Float32Array.of(1, 2, 3, 4),
      'items[].tag': Int32Array.of(-1, 3),
    };
    expect(decodeBuffer(reflection, 'Table', encodeBuffer(reflection, 'Table', values))).toEqual(values);
  });

  test('may be uniform blocks', () => {
    const bytes = encodeBuffer(reflection, 'Settings', { turn: [1, 2, 3, 4] });
    expect([...new Float32Array(bytes)]).toEqual([1, 3, 0, 0, 2, 4, 0, 0]);
  });

  test.each([
    ['Tabel', {}, "no block 'Tabel'; the nearest is 'Table'"],
    ['Table', { 'items.key': [] }, "no member 'items.key'; the nearest is 'items[].key'"],
    ['Table', { 'items[].weights[]': [1, 2, 3] }, 'takes 4 values, not 3'],
  ])('refuse %s with %j', (block, values, message) => {
    expect(() => encodeBuffer(reflection, block, values)).toThrow(message);
  });

  test('workgroups cover the invocations', () => {
    expect(workgroupCounts(reflection, 17, 8)).toEqual([3, 2, 1]);
  });
});

describe('vertices', () => {
  const text = `in dvec3 place; in mat2 turn; in int id;
    void main() { gl_Position = vec4(place, turn[1][1] + float(id)); }`;
  const { reflection } = stage('vertex', text);

  test('interleave, with a wide vector over two locations', () => {
    const { bytes, count, layout } = encodeVertices(reflection, { id: [-1, 2], place: [1, 2, 3, 4, 5, 0.1] });
    expect([count, layout.arrayStride]).toEqual([2, 28]);
    expect(layout.attributes.map(Object.values)).toEqual([
      [4, 0, 'sint32'],
      [0, 4, 'uint32x4'],
      [1, 20, 'uint32x2'],
    ]);
    const view = new DataView(bytes);
    expect([view.getInt32(28, true), view.getFloat64(48, true)]).toEqual([2, 0.1]);
  });

  test('must all have the same count', () => {
    expect(() => encodeVertices(reflection, { id: [1, 2], turn: [1, 2, 3, 4] })).toThrow(
      "'turn' takes 8 values, not 4",
    );
  });
});

test('bind group layouts say how each binding is used, and leave no gap in the groups', () => {
  const { reflection } = stage(
    'fragment',
    `layout(set = 1, binding = 0) readonly buffer Data { vec4 tint; };
    layout(set = 1, binding = 1) uniform sampler2DMS frame;
    layout(set = 1, binding = 2, rgba16f) uniform image2DArray trace;
    out vec4 color;
    void main() { color = tint * texelFetch(frame, ivec2(0), 1); imageStore(trace, ivec3(0), color); }`,
  );
  const entries = [
    { buffer: { type: 'read-only-storage' } },
    { texture: { sampleType: 'unfilterable-float', viewDimension: '2d', multisampled: true } },
    { storageTexture: { format: 'rgba16float', access: 'write-only', viewDimension: '2d-array' } },
  ].map((layout, binding) => ({ binding, visibility: 2, ...layout }));
  expect(bindGroupLayouts(reflection)).toEqual([{ entries: [] }, { entries }]);
});

test('pairStages refuses WGSL stages whose varyings do not meet', () => {
  const vertex = stage('vertex', 'out float a, b; void main() { a = 1.0; b = 2.0; }');
  const fragment = stage('fragment', 'in float b; out float color; void main() { color = b; }');
  expect(() => pairStages(vertex, fragment)).toThrow("'b' has a different location in each stage");
});

test('threeUniforms mirrors the declarations, and leaves out what it was not given', () => {
  const { reflection } = stage(
    'fragment',
    `struct Light { float power; uint64_t id; };
    uniform Light lights[2]; uniform dvec2 centre; uniform float gain = 2.0; uniform mat4 viewMatrix; out vec4 color;
    void main() { color = viewMatrix * vec4(centre, gain * lights[0].power, lights[1].id); }`,
    'webgl2',
  );
  expect(threeUniforms(reflection, { 'lights[1].id': 2n ** 32n, centre: [1, 2] })).toEqual({
    lights: {
      value: [
        { power: 0, id: Uint32Array.of(0, 0) },
        { power: 0, id: Uint32Array.of(0, 1) },
      ],
    },
    centre: { value: [0, 0x3ff00000, 0, 0x40000000] },
    gain: { value: 2 },
  });
});
