// Every pair of a source's and a target's conventions must show the picture that the source's own API would.

import { describe, expect, test } from 'vitest';
import { emitProgram, linkSources, startCompilation } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { compile, link, profileOf } from '../../src/compiler/index.ts';
import { openGlConventions, shaderConventions, webGpuConventions } from '../../src/ir/conventions.ts';
import { drawProgram } from '../agreement/draw.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';

const APIS = {
  OpenGL: openGlConventions,
  WebGPU: webGpuConventions,
  Vulkan: { ...webGpuConventions, clipY: 'down' },
};

/** Compiles GLSL as if it had been written for these conventions. */
function buildAs(conventions, stages, options) {
  const sources = Object.entries(stages).map(([stage, text]) => ({ stage, source: `#version 450\n${text}` }));
  const compilation = startCompilation(everything, options);
  const modules = linkSources(everything, sources, options).map((module) => ({ ...module, conventions }));
  return emitProgram(modules, compilation);
}

/** One triangle over the whole target, which is counter-clockwise where clip y grows upward. w is 2, and z/w is 0.5. */
const vertex = `out vec2 clip;
void main() {
  clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  gl_Position = vec4(clip, 0.5, 1.0) * 2.0;
  if (gl_VertexID == 1) return;
}`;

/** Each column shows one quantity. */
const fragment = `in vec2 clip; out uint word;
float row() { return gl_FragCoord.y; }
void main() {
  float values[6] = float[](clip.y, row(), dFdy(clip.y), gl_FragCoord.z, float(gl_FrontFacing), fract(gl_FragCoord.x));
  word = floatBitsToUint(round(values[int(gl_FragCoord.x)] * 64.0) / 64.0);
}`;

/** What the API's specification gives for a picture two rows high, top row first. */
function expectedPicture({ depthRange, clipY, windowY, fragCoordY, pixelCenter }) {
  const center = pixelCenter === 'half' ? 0.5 : 0;
  return [0, 1].map((fromTop) => [
    (0.5 - fromTop) * (clipY === 'up' ? 1 : -1),
    (fragCoordY === 'down' ? fromTop : 1 - fromTop) + center,
    clipY === windowY ? 1 : -1,
    depthRange === 'zeroToOne' ? 0.5 : 0.75,
    clipY === 'up' ? 1 : 0,
    center,
  ]);
}

const SOURCES = [
  ...Object.entries(APIS).map(([name, api]) => [name, shaderConventions(api)]),
  ['OpenGL with the upper left origin', shaderConventions(openGlConventions, true)],
  ['OpenGL with integer centres', shaderConventions(openGlConventions, false, true)],
  ['OpenGL with both', shaderConventions(openGlConventions, true, true)],
];

describe.skipIf(!chromiumPath)('drawing in Chromium', () => {
  const browsing = useBrowser();

  describe.each([
    ['webgl2', false],
    ['webgl2', true],
    ['webgpu', false],
    ['webgpu', true],
  ])('on %s with flipY %s', (target, flipY) => {
    test.each(SOURCES)('a shader for %s', async (_, conventions) => {
      const program = buildAs(conventions, { vertex, fragment }, { target, flipY });
      const words = await drawProgram(browsing.page, target, program, { width: 6, height: 2 });
      const values = [...new Float32Array(Uint32Array.from(words).buffer)];
      const rows = [values.slice(0, 6), values.slice(6)];
      // With flipY, rows are stored as the source's API stores them.
      const isTopFirst = flipY ? conventions.windowY === 'down' : target === 'webgpu';
      expect(isTopFirst ? rows : rows.reverse()).toEqual(expectedPicture(conventions));
    });
  });
});

describe('the output', () => {
  const forWebGpu = shaderConventions(webGpuConventions);

  test('has no conversion where the source and the target agree', () => {
    const program = buildAs(forWebGpu, { vertex, fragment }, { target: 'webgpu' });
    expect(program.reflection.uniforms).toEqual([]);
    expect(program.fragment.code).not.toContain('-dpdy');
    expect(program.warnings).toEqual([]);
  });

  test('declares the origin where the language can, and needs no uniform then', () => {
    const program = buildAs(forWebGpu, { fragment }, { target: 'glsl330' });
    expect(program.fragment.code).toContain('layout(origin_upper_left) in vec4 gl_FragCoord;');
    expect(program.fragment.code).toContain('-dFdy(');
    expect(program.reflection.uniforms).toEqual([]);
  });

  test('mirrors places within a pixel', () => {
    const essl = profileOf('essl310');
    const features = [...essl.fragment.features, 'interpolateAt', 'sampleShading'];
    const text = `in vec2 uv; out vec4 color;
      void main() { color = vec4(interpolateAtOffset(uv, vec2(0.125, 0.25)), gl_SamplePosition); }`;
    const target = { ...essl, fragment: { ...essl.fragment, features } };
    const { code } = buildAs(forWebGpu, { fragment: text }, { target }).fragment;
    expect(code).toContain('vec2(0.125, -0.25)');
    expect(code).toContain('1.0 - gl_SamplePosition.y');
  });

  test.each([
    ['WebGPU', 'webgl2', [expect.stringMatching(/from a primitive's last vertex, and the source expects its first/)]],
    ['OpenGL', 'webgpu', [expect.stringMatching(/from a primitive's first vertex, and the source expects its last/)]],
    ['Vulkan', 'webgpu', []],
    ['OpenGL', 'webgl2', []],
  ])('warns of a flat varying from %s on %s only if they differ', (api, target, expected) => {
    const text = 'flat out int index; void main() { index = gl_VertexID; gl_Position = vec4(1.0); }';
    const { warnings } = buildAs(shaderConventions(APIS[api]), { vertex: text }, { target });
    expect(warnings.map(({ message }) => message)).toEqual(expected);
  });
});

describe("a profile's conventions", () => {
  const sources = Object.entries({ vertex, fragment }).map(([stage, text]) => ({
    stage,
    source: `#version 450\n${text}`,
  }));

  test("are WebGPU's for WGSL if it states none, even if it lists fragCoordConventions", () => {
    const { conventions: _, ...stored } = profileOf('webgpu');
    stored.fragment.features.push('fragCoordConventions');
    expect(link(sources, { target: stored })).toEqual(link(sources, { target: 'webgpu' }));
  });

  test('are what shaders are converted to', () => {
    const target = { ...profileOf('glsl330'), conventions: { ...openGlConventions, depthRange: 'zeroToOne' } };
    expect(compile(sources[0].source, { stage: 'vertex', target }).code).toMatch(/\.z \+ \w+\.w\) \* 0\.5/);
  });

  test('are checked', () => {
    const target = { ...profileOf('webgl2'), conventions: { ...openGlConventions, clipY: 'left' } };
    expect(() => link(sources, { target })).toThrow(/'conventions.clipY' is "left"; it must be one of up, down/);
  });
});
