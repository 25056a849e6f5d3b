// WGSL's built-in functions, as far as the front end decides: overloads, constant values and their errors, and the
// call that WGSL output makes. test/agreement/wgsl-functions.test.ts runs them.

import { describe, expect, test } from 'vitest';
import { check, compile } from '../../../src/compiler/index.ts';

const GLOBALS = `
var<private> x: f32; var<private> v: vec3f; var<private> i: i32; var<private> u: u32; var<private> d: f64;
var<workgroup> counter: atomic<u32>;
var<workgroup> pair: vec2f;
@group(0) @binding(0) var<storage> list: array<u32>;
@group(0) @binding(1) var s: sampler;
@group(0) @binding(2) var comparing: sampler_comparison;
@group(1) @binding(0) var flat: texture_2d<f32>;
@group(1) @binding(1) var layers: texture_2d_array<u32>;
@group(1) @binding(2) var depths: texture_depth_cube_array;
@group(1) @binding(3) var many: texture_depth_multisampled_2d;
@group(1) @binding(4) var video: texture_external;
@group(1) @binding(5) var canvas: texture_storage_2d_array<rgba8unorm, write>;`;

const moduleWith = (body) => `enable subgroups;${GLOBALS}\nfn f() { ${body} }`;

const errorsOf = (source) =>
  check(source, { language: 'wgsl' })
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

describe('constant values', () => {
  test.for([
    'abs(-9223372036854775807) == 9223372036854775807 && abs(3u) == 3u',
    'sign(-5) == -1 && max(1, 2.5) == 2.5 && clamp(7u, 1, 4) == 4',
    'round(2.5) == 2 && round(-3.5f) == -4 && fract(-0.25) == 0.75 && saturate(3.0) == 1',
    'sqrt(2.0) == 1.4142135623730951 && sqrt(2f) == 1.4142135f && sqrt(2lf) == 1.4142135623730951',
    'pow(2, 0.5) != f64(pow(2f, 0.5))',
    'ldexp(1.0, 1023) > 8e307 && ldexp(3f, -1) == 1.5',
    'frexp(24.0).fract == 0.75 && frexp(24.0).exp == 5 && all(frexp(vec2f(1, 0)).exp == vec2i(1, 0))',
    'modf(-2.75).fract == -0.75 && modf(-2.75).whole == -2',
    'dot(vec2(3000000000, 1), vec2(3, 4)) == 9000000004 && dot(vec2u(1u << 31, 1), vec2u(2, 5)) == 5',
    'length(-3.0) == 3 && distance(vec2(1, 1), vec2(4, 5)) == 5 && determinant(mat2x2(1, 2, 3, 4)) == -2',
    'all(mix(vec2(0, 10), vec2(4, 20), 0.25) == vec2(1, 12.5)) && smoothstep(2, 0, 0.5) == 0.84375',
    'all(select(vec2(1, 2), vec2(3, 4), vec2(true, false)) == vec2(3, 2)) && select(1, 2.5, false) == 1',
    'countLeadingZeros(0u) == 32 && countLeadingZeros(-1) == 0 && countTrailingZeros(1lu << 40) == 40',
    'firstLeadingBit(0u) == 0xffffffffu && firstLeadingBit(-8) == 2 && firstTrailingBit(0lu) == ~0lu',
    'countOneBits(-1li) == 64 && reverseBits(1lu) == 1lu << 63',
    'extractBits(0xf0, 4, 4) == -1 && extractBits(0xf0u, 4, 4) == 15 && insertBits(0lu, 3, 62, 2) == 3lu << 62',
    'pack4x8snorm(vec4(-0.5, 0.5, 2, -2)) == 0x817f40c1u && pack2x16float(vec2(1, -2)) == 0xc0003c00u',
    'pack4xI8Clamp(vec4(-200, 200, -1, 1)) == 0x01ff7f80u && all(unpack4xI8(0x01ff7f80) == vec4(-128, 127, -1, 1))',
    'dot4I8Packed(0x01ff0203, 0x02020202) == 10 && dot4U8Packed(0x01ff0203, 0x02020202) == 522',
    'quantizeToF16(1.0009) == 1.0009765625',
    'bitcast<u32>(1.0) == 0x3f800000 && bitcast<u32>(4294967295) == 4294967295 && bitcast<f32>(0x40000000) == 2',
    'bitcast<u64>(1.0) == 0x3ff0000000000000 && all(bitcast<vec2u>(-2li) == vec2(0xfffffffeu, 0xffffffffu))',
    'all(bitcast<vec2<f64>>(vec4u(0, 0x3ff00000, 0, 0xc0000000)) == vec2(1, -2))',
  ])('%s', (claim) => {
    expect(errorsOf(`const_assert ${claim};`)).toEqual([]);
    expect(errorsOf(`const_assert !(${claim});`)).toHaveLength(1);
  });

  test('halves are rounded as halves', () => {
    expect(
      errorsOf('enable f16; const_assert sqrt(2h) == 1.414h && bitcast<u32>(vec2(1h, -2h)) == 0xc0003c00;'),
    ).toEqual([]);
    expect(errorsOf('enable f16; const c = length(vec2(300h));')).toEqual([
      expect.stringMatching(/does not fit in f16/),
    ]);
  });

  test('what a constant cuts short is not evaluated', () => {
    expect(errorsOf('const_assert true || sqrt(-1.0) > clamp(0.0, 2, 1);')).toEqual([]);
  });
});

describe('errors', () => {
  test.for([
    ['_ = sin(i);', "'sin' cannot take (i32); it takes (T), where T is a scalar or a vector of floats"],
    ['_ = max(x, d);', "'max' cannot take (f32, f64)"],
    ['_ = cross(v.xy, v.xy);', 'where T is a vec3'],
    ['_ = select(x, x, vec2(true));', "the condition of 'select' must be bool"],
    ['_ = max(u, -1);', '-1 does not fit in u32'],
    ['_ = sin<f32>(x);', 'takes no type in angle brackets'],
    ['sin(x);', "the result of 'sin' must be used"],
    ['_ = log(0.0);', "the result of 'log' does not fit"],
    ['_ = acos(2f);', "the result of 'acos' is not a number"],
    ['_ = normalize(vec2(1e30f));', 'does not fit in f32'],
    ['_ = dot(vec2(9223372036854775807), vec2(1));', "the result of 'dot' does not fit"],
    ['_ = bitcast<f32>(0x7f800000u);', 'does not fit in f32'],
    ['_ = bitcast<vec2u>(x);', 'with the 64 bits of vec2<u32>'],
    ['_ = pack2x16float(vec2(65505, 0));', 'it must be from -65504 to 65504'],
    ['_ = clamp(v, vec3(0, 2, 0), vec3(1));', "'clamp' is given 2 and 1"],
    ['_ = smoothstep(1, 1, x);', 'the edges must differ'],
    ['_ = extractBits(u, 30, 3);', 'a field of 3 bits at offset 30 does not fit in u32'],
    ['_ = ldexp(x, 129);', 'it must be at most 128'],
    ['const c = dpdx(1.0);', 'const'],
    ['_ = atomicAdd(&counter, i);', "the value of 'atomicAdd' must be u32, but is i32"],
    ['_ = atomicLoad(&pair);', 'a pointer to a writable atomic<T>'],
    ['_ = arrayLength(&pair);', 'a pointer to an array without a length'],
    ['_ = workgroupUniformLoad(&x);', 'a pointer into workgroup memory'],
    ['_ = textureSample(layers, s, v.xy, 0);', 'a texture of f32 or of depths'],
    [
      '_ = textureSample(depths, s, v);',
      'it takes (texture, sampler, coords, array_index) for texture_depth_cube_array',
    ],
    ['_ = textureSample(flat, comparing, v.xy);', 'needs a sampler here'],
    ['_ = textureSample(flat, s, v.xy, vec2(i));', "the offset of 'textureSample' must be a constant"],
    ['_ = textureSample(flat, s, v.xy, vec2(0, 8));', 'it must be from -8 to 7'],
    ['_ = textureGather(4, flat, s, v.xy);', 'it must be from 0 to 3'],
    ['_ = textureLoad(canvas, vec2(0), 0);', 'neither a cube nor write-only'],
    ['_ = quadBroadcast(x, u);', 'must be a constant'],
    ['_ = subgroupShuffle(x, 128);', 'it must be from 0 to 127'],
  ])('%s', ([body, message]) => {
    expect(errorsOf(moduleWith(body))).toEqual([expect.stringContaining(message)]);
  });

  test('subgroups need their directive, and a target that has them', () => {
    const source = `@fragment fn f(@location(0) x: f32) -> @location(0) vec4f { return vec4f(subgroupAdd(x)); }`;
    expect(errorsOf(source)).toEqual([expect.stringContaining("put 'enable subgroups;' at the top")]);
    expect(() =>
      compile(`enable subgroups; ${source}`, { language: 'wgsl', stage: 'fragment', target: 'webgl2' }),
    ).toThrow(/webgl2 has no subgroups in a fragment shader, which subgroupAdd needs/);
  });
});

describe('on WebGPU', () => {
  const output = (body) => compile(moduleWith(body), { language: 'wgsl', target: 'webgpu' }).code;

  test.for([
    'i / i',
    'u % u',
    'x % x',
    'x != x',
    'u << u',
    'i32(x)',
    'clamp(i, i, -i)',
    'smoothstep(x, -x, x)',
    'tanh(asinh(x))',
    'ldexp(x, i)',
    'frexp(v).exp',
    'modf(x).fract',
    'firstLeadingBit(countOneBits(u))',
    'countLeadingZeros(i)',
    'insertBits(i, i, u, u)',
    'quantizeToF16(v)',
    'unpack2x16float(pack2x16snorm(v.xy))',
    'dot4I8Packed(u, u)',
    'bitcast<i32>(x)',
    'bitcast<f32>(i)',
    'v[i]',
    'arrayLength(&list)',
    'atomicSub(&counter, u)',
    'atomicCompareExchangeWeak(&counter, u, u).exchanged',
    'workgroupUniformLoad(&pair)',
    'textureLoad(layers, vec2u(u), i, u)',
    'textureLoad(many, vec2i(i), u)',
    'textureGather(2, layers, s, v.xy, u, vec2i(1, -1))',
    'textureSampleLevel(depths, s, v, u, i)',
    'textureSampleCompareLevel(depths, comparing, v, i, x)',
    'textureSampleBaseClampToEdge(video, s, v.xy)',
    'textureDimensions(canvas)',
    'textureNumLayers(depths)',
    'subgroupShuffle(v, u)',
  ])('%s comes out as itself', (expression) => {
    expect(output(`let result = ${expression}; pair.x = f32(all(result == result));`)).toContain(` = ${expression};`);
  });
});
