import { describe, expect, test } from 'vitest';
import { dispatch } from '../../src/execute/index.ts';
import { makeLevel } from '../../src/execute/textures/texture.ts';

const HEADER = '#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n';

describe.for([undefined, 'essl310', 'webgpu'] as const)('target %s', (target) => {
  test('sums doubles through shared memory and barriers', () => {
    const source = `${HEADER}
      layout(local_size_x = 8) in;
      layout(std430, binding = 0) readonly buffer Terms { double terms[]; };
      layout(std430, binding = 1) buffer Sums { uint count; double sums[]; };
      shared double partial[8];
      void main() {
        uint own = gl_LocalInvocationIndex;
        partial[own] = terms[gl_GlobalInvocationID.x];
        for (uint reach = 4u; reach > 0u; reach /= 2u) {
          barrier();
          if (own < reach) partial[own] += partial[own + reach];
        }
        if (own == 0u) sums[gl_WorkGroupID.x] = partial[0];
        count = uint(terms.length());
      }`;
    const terms = Float64Array.from({ length: 16 }, (_, index) => 2 ** (-3 * index));
    const sums = new Float64Array(3);
    dispatch(source, { target, workgroups: [2], buffers: { Terms: terms, Sums: sums } });
    expect(new Uint32Array(sums.buffer)[0]).toBe(16);
    expect([...sums.slice(1)]).toEqual([terms.slice(0, 8), terms.slice(8)].map((half) => half.reduce((x, y) => x + y)));
  });

  test('lays a buffer out as the source does', () => {
    const source = `${HEADER}
      layout(local_size_x = 1) in;
      uniform uint64_t key;
      layout(std140, binding = 0) buffer Data { float weights[2]; layout(row_major) mat2 m; bool flag; uint64_t hash; };
      void main() { weights[1] = 1.0; m[1][0] = 2.0; flag = !flag; hash = key * key; }`;
    const bytes = new DataView(new ArrayBuffer(80));
    dispatch(source, { target, uniforms: { key: 0x1_0000_0003n }, buffers: { Data: bytes } });
    const fields = [bytes.getFloat32(16, true), bytes.getFloat32(36, true), bytes.getUint32(64, true)];
    expect([...fields, bytes.getBigUint64(72, true)]).toEqual([1, 2, 1, 0x6_0000_0009n]);
  });

  test('runs atomics one invocation at a time', () => {
    const source = `${HEADER}
      layout(local_size_x = 4, local_size_y = 2) in;
      layout(std430, binding = 0) buffer Counters { uint next; int least; uint winner; uint tickets; };
      void main() {
        atomicOr(tickets, 1u << atomicAdd(next, 1u));
        atomicMin(least, -int(gl_GlobalInvocationID.y));
        atomicCompSwap(winner, 0u, gl_NumWorkGroups.y + 5u);
      }`;
    const counters = new Int32Array(4);
    dispatch(source, { target, workgroups: [1, 2], buffers: { Counters: counters } });
    expect([...counters]).toEqual([16, -3, 7, 0xffff]);
  });

  test('stores into an image with the precision of its format', () => {
    const source = `${HEADER}
      layout(local_size_x = 3) in;
      layout(rgba8, binding = 0) writeonly uniform image2D picture;
      void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(0.3, 2, -1, imageSize(picture).x == 2)); }`;
    const picture = { levels: [makeLevel([2, 1], () => [0, 0, 0, 0])] };
    dispatch(source, { target, textures: { picture } });
    expect([...picture.levels[0].texels]).toEqual([77 / 255, 1, 0, 1, 77 / 255, 1, 0, 1]);
  });
});

const FILL = `${HEADER} layout(local_size_x = 4) in; buffer Data { uint words[]; };
  void main() { words[gl_LocalInvocationIndex] = words[9] + 1u; }`;

test('nothing past the end of a buffer is read or written', () => {
  const words = new Uint32Array(10).fill(7);
  dispatch(FILL, { buffers: { Data: words.subarray(0, 2) } });
  expect([...words.slice(0, 4)]).toEqual([1, 1, 7, 7]);
});

test('a signed normalised image keeps only the channels of its format', () => {
  const source = `#version 430
    layout(local_size_x = 1) in;
    layout(r8_snorm, binding = 0) writeonly uniform image2D picture;
    void main() { imageStore(picture, ivec2(0), vec4(-1)); }`;
  const picture = { levels: [makeLevel([1, 1], () => [0, 0, 0, 0])] };
  dispatch(source, { textures: { picture } });
  expect([...picture.levels[0].texels]).toEqual([-1, 0, 0, 1]);
});

test('a block without bytes is named', () => {
  expect(() => dispatch(FILL)).toThrow("the storage block 'Data' has no bytes");
});
