import { describe, expect, test } from 'vitest';
import { textureOperands } from '../../../src/ir/module.ts';
import { accepted, nodesOf, read, variable } from './support.ts';

describe('variables', () => {
  test('built-ins appear when they are named, with their use noted', () => {
    const module = accepted(
      'attribute vec4 idle; void main() { gl_Position = ftransform(); gl_TexCoord[2].s = gl_LightSource[1].spotCutoff; }',
      { stage: 'vertex' },
    );
    expect(module.variables.map((global) => [global.name, global.storage, module.mentions.get(global)])).toEqual([
      ['idle', 'input', 'declared'],
      ['gl_Position', 'output', 'assigned'],
      ['gl_ModelViewProjectionMatrix', 'uniform', 'named'],
      ['gl_Vertex', 'input', 'named'],
      ['gl_TexCoord', 'output', 'assigned'],
      ['gl_LightSource', 'uniform', 'named'],
    ]);
    expect(variable(module, 'gl_TexCoord')).toMatchObject({ type: { name: 'vec4[3]' } });
    expect([...module.implicitlySized]).toEqual([variable(module, 'gl_TexCoord')]);
  });

  test('an array takes its size from its indices, its initializer or a second declaration', () => {
    const module = accepted(`#version 150
      float a[], b[], c[] = float[](1, 2); in Block { float d[]; };
      float f() { return a[4] + b[1] + d[6]; }
      float b[9];`);
    expect(['a', 'b', 'c'].map((name) => variable(module, name).type.length)).toEqual([5, 9, 2]);
    expect(variable(module, 'Block').type.fields[0].type.length).toBe(7);
  });

  test("a block's defaults reach its fields", () => {
    const module = accepted(`#version 450
      layout(std140, row_major) uniform;
      layout(set = 1, binding = 2) uniform Camera { mat4 a; layout(column_major, offset = 128) mat4 b; } camera;
      readonly buffer Data { coherent float values[]; };`);
    const camera = variable(module, 'camera');
    expect(camera).toMatchObject({
      block: { name: 'Camera', hasInstanceName: true },
      qualifiers: { packing: 'std140', set: 1, binding: 2 },
    });
    expect(camera.type.fields.map(({ qualifiers }) => qualifiers)).toMatchObject([
      { rowMajor: true },
      { rowMajor: false, offset: 128 },
    ]);
    expect(variable(module, 'Data').type.fields[0]).toMatchObject({
      type: { length: 0 },
      qualifiers: { memory: ['readonly', 'coherent'] },
    });
  });

  test('precision is kept in ES alone', () => {
    const text =
      'precision mediump float; uniform float a; uniform lowp float b; precision highp float; uniform float c;';
    const precisions = (version) =>
      accepted(`#version ${version}\n${text}`).variables.map(({ qualifiers }) => qualifiers.precision);
    expect(precisions('300 es')).toEqual(['mediump', 'lowp', undefined]);
    expect(precisions('330')).toEqual([undefined, undefined, undefined]);
  });

  test('a call before the definition reaches the same procedure', () => {
    const module = accepted('float f(float); float g(); void main() { f(g()); } float f(float x) { return x; }');
    expect(nodesOf(module, 'call').map(({ data }) => [data.name, data.prototype])).toEqual([
      ['g', true],
      ['f', false],
    ]);
    expect(module.procedures).toHaveLength(3);
  });
});

test('a compute shader', () => {
  const module = accepted(
    `#version 310 es
    layout(local_size_x = 8, local_size_y = 2) in;
    layout(std430) buffer Data { uint total; uint keys[]; };
    layout(rgba8) writeonly uniform highp image2D picture;
    shared uint partial[gl_WorkGroupSize.x];
    void main() {
      partial[gl_LocalInvocationIndex] = keys[keys.length() - 1];
      barrier();
      imageStore(picture, imageSize(picture), vec4(atomicAdd(total, partial[0])));
    }`,
    { stage: 'compute' },
  );
  expect(module.settings.workgroupSize).toEqual([8, 2, 1]);
  expect(variable(module, 'partial').type.name).toBe('uint[8]');
  expect(nodesOf(module, 'intrinsic').map(({ data }) => data.name)).toEqual([
    'length',
    'barrier',
    'imageSize',
    'atomicAdd',
    'imageStore',
  ]);
});

test.each([
  ['sampler2D', 'texture2DProj(s, vec4(1, 2, 3, 4), 5.0)', { coordinate: [1, 2], projector: [4], bias: [5] }],
  ['sampler1DShadow', 'shadow1D(s, vec3(1, 2, 3))', { coordinate: [1], shadowReference: [3] }],
  [
    'sampler2DShadow',
    'textureProjLodOffset(s, vec4(1, 2, 3, 4), 5, ivec2(6, 7))',
    { coordinate: [1, 2], shadowReference: [3], projector: [4], lod: [5], offset: [6, 7] },
  ],
  [
    'sampler2DArrayShadow',
    'textureGrad(s, vec4(1, 2, 3, 4), vec2(5), vec2(6))',
    { coordinate: [1, 2, 3], shadowReference: [4], gradientX: [5, 5], gradientY: [6, 6] },
  ],
  ['samplerCubeArrayShadow', 'texture(s, vec4(1, 2, 3, 4), 5)', { coordinate: [1, 2, 3, 4], shadowReference: [5] }],
  ['isampler2DMS', 'texelFetch(s, ivec2(1, 2), 3)', { coordinate: [1, 2], sampleIndex: [3] }],
  ['sampler2D', 'textureGather(s, vec2(1, 2), 3)', { coordinate: [1, 2], component: [3] }],
])('the operands of a lookup in a %s: %s', (type, call, expected) => {
  const [lookup] = nodesOf(accepted(`#version 400\nuniform ${type} s; void main() { ${call}; }`), 'texture');
  const { sampler, ...operands } = textureOperands(lookup);
  expect(sampler.type.name).toBe(type);
  expect(Object.fromEntries(Object.entries(operands).map(([role, { data }]) => [role, data]))).toEqual(expected);
});

test('noise gives zero, with a warning', () => {
  const { module, warnings } = read('void main() { gl_FragColor = noise4(gl_FragCoord); }');
  expect(nodesOf(module, 'store')[0].args[1].data).toEqual([0, 0, 0, 0]);
  expect(warnings[0].message).toMatch('noise4 always gives 0');
});

test('a member that gl_PerVertex lists and nothing uses is left out', () => {
  const source =
    '#version 450\nout gl_PerVertex { vec4 gl_Position; float gl_CullDistance[]; }; void main() { gl_Position = vec4(1); }';
  const { variables, settings } = accepted(source, { stage: 'vertex' });
  expect(variables.map(({ name }) => name)).toEqual(['gl_Position']);
  expect(settings.perVertex).toEqual(['gl_Position', 'gl_CullDistance']);
});
