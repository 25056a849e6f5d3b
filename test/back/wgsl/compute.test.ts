import { describe, expect, test } from 'vitest';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { build, run } from './support.ts';

const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

describe.skipIf(!chromiumPath)('compute shaders in Chromium', () => {
  const browsing = useBrowser();
  const compute = (width, text, job, options) =>
    run(browsing, build({ compute: `layout(local_size_x = ${width}) in;\n${text}` }, options), job);

  test('the built-ins, also in other functions, and the length of a run-time sized array', async () => {
    const result = await compute(
      2,
      `buffer Out { int count; uvec4 ids[]; };
      uint group() { return gl_WorkGroupID.x; }
      void main() {
        if (gl_GlobalInvocationID.x >= 3u) return;
        count = ids.length();
        ids[gl_GlobalInvocationID.x] = uvec4(group(), gl_LocalInvocationID.x, gl_NumWorkGroups.x, gl_WorkGroupSize.x);
      }`,
      { buffers: { Out: 4 }, workgroups: 2 },
    );
    expect(result).toEqual({ count: 4, 'ids[]': [0, 0, 2, 2, 0, 1, 2, 2, 1, 0, 2, 2, 0, 0, 0, 0] });
  });

  test('std430 and std140 keep their offsets', async () => {
    const members = `vec3 a; float b; mat2 m; float w[2]; bool on; bvec2 two; S s[2]; layout(row_major) mat2x3 r;`;
    const values = {
      'x.a': [1, 2, 3],
      'x.b': 4,
      'x.m': [5, 6, 7, 8],
      'x.w[]': [9, 10],
      'x.on': 1,
      'x.two': [0, 1],
      'x.s[].f': [11, 12],
      'x.s[].v': [13, 14, 15, 16],
      'x.r': [17, 18, 19, 20, 21, 22],
    };
    const named = (block) =>
      Object.fromEntries(Object.entries(values).map(([key, value]) => [block + key.slice(1), value]));
    const copies = ['a', 'b', 'm', 'w', 'on', 'two', 's', 'r'].map((name) => `to.${name} = from.${name};`).join(' ');
    const result = await compute(
      1,
      `struct S { float f; vec2 v; };
      layout(std140) buffer From { ${members} } from;
      layout(std430) buffer To { ${members} } to;
      void main() { ${copies} }`,
      { buffers: { From: named('From'), To: {} } },
    );
    expect(result).toEqual({ ...named('From'), ...named('To') });
  });

  test('padding keeps the names of a block that has explicit offsets, bools and structs', async () => {
    const program = build({
      compute: `layout(local_size_x = 1) in;
      struct Light { float power; };
      layout(std140) uniform In { bool on; layout(offset = 32) Light lights[2]; int last; };
      buffer Out { float sum; };
      void main() { sum = on ? lights[last].power : -1.0; }`,
    });
    expect(program.compute.code).toMatch(/\.lights\[\w+\.last\]\.power/);
    const uniforms = { on: true, 'lights[0].power': 2, 'lights[1].power': 3, last: 1 };
    expect(await run(browsing, program, { uniforms, buffers: { Out: {} } })).toEqual({ sum: 3 });
  });

  test('doubles and 64-bit integers in buffers', async () => {
    const result = await compute(
      2,
      `buffer Data { dvec3 scale; i64vec2 big; double items[]; };
      void main() {
        uint i = gl_LocalInvocationIndex;
        items[i] *= scale[i + 1u];
        big[i] = -big[i] * int64_t(items.length());
      }`,
      { buffers: { Data: { scale: [0, 0.1, 1e-200], big: [2n ** 40n, -3n], 'items[]': [0.7, 1e-100, 5] } } },
    );
    expect(result).toMatchObject({ big: [-3n * 2n ** 40n, 9n], 'items[]': [0.7 * 0.1, 1e-100 * 1e-200, 5] });
  });

  test('atomics on members, arrays and shared variables, mixed with plain uses', async () => {
    const result = await compute(
      16,
      `buffer Out { uint total; int least; uint bins[4]; uint winners; float plain; };
      shared uint sum;
      shared int owner;
      void main() {
        uint i = gl_LocalInvocationIndex;
        if (i == 0u) { sum = 100u; owner = -1; plain = 0.5; }
        barrier();
        atomicAdd(sum, i);
        atomicMin(least, 3 - int(i));
        atomicOr(bins[i & 3u], 1u << i);
        if (atomicCompSwap(owner, -1, int(i)) == -1) atomicAdd(winners, 1u);
        barrier();
        if (i == 0u) total = sum;
      }`,
      { buffers: { Out: {} } },
    );
    expect(result).toEqual({
      total: 220,
      least: -12,
      'bins[]': [0x1111, 0x2222, 0x4444, 0x8888],
      winners: 1,
      plain: 0.5,
    });
  });

  test('atomics inside structs and vectors, and on an array that is copied whole', async () => {
    const result = await compute(
      8,
      `struct Cell { float weight; int most; };
      buffer Out { uint copy[2]; uvec2 pair; Cell cells[]; };
      shared uint counts[2];
      shared Cell cell;
      void main() {
        uint i = gl_LocalInvocationIndex;
        if (i == 0u) { counts = uint[](10u, 20u); cell = Cell(1.5, -9); }
        barrier();
        atomicAdd(counts[i & 1u], 1u);
        atomicMax(cell.most, -int(i) - 1);
        atomicMin(cells[0].most, -int(i));
        atomicAdd(pair.y, i);
        barrier();
        if (i == 0u) { copy = counts; cells[1] = cell; }
      }`,
      { buffers: { Out: 2 } },
    );
    expect(result).toEqual({ 'copy[]': [14, 24], pair: [0, 28], 'cells[].weight': [0, 1.5], 'cells[].most': [-7, -1] });
  });

  test('each invocation stores its own lanes of one vector', async () => {
    const result = await compute(
      2,
      `buffer Out { vec4 v; };
      void main() { if (gl_LocalInvocationIndex == 0u) v.zx = vec2(3, 1); else v.yw = vec2(2, 4); }`,
      { buffers: { Out: {} } },
    );
    expect(result).toEqual({ v: [1, 2, 3, 4] });
  });

  const rotation = (before, condition) => `buffer Data { uint turns; uint items[4]; };
    uniform uint limit;
    shared uint ring[4], again;
    ${before}
    void turn() {
      uint i = gl_LocalInvocationIndex;
      ring[i] = items[i];
      barrier();
      items[i] = ring[(i + 1u) & 3u];
      memoryBarrierBuffer();
      barrier();
    }
    void main() {
      uint n;
      for (n = gl_LocalInvocationIndex; n < 1u; n++) again = 2u;
      barrier();
      for (n = 0u; ${condition}; n++) turn();
    }`;

  test.each([
    ['a uniform', '', 'n < limit', false],
    ['a built-in', '', 'n < gl_NumWorkGroups.x + 1u + gl_WorkGroupID.x', false],
    ['a function of a uniform', 'uint twice(uint x) { return x * 2u; }', 'n < twice(limit - 1u)', false],
    ['a writable buffer', '', 'n < turns', true],
    ['a shared variable', '', 'n < again', true],
    ['a global', 'uint most = limit;', 'n < most', true],
    ['a built-in in another function', 'uint most() { return gl_NumWorkGroups.x + 1u; }', 'n < most()', true],
  ])('a barrier in a loop that %s bounds', async (_, before, condition, isBroadcast) => {
    const program = build({ compute: `layout(local_size_x = 4) in;\n${rotation(before, condition)}` });
    expect(program.compute.code.includes('workgroupUniformLoad')).toBe(isBroadcast);
    const job = { uniforms: { limit: 2 }, buffers: { Data: { turns: 2, 'items[]': range(4) } } };
    expect((await run(browsing, program, job))['items[]']).toEqual([2, 3, 0, 1]);
  });

  test('barriers after a return and in a switch that memory decides, and a varying return after the last', async () => {
    const result = await compute(
      4,
      `buffer Data { int mode; uint sum; };
      shared uint parts[4];
      void main() {
        uint i = gl_LocalInvocationIndex;
        if (mode < 0) return;
        switch (mode) {
          case 1: parts[i] = i;
          case 2: barrier(); break;
          default: return;
        }
        if (i != 0u) return;
        sum = parts[0] + parts[1] + parts[2] + parts[3];
      }`,
      { buffers: { Data: { mode: 1 } } },
    );
    expect(result.sum).toBe(6);
  });

  test('storage images, in an array and through a parameter', async () => {
    const image = (...texels) => ({ format: 'r32uint', texels: Uint32Array.from(texels) });
    const result = await compute(
      1,
      `layout(r32ui) uniform uimage2D planes[2];
      layout(rgba8) readonly uniform image2DArray layers;
      layout(rgba16f) writeonly uniform image3D volume;
      uniform int which;
      buffer Out { uint read; ivec3 size; vec4 texel; };
      uint at(uimage2D plane, ivec2 place) { return imageLoad(plane, place).x; }
      void main() {
        imageStore(planes[which], ivec2(0, 1), uvec4(at(planes[0], ivec2(1, 0)) + 40u));
        imageStore(volume, ivec3(0), vec4(1));
        memoryBarrierImage();
        barrier();
        read = at(planes[which], ivec2(0, 1));
        size = imageSize(layers);
        texel = imageLoad(layers, ivec3(0, 0, 2));
      }`,
      {
        uniforms: { which: 1 },
        buffers: { Out: {} },
        textures: {
          'planes[0]': image(1, 2, 3, 4),
          'planes[1]': image(5, 6, 7, 8),
          layers: { size: [1, 1, 3], dimension: '2d-array', texels: Uint32Array.of(0, 0, 0xff00ff00) },
          volume: { size: [1, 1, 1], dimension: '3d', format: 'rgba16float', texels: new Uint16Array(4) },
        },
      },
    );
    expect(result).toEqual({ read: 42, size: [1, 1, 3], texel: [0, 1, 0, 1] });
  });

  test('arrays of blocks with a run-time index, in the sets and bindings that the source gives', async () => {
    const program = build({
      compute: `layout(local_size_x = 1) in;
      layout(binding = 3) buffer Part { float items[]; } parts[2];
      layout(std140) uniform Gain { float value; } gains[2];
      uniform int which;
      void main() { parts[which].items[0] = gains[which].value * float(parts[1 - which].items.length()); }`,
    });
    expect(program.reflection.buffers.map(({ name, binding }) => `${name} ${binding}`)).toEqual([
      'uniforms 0',
      'Part[0] 3',
      'Part[1] 4',
      'Gain[0] 1',
      'Gain[1] 2',
    ]);
    const job = { uniforms: { which: 1, 'Gain[1].value': 2 }, buffers: { 'Part[0]': 3, 'Part[1]': 1 } };
    expect((await run(browsing, program, job))['Part[].items[]']).toEqual([6]);
  });

  test('constants that WGSL would reject give what the executor gives', async () => {
    const result = await compute(
      1,
      `uniform uint u; uniform float f;
      buffer Out { uvec2 quotient; uint rest, shifted, field; float clamped, largest; vec4 special; bool differs; };
      const float huge = 1.0 / 0.0;
      float table[2] = float[](-huge, 0.0 / 0.0);
      void main() {
        quotient = uvec2(u) / uvec2(0u, 2u);
        rest = u % 0u;
        shifted = u << 33u;
        field = bitfieldExtract(~u, 28, 10);
        clamped = clamp(f, 1.0, 0.0);
        largest = 3.4028235e38;
        special = vec4(huge, table[u - 6u], table[u - 5u], f / 0.0);
        differs = special.z != f;
        if (u == 0u) for (;;) rest++;
      }`,
      { uniforms: { u: 6, f: 0.5 }, buffers: { Out: {} } },
    );
    expect(result).toEqual({
      quotient: [0xffffffff, 3],
      rest: 6,
      shifted: 12,
      field: 15,
      clamped: 0,
      largest: 2 ** 128 - 2 ** 104,
      special: [Infinity, -Infinity, Number.NaN, Infinity],
      differs: 1,
    });
  });

  test.each([false, true])('cases that run on, do-while and written parameters (minify: %s)', async (minify) => {
    const result = await compute(
      8,
      `buffer Out { int trails[]; };
      int trail(int selector) {
        int steps = 0;
        do {
          switch (selector) {
            case 0: steps = steps * 10 + 1; selector = 5;
            case 1: case 2: steps = steps * 10 + 2; if (selector == 2) continue;
            default: steps = steps * 10 + 3;
            case 3: steps = steps * 10 + 4; break;
            case 4: steps = steps * 10 + 5;
            case 5: steps = steps * 10 + 6;
          }
          steps = -steps;
        } while (selector++ == 4);
        if (selector > 0) return steps;
      }
      bool either(bool x, bool y) { return x || y; }
      void main() {
        int i = int(gl_LocalInvocationIndex);
        if (either(i < 7, i > 7)) trails[i] = trail(i);
      }`,
      { buffers: { Out: 8 } },
      { minify },
    );
    expect(result['trails[]']).toEqual([-1234, -234, 2, -4, 554, -6, -34, 0]);
  });
});
