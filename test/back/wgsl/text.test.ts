import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';
import { encodeUniforms } from '../../../src/runtime/index.ts';
import { build, COVER, HEAD, refusal, validateWithNaga } from './support.ts';

const fragment = (text) => ({ fragment: `in vec2 uv; out vec4 color;\n${text}` });
const compute = (text) => ({ compute: `layout(local_size_x = 4) in;\n${text}` });
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(' ');

describe('naga validates', () => {
  const folder = new URL('../../cases/', import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.shader_test'));
  const shaders = files.flatMap((name) => {
    const source = /^\[fragment shader\]\n(#version[\s\S]*?)^\[/m.exec(
      readFileSync(new URL(name, folder), 'utf8'),
    )?.[1];
    return source ? [[name, source]] : [];
  });

  test('there are cases', () => expect(shaders.length).toBeGreaterThan(20));

  test.each(shaders)('%s', (_, source) => {
    expect(() => validateWithNaga(compile(source, { stage: 'fragment', target: 'webgpu' }).code)).not.toThrow();
  });
});

describe('the output', () => {
  test("keeps the user's names, and renames what WGSL reserves", () => {
    const { code } = build(
      fragment(`struct Light { vec3 direction; float target; };
      uniform Light sun; uniform sampler2D array; uniform float __proto__;
      float shade(Light light) { return light.target; }
      float shade(float select) { return uv.x > 0.5 ? select : 0.0; }
      void main() { float f32 = shade(sun), uniforms = shade(__proto__); color = texture(array, uv) * f32 * uniforms; }`),
    ).fragment;
    expect(code).toContain('fn shade(light: Light) -> f32');
    expect(code).toContain('var f32_1 = shade(uniforms_1.sun);');
    expect(code).toContain('textureSample(array_1, array_1_sampler, uv)');
  });

  test("gives up an assembly program's names, and minified ones, where they are keywords", () => {
    const program =
      '!!ARBfp1.0\nTEMP if, const; MOV if, fragment.color; MUL const, if, if; MOV result.color, const;\nEND';
    const locals = `void main() { ${repeat(600, (i) => `float v${i} = uv.x + color.x; color.x += v${i};`)} }`;
    expect(() => validateWithNaga(compile(program, { target: 'webgpu' }).code)).not.toThrow();
    expect(build(fragment(locals), { minify: true }).fragment.code).not.toMatch(/var (do|if|fn)=/);
  });

  test.each(['_', '_1', 'loop'])('gives the attribute %s the name that the reflection lists', (name) => {
    const { vertex, reflection } = build({ vertex: `in vec4 ${name}; void main() { gl_Position = ${name}; }` });
    expect(vertex.code).toContain(`@location(0) ${reflection.attributes[0].emittedName}: vec4f`);
  });

  test('carries interpolation, invariance and the sample built-ins', () => {
    const varyings = (word) =>
      `flat ${word} int id; noperspective centroid ${word} float edge; sample ${word} vec2 fine;`;
    const program = build({
      vertex: `invariant gl_Position; ${varyings('out')} void main() { id = gl_InstanceID; gl_Position = vec4(1); }`,
      fragment: `${varyings('in')} out ivec2 color;
        void main() { color = ivec2(fine * edge) + id + gl_SampleID; gl_SampleMask[0] = gl_SampleMaskIn[0]; gl_FragDepth = edge; }`,
    });
    expect(program.vertex.code).toContain('@builtin(position) @invariant');
    for (const { code } of [program.vertex, program.fragment]) {
      expect(code.match(/@interpolate\(.*?\) \w+/g)).toEqual([
        '@interpolate(flat) id',
        '@interpolate(linear, centroid) edge',
        '@interpolate(perspective, sample) fine',
      ]);
    }
  });

  test('writes no depth for a gl_FragDepth that is only declared', () => {
    const { code } = build(
      fragment('layout(depth_any) out float gl_FragDepth; void main() { color.xy = uv; }'),
    ).fragment;
    expect(code).not.toContain('frag_depth');
  });

  test('leaves a discard alone where no loop can follow it', () => {
    const { code } = build(
      fragment('void main() { while (color.x < uv.x) color++; if (uv.y < 0.5) discard; }'),
    ).fragment;
    expect(code).toMatch(/discard;/);
    expect(code).not.toContain('discarded');
  });

  test('of a library starts with the exported function, under its own name', () => {
    const text = `const float WEIGHTS[2] = float[](0.25, 0.75);
      struct Pair { float x; };
      float weigh(Pair pair, int i) { return pair.x * WEIGHTS[i]; }
      vec4 blur(sampler2D map, vec2 at, int i) { at += weigh(Pair(at.x), i); return texture(map, at); }`;
    const { code } = build({ fragment: text }, { exports: ['blur'] }).fragment;
    expect(code).toMatch(/^fn blur\(map: texture_2d<f32>, map_sampler: sampler, at: vec2f, i: i32\) -> vec4f \{/);
    expect(code).not.toMatch(/@fragment|diagnostic/);
  });
});

describe('the reflection', () => {
  test('binds only what is used, for the stages that use it, and lists the rest', () => {
    const { reflection } = build({
      vertex: `uniform sampler2D idle; uniform float spare; buffer Unused { int n; };\n${COVER}`,
      ...fragment(`layout(set = 1, binding = 5) uniform sampler2D fetched; layout(binding = 7) uniform sampler1D ramp;
        void main() { color = texelFetch(fetched, ivec2(0), 0) + texture(ramp, uv.x); }`),
    });
    expect(reflection.uniforms).toEqual([{ name: 'spare', type: 'float' }]);
    expect(reflection.buffers).toMatchObject([{ name: 'Unused', stages: [] }]);
    const summary = ({ name, type, unit, group, textureBinding, samplerBinding, stages }) =>
      [name, type, unit, group, textureBinding, samplerBinding, stages].join();
    expect(reflection.samplers.map(summary)).toEqual([
      'idle,sampler2D,0,,,,',
      'fetched,sampler2D,5,1,5,,fragment',
      'ramp,sampler1D,7,0,0,1,fragment',
    ]);
  });

  test.each([
    ['gl_FragCoord.xxzw', {}, []],
    ['gl_FragCoord', { flipY: true }, []],
    ['gl_FragCoord', {}, ['targetHeight_']],
    ['vec4(gl_FragCoord[int(uv.x)])', {}, ['targetHeight_']],
  ])('%s with %j needs the uniforms %j', (value, options, names) => {
    const { reflection, warnings } = build(fragment(`void main() { color = ${value}; }`), options);
    expect(reflection.uniforms.map(({ name }) => name)).toEqual(names);
    expect(warnings).toHaveLength(names.length);
  });

  test('gl_DepthRange starts as the default viewport has it', () => {
    const { reflection } = build(fragment('void main() { color.x = gl_DepthRange.far; }'));
    expect([...new Float32Array(encodeUniforms(reflection, {}).buffers[0].bytes)]).toEqual([0, 1, 1, 0]);
  });

  test('Shadertoy takes the height from iResolution', () => {
    const source = 'void mainImage(out vec4 color, vec2 place) { color = place.xyxy; }';
    const { code, warnings } = compile(source, { target: 'webgpu', preset: 'shadertoy' });
    expect(code).toContain('uniforms.iResolution.y - ');
    expect(warnings).toEqual([]);
  });
});

describe('what WebGPU does differently is a warning', () => {
  test.each([
    [fragment('layout(early_fragment_tests) in; void main() {}'), /ignores early_fragment_tests/],
    [{ vertex: 'void main() { gl_PointSize = 4.0; }' }, /gl_PointSize is ignored/],
    [fragment('void main() { color = gl_PointCoord.xyxy; }'), /gl_PointCoord is always/],
    [
      fragment('uniform usampler2D ids; void main() { color = vec4(texture(ids, uv)); }'),
      /'ids' is read as with CLAMP/,
    ],
    [fragment('uniform sampler2DShadow s; void main() { color.x = textureLod(s, uv.xyx, 2.0); }'), /no mipmaps/],
    [compute('buffer B { int n; }; void main() { n = 1; memoryBarrierBuffer(); n = 2; }'), /only at barrier\(\)/],
  ])('%j', (stages, message) => {
    expect(build(stages).warnings.map((warning) => warning.message)).toEqual([expect.stringMatching(message)]);
  });
});

describe('what WebGPU cannot do is a located error', () => {
  const samplers = `uniform sampler2D maps[17];\nvoid main() { ${repeat(17, (i) => `color += texture(maps[${i}], uv);`)} }`;
  const blocks = (word, count) => `${word} B { vec4 v; } b[${count}];\nuniform int i; void main() { color = b[i].v; }`;
  const image = (declaration, use) => compute(`${declaration} picture;\nvoid main() { ${use}; }`);
  const store = 'imageStore(picture, ivec2(0), vec4(0))';

  test.each([
    [fragment('in vec4 v[15];\nvoid main() { color = v[int(uv.x)] * float(gl_FrontFacing); }'), /needs 17 varyings/],
    [fragment(samplers), /^2: 'maps\[16\]' is one more than the 16 samplers/],
    [fragment(blocks('uniform', 12)), /^2: 'B\[11\]' is one more than the 12 uniform buffers/],
    [fragment(blocks('buffer', 9)), /^2: 'B\[8\]' is one more than the 8 storage buffers/],
    [
      fragment('uniform float w[4097];\nvoid main() { color.x = w[int(uv.x)]; }'),
      /^2: 'w' ends a uniform buffer of 65552/,
    ],
    [fragment('layout(set = 4) uniform B { vec4 v; };\nvoid main() { color = v; }'), /^2: 'B' is in set 4/],
    [
      fragment('uniform sampler2D s;\nvoid main() { color.xy = textureQueryLod(s, uv); }'),
      /^3: WGSL has no textureQueryLod/,
    ],
    [
      fragment('uniform isamplerCube s;\nvoid main() { color = vec4(texture(s, uv.xyx)); }'),
      /^3: .* cube map of integers/,
    ],
    [
      fragment('uniform sampler2DMSArray s;\nvoid main() { color = texelFetch(s, ivec3(0), 0); }'),
      /^2: 's' is a sampler2DMSArray/,
    ],
    [fragment('void main() {\ncolor.xy = gl_SamplePosition; }'), /^3: WebGPU has no gl_SamplePosition/],
    [{ vertex: 'buffer B { int n; };\nvoid main() { n = 1; }' }, /^1: 'B' is written, and WebGPU lets a vertex shader/],
    [{ compute: 'layout(local_size_x = 32, local_size_y = 32) in; void main() {}' }, /needs 1024 invocations/],
    [{ compute: 'layout(local_size_z = 128) in; void main() {}' }, /needs 128 invocations along z/],
    [compute('shared vec4 tile[1025];\nvoid main() { tile[0].x = 1.0; }'), /^2: this needs 16400 bytes of shared/],
    [image('writeonly uniform image2D', store), /^2: 'picture' has no format/],
    [image('layout(r16f) uniform image2D', store), /^2: 'picture' has the format r16f/],
    [image('layout(rgba8) uniform imageCube', store.replace('ivec2', 'ivec3')), /^2: 'picture' is a imageCube/],
    [
      image('layout(rgba8) uniform image2D', store.replace('vec4(0)', 'imageLoad(picture, ivec2(1))')),
      /both read and written/,
    ],
    [
      image('layout(r32i) uniform iimage2D', 'imageAtomicAdd(picture, ivec2(0), 1)'),
      /^3: WebGPU has no imageAtomicAdd/,
    ],
    [
      compute(
        `layout(r32f) uniform image2D all[5];\nvoid main() { ${repeat(5, (i) => `${store.replace('picture', `all[${i}]`)};`)} }`,
      ),
      /^2: 'all\[4\]' is one more than the 4 images/,
    ],
  ])('%#', (stages, message) => {
    expect(refusal(stages)).toMatch(message);
  });

  test.each([
    ['vec4 f(sampler2D maps[2]) { return texture(maps[0], vec2(0)); }', 'f', /cannot take the sampler2D\[2\] 'maps'/],
    ['in vec2 uv; vec2 f() { return uv; }', 'f', /library cannot use 'uv'/],
    ['float loop(float x) { return x; }', 'loop', /'loop' cannot be exported under its own name/],
  ])('the library %s', (text, name, message) => {
    expect(refusal({ fragment: text }, { exports: [name] })).toMatch(message);
  });

  test('a profile may state higher limits', async () => {
    const { webgpu } = await import('../../../src/targets/webgpu.ts');
    const target = { ...webgpu, compute: { ...webgpu.compute, limits: { invocations: 1024 } } };
    const { code } = compile(`${HEAD}layout(local_size_x = 1024) in; void main() {}`, { stage: 'compute', target });
    expect(code).toContain('@workgroup_size(1024, 1, 1)');
  });
});
