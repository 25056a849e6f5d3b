import { describe, expect, test } from 'vitest';
import { accepted, compute, messages, nodesOf } from './support.ts';

const COUNTER = 'int calls; int next() { return ++calls; }';

describe.each([
  [
    'order and side effects',
    [
      ['int a = one; result = vec4(a + (a = 5), a++, a, --a);', [6, 5, 6, 5]],
      ['int a[3] = int[](0, 0, 0); a[next()] += 7; result = vec4(a[0], a[1], a[2], calls);', [0, 7, 0, 1], COUNTER],
      [
        'bool a = one > 1 && next() > 0, b = one > 0 || next() > 0; result = vec4(a, b, calls, 0);',
        [0, 1, 0, 0],
        COUNTER,
      ],
      [
        'bool a = one > 0 && next() > 1, b = false || next() > 1; result = vec4(a, b, calls, 0);',
        [0, 1, 2, 0],
        COUNTER,
      ],
      [
        'float a = one > 1 ? 0.5 : next(); one > 0 ? f() : f(); result = vec4(a, calls, 0, 0);',
        [1, 2, 0, 0],
        `${COUNTER} void f() { next(); }`,
      ],
      [
        'result = vec4(first, second, calls, 0);',
        [2, 20, 2, 0],
        `${COUNTER} int first = next() + one, second = 10 * next();`,
      ],
    ],
  ],
  [
    'parameters',
    [
      ['vec4 v = vec4(1, 2, 3, 4); f(v.wy); result = v;', [1, 4, 3, 2], 'void f(inout vec2 p) { p = p.yx; }'],
      [
        'f(g); result = vec4(g, seen, 0, 0);',
        [9, 3, 0, 0],
        'int g = 3, seen; void f(inout int p) { p = 9; seen = g; }',
      ],
      ['int a = one; f(a, a++); result = vec4(a);', [11, 11, 11, 11], 'void f(inout int p, int q) { p += 10 * q; }'],
      [
        'int i = 0, a[2] = int[](0, 0); f(i, a[i]); result = vec4(i, a[0], a[1], 0);',
        [1, 5, 0, 0],
        'void f(out int p, out int q) { p = 1; q = 5; }',
      ],
      ['float x; f(x); result = vec4(x);', [3, 3, 3, 3], 'void f(out int p) { p = 3; }'],
      [
        'result = vec4(f(one), f(1.0), f(1u), f(1.0lf));',
        [1, 1, 1, 2],
        'int f(float x) { return 1; } int f(double x) { return 2; }',
      ],
      ['result = vec4(f(one), f(two), 0, 0);', [0, 4, 0, 0], 'int f(int x) { if (x > 1) return 4; }'],
    ],
  ],
  [
    'indexing and constructors',
    [
      ['vec4 v = vec4(1, 2, 3, 4); v.wzy[two] = 9; result = vec4(v.zyx.yz, v.wx[one], (v + 1)[two]);', [9, 1, 1, 4]],
      ['const int t[2][2] = {{1, 2}, {3, 4}}; result = vec4(t[one][0], t[0][one], t.length(), t[1][1]);', [3, 2, 2, 4]],
      ['mat3 m = mat3(mat2(one, 2, 3, 4)); result = vec4(m[1], m[2][2]);', [3, 4, 0, 1]],
      ['result = vec4(mat2(vec3(one, 2, 3), ivec2(4, 5)));', [1, 2, 3, 4]],
      ['mat2 m = mat2(two); m++; result = vec4(-m / 2 + matrixCompMult(m, m));', [7.5, 0.5, 0.5, 7.5]],
      [
        'mat3x2 m = outerProduct(vec2(one, 2), vec3(3, 4, 5)); result = vec4(m * vec3(0, 0, 1), (vec2(0, 1) * m).xy);',
        [5, 10, 6, 8],
      ],
      ['float a[99], b[99]; bool same = a == b; b[98] = one; result = vec4(same, a == b, a != b, 0);', [1, 0, 1, 0]],
      [
        'S s = S(one, mat2(1)); result = vec4(s == S(1, mat2(1)), s != S(1, mat2(2)), s == S(2, mat2(1)), 0);',
        [1, 1, 0, 0],
        'struct S { float x; mat2 m; };',
      ],
    ],
  ],
  [
    'control flow',
    [
      [
        'switch (two) { case 1: int x = 5; case 2: x += 3; default: result.x = x; case 7: result.y = 1; break; case 8: result.z = 1; }',
        [3, 1, 0, 0],
      ],
      ['int i = 0; do { if (++i == two) continue; result.x += i; } while (i < 3); result.y = i;', [4, 3, 0, 0]],
      ['for (int i = 0; bool more = i < 4; i += more ? two : 100) result.x++;', [2, 0, 0, 0]],
      ['int x = one; { int x = x + 1; result.x = x; } result.y = x;', [2, 1, 0, 0]],
      ['for (int i = 0; i < two; i++) { int fresh; result.x += ++fresh; }', [2, 0, 0, 0]],
    ],
  ],
  [
    'built-in functions',
    [
      [
        'int e; float w; result.x = frexp(12.0 * one, e); result.z = modf(-2.5 * one, w); result.yw = vec2(e, w);',
        [0.75, 4, -0.5, -2],
      ],
      [
        'uint c, h, l; result.x = uaddCarry(~0u, uint(two), c); umulExtended(1u << 31, 6u * one, h, l); result.yzw = vec3(c, h, l);',
        [1, 1, 3, 0],
      ],
      [
        'float x = -two; result = vec4(length(x), normalize(x), reflect(x, 1.0), faceforward(3.0, x, x));',
        [2, -1, 2, -3],
      ],
      ['result = vec4(unpackUint2x32((3ul << 32) + one), unpackInt2x32(packInt2x32(ivec2(-two, 7))));', [1, 3, -2, 7]],
      [
        'result = vec4(mix(vec2(1, 2), vec2(3, 4), greaterThan(ivec2(one, two), ivec2(1))), 0xffffffff, 017);',
        [1, 4, -1, 15],
      ],
    ],
  ],
])('%s', (_, cases) => {
  test.each(cases.map(([body, expected, declarations]) => ({ body, expected, declarations })))(
    '$body',
    ({ body, expected, declarations }) => {
      expect(compute(body, declarations)).toEqual(expected);
    },
  );
});

test('only an operand with a cost or an effect makes a branch', () => {
  const branches = (expression) =>
    nodesOf(accepted(`uniform sampler2D s; uniform vec4 v; void main() { gl_FragColor = ${expression}; }`), 'if')
      .length;
  expect(branches('v.x > 0.0 && v.y > 0.0 ? v : -v')).toBe(0);
  expect(branches('v.x > 0.0 ? texture2D(s, v.xy) : v')).toBe(1);
});

test.each([
  ['HERE(0\n)', 101],
  ['HERE(\n0)\n', 101],
  ['INDIRECT(0\n\n)', 102],
  ['PASSED(0\n)', 101],
  ['SAME(__LINE__\n)', 100],
  ['SAME(\nHERE(0\n)\n)', 102],
])('__LINE__ in %j, which starts on line 100', (call, line) => {
  const macros = `#define HERE(x) __LINE__\n#define SAME(x) x\n#define INDIRECT(x) HERE(x)\n#define PASSED(x) SAME(__LINE__)`;
  expect(compute(`\n#line 100\nresult = vec4(${call});`, macros)[0]).toBe(line);
});

describe("a function's statements are checked as they are parsed", () => {
  test('a body that never ends is one error, whatever it holds', () => {
    expect(messages('void main() { missing = 1; { int x;')).toEqual(["expected '}', but the shader ends"]);
  });

  test('the declarations after a body that is passed over are still read', () => {
    expect(messages('Unknown f() { { missing; } } float x = true;')).toEqual([
      expect.stringContaining("'Unknown' is not a type"),
      expect.stringContaining("cannot initialize 'x'"),
    ]);
  });

  test('a name means its outer declaration again once a scope ends', () => {
    expect(compute('int x = one; { int x = two; for (int x = 7; x < 8; x++); result.y = x; } result.x = x;')).toEqual([
      1, 2, 0, 0,
    ]);
  });

  test('an extension holds for the code above it', () => {
    const source = '#version 330\nvoid main() { double x; }\n#extension GL_ARB_gpu_shader_fp64 : enable';
    expect(messages(source, { lenient: true })).toEqual([]);
  });
});
