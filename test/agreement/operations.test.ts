// WebGL 2 and WebGPU give the same results on extreme operands, but for the cases that docs/webgpu.md lists.

import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, useBrowser } from '../support/browser.ts';
import { sweep } from './sweep.ts';

const { abs, max, min } = Math;
const INT_MIN = -(2 ** 31);

const list = (type, text, options = {}) => text.split(/;\s*/).map((expression) => ({ type, expression, ...options }));

const hasNaN = (operands) => Object.values(operands).some(Number.isNaN);
const isNotFinite = (operands) => !Object.values(operands).every(Number.isFinite);
const nearestElement = ({ i, u }) => 1 + min(max(i ?? u, 0), 3);

// `differs` picks the operands that the manual lists, and `expected` is the result on both targets.
const ARITHMETIC = [
  ...list(
    'float',
    `abs(x); sign(x); floor(x); ceil(x); trunc(x); round(x); roundEven(x); fract(x); modf(x, whole); sqrt(x);
    inversesqrt(x); radians(x); degrees(x); sin(x); cos(x); tan(x); asin(x); acos(x); atan(x); sinh(x); cosh(x); asinh(x);
    acosh(x); atanh(x); exp(x); log(x); exp2(x); log2(x); x + y; x - y; x * y; x / y; x / 0.0; x * 0.0; 0.0 / x;
    x + 1.0 / 0.0; x + sqrt(-1.0); fma(x, y, z); step(x, y); pow(x, y); pow(x, 2.0); pow(x, 3.0); pow(x, 0.0); pow(x, 1.0);
    pow(x, 0.5); pow(x, -1.0); pow(0.0, x); pow(-2.0, x); pow(2.0, x); atan(x, y); atan(x, 0.0); atan(0.0, x);
    mod(x, 3.0); clamp(x, 0.0, 1.0); clamp(x, -1.0, 2.0); mix(x, y, z); mix(x, y, 0.0); mix(x, y, 1.0);
    smoothstep(x, y, z); smoothstep(0.0, 1.0, x); smoothstep(1.0, 0.0, x); smoothstep(1.0, 1.0, x); normalize(x);
    normalize(vec2(x, y)).x; length(x); length(vec2(x, y)); distance(vec2(x, 1), vec2(y, 1)); dot(vec2(x, y), vec2(y, 1));
    cross(vec3(x, y, 1), vec3(1, x, y)).z; reflect(vec2(x, 1), vec2(y, 0)).x; refract(vec2(x, 1), vec2(y, 0), z).x;
    faceforward(vec2(1), vec2(x), vec2(y)).x; determinant(mat2(x, y, 1, 2)); inverse(mat2(x, y, 1, 2))[0][0];
    (mat2(x, y, 1, 2) * vec2(y, 1)).x; ldexp(x, j); frexp(x, exponent); float(i); float(u); unpackHalf2x16(u).x;
    unpackHalf2x16(u).y; unpackUnorm2x16(u).y; unpackSnorm2x16(u).y; unpackUnorm4x8(u).w; unpackSnorm4x8(u).w;
    uintBitsToFloat(floats[i]); uintBitsToFloat(floats[u])`,
  ),
  ...list(
    'int',
    `x < y; x <= y; x > y; x >= y; x == y; x != y; x != x; !(x < y); vec2(x) == vec2(y); vec2(x) != vec2(y); bool(x);
    isnan(x); isinf(x); i + j; i - j; i * j; i / 3; i % 3; i % -3; i % -1; -i; abs(i); sign(i); i << j; i >> j; i << 33;
    i >> -1; 1 << i; -1 >> i; min(i, j); findMSB(i); findLSB(i); findMSB(u); bitCount(i); bitfieldReverse(i);
    bitfieldExtract(i, j, k); bitfieldInsert(i, -77, j, k); bitfieldExtract(i, 30, 8)`,
  ),
  ...list(
    'uint',
    `u << v; u >> v; -u; bitfieldExtract(u, j, k); packHalf2x16(vec2(x, y)); packUnorm2x16(vec2(x, y));
    packSnorm2x16(vec2(x, y)); packUnorm4x8(vec4(x, y, 0, 1)); packSnorm4x8(vec4(x, y, 0, 1))`,
  ),

  ...list('float', 'tanh(x)', { expected: ({ x }) => Math.tanh(x), differs: hasNaN }),
  ...list('float', 'min(x, y); max(x, y); clamp(x, 0.0, y)', { differs: hasNaN }),
  ...list('float', 'mod(x, y)', { differs: ({ x, y }) => y !== 0 && Math.fround(abs(x / y)) === Infinity }),
  ...list('float', 'mod(x, 1.0)', { differs: isNotFinite }),
  ...list('int', 'int(x)', { differs: ({ x }) => !(abs(x) < 2 ** 31) }),
  ...list('uint', 'uint(x)', { differs: ({ x }) => !(x < 2 ** 32) }),

  ...list('float', 'clamp(x, y, z); clamp(vec3(x), y, z).y', {
    expected: ({ x, y, z }) => min(max(x, y), z),
    differs: hasNaN,
  }),
  ...list('float', 'clamp(0.0, 1.0, x)', { expected: ({ x }) => min(1, x), differs: hasNaN }),
  ...list('float', 'clamp(x, 1.0, 0.5)', { expected: () => 0.5 }),
  ...list('int', 'clamp(i, j, k)', { expected: ({ i, j, k }) => min(max(i, j), k) }),
  ...list('int', 'clamp(0, 4, i)', { expected: ({ i }) => min(4, i) }),
  ...list('int', 'clamp(i, 4, 2)', { expected: () => 2 }),
  ...list('uint', 'clamp(u, v, w)', { expected: ({ u, v, w }) => min(max(u, v), w) }),

  ...list('int', 'i / j; (ivec2(i) / ivec2(3, j)).y', {
    expected: ({ i, j }) => (j ? (i / j) | 0 : -1),
    differs: ({ i, j }) => i === INT_MIN && j === -1,
  }),
  ...list('int', 'i / -1', { differs: ({ i }) => i === INT_MIN }),
  ...list('int', 'i % j; (ivec2(i) % ivec2(3, j)).y', { expected: ({ i, j }) => (j ? i % j : i) }),
  ...list('int', 'i / 0; (ivec2(i) / ivec2(3, 0)).y', { expected: () => -1 }),
  ...list('int', 'i % 0', { expected: ({ i }) => i }),
  ...list('uint', 'u / v', { expected: ({ u, v }) => (v ? u / v : -1) >>> 0 }),
  ...list('uint', 'u % v', { expected: ({ u, v }) => (v ? u % v : u) }),
  ...list('uint', 'u / 0u', { expected: () => -1 >>> 0 }),
  ...list('uint', 'u % 0u', { expected: ({ u }) => u }),

  ...list(
    'float',
    `table[i]; table[u]; vec4(1, 2, 3, 4)[i]; mat4x2(1, 0, 2, 0, 3, 0, 4, 0)[i].x; writeElement(i); writeLane(i);
    readThroughLocal(i)`,
    { expected: nearestElement },
  ),
];

const HELPERS = `float whole;
  int exponent;
  const float table[4] = float[](1.0, 2.0, 3.0, 4.0);
  float writeElement(int i) { float a[4]; a[i] = 1.0; return a[0] + 2.0 * a[1] + 3.0 * a[2] + 4.0 * a[3]; }
  float writeLane(int i) { vec4 a; a[i] = 1.0; return dot(a, vec4(1, 2, 3, 4)); }
  float readThroughLocal(int i) { int index = 0; index += i; return table[index]; }`;

const LEVELS = 3;

const sizeAt = ({ dimension, size }, level) =>
  size.map((length, axis) => (axis === 2 && dimension !== '3d' ? length : max(1, length >> level)));

/** A texel holds its own column, row and layer, and then one more than its level. */
function texture(dimension, size, isInteger = false) {
  const levels = Array.from({ length: LEVELS }, (_, level) => {
    const [width, height, depth] = sizeAt({ dimension, size }, level);
    const texels = Array.from({ length: width * height * depth }, (_, index) => [
      index % width,
      Math.floor(index / width) % height,
      Math.floor(index / width / height),
      level + 1,
    ]);
    return { size: [width, height, depth], bytes: Uint8Array.from(texels.flat()) };
  });
  return { dimension, size, isInteger, levels };
}

const TEXTURES = {
  plane: texture('2d', [8, 4, 1]),
  volume: texture('3d', [4, 4, 4]),
  layers: texture('2d-array', [4, 4, 3]),
  counts: texture('2d', [8, 4, 1], true),
};

const SAMPLERS = `uniform sampler2D plane;
  uniform sampler3D volume;
  uniform sampler2DArray layers;
  uniform usampler2D counts;
  uint bytes(vec4 texel) { return packUnorm4x8(texel); }
  uint bytes(uvec4 texel) { return texel.r | texel.g << 8 | texel.b << 16 | texel.a << 24; }`;

const hasLevel = (level) => level >= 0 && level < LEVELS;

function texel(name, place, level) {
  const size = sizeAt(TEXTURES[name], level);
  const isInside = hasLevel(level) && place.every((index, axis) => index >= 0 && index < size[axis]);
  return isInside ? [...place, level + 1].reduce((word, byte, index) => word | (byte << (8 * index)), 0) : 0;
}

/** SwiftShader's WebGL reads the nearest level, against the specification, so there only WebGPU is held to zero. */
const fetches = (name, operands, placeOf, levelOf = () => 0) => ({
  type: 'uint',
  expression: `bytes(texelFetch(${name}, ${operands}))`,
  expected: (values) => texel(name, placeOf(values), levelOf(values)),
  differsInWebgl: (values) => !hasLevel(levelOf(values)),
});

const LOOKUPS = [
  fetches('plane', 'ivec2(i, j), 0', ({ i, j }) => [i, j, 0]),
  fetches('plane', 'ivec2(-1, 100), 0', () => [-1, 100, 0]),
  fetches(
    'plane',
    'ivec2(0), -1',
    () => [0, 0, 0],
    () => -1,
  ),
  fetches(
    'plane',
    'ivec2(i, j), k',
    ({ i, j }) => [i, j, 0],
    ({ k }) => k,
  ),
  fetches(
    'counts',
    'ivec2(i, j), k',
    ({ i, j }) => [i, j, 0],
    ({ k }) => k,
  ),
  fetches(
    'volume',
    'ivec3(i, 0, j), k',
    ({ i, j }) => [i, 0, j],
    ({ k }) => k,
  ),
  fetches(
    'layers',
    'ivec3(i, 0, j), k',
    ({ i, j }) => [i, 0, j],
    ({ k }) => k,
  ),
  ...list('uint', 'bytes(texelFetchOffset(plane, ivec2(i, j), 0, ivec2(-2, 1)))', {
    expected: ({ i, j }) => texel('plane', [i - 2, j + 1, 0], 0),
  }),
  ...list(
    'uint',
    `bytes(textureLod(plane, vec2(0.1), x)); bytes(textureLod(plane, vec2(x, 0.1), 0.0));
    bytes(textureProjLod(plane, vec3(x, x, y), 0.0))`,
  ),
  ...list('uint', 'bytes(textureLod(layers, vec3(0.1, 0.1, x), 0.0))', { differs: ({ x }) => x >= 2 ** 31 }),
  ...list('int', 'textureSize(layers, i).x', { expected: ({ i }) => 4 >> i, differs: ({ i }) => !hasLevel(i) }),
  ...list('int', 'textureSize(layers, i).z', { expected: () => 3 }),
];

function agree(type, one, other) {
  if (one === other || (Number.isNaN(one) && Number.isNaN(other))) return true;
  return type === 'float' && Number.isFinite(one + other) && abs(one - other) <= 1e-3 * abs(one) + 1e-6;
}

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browsing = useBrowser();

  describe.each([
    ['arithmetic', ARITHMETIC, { declarations: HELPERS }],
    ['lookups', LOOKUPS, { declarations: SAMPLERS, textures: TEXTURES }],
  ])('%s', (_, cases, setting) => {
    const outcomes = {};
    beforeAll(async () => {
      for (const target of ['webgl2', 'webgpu']) outcomes[target] = await sweep(browsing.page, target, cases, setting);
    });

    test.each(cases)('$expression', ({ type, expression, expected, differs, differsInWebgl }) => {
      const faults = outcomes.webgpu.get(expression).flatMap(({ operands, result: webgpu }, index) => {
        if (differs?.(operands)) return [];
        const webgl2 = outcomes.webgl2.get(expression)[index].result;
        const right = expected ? expected(operands) : webgl2;
        const isRight = agree(type, right, webgpu) && (differsInWebgl?.(operands) || agree(type, right, webgl2));
        return isRight ? [] : { operands, right, webgl2, webgpu };
      });
      expect(faults.slice(0, 5)).toEqual([]);
    });
  });
});
