// Compute shaders give the same buffers through lowbeam in Chromium as they do on Vulkan.

import { describe, expect, test } from 'vitest';
import { dispatch } from '../../src/execute/index.ts';
import { Random } from '../fuzz/random.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';
import { hasLavapipe, runOnBoth } from './kernels.ts';
import { build, messages } from './support.ts';

const HEAD = `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require
#define ID gl_GlobalInvocationID.x
`;

const random = new Random(5);
const bytes = (length) => Uint8Array.from({ length }, () => random.below(256));
/** The bits of normal halves from 1/32 to 32, of either sign. */
const halves = (length) =>
  Uint16Array.from({ length }, () => (random.below(2) << 15) | (0x2800 + random.below(0x2800)));

const VIEWS = `layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) writeonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Out { uint results[]; };
void main() {
  uint before = pairs[ID].y;
  words[2u * ID + 1u] += 0x100u;
  bytes[8u * ID + 4u] = uint8_t(ID);
  results[ID] = pairs[ID].y - before;
}`;

const KERNELS = {
  '256 invocations that write neighbouring bytes': [
    `layout(local_size_x = 256) in;
    layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
    layout(binding = 1) buffer Shorts { int16_t shorts[]; };
    void main() { bytes[ID + 1u] = bytes[ID + 1u] * uint8_t(3) + uint8_t(ID); shorts[ID + 1u] = int16_t(int8_t(ID)) * 300s; }`,
    { buffers: [bytes(260), new Int16Array(258).fill(-7)], workgroups: [1] },
  ],
  'blocks of a half and packed nibbles, which are not whole words': [
    `layout(local_size_x = 8) in;
    struct Block { float16_t scale; uint8_t nibbles[4]; };
    layout(binding = 0) readonly buffer In { Block blocks[]; };
    layout(binding = 1) writeonly buffer Out { f16vec2 results[]; };
    void main() {
      Block block = blocks[gl_WorkGroupID.x];
      uint8_t both = block.nibbles[ID % 4u];
      results[ID] = f16vec2(i8vec2(both & uint8_t(15), both >> 4) - int8_t(8)) * block.scale + 0.1hf;
    }`,
    { buffers: [halves(12), new Uint16Array(64)], workgroups: [4] },
  ],
  'scalar layout, push constants and specialization constants': [
    `layout(local_size_x_id = 0) in;
    layout(constant_id = 3) const int SHIFT = 1;
    layout(push_constant, scalar) uniform Push { uint step; uvec3 offset; } push;
    struct Item { uint8_t tag; uvec3 place; u16vec3 small; };
    layout(binding = 0, scalar) buffer Items { Item items[]; };
    void main() {
      [[unroll]] for (int lane = 0; lane < 3; lane++) items[ID].place[lane] += (push.step << SHIFT) + push.offset[lane];
      items[ID].small = items[ID].small.zxy + u16vec3(items[ID].tag, gl_WorkGroupSize.x, items.length());
    }`,
    { buffers: [bytes(24 * 6)], push: { step: 5, offset: [1, 2, 3] }, constants: { 0: 3, 3: 4 }, workgroups: [2] },
  ],
  'three views of one buffer': [
    VIEWS,
    { buffers: [new Uint32Array(8).fill(0x1280), new Uint32Array(4)], workgroups: [1] },
  ],
  'a return before the barriers of a sum': [
    `layout(local_size_x = 8) in;
    layout(push_constant) uniform Push { uint count; };
    layout(binding = 0) buffer Numbers { uint numbers[]; };
    shared uint16_t parts[8];
    void main() {
      if (ID >= count) return;
      uint lane = gl_LocalInvocationIndex;
      parts[lane] = uint16_t(numbers[ID]);
      for (uint reach = 4u; reach > 0u; reach >>= 1) {
        barrier();
        if (lane < reach && ID + reach < count) parts[lane] += parts[lane + reach];
      }
      barrier();
      numbers[ID] = parts[0];
    }`,
    { buffers: [new Uint32Array(bytes(64).buffer)], push: { count: 13 }, workgroups: [2] },
  ],
};

describe.skipIf(!chromiumPath || !hasLavapipe)('Chromium agrees with lavapipe on', () => {
  const browsing = useBrowser();

  test.for(Object.entries(KERNELS))('%s', async ([, [text, job]]) => {
    const { vulkan, webgpu } = await runOnBoth(browsing.page, HEAD + text, job);
    expect(vulkan).not.toEqual(job.buffers);
    expect(webgpu).toEqual(vulkan);
  });
});

describe('blocks that share a binding', () => {
  const source = HEAD + VIEWS;

  test.for([undefined, 'essl310', 'webgpu'])(
    'are one buffer under any of their names, in the executor for %s',
    (target) => {
      const [words, results] = [new Uint32Array(8).fill(0x1280), new Uint32Array(4)];
      dispatch(source, { target, preset: 'vulkan', buffers: { Bytes: words, Out: results } });
      expect([...results]).toEqual([0x80, 0x81, 0x82, 0x83]);
    },
  );

  test('are all listed, at that binding', () => {
    const { buffers } = build('compute', source.replace('#version 450', '')).reflection;
    const listed = buffers.map(({ name, group, binding, readOnly }) => [name, group, binding, readOnly]).sort();
    expect(listed).toEqual([
      ['Bytes', 0, 0, false],
      ['Out', 0, 1, false],
      ['Pairs', 0, 0, false],
      ['Words', 0, 0, false],
    ]);
  });

  test('are refused if one is a uniform block and one is not', () => {
    const text = `layout(local_size_x = 1) in; layout(binding = 2) uniform A { uint a; }; layout(binding = 2) buffer B { uint b; };
      void main() { b = a; }`;
    expect(messages('compute', text)).toEqual([
      expect.stringMatching(/^error: 'B' has the set and the binding of 'A'/),
    ]);
  });
});

test('`+=` on a writeonly member is a warning, as glslang lets it through', () => {
  const text =
    'layout(local_size_x = 1) in; layout(binding = 0) writeonly buffer B { uint b; }; void main() { b += 1u; }';
  expect(messages('compute', text)).toEqual([expect.stringMatching(/^warning: 'b' is writeonly/)]);
  expect(build('compute', text, { target: 'essl310' }).code).not.toContain('writeonly');
});
