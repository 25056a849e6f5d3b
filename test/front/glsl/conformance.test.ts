import { describe, expect, test } from 'vitest';
import { messages, read } from './support.ts';

/** A header is a version, then any extensions, then a stage if it is not the fragment one. */
function shader(header, text) {
  const [version, ...words] = header.replace(' es', '_es').split(' ');
  const stage = words.find((word) => !word.includes('_')) ?? 'fragment';
  const extensions = words.filter((word) => word.includes('_')).map((name) => `#extension GL_${name} : require\n`);
  return [`#version ${version.replace('_', ' ')}\n${extensions.join('')}${text}`, { stage }];
}

describe('what one version has and another lacks', () => {
  test.each([
    ['110', '120', 'float a[2] = float[](1.0, 2.0);'],
    ['110', '120', 'uniform mat2x3 m;'],
    ['110', '120', 'uniform float x = 1.0;'],
    ['110', '120', 'float a[int(abs(-2.0))];'],
    ['120', '110', 'float f; float f() { return 1.0; }'],
    ['120', '110', 'void f() { float g(); }'],
    ['120', '130', 'float abs(bool x) { return abs(1.0); }'],
    ['120', '130', 'void f(int i) { switch (i) { default: break; } }'],
    ['130', '120', 'float uint, smooth, active;'],
    ['130', '120', 'uniform sampler2D s[2]; vec4 f(int i) { return texture2D(s[i], vec2(0)); }'],
    ['110', '110 vertex', 'uniform sampler2D s; vec4 f() { return texture2DLod(s, vec2(0), 0.0); }'],
    ['130 vertex', '130', 'uniform sampler2D s; vec4 f() { return texture(s, vec2(0), 1.0); }'],
    ['140', '140 ARB_compatibility', 'vec4 f() { return gl_Color; }'],
    ['140', '150', 'uniform Block { float x; } instance;'],
    ['150', '150 ARB_gpu_shader_fp64', 'dvec2 x = vec2(1) * 2.0lf;'],
    ['150', '150 ARB_gpu_shader5', 'int f(float x, int y); int f(float x, float y); int z = f(1, 2);'],
    ['400', '400 ARB_gpu_shader_int64', 'uint64_t x = 1u;'],
    ['300 es', '300 es ARB_gpu_shader_int64', 'uint64_t x = 1ul << 40;'],
    ['330', '420', 'vec2 v = {1, 2}; in flat int i; int n = v.length();'],
    ['420', '430', 'float a[2][3];'],
    ['100', '100 OES_standard_derivatives', 'highp float f() { return dFdx(1.0); }'],
    ['100', '100 EXT_draw_buffers EXT_frag_depth', 'void f() { gl_FragData[1] = vec4(gl_FragDepthEXT); }'],
    ['100', '100 EXT_shader_texture_lod', 'uniform sampler2D s; void f() { texture2DLodEXT(s, vec2(0), 1.0); }'],
    ['300 es', '100', 'varying highp float x; const int n = (1, 2);'],
    ['300 es', '100', 'int sqrt(int x) { return x; }'],
    ['100', '300 es', 'void f(int a[2], int b[2]) { a = b; }'],
    ['120', '120 EXT_gpu_shader4', 'flat varying unsigned int n; varying out vec4 color;'],
  ])('not %s, but %s: %s', (lacking, having, text) => {
    expect(messages(...shader(lacking, text))).not.toEqual([]);
    expect(messages(...shader(having, text))).toEqual([]);
  });
});

describe('one fault gives one message', () => {
  test.each([
    ['330', 'float color; float x = colour;', "'colour' is not declared; did you mean 'color'?"],
    ['330', 'float x = 1.0 % 2.0;', 'use mod() for floats'],
    ['330', 'vec3 v = vec3(1, 2);', 'vec3 needs 3 components, not 2'],
    ['330', 'vec2 v = vec2(1).xz;', "use up to four letters of 'xy'"],
    ['330', 'float x = mix(vec2(1), vec2(1));', 'it takes (vec2, vec2, vec2)'],
    ['330', 'int x = findMSB(1);', "use '#version 400' or '#extension GL_ARB_gpu_shader5 : enable'"],
    ['330', 'int x = 5000000000;', 'does not fit in int'],
    ['330', 'int x = 09;', 'is not a number'],
    ['330', 'float a[2]; float x = a[2];', 'use 0 to 1'],
    ['330', 'uniform int n; float a[n - n + 1];', 'must be a constant expression'],
    ['330', 'float a[]; float f(int i) { return a[i]; }', 'takes only constant indices'],
    ['330', 'uniform float u; void f() { u = 1.0; }', 'which is a uniform'],
    ['330', 'void f(vec2 v) { v.xx = v; }', 'repeats a component'],
    ['330', 'void f(out float x); void g() { f(1.0); }', 'cannot write to a constant'],
    ['330', 'void f(int x); void f(out int x) {}', 'other qualifiers'],
    ['330', 'void f() { for (int i; ; ) { int i; } }', 'already declared in this scope'],
    ['330', 'void f() { if (false) { return; 1 + true; } }', "'+' cannot take int and bool"],
    ['330', 'void f(int i) { switch (i) { case 1: case 2 - 1: break; } }', 'already has the label 1'],
    ['330', 'void f() { continue; }', 'must stand in a loop'],
    ['330', 'in ivec2 cell;', "declare it 'flat'"],
    ['330', 'out mat2 m;', 'a fragment output cannot be of type mat2'],
    ['330', 'out vec4 c; void f() { c = gl_FragColor = vec4(0); }', 'cannot write both'],
    ['330', 'uniform Block { sampler2D s; }; vec4 f() { return texture(s, vec2(0)); }', 'cannot hold a sampler'],
    ['330', 'uniform sampler2D s; void f(ivec2 o) { textureOffset(s, vec2(0), o); }', 'must be a constant'],
    ['330', 'uniform sampler2D s; void f() { textureOffset(s, vec2(0), ivec2(8)); }', 'from -8 to 7'],
    ['330', 'float gl_Mine;', "start with 'gl_'"],
    ['330', 'float x = 1.0\u00a0;', 'U+00A0'],
    ['330 vertex', 'void f() { discard; }', 'only a fragment shader'],
    ['330 vertex', 'void f() { gl_Position = vec4(0); } invariant gl_Position;', 'already used'],
    ['330 vertex', 'out gl_PerVertex { vec4 gl_Position; }; void f() { gl_PointSize = 1.0; }', 'not in the redeclared'],
    ['300 es', 'void f() { gl_FragColor = vec4(0); }', "use 'out vec4 color;'"],
    ['430 compute', 'readonly buffer B { int n; }; void f() { n = 1; }', "'n' is readonly"],
    ['430 compute', 'void f(int n) { atomicAdd(n, 1); }', 'a buffer or shared variable'],
    ['430 compute', 'buffer B { int a[]; int b; };', 'only the last member'],
    ['430 compute', 'uniform image2D picture;', 'needs a format'],
    ['430', 'layout(binding = 0) uniform atomic_uint n; uint f() { return atomicCounter(n); }', 'no atomic counters'],
    ['430', 'subroutine void action();', 'no subroutines'],
    ['430 vertex', 'layout(triangles) in;', 'no geometry'],
  ])('%s: %s', (header, text, message) => {
    expect(messages(...shader(header, text))).toEqual([expect.stringContaining(message)]);
  });
});

test('one run finds every fault, in order, and nothing that only follows from one', () => {
  const { errors } = read(`#version 330
Missing thing;
float broken(Missing m) { return 1.0; }
void main() {
  float a = 1.0
  float b = 2.0;
  vec3 c = true;
  if (c) { int d = c; }
  gl_FragColor = vec4(a, b, c.x, broken(thing));
}`);
  expect(errors.map(({ line, column }) => [line, column])).toEqual([
    [2, 1],
    [5, 13],
    [7, 12],
    [8, 7],
    [8, 20],
  ]);
});

test("a fault inside a macro points at the macro's use", () => {
  expect(read('#define BAD (1.0 + true)\n\nfloat x = BAD;').errors).toMatchObject([{ line: 3, column: 11 }]);
});

test.each([
  '#version 300 es\nuniform highp float u; highp float twice = u * 2.0;',
  '#version 110\nfloat x = 1;',
  '#version 110\nfloat x = pow(2.0, 3);',
  '#version 300 es\nhighp float x = 2 * 1.5;',
  '#version 330\nuint x = 1;',
  '#version 110\nfloat x = 1.0f;',
  '#version 100\nvarying vec2 uv;',
  '#version 120\nprecision mediump float;',
  'float x;\n#extension GL_ARB_shader_texture_lod : enable',
  '#define A\n#version 130\nuint x;',
  '#version 150\nvec4 f() { return gl_Color; }',
])('lenient lets %j through with a warning, and the error names the option', (source) => {
  expect(messages(source)).toEqual([expect.stringContaining("'lenient'")]);
  expect(read(source, { lenient: true })).toMatchObject({ errors: [], warnings: [{ severity: 'warning' }] });
});
