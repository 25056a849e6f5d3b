import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { findProgram } from '../../support/programs.ts';
import { modern, portable } from './cases.ts';
import { linkPair, runOnFiles } from './support.ts';

const glslang = findProgram('glslangValidator');
const runners = { glsl330: findProgram('shader_runner'), essl310: findProgram('shader_runner_gles3') };

const COMPUTE = `#version 450
#extension GL_ARB_gpu_shader_int64 : enable
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Totals { uint count; int least; uint length; uint high; uint rest[]; };
layout(std430, binding = 1) buffer Wide { uint64_t keys[]; } wide;
layout(r32ui) uniform uimage2D unused;
shared uint parts[4];
void main() {
  uint id = gl_LocalInvocationIndex;
  parts[id] = id + 1u;
  wide.keys[id] = uint64_t(id + 1u) << 33;
  memoryBarrierBuffer();
  barrier();
  atomicAdd(count, parts[3u - id]);
  atomicMin(least, -int(id));
  if (id == 0u) { length = uint(wide.keys.length() + rest.length()); high = uint(wide.keys[0] >> 32); }
}`;

const LOOKUPS = `#version 450
uniform sampler1DShadow line; uniform sampler2DShadow map; uniform sampler2DArrayShadow layers; uniform samplerCube sky;
uniform isampler3D cells; uniform sampler2D image;
centroid in vec4 p; noperspective in vec2 q; layout(location = 0) out vec4 color; layout(location = 1) out ivec4 ids[2];
void main() {
  color = textureProjGradOffset(image, p, q, q, ivec2(1)) + textureLod(sky, p.xyz, 1.0) + textureGather(image, q, 2);
  color += textureProj(line, p) + textureProjOffset(map, p, ivec2(-8), 0.5) + texture(layers, p);
  ids[1] = texelFetchOffset(cells, textureSize(cells, 0) / 2, 0, ivec3(1));
}`;

describe.skipIf(!glslang)('glslangValidator accepts', () => {
  const accepts = (files) => {
    const { status, output } = runOnFiles(glslang, files);
    expect(status, output).toBe(0);
  };

  test.each(['webgl2', 'webgl1', 'glsl330', 'essl310'])('every case for %s, plain and minified', (target) => {
    const sources = (target === 'webgl1' ? portable : [...portable, ...modern]).map(({ source }) => source);
    const files = sources.flatMap((source, index) =>
      [false, true].map((minify) => [`${index}-${minify}.frag`, linkPair(source, { target, minify }).fragment.code]),
    );
    accepts({ ...Object.fromEntries(files), 'cover.vert': linkPair(sources[0], { target }).vertex.code });
  });

  test.each(['webgl2', 'glsl330', 'essl310'])('lookups and qualifiers for %s', (target) => {
    accepts({ 'a.frag': compile(LOOKUPS, { target, stage: 'fragment' }).code });
  });

  test('a compute shader with images', () => {
    const source = `#version 450
      layout(local_size_x = 8, local_size_y = 8) in;
      layout(rgba8) readonly uniform image2D from; layout(r32f) uniform image2D sums[2]; uniform int which;
      void main() { ivec2 at = ivec2(gl_GlobalInvocationID) % imageSize(from); imageStore(sums[which], at, imageLoad(from, at)); }`;
    const { code, reflection } = compile(source, { target: 'essl310', stage: 'compute' });
    expect(reflection.images.map(({ emittedName, binding }) => `${emittedName} ${binding}`)).toEqual([
      'from 0',
      'sums[0] 1',
      'sums[1] 2',
    ]);
    accepts({ 'a.comp': code });
  });

  test.each([
    ['webgl2', '#version 300 es\nprecision mediump float; out vec4 color;', 'color'],
    ['webgl1', 'precision mediump float;', 'gl_FragColor'],
  ])('a library for %s, pasted into another shader', (target, head, output) => {
    const source =
      '#version 330\nfloat twice(float x) { return x + x; } vec2 wave(vec2 p) { return round(p) * twice(p.x); }';
    const { code } = compile(source, { target, exports: ['wave'] });
    accepts({ 'a.frag': `${head}\n${code}\nvoid main() { ${output} = wave(vec2(1)).xyxy; }` });
  });
});

describe.skipIf(!runners.glsl330 || !runners.essl310)("on Mesa's llvmpipe", () => {
  const passes = (target, text) => {
    const needs = target === 'glsl330' ? 'GLSL >= 3.30' : 'GL ES >= 3.1\nGLSL ES >= 3.10';
    const files = { 'a.shader_test': `[require]\n${needs}\n${text}` };
    const { output } = runOnFiles(runners[target], files, ['-auto', '-fbo'], { PIGLIT_PLATFORM: 'surfaceless_egl' });
    expect(output).toContain('"result": "pass"');
  };

  test.each(['glsl330', 'essl310'])('%s starts variables at zero', (target) => {
    const { source, expected } = portable.find(({ name }) => name.includes('is zero'));
    const vertex = 'attribute vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }';
    const program = linkPair(source, { target }, vertex);
    passes(
      target,
      `[vertex shader]\n${program.vertex.code}\n[fragment shader]\n${program.fragment.code}\n[test]
      uniform int one 1\ndraw rect -1 -1 2 2\ntolerance 0.001 0.001 0.001 0.001
      probe rgba 0 0 ${expected.map((byte) => byte / 255).join(' ')}\n`,
    );
  });

  test('essl310 computes with buffers, shared memory and atomics', () => {
    const { code, reflection } = compile(COMPUTE, { target: 'essl310', stage: 'compute' });
    expect(reflection.workgroupSize).toEqual([4, 1, 1]);
    passes(
      'essl310',
      `[compute shader]\n${code}\n[test]
      ssbo 0 24\nssbo 0 subdata int 0 0\nssbo 0 subdata int 4 0\nssbo 1 32\ncompute 1 1 1
      probe ssbo uint 0 0 == 10\nprobe ssbo int 0 4 == -3\nprobe ssbo uint 0 8 == 6\nprobe ssbo uint 0 12 == 2
      probe ssbo uint 1 28 == 8\n`,
    );
  });
});
