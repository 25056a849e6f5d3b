import { describe, expect, test } from 'vitest';
import { check } from '../../src/compiler/index.ts';
import { build, messages } from './support.ts';

const OUT = 'layout(location = 0) out vec4 color;\n';

describe('without the preset, an error names it for', () => {
  test.each([
    ['push constants', 'fragment', 'layout(push_constant) uniform P { float x; };'],
    ['gl_VertexIndex', 'vertex', 'void f() { gl_Position = vec4(gl_VertexIndex); }'],
    ['gl_InstanceIndex', 'vertex', 'void f() { gl_Position = vec4(gl_InstanceIndex); }'],
    ['a separate texture', 'fragment', 'uniform texture2D image;'],
    ['a separate sampler', 'fragment', 'uniform sampler smoothly;'],
    ['a subpass input', 'fragment', 'layout(input_attachment_index = 0) uniform subpassInput below;'],
    ['a specialization constant', 'fragment', 'layout(constant_id = 0) const int N = 1;'],
    ['local_size_x_id', 'compute', 'layout(local_size_x_id = 0) in;'],
    ['an attribute', 'fragment', 'void f() { [[unroll]] for (int i = 0; i < 2; i++) {} }'],
    ['scalar layout', 'fragment', 'layout(scalar) uniform U { vec3 x; };'],
    ['nonuniformEXT', 'fragment', 'int f(int i) { return nonuniformEXT(i); }'],
    ['debugPrintfEXT', 'fragment', 'void f() { debugPrintfEXT("x"); }'],
  ])('%s', (_, stage, text) => {
    const errors = check(`#version 450\n${text}`, { stage }).filter(({ severity }) => severity === 'error');
    expect(errors[0].message).toMatch(/preset.*'vulkan'/);
  });
});

test('without the preset, `set` in a vertex shader warns of the depth range', () => {
  const text = 'layout(set = 0, binding = 0) uniform U { vec4 place; }; void main() { gl_Position = place; }';
  expect(messages('vertex', text, { preset: undefined })).toEqual([expect.stringMatching(/^warning: .*preset/)]);
  expect(messages('vertex', text)).toEqual([]);
});

describe('specialization constants', () => {
  const text = `layout(constant_id = 4) const float GAIN = 2.0; layout(constant_id = 9) const int COUNT = 3;
    ${OUT}void main() { float taps[COUNT]; taps[0] = GAIN; color = vec4(taps[0], taps.length(), 0, 1); }`;
  const listed = ({ reflection }) => reflection.overrides.map(({ name, id }) => [name, id]);

  test('become overrides with the same id, unless WGSL needs their value', () => {
    const shader = build('fragment', text);
    expect(shader.code).toContain('@id(4) override GAIN: f32 = 2.0;');
    expect(shader.code).not.toContain('@id(9)');
    expect(listed(shader)).toEqual([
      ['GAIN', 4],
      ['COUNT', 9],
    ]);
  });

  test.each(['webgpu', 'webgl2'])('are folded on %s when `overrides` sets them, by name or id', (target) => {
    const { code } = build('fragment', text, { target, overrides: { GAIN: 0.25, 9: 5 } });
    expect(code).not.toContain('override');
    expect(code).toMatch(/0\.25[\s\S]*5\.0/);
  });
});

test('what glslang takes besides compiles, and debugPrintfEXT is dropped with a warning', () => {
  const text = `layout(binding = 0) uniform sampler2D images[2]; layout(location = 0) flat in int which;
    #extension GL_EXT_nonuniform_qualifier : require
    #extension GL_EXT_debug_printf : require
    #extension GL_EXT_control_flow_attributes : require
    ${OUT}void main() {
      [[dont_flatten]] if (which > 5) debugPrintfEXT("which is %d", which);
      color = texture(images[nonuniformEXT(which)], vec2(0.5));
    }`;
  expect(messages('fragment', text).filter((message) => !message.includes('#extension'))).toEqual([
    expect.stringMatching(/^warning: .*debugPrintfEXT is dropped/),
  ]);
  expect(build('fragment', text).code).toContain('textureSample');
});

test.each([
  ['GL_EXT_buffer_reference', 'buffer addresses'],
  ['GL_EXT_ray_query', 'ray tracing'],
  ['GL_KHR_cooperative_matrix', 'cooperative matrices'],
])('%s is an error that says what the web lacks', (extension, feature) => {
  expect(messages('fragment', `#extension ${extension} : require`)).toEqual([
    expect.stringContaining(`WebGPU and WebGL have no ${feature}`),
  ]);
});
