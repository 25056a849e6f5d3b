import { describe, expect, test } from 'vitest';
import { makeLevel } from '../../src/execute/textures/texture.ts';
import {
  arrayType,
  floatType,
  intType,
  numericType,
  separateComparisonSamplerType,
  separateSamplerType,
  textureType,
  vec4Type,
} from '../../src/ir/types.ts';
import { validate } from '../../src/ir/validate.ts';
import { drawPixel, RUNNABLE, refusal, Sketch, struct, value } from './support.ts';

const PLAIN = { scalar: 'float', dimension: '2D', arrayed: false, shadow: false };
const colorTexture = textureType({ ...PLAIN, kind: 'separateTexture' });
const depthTexture = textureType({ ...PLAIN, kind: 'separateTexture', shadow: true });
const vec2Type = numericType('float', 2);
const ivec2Type = numericType('int', 2);

const at = (set, binding) => ({ qualifiers: { set, binding } });
const twoTexels = (left, right) => ({ levels: [makeLevel([2], (x) => new Array(4).fill((x ? right : left) / 255))] });

/** Just past the right edge, `clamped` reads the right texel and `tiled` the left. */
const BOUND = {
  wood: twoTexels(10, 20),
  stone: twoTexels(30, 40),
  depths: twoTexels(51, 204),
  clamped: { levels: [], wrap: ['clamp_to_edge'] },
  tiled: { levels: [], wrap: ['repeat'] },
  nearer: { levels: [], compare: 'less' },
};

function sample(b, separateTexture, separateSampler, operands = {}) {
  const coordinate = b.constant(vec2Type, [1.25, 0.5]);
  return b.extract(b.texture('sample', vec4Type, { separateTexture, separateSampler, coordinate, ...operands }), 0);
}

/** Binds as a host would: by the source's names, or each pair that the reflection lists. */
function draw(sketch, target, bound = BOUND, uniforms = {}) {
  const executable = sketch.load(target);
  const textures = target
    ? sketch
        .compile(target)
        .reflection.samplers.map(({ name, textureName, samplerName }) => [
          name,
          { ...bound[samplerName], ...bound[textureName] },
        ])
    : Object.entries(bound).filter(([name]) => executable.uniforms.has(name));
  return drawPixel(executable, { uniforms, textures: Object.fromEntries(textures) });
}

function materials() {
  const sketch = new Sketch();
  const { b } = sketch;
  const wood = sketch.global('wood', colorTexture, 'uniform', at(0, 0));
  const stone = sketch.global('stone', colorTexture, 'uniform', at(1, 0));
  const clamped = sketch.global('clamped', separateSamplerType, 'uniform', at(0, 1));
  const tiled = sketch.global('tiled', separateSamplerType, 'uniform', at(1, 2));
  const read = sketch.procedure('read', [value('map', colorTexture), value('how', separateSamplerType)], (map, how) =>
    sample(b, map, how),
  );
  const tile = sketch.procedure('tile', [value('map', colorTexture)], (map) => b.call(read, [map, tiled]));
  return sketch.paint(() =>
    b.vector(sample(b, wood, clamped), b.call(tile, [wood]), b.call(tile, [stone]), b.call(read, [wood, clamped])),
  );
}

describe('pairs of a texture and a sampler', () => {
  test.each(RUNNABLE)('are followed through calls, on %s', (target) => {
    expect(draw(materials(), target)).toEqual([20, 10, 30, 20]);
  });

  test.each(['webgl2', 'r500'])(
    "are listed once each, with the source's bindings and a unit of their own, on %s",
    (target) => {
      const { samplers } = materials().compile(target).reflection;
      expect(samplers).toMatchObject([
        { name: 'wood_clamped', type: 'sampler2D', unit: 0, group: 0, textureBinding: 0, samplerBinding: 1 },
        { name: 'wood_tiled', unit: 1, group: 0, textureBinding: 0, samplerGroup: 1, samplerBinding: 2 },
        { name: 'stone_tiled', unit: 2, group: 1, textureBinding: 0, samplerBinding: 2 },
      ]);
      expect(samplers.filter((info) => 'samplerGroup' in info)).toHaveLength(1);
    },
  );

  test('are listed where WGSL output declares them', () => {
    const { fragment, reflection } = materials().compile('webgpu');
    expect(reflection.samplers.map(({ textureName, samplerName }) => `${textureName} ${samplerName}`)).toEqual([
      'wood clamped',
      'wood tiled',
      'stone tiled',
    ]);
    for (const { group, textureBinding, samplerGroup = group, samplerBinding, emittedName } of reflection.samplers) {
      expect(fragment.code).toContain(`@group(${group}) @binding(${textureBinding}) var ${emittedName}: texture_2d`);
      expect(fragment.code).toMatch(
        new RegExp(`@group\\(${samplerGroup}\\) @binding\\(${samplerBinding}\\) var \\w+: sampler`),
      );
    }
  });

  test("are shared by the stages, and keep clear of the user's names and units", () => {
    const sketch = new Sketch();
    const { b } = sketch;
    const wood = sketch.global('wood', colorTexture, 'uniform', at(0, 0));
    const tiled = sketch.global('tiled', separateSamplerType, 'uniform', at(0, 1));
    const own = sketch.global('wood_tiled', textureType({ ...PLAIN, kind: 'sampler' }), 'uniform');
    const read = () => b.splat(sample(b, wood, tiled, { lod: b.zero(floatType) }), 4);
    sketch.entry('vertex', 'place', [], read, { builtIn: 'position' });
    const paint = () => b.add(read(), b.texture('sample', vec4Type, { sampler: own, coordinate: b.zero(vec2Type) }));
    sketch.entry('fragment', 'paint', [], paint, { location: 0 });
    const { reflection, warnings } = sketch.compile('webgl2');
    expect(reflection.samplers).toMatchObject([
      { name: 'wood_tiled_2', unit: 1, stages: ['vertex', 'fragment'] },
      { name: 'wood_tiled', unit: 0, stages: ['fragment'] },
    ]);
    expect(warnings).toEqual([]);
  });
});

describe('a depth texture', () => {
  function shadows() {
    const sketch = new Sketch();
    const { b } = sketch;
    const depths = sketch.global('depths', depthTexture, 'uniform', at(0, 0));
    const nearer = sketch.global('nearer', separateComparisonSamplerType, 'uniform', at(0, 1));
    const tiled = sketch.global('tiled', separateSamplerType, 'uniform', at(0, 2));
    return sketch.paint(() => {
      const lod = b.zero(intType);
      const compared = {
        separateTexture: depths,
        separateSampler: nearer,
        coordinate: b.literal(vec2Type, 0.75),
        shadowReference: b.literal(floatType, 0.5),
      };
      const fetched = b.texture('fetch', vec4Type, {
        separateTexture: depths,
        coordinate: b.constant(ivec2Type, [1, 0]),
        lod,
      });
      const width = b.toFloat(b.extract(b.texture('size', ivec2Type, { separateTexture: depths, lod }), 0));
      return b.vector(
        b.texture('sample', floatType, compared),
        sample(b, depths, tiled),
        b.extract(fetched, 0),
        b.divide(width, 255),
      );
    });
  }

  test.each([undefined, 'webgl2', 'essl310', 'tgsi'])(
    'can be compared, sampled, fetched from and measured, on %s',
    (target) => {
      expect(draw(shadows(), target)).toEqual([255, 51, 204, 2]);
    },
  );

  test('gets a sampler of its own where it is used with none', () => {
    const { samplers } = shadows().compile('webgl2').reflection;
    expect(samplers.map(({ name, type, samplerBinding }) => [name, type, samplerBinding])).toEqual([
      ['depths', 'sampler2D', undefined],
      ['depths_nearer', 'sampler2DShadow', 1],
      ['depths_tiled', 'sampler2D', 2],
    ]);
    expect(shadows().compile('webgpu').fragment.code).toContain('sampler_comparison');
  });
});

describe('arrays of textures and of samplers', () => {
  function layers(length = 2) {
    const sketch = new Sketch();
    const { b } = sketch;
    const pick = sketch.global('pick', intType, 'uniform');
    const maps = sketch.global('maps', arrayType(colorTexture, length), 'uniform', at(0, 0));
    const ways = sketch.global('ways', arrayType(separateSamplerType, length), 'uniform', at(0, 1));
    const read = sketch.procedure('read', [value('map', colorTexture), value('how', separateSamplerType)], (map, how) =>
      sample(b, map, how),
    );
    return sketch.paint(() => {
      const [one, zero] = [b.load(pick), b.subtract(b.load(pick), 1)];
      const pairs = [
        [0, 1],
        [one, 0],
        [one, one],
        [zero, one],
      ];
      return b.vector(...pairs.map(([map, way]) => b.call(read, [b.access(maps, map), b.access(ways, way)])));
    });
  }

  test.each([undefined, 'webgl2', 'webgl1', 'essl310'])('take constant and run-time indices, on %s', (target) => {
    const bound = { 'maps[0]': BOUND.wood, 'maps[1]': BOUND.stone, 'ways[0]': BOUND.clamped, 'ways[1]': BOUND.tiled };
    expect(draw(layers(), target, bound, { pick: 1 })).toEqual([10, 40, 30, 10]);
  });

  test('become valid WGSL', () => {
    expect(layers().compile('webgpu').reflection.samplers[0]).toMatchObject({
      textureName: 'maps[0]',
      samplerName: 'ways[1]',
    });
  });

  test('are refused if they make too many pairs', () => {
    expect(refusal(() => layers(1000).compile('webgl2')).message).toMatch(
      /each pair that 'maps\[\]' and 'ways\[\]' could be/,
    );
  });
});

describe('the validator refuses', () => {
  const cases = {
    'sampling with no sampler': [({ b, wood }) => sample(b, wood, undefined), /wrong types/],
    'a texture for a sampler': [({ b, wood }) => sample(b, wood, wood), /wrong types/],
    'a separate texture for a combined sampler': [
      ({ b, wood }) => b.texture('levels', intType, { sampler: wood }),
      /wrong types/,
    ],
    'a sampler where nothing is filtered': [
      ({ b, wood, tiled }) => b.texture('levels', intType, { separateTexture: wood, separateSampler: tiled }),
      /wrong types/,
    ],
    'a texture as a value': [({ b, wood }) => b.load(wood), /wrong types/],
    'a texture in a struct': [
      ({ sketch }) => sketch.global('odd', struct('Odd', [['map', colorTexture]]), 'uniform'),
      /where none can be/,
    ],
    'a private sampler': [({ sketch }) => sketch.global('odd', separateSamplerType, 'private'), /where none can be/],
  };

  test.each(Object.keys(cases))('%s', (title) => {
    const [emit, message] = cases[title];
    const sketch = new Sketch();
    const wood = sketch.global('wood', colorTexture, 'uniform');
    const tiled = sketch.global('tiled', separateSamplerType, 'uniform');
    sketch.procedure('look', [], () => void emit({ sketch, b: sketch.b, wood, tiled }));
    expect(() => validate(sketch.module)).toThrow(message);
  });
});
