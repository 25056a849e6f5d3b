// WGSL's functions and operators on operands whose results WGSL defines and GLSL does not. The reference is the source
// itself, in Chromium's WebGPU.

import { describe, expect, test } from 'vitest';
import { compile, link } from '../../src/compiler/index.ts';
import { dispatch } from '../../src/execute/index.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';
import { drawProgram } from './draw.ts';
import { computeWords, drawSource } from './run-wgsl.ts';

const forWebGpu = (source) => compile(source, { language: 'wgsl', target: 'webgpu' }).code;

const INTEGERS = [0, 1, -1, 2, -7, 9, 31, 32, 33, 200, 2 ** 31 - 1, -(2 ** 31)];
const FLOATS = [0, 0.5, -0.5, 1, -2.75, 2.5, 7, 1000.25, -3e9, 3e9, 5e9, 1 / 510];
const COUNT = INTEGERS.length;

const operandsAt = (index) => `
  var integers = array<i32, ${COUNT}>(${INTEGERS});
  var floats = array<f32, ${COUNT}>(${FLOATS.map((value) => value.toExponential())});
  let first = ${index} % ${COUNT};
  let second = ${index} / ${COUNT};
  let i = integers[first]; let j = integers[second];
  let u = u32(i); let v = u32(j);
  let x = floats[first]; let y = floats[second];
  let small = clamp(x, -2000, 2000);`;

const EXPRESSIONS = [
  'i / j',
  'i % j',
  'u / v',
  'u % v',
  '(vec2(i, 5) / j).x + (i % vec2(j, 3)).x',
  'i / -1 + i % -1 + i % 5',
  'i / (j * 0) + i % (j & 0)',
  '(i << v) ^ (i >> v) ^ i32(u >> v)',
  'i32(x)',
  'u32(x)',
  'small % 2 * 4',
  'clamp(i, j, 3)',
  'abs(i) + sign(j)',
  'round(small)',
  'countLeadingZeros(i) + 64 * countTrailingZeros(i)',
  'firstLeadingBit(u) + 64 * firstTrailingBit(u) + 4096 * countOneBits(u)',
  'firstLeadingBit(i) ^ reverseBits(j)',
  'extractBits(-0x12345678, u, v)',
  'insertBits(0x12345678u, 0xfedcba98u, u, v)',
  'dot(vec3(i, j, 3), vec3(j, 5, i))',
  'dot4I8Packed(u, v) ^ i32(dot4U8Packed(u, v))',
  'pack4xI8(vec4(i, j, 1, -1)) ^ pack4xU8(vec4(3, 4, u, v))',
  'pack4xI8Clamp(vec4(i, j, 1, -1)) ^ pack4xU8Clamp(vec4(3, 4, u, v))',
  'dot(unpack4xI8(u), vec4(1, 3, 5, 7)) + i32(unpack4xU8(v).w)',
  'pack2x16float(vec2(small, 1))',
  'bitcast<u32>(quantizeToF16(vec3(1, 2, trunc(small) / 4)).z)',
  'frexp(x).exp + i32(frexp(vec2(y)).fract.y * 64) * 64',
  'modf(small).fract * 4 + modf(small).whole * 16',
  'ldexp(small, clamp(j, -2, 9))',
];

const TEXTURE_EXPRESSIONS = [
  'textureLoad(flat, vec2(u, v) % 2, 1).x * 255 + 0.5',
  'textureLoad(layers, vec2(i, j) & vec2(1), u % 3, 0u).y',
  'textureSample(flat, s, place).x * 255 + 0.5',
  'textureSampleLevel(flat, s, place, 0, vec2(1, -1)).z * 255 + 0.5',
  'textureSampleLevel(stack, s, place, j, 0).x * 255 + 0.5',
  'textureSampleGrad(volume, s, vec3(place, 0.7), vec3(0), vec3(0)).w * 255 + 0.5',
  'textureSampleBaseClampToEdge(flat, s, place * 3 - 1.1).y * 255 + 0.5',
  'dot(textureGather(1, flat, s, place), vec4(1, 2, 3, 4)) * 255 + 0.5',
  'dot(textureDimensions(flat, u % 2), vec2(1, 16)) + textureDimensions(volume).z * 256',
  'textureNumLayers(layers) + 16 * textureDimensions(stack).y',
];

function texture(dimension, size, levelCount = 1, isInteger = false) {
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const own = [size[0] >> level, size[1] >> level, size[2]];
    const bytes = Uint8Array.from({ length: 4 * own[0] * own[1] * own[2] }, (_, index) => index * 7 + level * 100);
    return { size: own, bytes };
  });
  return { dimension, size, levels, isInteger };
}

/** In the order of their bindings. */
const TEXTURES = {
  flat: texture('2d', [4, 4, 1], 2),
  layers: texture('2d-array', [2, 2, 3], 1, true),
  stack: texture('2d-array', [2, 4, 3]),
  volume: texture('3d', [2, 2, 2]),
};

const drawing = (expressions) => `
diagnostic(off, derivative_uniformity);
@group(0) @binding(0) var flat: texture_2d<f32>;
@group(0) @binding(1) var layers: texture_2d_array<u32>;
@group(0) @binding(2) var stack: texture_2d_array<f32>;
@group(0) @binding(3) var volume: texture_3d<f32>;
@group(0) @binding(4) var s: sampler;
@vertex fn corners(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1);
}
@fragment fn pixel(@builtin(position) position: vec4f) -> @location(0) vec4u {
  ${operandsAt('u32(position.x)')}
  let place = vec2(position.x / ${COUNT ** 2} + 0.001, 0.3);
  let words = array(${expressions.map((expression) => `u32(${expression})`)});
  return vec4u(words[u32(position.y)]);
}`;

/** The first operands on which each expression differs. `width` words belong to each. */
const differences = (expressions, got, expected, width = COUNT ** 2) =>
  expressions.flatMap((expression, row) => {
    const at = expected
      .subarray(row * width, (row + 1) * width)
      .findIndex((word, column) => word !== got[row * width + column]);
    const place = row * width + at;
    return at < 0
      ? []
      : `${expression} on operands ${at % COUNT} and ${Math.floor(at / COUNT)}: ${got[place]}, not ${expected[place]}`;
  });

function execute(source, count, options) {
  const words = new Uint32Array(count);
  dispatch(source, { fileName: 'test.wgsl', buffers: { words }, ...options });
  return words;
}

const ATOMICS = `
@group(0) @binding(0) var<storage, read_write> words: array<atomic<u32>>;
var<workgroup> lock: atomic<i32>;
var<workgroup> total: vec2u;
fn claim(wanted: i32) -> bool {
  loop {
    var outcome = atomicCompareExchangeWeak(&lock, 0, wanted);
    if outcome.exchanged || outcome.old_value != 0 { return outcome.exchanged; }
  }
}
@compute @workgroup_size(16) fn main(@builtin(local_invocation_index) index: u32) {
  // Exactly one invocation wins the lock, and all agree which.
  let won = claim(-1 - i32(index));
  workgroupBarrier();
  atomicAdd(&words[0], u32(won));
  atomicAdd(&words[1], u32(won == (atomicLoad(&lock) == -1 - i32(index))));
  // Each value that is exchanged in comes out once, or stays.
  atomicAdd(&words[3], atomicExchange(&words[2], index + 1));
  atomicSub(&words[4], index);
  loop {
    let old = atomicLoad(&words[5]);
    if atomicCompareExchangeWeak(&words[5], old, old + index).exchanged { break; }
  }
  storageBarrier();
  if index == 0 {
    atomicAdd(&words[3], atomicExchange(&words[2], 0));
    let failed = atomicCompareExchangeWeak(&words[5], 7, 8);
    total = vec2(failed.old_value + u32(failed.exchanged), arrayLength(&words));
  }
  let agreed = workgroupUniformLoad(&total);
  atomicStore(&words[6], agreed.x);
  atomicMax(&words[7], agreed.y);
}`;
const ATOMIC_RESULTS = [1, 16, 0, 136, 2 ** 32 - 120, 120, 120, 8];

test.for([undefined, 'essl310'])('atomics and barriers in the executor, for the target %s', (target) => {
  expect([...execute(ATOMICS, 8, { target })]).toEqual(ATOMIC_RESULTS);
});

test('an index out of range is kept in its array where no driver does that', () => {
  const source = `@group(0) @binding(0) var<storage, read_write> words: array<u32>;
    @compute @workgroup_size(1) fn main() { var list = array(1u, 2, 3); words[9] = list[i32(words[0]) - 1]; }`;
  expect([...execute(source, 2, { target: 'essl310' })]).toEqual([0, 3]);
});

/** Each is compared with a constant, in a module of its own types. */
const WIDE_CLAIMS = [
  'big / zero == big && big % zero == 0 && least / (zero - 1) == least && least % (zero - 1) == 0',
  'u64(big) / u64(zero) == u64(big) && big << u32(zero + 65) == big * 2',
  'i64(real * 1e300) == 0x7ffffffffffffc00 && u64(-real) == 0 && i32(real * 1e10) == 0x7fffffff',
  'i64(f32(real) * 1e30) == 0x7fffff8000000000',
  'real % 2 == 1.5 && -real % 2 == -1.5',
  'countLeadingZeros(big) == 23 && countTrailingZeros(zero) == 64 && firstLeadingBit(u64(zero)) == ~0lu',
  'dot(vec2(big, 1), vec2(2, big)) == 3 * big && clamp(big, zero + 5, zero + 3) == 3',
  'frexp(real).exp == 3 && modf(vec2(real)).fract.y == 0.5 && ldexp(real, i32(zero) + 1000) > 5e301',
  'all(bitcast<vec2u>(real) == vec2(0, 0x40160000)) && bitcast<i64>(vec2(u32(zero), 256)) == big',
  'saturate(real) == 1 && step(real, 6) == 1 && quantizeToF16(real + 0.0001) == real',
  'length(vec2(3, 4) * real) == 27.5 && select(real, 2, zero == 0) == 2 && smoothstep(0, 11, real) == 0.5',
];

const WIDE = `@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(1) fn main() {
  let zero = i64(words[0]); let big = zero + (1li << 40); let least = zero + (-1li << 63); let real = f64(zero) + 5.5;
  ${WIDE_CLAIMS.map((claim, index) => `words[${index}] = u32(${claim});`).join('\n')}
}`;

const untrue = (words) => WIDE_CLAIMS.filter((_, index) => words[index] !== 1);

test.for([undefined, 'essl310'])('64-bit types in the executor, for the target %s', (target) => {
  expect(untrue(execute(WIDE, WIDE_CLAIMS.length, { target }))).toEqual([]);
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browsing = useBrowser();

  test('functions and lookups give the same on WebGPU and on WebGL 2', async () => {
    const expressions = [...EXPRESSIONS, ...TEXTURE_EXPRESSIONS];
    const source = drawing(expressions);
    const size = { width: COUNT ** 2, height: expressions.length };
    const expected = await drawSource(browsing.page, source, Object.values(TEXTURES), size);
    const got = await drawSource(browsing.page, forWebGpu(source), Object.values(TEXTURES), size);
    expect(differences(expressions, got, expected)).toEqual([]);

    const stages = ['vertex', 'fragment'].map((stage) => ({ source, language: 'wgsl', stage }));
    const program = link(stages, { target: 'webgl2' });
    const textures = Object.fromEntries(
      program.reflection.samplers.map((each) => [each.name, TEXTURES[each.textureName]]),
    );
    const upward = await drawProgram(browsing.page, 'webgl2', program, { textures, ...size });
    const rows = expressions.map((_, row) => [...upward.subarray(row * size.width, (row + 1) * size.width)]);
    expect(differences(expressions, rows.reverse().flat(), expected)).toEqual([]);
  });

  test('functions give the same in the executor, as written and as GLSL for a native driver', async () => {
    const count = COUNT ** 2;
    const source = `@group(0) @binding(0) var<storage, read_write> words: array<u32>;
      @compute @workgroup_size(${count}) fn main(@builtin(local_invocation_index) index: u32) {
        ${operandsAt('index')}
        ${EXPRESSIONS.map((expression, row) => `words[index + ${row * count}] = u32(${expression});`).join('\n')}
      }`;
    const length = count * EXPRESSIONS.length;
    const expected = await computeWords(browsing.page, source, length);
    for (const target of [undefined, 'essl310'])
      expect(differences(EXPRESSIONS, execute(source, length, { target }), expected)).toEqual([]);
  });

  test('atomics and barriers', async () => {
    expect([...(await computeWords(browsing.page, forWebGpu(ATOMICS), 8))]).toEqual(ATOMIC_RESULTS);
  });

  test('64-bit types', async () => {
    expect(untrue(await computeWords(browsing.page, forWebGpu(WIDE), WIDE_CLAIMS.length))).toEqual([]);
  });

  test('subgroups work on 64-bit values as they do on 32-bit ones', async () => {
    const calls = ['Add(T)', 'ExclusiveAdd(T)', 'InclusiveMul(T)', 'Min(T)', 'Max(T)', 'Xor(T)', 'BroadcastFirst(T)'];
    const source = (type) => `enable subgroups;
      diagnostic(off, subgroup_uniformity);
      @group(0) @binding(0) var<storage, read_write> words: array<u32>;
      @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) index: u32) {
        if index == 1 { return; }
        let T = ${type}(index) - 9;
        ${calls.map((call, row) => `words[index + ${8 * row}] = u32(subgroup${call});`).join('\n')}
      }`;
    const expected = await computeWords(browsing.page, source('i32'), 8 * calls.length);
    expect(await computeWords(browsing.page, forWebGpu(source('i64')), 8 * calls.length)).toEqual(expected);
  });
});
