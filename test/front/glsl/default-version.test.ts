import { describe, expect, test } from 'vitest';
import { check, compile, link } from '../../../src/compiler/index.ts';

const messages = (source) => check(source, { stage: 'fragment' }).map(({ message }) => message);
const expecting = (version) => `\n#if __VERSION__ != ${version}\n#error wrong version\n#endif\n`;

test('a shader as WebGL takes it, with no #version, is GLSL ES 1.00', () => {
  const source = `#extension GL_OES_standard_derivatives : require
    precision mediump float; varying lowp vec2 uv;
    void main() { gl_FragColor = vec4(dFdx(uv), gl_PointCoord); }`;
  expect(messages(source + expecting(100))).toEqual([]);
});

test.each([
  '/*\nprecision mediump float;\n*/ void main() {}',
  '#ifdef GL_ES\nprecision mediump float;\n#endif\nvoid main() { gl_FragColor = gl_Color; }',
])('any other is GLSL 1.10: %#', (source) => {
  expect(messages(source + expecting(110))).toEqual([]);
});

describe('what fails as GLSL 1.10 is read again as ES 1.00', () => {
  const preamble = (...macros) => `#ifdef GL_ES\n${macros.map((macro) => `#define ${macro}\n`).join('')}#endif\n`;
  const vertex = `${preamble('in attribute', 'out varying')}precision highp float;
    in vec2 corner; out vec2 uv;
    void main() { uv = corner; gl_Position = vec4(corner, 0.0, 1.0); }`;
  const fragment = `${preamble('in varying', 'tint gl_FragColor', 'texture texture2D')}precision mediump float;
    in vec2 uv; uniform sampler2D image;
    void main() { tint = texture(image, uv); }`;
  const stages = (first, second) => [
    { source: first, stage: 'vertex' },
    { source: second, stage: 'fragment' },
  ];

  test.each(['webgl1', 'webgl2', 'webgpu'])('macros under GL_ES, for %s', (target) => {
    const { reflection, warnings } = link(stages(vertex, fragment), { target });
    expect([reflection.attributes[0].name, reflection.samplers[0].name, warnings]).toEqual(['corner', 'image', []]);
  });

  test.each([
    'attribute highp vec4 corner; void main() { gl_Position = corner; }',
    'attribute vec4 corner; const float k = sqrt(2.0); void main() { gl_Position = corner * k; }',
    'attribute vec4 corner; uniform mat4 m; void main() { gl_Position = vec4(mat3(m) * corner.xyz, 1.0); }',
  ])('%s', (source) => {
    expect(check(source, { stage: 'vertex', target: 'webgl2' })).toEqual([]);
  });

  test('a library with precision qualifiers', () => {
    const source = 'highp float twice(highp float x) { return 2.0 * x; }';
    expect(compile(source, { target: 'webgl2', exports: ['twice'] }).code).toContain('twice(');
  });

  test('the stages change together, so their precisions agree', () => {
    const portable = `#ifdef GL_ES\nprecision mediump float;\n#endif
      uniform vec4 shared; void main() { gl_Position = shared; }`;
    const onlyEs = 'precision mediump float; uniform vec4 shared; void main() { gl_FragColor = shared; }';
    expect(link(stages(portable, onlyEs), { target: 'webgl2' }).vertex.code).toContain('uniform mediump vec4');
  });

  test('a mistake is reported in the language that the shader is written in', () => {
    expect(messages(fragment.replace('image, uv', 'image, st'))).toEqual([
      expect.stringContaining("'st' is not declared"),
    ]);
    expect(messages('uniform float x; void main() { gl_FragColor = gl_Color * (1 % 2); }')[0]).toContain('GLSL 1.10');
  });
});

describe('defaultVersion', () => {
  const version = (defaultVersion, source) => check(source, { stage: 'fragment', defaultVersion });

  test.each([
    [100, 100],
    ['300 es', 300],
    [300, 300],
    ['150 compatibility', 150],
    ['330', 330],
  ])('%s', (option, number) => {
    expect(version(option, expecting(number))).toEqual([]);
  });

  test("gives way to the source's own", () => {
    expect(version(100, `#version 330${expecting(330)}`)).toEqual([]);
  });

  test('ends the guessing', () => {
    expect(version(110, 'precision mediump float; void main() {}')[0].message).toContain('GLSL 1.10 does not have');
  });

  test.each([200, '330 es', 'es', ''])("refuses '%s'", (option) => {
    expect(version(option, '')[0].message).toContain('`defaultVersion` cannot be');
  });
});
