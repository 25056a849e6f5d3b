// Shaders that each lean on one reshaping, with the four bytes that they must draw.

const shader = (globals, body) => `#version 450
#extension GL_ARB_gpu_shader_int64 : enable
uniform int one = 1;
out vec4 color;
${globals}
vec4 run() { ${body} }
void main() { color = run() / 255.0; }`;

/** Needs only what WebGL 1 can be made to do. */
export const portable = [
  [
    'a load before a store keeps its value',
    '',
    'int i = one; int j = i++ + i++; return vec4(i, j, i--, i);',
    [3, 3, 3, 2],
  ],
  [
    'calls keep their order',
    'float g = 1.0; float bump(float by) { g = g * 2.0 + by; return g; }',
    'float a = g + bump(1.0) * 10.0 + bump(0.0); return vec4(a, g, bump(1.0), g);',
    [37, 6, 13, 13],
  ],
  [
    'an index is fixed where it is computed',
    'float next(inout int i) { return float(++i); }',
    'vec4 v = vec4(0); int i = one; v[i] = next(i); v[i++] += 5.0; v[i] = 9.0; return v;',
    [0, 2, 5, 9],
  ],
  [
    'what is read before it is written is zero',
    'float unset; void maybe(out vec2 v) { if (one == 0) v = vec2(7); }',
    `vec2 v = vec2(5); maybe(v); float sum = 1.0; float big[20];
     for (int i = 0; i < 3; i++) { float fresh; sum += fresh; fresh = 9.0; big[i] = fresh; }
     return vec4(v.x + 1.0, sum, unset + 2.0, big[one + 10] + big[one]);`,
    [1, 1, 2, 9],
  ],
  [
    'names that the target reserves',
    `struct lessThan { float packed_; float a__b; }; uniform lessThan webgl_u = lessThan(3.0, 4.0);
     float _webgl_f(float ${'x'.repeat(300)}) { return ${'x'.repeat(300)}; } float __proto__ = 5.0;`,
    'float floor = webgl_u.packed_, texture2D = webgl_u.a__b; return vec4(floor, texture2D, _webgl_f(__proto__), round(floor + 3.5));',
    [3, 4, 5, 6],
  ],
  [
    'shadowing',
    'float x = 1.0; float outer() { return x; }',
    'float a = x; float x = a + 1.0; { float x = x + 1.0; a = x; } return vec4(outer(), x, a, 0);',
    [1, 2, 3, 0],
  ],
  [
    'remainders of negative numbers',
    '',
    'int n = -7 * one; return vec4(10 + ivec4(n % 2, 7 % (-3 * one), n % -3, n / 2));',
    [9, 11, 9, 7],
  ],
  [
    'ties and reversed edges',
    '',
    'float x = float(one); return vec4(round(x * 2.5), round(x * 3.5), smoothstep(4.0, 0.0, x) * 32.0, smoothstep(0.0, 4.0, x) * 32.0);',
    [2, 4, 27, 5],
  ],
  [
    'the ends of the float range',
    'uniform float most = 3.40282347e38;',
    'return vec4(most == 3.40282347e38, most < 1.0 / 0.0, -most > -1.0 / 0.0, 0);',
    [1, 1, 1, 0],
  ],
  [
    'vectors of bools',
    '',
    'bvec4 b = lessThan(ivec4(0, 1, 0, 1), ivec4(one)); return vec4(mix(ivec4(1, 2, 3, 4), ivec4(5), b)) + mix(vec4(0), vec4(10), not(b));',
    [5, 12, 5, 14],
  ],
  [
    'a switch that falls through, breaks early and continues',
    '',
    `vec4 v = vec4(0);
     for (int i = 0; i < 5; i++) {
       switch (i * one) { case 0: v.x += 1.0; default: v.y += 1.0; break; case 2: if (one > 0) continue; case 3: if (one > 0) break; v.z = 9.0; case 7: ; }
       v.w += 1.0;
     }
     return v;`,
    [1, 3, 0, 4],
  ],
  [
    'every form of loop',
    '',
    `int a = 0, b = 0, c = 0, i;
     do { if (++a == 2) continue; b++; } while (a % 3 != 0 || a < 4);
     for (i = 9; i > one; i -= 2) { if (i == 5) continue; c += i; }
     while (true) if (++i > 3) break;
     return vec4(a, b, c, i);`,
    [6, 5, 19, 4],
  ],
  [
    'arrays as values',
    `struct S { float a[2]; float b[6]; }; float[2] swapped(float a[2]) { return float[](a[1], a[0]); }
     const float table[6] = float[](1.0, 2.0, 3.0, 4.0, 5.0, 6.0);`,
    `S s = S(float[](7.0, 8.0), table); S copy = s; s.a = swapped(s.a); float[2] old = s.a; s.a = float[](s.a[1], 1.0);
     return vec4(old[0], s.a[0], copy.b[one * 4], copy.a == swapped(old) ? 1 : 2);`,
    [8, 7, 5, 1],
  ],
  [
    'arrays of arrays and oblong matrices as uniforms',
    'uniform float w[2][2] = {{1.0, 2.0}, {3.0, 4.0}}; uniform mat3x2 m[2] = {mat3x2(0), mat3x2(1, 2, 3, 4, 5, 6)};',
    'return vec4(w[one][0], w[0][one], m[one] * vec3(1, 0, 2));',
    [3, 2, 11, 14],
  ],
  [
    'samplers in arrays and structs',
    'struct Layer { sampler2D image; float gain; }; uniform sampler2D t[2][2]; uniform Layer layer; vec4 look(sampler2D s) { return texture(s, vec2(0.5)); }',
    'return 255.0 * vec4(texture(t[one][0], vec2(0)).x, look(t[one][one]).y, textureLod(layer.image, vec2(0), 0.0).z, textureProj(t[0][0], vec3(one)).w);',
    [21, 32, 43, 4],
  ],
  [
    'a uniform block',
    'layout(std140, row_major) uniform Block { float first; mat2 m; }; uniform Other { vec2 v[2]; } other;',
    'return vec4(first, m[0][1], m[1][0], other.v[one].y);',
    [1, 3, 4, 7],
    { first: 1, m: [2, 3, 4, 5], 'Other.v[1]': [6, 7] },
  ],
  [
    'masks and shifts by constants',
    '',
    'int n = 45 * one; return vec4(n & 12, n | 6, (n ^ 5) >> 1, (n & 7) << 3);',
    [12, 47, 20, 40],
  ],
  [
    'an expression too deep for a browser',
    '',
    `float x = float(one); return vec4(${'x + '.repeat(199)}x, ${'-('.repeat(100)}x${')'.repeat(100)}, 0, 0);`,
    [200, 1, 0, 0],
  ],
  ['derivatives', '', 'return vec4(dFdx(gl_FragCoord.x * 3.0), fwidth(gl_FragCoord.y * 2.0), 0, 0);', [3, 2, 0, 0]],
].map(describe);

export const modern = [
  [
    'the least int, and shifts by the width',
    '',
    'int least = -2147483648; uint n = uint(32 * one); return vec4(least * one == least, 5u >> n, 3u << (n + 1u), 0);',
    [1, 5, 6, 0],
  ],
  [
    '64-bit uniforms, loose and in a block',
    'uniform u64vec2 keys[2]; layout(std140) uniform Wide { float before; dvec2 d; layout(offset = 64) int after; };',
    'return vec4(keys[one].y >> 40, (d.y - 1.0) * 1e12lf, before, after);',
    [9, 20, 3, 4],
    { 'keys[1]': [0n, 9n << 40n], before: 3, d: [0, 1 + 20e-12], after: 4 },
  ],
  [
    'overloads that lowering makes alike',
    'float kind(uvec2 x) { return 1.0; } float kind(uint64_t x) { return 2.0; } float kind(double x) { return 3.0; }',
    'return vec4(kind(uvec2(one)), kind(uint64_t(one)), kind(double(one)), 0);',
    [1, 2, 3, 0],
  ],
  [
    'bit fields of vectors',
    '',
    'return vec4(bitfieldExtract(uvec2(0xabu, 0xcdu), 4 * one, 4), findMSB(uint(one) << 20) * 10, bitCount(-one));',
    [10, 12, 200, 32],
  ],
].map(describe);

function describe([name, globals, body, expected, values]) {
  return { name, source: shader(globals, body), expected, values };
}
