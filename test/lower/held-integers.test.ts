// Integers on the targets that hold them in floats: what compiles, to which values, and with which warnings.

import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { runOnce } from '../support/assembly.ts';

const shader = (expression, statements = '') => `#version 130
uniform int i, j; uniform uint u, v; out vec4 color;
void main() { ${statements}
  color = vec4(${expression});
}`;

/** R300's fragment floats have 17 significant bits. */
describe.each([
  ['webgl1', 24],
  ['arb', 24],
  ['r300', 17],
  ['r500', 24],
])('on %s', (target, bits) => {
  const [largest, mixed] = [2 ** bits - 1, 0x123456 >> (24 - bits)];
  const INTS = [0, 1, 23, -1, -23, mixed, -mixed, largest, -largest - 1];
  const UINTS = INTS.filter((value) => value >= 0);
  const run = (expression, uniforms) =>
    runOnce(shader(expression), uniforms, { target }, 'fragment').map((lane) => lane + 0);
  const warnings = (...parts) =>
    compile(shader(...parts), { target, stage: 'fragment' }).warnings.filter(({ message }) => /differs/.test(message));

  test.each([
    ['i & ~3, ~255 & i, i & -6, i & 0xff0000', (i) => [i & ~3, i & ~255, i & -6, i & 0xff0000]],
    ['i | ~3, i | -256, i ^ -4, i ^ ~0', (i) => [i | ~3, i | -256, i ^ -4, ~i]],
    ['i & ivec4(1, ~3, 0, 0x5a)', (i) => [i & 1, i & ~3, 0, i & 0x5a]],
    ['i | ivec4(1, ~3, 0, 0x5a)', (i) => [i | 1, i | ~3, i, i | 0x5a]],
    ['ivec4(-1, ~3, 0, 0x5a) ^ i', (i) => [~i, i ^ ~3, i, i ^ 0x5a]],
    ['ivec4(i) >> ivec4(16, 8, 0, 31) & 255', (i) => [16, 8, 0, 31].map((count) => (i >> count) & 255)],
    ['ivec4(i & 255) << ivec4(16, 8, 0, 1)', (i) => [16, 8, 0, 1].map((count) => (i & 255) << count)],
  ])('%s is exact, with no warning', (expression, expected) => {
    for (const i of INTS) expect(run(expression, { i }), `i = ${i}`).toEqual(expected(i));
    expect(warnings(expression)).toEqual([]);
  });

  test('a uint takes a mask of any size', () => {
    for (const u of UINTS) {
      const lanes = run('u & ~3u, u & 0xffffff00u, u & 0x7fffffffu, u & 0x80000001u', { u });
      expect(lanes).toEqual([u & ~3, u & ~255, u, u & 1]);
    }
  });

  test('uints come from ints, and are subtracted', () => {
    expect(run('uint(i), u - v, uvec2(i, j) - 1u', { i: 3, j: largest, u: 9, v: 2 })).toEqual([3, 7, 2, largest - 1]);
  });

  test('a uint that has gone below zero still adds, masks and converts to int', () => {
    const lanes = run('u - v + 10u, (u - v) & 7u, int(u - v), uint(i) * 2u + 9u', { i: -4, u: 2, v: 5 });
    expect(lanes).toEqual([7, 5, -3, 1]);
  });

  test.each([
    ['uint(i)', '', 'uint(int) differs for a negative number', 16],
    ['uvec4(ivec4(i))', '', 'uvec4(ivec4) differs for a negative number', 16],
    ['u - v', '', "'-' of uint and uint differs for a result below zero", 18],
    ['i & 0x7fffffff', '', "'&' of int and int differs for numbers beyond", 18],
    ['uint(n)', 'int n = 0; for (int k = 0; k < 3; k++) if (i > k) n--;', 'uint(int) differs', 16],
  ])('%s warns where it stands', (expression, statements, words, column) => {
    expect(warnings(expression, statements)).toMatchObject([
      { line: 4, column, message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    ['uint(max(i, 0)), uint(abs(i)), uint(i & 7), uint(clamp(i, 1, 5))', ''],
    ['max(u, 1u) - 1u, 7u - (u & 7u), u & ~3u, 9u - u % 10u', ''],
    ['sum', 'uint sum = 0u; for (int k = 0; k < 3; k++) sum += uint(k) * u;'],
  ])('%s cannot wrap, so it has no warning', (expression, statements) => {
    expect(warnings(expression, statements)).toEqual([]);
  });

  test.each(['i & j', 'i << j', 'i << 17', 'i >> 32', 'u | ~3u', 'u + 0xffffffffu', '~u', '-u'])(
    '%s is refused',
    (expression) => {
      expect(() => run(expression, {})).toThrow(/error: .* (no true integers|keeps integers in floats)/);
    },
  );
});

test('a target with integers has nothing to warn of', () => {
  const source = shader('uint(i), u - v, -u, i & 0x7fffffff');
  expect(compile(source, { target: 'webgl2', stage: 'fragment' }).warnings).toEqual([]);
});
