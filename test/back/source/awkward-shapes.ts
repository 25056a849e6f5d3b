// Valid shaders whose plain translation a browser would refuse, hang on or crash on, with the bytes that they must draw.

import { times } from '../../fuzz/random.ts';

const DISCARDED = [0, 0, 0, 0];
const chain = (count, link) => times(count, link).join('');

/** Each has globals, the body of a function that gives the four bytes, those bytes, and uniforms. `one` is 1. */
const cases = (rows) =>
  rows.map(([name, globals, body, expected, values = {}]) => ({
    name,
    expected,
    values,
    source: `uniform int one = 1; out vec4 color;\n${globals}\nvec4 run() { ${body} }\nvoid main() { color = run() / 255.0; }`,
  }));

const discarding = (name, globals, loop) => [name, globals, `${loop} return vec4(9);`, DISCARDED];

export const discards = cases([
  discarding('a bound that is stepped over', '', 'for (int i = 0; i != 7; i += 2) if (i > one) discard;'),
  discarding(
    'a far bound',
    '',
    'for (int i = 0; i < 16000000; i++) for (int j = 0; j < 9999; j++) if (i > one) discard;',
  ),
  discarding('a counter that runs away', '', 'for (int i = 0; i < 7; i--) if (-i > one) discard;'),
  discarding('a float that stalls', '', 'for (float x = 1e8; x < 1.0001e8; x += 1.0) if (one > 0) discard;'),
  discarding(
    'a discard in a callee',
    'void stop(int i) { if (i > one) discard; }',
    'for (int i = 0; i != 7; i += 2) stop(i);',
  ),
  discarding(
    'short loops that nest through calls',
    `float sum; void a() { for (int i = 0; i < 999; i++) sum += sin(sum + 1.0); }
     void b() { for (int i = 0; i < 999; i++) a(); } void c() { for (int i = 0; i < 999; i++) b(); }`,
    'for (int i = 0; i < 999; i++) { if (one > 0) discard; c(); } if (sum > 0.0) return vec4(1);',
  ),
  [
    'a loop that no discard meets takes all its turns',
    '',
    'int n = 0; for (int i = 0; i < 20000; i++) { if (one == 0) discard; n += one; } return vec4(n / 100);',
    [200, 200, 200, 200],
  ],
]);

const counting = (loop, globals = '') => [
  loop,
  globals,
  `int n = 0, i = 0; ${loop} return vec4(n / 100, n % 100, 0, 1);`,
  [20, 0, 0, 1],
];

/** Each takes 2,000 turns. */
export const countedLoops = cases([
  counting('do { n += one; i++; } while (i < 2000);'),
  counting('do n += one; while (++i != 2000);'),
  counting('do n += one; while (i++ < 1999);'),
  counting('while (i++ < 2000) n += one;'),
  counting('i = 2000; while (i-- > 0) n += one;'),
  counting('while (i < 2000) { i++; n += one; if (one > 0) continue; n = 0; }'),
  counting('do { n += one; if (one > 0) continue; n = 0; } while ((i += 3) < 6000);'),
  counting('while (true) { n += one; if (++i >= 2000 || one == 0) break; }'),
  counting('int most = 2000; if (one > 0) while (i < most) { n += one; i++; }'),
  counting('uint u = 0u; do n += one; while (++u < 2000u);'),
  counting('float x = 0.0; do { n += one; x += 0.25; } while (x * 2.0 < 1000.0);'),
  counting('for (int j = 4000; i < j; i++, j--) n += one;'),
  counting('for (; i < 2000 && goes(); i++) n += one;', 'bool goes() { return one > 0; }'),
  counting('g = 0; while (g < most) { n += one; g++; }', 'int g; int most = 2000;'),
  counting('n = sum(2000);', 'int sum(int count) { int n = 0; while (count-- > 0) n += one; return n; }'),
  counting('for (int j = 0; j < 2; j++) { n = i = 0; do n += one; while (++i < 2000); }'),
]);

const DEEP = 'struct A { float x[2][2]; mat2x3 n; }; struct B { A a[2]; }; struct C { B b; }; struct E { C c; };';
const DEEP_VALUES = { 'e.c.b.a[1].x[1][0]': 7, 'e.c.b.a[1].x[0][1]': 8, 'e.c.b.a[1].n': [1, 2, 3, 4, 5, 6] };
const SIX = '[2][1][1][1][2][3]';

export const values = cases([
  [
    'the depth range as an argument, a result, a local and a member',
    `struct Both { gl_DepthRangeParameters range; float z; };
     gl_DepthRangeParameters widen(gl_DepthRangeParameters range) { range.far += 2.0; return range; }`,
    `Both both = Both(widen(gl_DepthRange), 4.0); gl_DepthRangeParameters own = gl_DepthRangeParameters(0.0, 1.0, 1.0);
     return vec4(both.range.far, both.z, own == gl_DepthRange, (one > 0 ? both.range : gl_DepthRange).diff);`,
    [3, 4, 1, 1],
  ],
  [
    'mediump arrays that hold constants',
    `struct S { mediump float a[2]; }; mediump float g[2] = float[2](0.0, 0.0);
     float second(mediump float a[2]) { return a[1]; } float inner(S s) { return s.a[1]; }
     lowp float[2] make() { lowp float a[2]; a[1] = 1.0; return a; }`,
    `mediump float a[2]; a[1] = 2.0; S s; s.a[1] = 3.0; g[0] = 0.0; g[1] = 4.0;
     return vec4(make()[1], second(a), inner(s), second(g));`,
    [1, 2, 3, 4],
  ],
  [
    'rows of constant tables',
    `int table[2][2] = int[2][2](int[2](1, 2), int[2](3, 4));
     struct S { int a[2]; }; S rows[2] = S[2](S(int[2](5, 6)), S(int[2](7, 8)));`,
    'int row[2] = table[1]; S s = rows[1]; S made = S(rows[0].a); return vec4(row[0] + one, row[one], s.a[0], made.a[one]);',
    [4, 4, 7, 6],
  ],
  [
    'an array of six dimensions, with rows that are passed, returned and assigned',
    `float${SIX} twice(float a${SIX}) { a[1][0][0][0][1][2] *= 2.0; return a; }
     void swap(inout float a[2][3]) { float first[3] = a[0]; a[0] = a[1]; a[1] = first; }`,
    `float a${SIX}; a[one][0][0][0][one] = float[3](1.0, 2.0, 3.0); a[0] = a[one]; swap(a[0][0][0][0]);
     float b${SIX} = twice(a);
     return vec4(b[0][0][0][0][0][one], b[one][0][0][0][one][2], twice(b)[1][0][0][0][1][2], int(a == b) + 2 * int(a[0] == b[0]));`,
    [2, 6, 12, 2],
  ],
  [
    'a constant and a uniform of six dimensions',
    `const int k[2][1][1][1][1][2] = {{{{{{1, 2}}}}}, {{{{{3, 4}}}}}}; uniform float w${SIX};`,
    'return vec4(k[one][0][0][0][0][0], k[0][0][0][0][0][one], w[one][0][0][0][0][2], w[0][0][0][0][one][one]);',
    [3, 2, 5, 6],
    { 'w[1][0][0][0][0][2]': 5, 'w[0][0][0][0][1][1]': 6 },
  ],
  [
    'arrays of arrays in a uniform of four structs, and its parts as values',
    `${DEEP} uniform E e; float corner(A a) { return a.x[1][0]; } E wrap(A a) { return E(C(B(A[2](a, a)))); }`,
    `E own = e; own.c.b.a[0] = own.c.b.a[one]; own.c.b.a[0].x[one][0] += 2.0;
     return vec4(corner(e.c.b.a[one]), corner(own.c.b.a[0]), wrap(e.c.b.a[1]).c.b.a[0].x[0][one], own.c.b.a[0].n[one].y);`,
    [7, 9, 8, 5],
    DEEP_VALUES,
  ],
  [
    'a chain of 300 ?: runs its tests in order, and one result',
    'int tests, results; bool is(int k) { tests++; return k == 50 * one; } int give(int k) { results++; return k; }',
    `float v = ${chain(300, (i) => `is(${i}) ? ${i === 99 ? '0.5' : `give(${i})`} : `)} -1; return vec4(v, tests, results, 1);`,
    [50, 51, 1, 1],
  ],
  [
    'chains of 70 ?: that are constant, fall through, or give structs or nothing',
    `const int k = ${chain(70, (i) => `${i} == 60 ? ${i} : `)} 0; struct S { int n; }; int g; void set(int n) { g = n; }`,
    `${chain(70, (i) => `${i} == 69 * one ? set(${i}) : `)} set(0);
     return vec4(k, ${chain(70, (i) => `one == -${i} ? ${i} : `)} 99, (${chain(70, (i) => `${i} == 24 * one ? S(${i}) : `)} S(0)).n, g);`,
    [60, 99, 24, 69],
  ],
  [
    'chains of 70 else if, && and || with calls',
    'int tests; bool is(int k) { tests++; return k == 50 * one; }',
    `int v; ${chain(70, (i) => `if (is(${i})) v = ${i}; else `)} v = -1;
     bool some = ${chain(70, (i) => `is(${i}) || `)} false, none = ${chain(70, (i) => `!is(${i}) && `)} true;
     return vec4(v, some, none, tests);`,
    [50, 1, 0, 153],
  ],
]);

/** These need doubles, uniform buffers or more than one texture. */
export const modernValues = cases([
  [
    'doubles in a uniform of four structs',
    'struct A { dmat2 m; dvec3 v[2]; }; struct B { A a[2]; }; struct C { B b; }; struct E { C c; }; uniform E e;',
    `E own = e; own.c.b.a[0].m = own.c.b.a[one].m * 2.0lf; own.c.b.a[0].v[one].zx = e.c.b.a[1].v[1].xy;
     return vec4(own.c.b.a[one].m[one][one], own.c.b.a[0].m[one][0], own.c.b.a[0].v[1].x, own == e);`,
    [4, 6, 8, 0],
    { 'e.c.b.a[1].m': [1, 2, 3, 4], 'e.c.b.a[1].v[1]': [7, 8, 9] },
  ],
  [
    'a block of four structs',
    `${DEEP} uniform Block { float before; E e; };`,
    'E own = e; return vec4(own.c.b.a[1].x[one][0], e.c.b.a[one].n[one].y, e.c.b.a[one].x[0][uint(one)], before);',
    [7, 5, 8, 4],
    { ...DEEP_VALUES, before: 4 },
  ],
  [
    'a flattened block keeps its layout',
    `${DEEP} layout(std140, row_major) uniform Block { float before; C c; float w${SIX}; float after; };`,
    'A a = c.b.a[one]; return vec4(a.x[one][0], a.n[one].y, w[uint(one)][0][0][0][0][2], after);',
    [7, 5, 3, 4],
    { 'c.b.a[1].x[1][0]': 7, 'c.b.a[1].n': [1, 2, 3, 4, 5, 6], 'w[1][0][0][0][0][2]': 3, after: 4 },
  ],
  [
    'an array of arrays of blocks',
    'uniform Block { float x; } blocks[2][2];',
    'return vec4(blocks[0][1].x, blocks[1][0].x, blocks[one][one].x, 1);',
    [2, 3, 4, 1],
    { 'Block[0][1].x': 2, 'Block[1][0].x': 3, 'Block[1][1].x': 4 },
  ],
]);
