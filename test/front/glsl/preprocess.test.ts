import { describe, expect, test } from 'vitest';
import { Dialect } from '../../../src/front/glsl/dialect/dialect.ts';
import { Preprocessor } from '../../../src/front/glsl/preprocess/preprocessor.ts';
import { Report, SourceFile } from '../../../src/ir/diagnostics.ts';
import { printModule } from '../../../src/ir/print.ts';
import { accepted, messages, read, variable } from './support.ts';

function expand(source) {
  const report = new Report();
  const tokens = new Preprocessor(new Dialect(report, false), {}, report).run(new SourceFile(source));
  report.throwIfFailed();
  return tokens.lexemes
    .map(({ text }) => text)
    .join(' ')
    .trim();
}

const includeFrom = (files) => (path) =>
  files[path] === undefined ? undefined : { source: files[path], fileName: path };

describe('expansion', () => {
  test.each([
    ['#define A B\n#define B A\nA B', 'A B'],
    ['#define f(x) x + f(x)\nf(f(1))', '1 + f ( 1 ) + f ( 1 + f ( 1 ) )'],
    ['#define f(x) [x]\n#define g f\ng\n(1) f', '[ 1 ] f'],
    ['#define f (x) y\nf', '( x ) y'],
    ['#define f(a, b) b a\nf((1, 2), )', '( 1 , 2 )'],
    ['#define N 1\n#define cat(a, b) a ## b\n#define xcat(a, b) cat(a, b)\ncat(x, N) xcat(x, N)', 'xN x1'],
    ['#define cat(a, b, c) k a ## b ## c\ncat(, y, ) cat(<, , <)', 'k y k <<'],
    ['#define f(x) x\nf(1\n#ifdef NO\n2\n#else\n3\n#endif\n)', '1 3'],
    ['#define constructor __proto__\nconstructor toString', '__proto__ toString'],
    ['#define A 1 /* two\nlines */ 2\nA', '1 2'],
    ['#if 1 + 2 * 3 == 7 && -7 / 2 == -3 && (1 << 40) > 0x7fffffff && 010 == 8\nyes\n#endif', 'yes'],
    ['#define D defined(D)\n#if D || 1 / 0\nyes\n#elif 1 / 0\n#endif', 'yes'],
    ['#if 0\n#if junk (\n#bogus $\n#endif\n#elif 1\nb\n#else\nc\n#endif', 'b'],
    ['#version 330\n#line 20 3\n__LINE__ __FILE__ __VERSION__', '20 3 330'],
    ['#line 20\n__LINE__', '21'],
    ['#version 300 es\nGL_ES GL_FRAGMENT_PRECISION_HIGH GL_ARB_compute_shader', '1 1 GL_ARB_compute_shader'],
    ['#version 130\nGL_ARB_gpu_shader5', 'GL_ARB_gpu_shader5'],
    ['#version 130\n#extension GL_ARB_gpu_shader5 : enable\nGL_ARB_gpu_shader5', '1'],
  ])('%j', (source, expected) => expect(expand(source)).toBe(expected));

  test.each([
    ['#define A 1\n#define A 2', /another definition/],
    ['#define f(a, a) a', /different names/],
    ['#define f(a) #a', /no strings/],
    ['#define f(a) a\nf(1, 2)', /takes 1 arguments, not 2/],
    ['#define f(a) a ## +\nf(x)', /'x\+', which is not one token/],
    ['#if 1', /never ends/],
    ['#if 1\n#else\n#elif 1\n#endif', /cannot follow '#else'/],
    ['#if 1 / 0\n#endif', /divides by zero/],
    ['#version 300 es\n#if NOPE\n#endif', /'NOPE' is not defined/],
    ['#version 300', /#version 300 es/],
    ['#extension GL_NV_nothing : require', /does not have the extension GL_NV_nothing/],
    ['#error stop here', /#error stop here/],
    ['/* open', /comment never ends/],
  ])('%j is an error', (source, message) => expect(messages(source)).toEqual([expect.stringMatching(message)]));

  test('the defines option takes parameters too', () => {
    const module = accepted('uniform float a[TWICE(N)];', { defines: { N: '3', 'TWICE(x)': '(2 * x)' } });
    expect(variable(module, 'a').type.name).toBe('float[6]');
  });
});

describe('#include', () => {
  test('an error points into the included file, and the includer goes on with its own lines', () => {
    const include = includeFrom({ 'lib.glsl': '\n\nfloat a = b;' });
    expect(read('#include "lib.glsl"\nfloat c = d;', { include, fileName: 'main.frag' }).errors).toMatchObject([
      { fileName: 'lib.glsl', line: 3, column: 11 },
      { fileName: 'main.frag', line: 2, column: 11 },
    ]);
  });

  test('a guard or #pragma once ends a cycle', () => {
    const include = includeFrom({
      a: '#pragma once\n#include <b>\nfloat a;',
      b: '#ifndef B\n#define B\n#include "b"\n#include "a"\nfloat b;\n#endif',
    });
    expect(accepted('#include "a"\n#include "a"', { include }).variables.map(({ name }) => name)).toEqual(['b', 'a']);
  });

  test('a cycle and a missing file are named', () => {
    const include = includeFrom({ a: '#include "b"', b: '#include "a"' });
    expect(messages('#include "a"', { include })[0]).toMatch('a -> b -> a');
    expect(messages('#include "c"', { include })[0]).toMatch("cannot find 'c'");
  });

  test('#line moves messages', () => {
    const { errors } = read('#version 330\n#line 100 "made.glsl"\n\nfloat a = b;');
    expect(errors).toMatchObject([{ fileName: 'made.glsl', line: 101, sourceLine: 'float a = b;' }]);
  });
});

describe('files as they are saved', () => {
  const clean = '#version 130\n#define HALF(x) (x * 0.5)\nin vec4 tint;\nvoid main() { gl_FragColor = HALF(tint); }\n';

  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${clean}`],
    ['no final newline', `${clean}#pragma debug(off)`],
    ['tabs', clean.replaceAll(' ', '\t')],
    ['non-ASCII comments', `// größe 色\n${clean}/* 🎨 */`],
    ['continuations', clean.replace('(x) ', '(x) \\\r\n').replace('tint;', 'ti\\\nnt;')],
    ['blanks after a continuation', clean.replace('(x) ', '(x) \\  \n')],
  ])('%s', (_, saved) => expect(printModule(accepted(saved))).toBe(printModule(accepted(clean))));

  test('places after a continuation are those in the file', () => {
    expect(read('float \\\n a = \\\n  b;').errors).toMatchObject([{ line: 3, column: 3 }]);
  });

  test('a comment that swallows the next line gets a warning', () => {
    const { module, warnings } = read('// C:\\shaders\\\nfloat lost;');
    expect(module.variables).toEqual([]);
    expect(warnings).toMatchObject([{ line: 1, message: expect.stringContaining('backslash') }]);
  });
});
