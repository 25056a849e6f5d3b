import { describe, expect, test } from 'vitest';
import { outputs, read } from './support.ts';

const ES100 = '#version 100\nprecision mediump float;\n';
const ES300 = '#version 300 es\nprecision mediump float;\n';

/** The warnings of a source that must have no errors. */
function warningsOf(source) {
  const { errors, warnings } = read(source);
  expect(errors).toEqual([]);
  return warnings.map(({ line, message }) => `${line}: ${message}`);
}

const oneWarning = (line, words) => [expect.stringMatching(new RegExp(`^${line}: .*${words}`))];

describe('what browsers accept', () => {
  test.each([
    [ES100, '#extension GL_OES_standard_derivatives : require\nfloat f() { return dFdx(1.0); }', 'comes after'],
    [ES100, 'uniform float u; float g = u > 0.0 ? sin(u) : 1.0;', 'not a constant'],
    [ES100, 'float a = 1.0; float g = a;', 'not a constant'],
    [ES300, 'void f(float) {}', 'needs a name'],
    [ES300, '#define QUOTE(x) #x', 'no strings'],
  ])('%#: is a warning', (header, source, words) => {
    expect(warningsOf(header + source)).toEqual(oneWarning(3, words));
  });

  test.each([
    `${ES300}#extension GL_EXT_conservative_depth : enable`,
    `${ES300}uniform float u; float g = u;`,
    `${ES100}varying float v; float g = v;`,
    `${ES100}float f() { return 1.0; } float g = f();`,
    `${ES100}uniform sampler2D s; vec4 g = texture2D(s, vec2(0.0));`,
    `${ES100}float a; float g = (a = 1.0);`,
    `${ES100}uniform float u; const float g = u;`,
    `${ES300}#define JOIN(x) x ##\nfloat JOIN(a);`,
  ])('%#: and what they refuse is an error', (source) => {
    expect(read(source).errors).toHaveLength(1);
  });

  test('globals are initialised in order, before main', () => {
    const source = `${ES100}uniform float u; float a = u * 2.0; vec2 b = vec2(a, a + 1.0);
      void main() { a = 0.0; gl_FragColor = vec4(b, a, u); }`;
    expect(outputs(source, {}, { uniforms: { u: 3 } }).gl_FragColor).toEqual([6, 7, 0, 3]);
  });

  test('a list of names may start with an empty declaration', () => {
    expect(warningsOf(`${ES300}float, a; float f() { return a; }`)).toEqual([]);
  });
});

describe('invalid GLSL that still compiles', () => {
  const pair = 'struct Pair { float v[2]; }; Pair a, b; ';

  test.each([
    'Pair f() { return a; }',
    'void f() { a = b; }',
    'void f() { Pair c = a; }',
    'bool f() { return a == b; }',
    'float f() { return (true ? a : b).v[0]; }',
  ])('%s in ES 1.00', (code) => {
    expect(warningsOf(ES100 + pair + code)).toEqual(oneWarning(3, 'structs that hold arrays'));
    expect(warningsOf(ES300 + pair + code)).toEqual([]);
  });

  test('textureOffset on an array of shadow maps, in ES', () => {
    const code = 'uniform mediump sampler2DArrayShadow s; float f() { return textureOffset(s, vec4(0), ivec2(1)); }';
    expect(warningsOf(ES300 + code)).toEqual(oneWarning(3, 'textureGradOffset'));
    expect(warningsOf(`#version 450\n${code}`)).toEqual([]);
  });

  test.each(['isamplerBuffer', 'usamplerBuffer'])('%s as a name', (name) => {
    expect(warningsOf(`${ES300}float ${name};`)).toEqual(oneWarning(3, 'reserved'));
    expect(warningsOf(`${ES100}float ${name};`)).toEqual([]);
  });

  test.each(['100.0', '1e2', '0x64'])('#version %s', (number) => {
    expect(warningsOf(`#version ${number}\n`)).toEqual(oneWarning(1, "'#version 100'"));
  });
});

test.each(['image1DShadow', 'image2DShadow', 'image1DArrayShadow', 'image2DArrayShadow'])(
  '%s is reserved in 1.30 and free in ES 3.00',
  (name) => {
    expect(warningsOf(`${ES300}float ${name};`)).toEqual([]);
    expect(read(`#version 130\nfloat ${name};`).errors[0].message).toContain('reserved');
  },
);

describe('a float literal that becomes a double', () => {
  const header = '#version 400\nuniform double u; double same(double x) { return x; }\n';

  test.each([
    'const double r = 6378137.123;',
    'double r = -6378137.123;',
    'double r = u * 6378137.123;',
    'double r = 2.0 * 6378137.123;',
    'double r = same(6378137.123);',
    'double r = double(6378137.123);',
    'dvec2 r = dvec2(1.0, 6378137.123);',
    'dvec2 r = vec2(1.0, 6378137.123);',
    'double r[1] = double[](6378137.123);',
  ])('%s', (code) => {
    expect(warningsOf(header + code)).toEqual(oneWarning(3, '6378137.123lf'));
  });

  test('beyond the range of floats', () => {
    expect(warningsOf(`${header}double r = 1e-60;`)).toEqual(oneWarning(3, '1e-60lf'));
  });

  test.each([
    '6378137.123lf',
    '6378137.123f',
    'float(6378137.123)',
    '0.0009765625',
    '4294967296.0',
    '0.1',
    '0.1000000000',
  ])('is silent for %s', (literal) => {
    expect(warningsOf(`${header}double r = ${literal}; float pi = 3.14159265358979;`)).toEqual([]);
  });
});
