// Corners of the language that the generator does not write.

import { describe, expect, test } from 'vitest';
import { check } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { build } from '../back/wgsl/support.ts';

/** Each has globals, a body that sets the bytes of `r`, and their values. `one` is a uniform. */
const CORNERS = {
  'a variable declared in an earlier case': [
    '',
    'switch (one) { case 0: int k = 3; case 1: k = 7; r.x = k; default: r.y = k + 1; }',
    [7, 8],
  ],
  'a declaration as a condition': [
    '',
    'int i = 0; while (bool more = i < 3 * one) { i++; r.x += float(more); }',
    [3, 0],
  ],
  'a matrix multiplied by itself in place': ['', 'mat2 m = mat2(one, 2, 3, 4); m *= m; r = m[0];', [7, 10]],
  'an array built from its own elements': [
    '',
    'float a[2] = float[](one, 3); a = float[](a[1], a[0]); r = vec2(a[0], a[1]);',
    [3, 1],
  ],
  'an index that the assignment overwrites': [
    'struct S { int i; float a[2]; };',
    'S s[2]; s[one] = S(1, float[](5, 6)); s[s[0].i] = s[one]; r = vec2(s[0].a[0], s[0].a[1]);',
    [5, 6],
  ],
  'an argument that the callee changes under another name': [
    'float g[2]; float f(float a[2]) { g[0] = 7.0; return a[0]; }',
    'g[0] = one; r = vec2(f(g), g[0]);',
    [1, 7],
  ],
  'an unused 64-bit member on a machine without integers': [
    'struct S { float used; dvec2 unused; }; uniform S s = S(3.0, dvec2(1.5)); S same(S given) { return given; }',
    'r.x = same(s).used;',
    [3, 0],
  ],
};

describe.each([undefined, 'webgl2', 'webgl1', 'webgpu', 'tgsi', 'r500'])('on %s', (target) => {
  test.each(Object.entries(CORNERS))('%s', (_, [globals, body, [x, y]]) => {
    const text = `[require]\nSIZE 1 1\n[vertex shader passthrough]\n[fragment shader]
      #version 450
      uniform int one = 1; out vec4 colour; ${globals}
      void main() { vec2 r = vec2(0); ${body} colour = vec4(r / 255.0, 0, 0); }
      \n[test]\ntolerance 0.001 0.001 0.001 0.001\ndraw rect -1 -1 2 2\nprobe rgba 0 0 ${x / 255} ${y / 255} 0 0`;
    expect(runShaderTest(text, { target })).toEqual({ outcome: 'pass' });
  });
});

test.each([
  ['image_size', { target: 'webgl1' }, 'texture2DRect(image, vec2(1))'],
  ['targetHeight_', { target: 'webgpu' }, 'gl_FragCoord'],
  ['hiddenZero_', { target: 'webgl2', doubles: 'fast' }, 'vec4(wide * wide)'],
])('a uniform called %s is not taken for the one that lowbeam adds', (name, options, value) => {
  const source = `#version 400 compatibility\nuniform sampler2DRect image; uniform double wide;\nuniform vec4 ${name};
    void main() { gl_FragColor = ${value} + ${name}; }`;
  expect(check(source, options).at(-1)).toMatchObject({ line: 3, message: expect.stringContaining('rename yours') });
});

test('a struct that both stages share keeps one type when it is read from a raw buffer', () => {
  const shared = 'struct Light { float weights[2]; }; uniform Light loose;';
  const { fragment } = build({
    vertex: `${shared} void main() { gl_Position = vec4(loose.weights[0]); }`,
    fragment: `${shared} uniform Block { Light held; }; uniform int i; out float colour;
      void main() { Light both[2] = Light[](loose, held); colour = both[i].weights[1]; }`,
  });
  expect(fragment.code.match(/struct Light/g)).toHaveLength(1);
});
