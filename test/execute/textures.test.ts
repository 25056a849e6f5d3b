import { expect, test } from 'vitest';
import { makeLevel, type Sampling, withMipmaps } from '../../src/execute/textures/texture.ts';
import { each, results } from './support.ts';

/** Each texel holds its own place and its level. */
const places = (size: number[], sampling: Sampling = {}, levels = 1) => ({
  ...sampling,
  levels: Array.from({ length: levels }, (_, level) =>
    makeLevel(
      size.map((side, axis) => (axis < 2 ? side >> level || 1 : side)),
      (x, y, z) => [x, y, z, level],
    ),
  ),
});

const lookUp = (type: string, expression: string, texture) =>
  results(`uniform ${type} s;`, `result = vec4(${expression});`, { textures: [texture] })[0];

test.for([
  ['sampler1D', 'texture(s, 0.6)', places([4]), [2, 0, 0, 0]],
  ['sampler1DArray', 'texture(s, vec2(0.3, 1.6))', places([4, 1, 3]), [1, 0, 2, 0]],
  ['sampler2D', 'textureProj(s, vec3(1.2, 0.6, 2))', places([4, 4]), [2, 1, 0, 0]],
  ['sampler2D', 'texture(s, vec2(0.5, 0.3125))', places([4, 4], { mag: 'linear' }), [1.5, 0.75, 0, 0]],
  ['sampler2D', 'textureOffset(s, vec2(0.1), ivec2(2, 1))', places([4, 4]), [2, 1, 0, 0]],
  ['sampler2D', 'texture(s, vec2(-0.1, 1.3))', places([4, 4]), [0, 3, 0, 0]],
  ['sampler2D', 'texture(s, vec2(-0.1, 1.3))', places([4, 4], { wrap: ['repeat', 'mirrored_repeat'] }), [3, 2, 0, 0]],
  [
    'sampler2D',
    'texture(s, vec2(-0.1))',
    places([4, 4], { wrap: ['clamp_to_border'], border: [9, 8, 7, 6] }),
    [9, 8, 7, 6],
  ],
  ['sampler2D', 'textureLod(s, vec2(0.9), 1.4)', places([4, 4], { min: 'nearest_mipmap_nearest' }, 3), [1, 1, 0, 1]],
  ['sampler2D', 'textureLod(s, vec2(0), 1.25)', places([4, 4], { min: 'nearest_mipmap_linear' }, 3), [0, 0, 0, 1.25]],
  ['sampler2D', 'textureLod(s, vec2(0), 2.0)', places([4, 4], {}, 3), [0, 0, 0, 0]],
  [
    'sampler2D',
    'textureGrad(s, vec2(0), vec2(0), vec2(0, 1))',
    places([4, 4], { min: 'nearest_mipmap_nearest' }, 3),
    [0, 0, 0, 2],
  ],
  ['sampler2D', 'texelFetchOffset(s, ivec2(0), 1, ivec2(1, 0))', places([4, 4], {}, 3), [1, 0, 0, 1]],
  ['sampler2D', 'texelFetch(s, ivec2(4, 1), 0)', places([4, 4]), [0, 0, 0, 0]],
  ['sampler2D', 'textureGather(s, vec2(0.5, 0.75), 1)', places([4, 4]), [3, 3, 2, 2]],
  ['sampler2D', 'textureGatherOffset(s, vec2(0.5), ivec2(-1, 0))', places([4, 4]), [0, 1, 1, 0]],
  ['sampler2DArray', 'textureSize(s, 1), textureQueryLevels(s)', places([8, 4, 5], {}, 3), [4, 2, 5, 3]],
  ['sampler2DRect', 'texture(s, vec2(2.5, 1.5))', places([4, 4]), [2, 1, 0, 0]],
  ['sampler3D', 'texture(s, vec3(0.5))', places([2, 2, 4], { mag: 'linear' }), [0.5, 0.5, 1.5, 0]],
  ['samplerCube', 'texture(s, vec3(-1, 0.9, 0.1))', places([4, 4, 6]), [2, 0, 1, 0]],
  ['samplerCubeArray', 'texture(s, vec4(0.9, 2, -1.9, 1))', places([4, 4, 12]), [2, 0, 8, 0]],
  ['samplerBuffer', 'texelFetch(s, 5)', places([8]), [5, 0, 0, 0]],
  ['sampler2DMS', 'texelFetch(s, ivec2(1), 3)', { ...places([2, 2, 4]), samples: 4 }, [1, 1, 3, 0]],
  ['sampler2DShadow', 'texture(s, vec3(0.625, 0, 0.5))', places([2, 1], { mag: 'linear' }), [0.75, 0.75, 0.75, 0.75]],
  ['sampler2DShadow', 'textureGather(s, vec2(0.5), 0.5)', places([2, 2], { compare: 'greater' }), [1, 0, 0, 1]],
  ['sampler2D', 'texture(s, vec2(0))', undefined, [0, 0, 0, 1]],
] as const)('%s: %s', ([type, expression, texture, expected]) => {
  expect(lookUp(type, expression, texture)).toEqual(expected);
});

test('an integer texture keeps every bit', () => {
  const textures = [{ levels: [makeLevel([1], () => [0xfffffffd, 0, 0, 1])] }];
  const [texel] = results('uniform usampler2D s;', 'result = texture(s, vec2(0));', { textures }, 'uvec4');
  expect(texel).toEqual([0xfffffffd, 0, 0, 1]);
});

test('the level follows from the neighbouring pixels and the bias', () => {
  const square = each('uv', [
    [0, 0],
    [0.25, 0],
    [0, 0.125],
    [0.25, 0.125],
  ]);
  const textures = [places([8, 8], { min: 'nearest_mipmap_linear' }, 4)];
  const body = 'result = vec3(texture(s, uv).w, texture(s, uv, 1.5).w, textureQueryLod(s, uv).y);';
  const [first] = results('uniform sampler2D s; in vec2 uv;', body, { ...square, textures, inQuads: true }, 'vec3');
  expect(first).toEqual([1, 2.5, 1]);
});

test('a sampler reaches a function through an array in a struct', () => {
  const declarations = `struct Maps { sampler2D layers[2]; }; uniform Maps maps;
    vec4 read(sampler2D s) { return texture(s, vec2(0.9)); }`;
  const run = { textures: [places([2, 2]), undefined, places([8, 8])], uniforms: { 'maps.layers[1]': 2 } };
  expect(results(declarations, 'result = read(maps.layers[1]) - read(maps.layers[0]);', run)).toEqual([[6, 6, 0, 0]]);
});

test('mipmaps halve down to one texel', () => {
  const levels = withMipmaps(places([4, 2]).levels[0]);
  expect(levels.map(({ width, height }) => `${width}x${height}`)).toEqual(['4x2', '2x1', '1x1']);
  expect([...levels[2].texels]).toEqual([1.5, 0.5, 0, 0]);
});
