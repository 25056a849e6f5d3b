import { expect, test } from 'vitest';
import { check } from '../../../src/index.ts';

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
