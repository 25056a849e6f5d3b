import { describe, expect, test } from 'vitest';
import { check, compile, link, profileOf } from '../../../src/compiler/index.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';

const shader = (extension, code) =>
  `#version 300 es\n#extension GL_${extension} : require\nprecision highp float;\n${code}`;

const MULTI_DRAW = shader('ANGLE_multi_draw', 'void main() { gl_Position = vec4(gl_DrawID); }');
const MULTIVIEW = shader(
  'OVR_multiview2',
  'layout(num_views = 2) in; void main() { gl_Position = vec4(gl_ViewID_OVR); }',
);
const CULL = shader('ANGLE_clip_cull_distance', 'void main() { gl_CullDistance[0] = 1.0; gl_Position = vec4(1); }');

test.each([
  ...['webgpu', 'glsl330', 'essl310', 'r500', 'arb'].map((target) => ['gl_DrawID', target, MULTI_DRAW]),
  ...['webgl1', 'webgpu', 'glsl330', 'tgsi'].map((target) => ['multiview', target, MULTIVIEW]),
  ...['webgl1', 'webgpu', 'glsl330'].map((target) => ['gl_CullDistance', target, CULL]),
])('%s is a located error on %s', (words, target, source) => {
  expect(check(source, { stage: 'vertex', target })).toContainEqual(
    expect.objectContaining({ severity: 'error', line: 4, message: expect.stringContaining(words) }),
  );
});

test('a profile that lists no extensions has none', () => {
  const target = profileOf('webgl2');
  expect(check(MULTI_DRAW, { stage: 'vertex', target })).toEqual([]);
  delete target.glsl.extensions;
  expect(check(MULTI_DRAW, { stage: 'vertex', target })[0].message).toContain('has no GL_ANGLE_multi_draw');
});

test('a fallback is taken unless the extension is required', () => {
  const source = (behavior) => `#version 300 es\n#extension GL_ANGLE_multi_draw : ${behavior}
    #ifndef GL_ANGLE_multi_draw\n#define gl_DrawID drawId\nuniform int drawId;\n#endif
    void main() { gl_Position = vec4(gl_DrawID); }`;
  const uniforms = (behavior) => compile(source(behavior), { stage: 'vertex', target: 'webgl2' }).reflection.uniforms;
  expect([uniforms('enable').length, uniforms('require').length]).toEqual([1, 0]);
});

test('three.js is left to enable the extension', () => {
  const { code } = compile(MULTI_DRAW, { stage: 'vertex', target: 'webgl2', preset: 'three' });
  expect(code).toContain('gl_DrawID');
  expect(code).not.toContain('#extension');
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browser = useBrowser();

  /** Draws the left and then the right pixel of two, each as a point and a draw of its own, and gives their red. */
  function draw(target, vertex, fragment, draws = true) {
    const program = link(
      [
        { source: vertex, stage: 'vertex' },
        { source: fragment, stage: 'fragment' },
      ],
      { target },
    );
    return browser.page.evaluate(
      `(async ({ program, draws, kind }) => {
        const { createProgram } = await import('/dist/runtime.js');
        const gl = new OffscreenCanvas(2, 1).getContext(kind, { antialias: false });
        createProgram(gl, program).use();
        if (!draws) return 'links';
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-0.5, 0.5]), gl.STATIC_DRAW);
        gl.enableVertexAttribArray(0);
        gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, 0);
        const clipping = gl.getExtension('WEBGL_clip_cull_distance');
        if (program.vertex.code.includes('gl_ClipDistance')) gl.enable(clipping.CLIP_DISTANCE0_WEBGL);
        gl.getExtension('WEBGL_multi_draw').multiDrawArraysWEBGL(gl.POINTS, [0, 1], 0, [1, 1], 0, 2);
        const pixels = new Uint8Array(8);
        gl.readPixels(0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return [pixels[0], pixels[4]];
      })(${JSON.stringify({ program, draws, kind: target === 'webgl1' ? 'webgl' : 'webgl2' })})`,
    );
  }

  const point = (extension, code) =>
    shader(
      extension,
      `in float x; out float red; void main() { gl_Position = vec4(x, 0, 0, 1); gl_PointSize = 1.0; ${code} }`,
    );
  const PAINT = '#version 300 es\nin highp float red; out highp vec4 color; void main() { color = vec4(red); }';

  test.each(['webgl1', 'webgl2'])('gl_DrawID counts the draws on %s', async (target) => {
    expect(await draw(target, point('ANGLE_multi_draw', 'red = 0.2 * float(gl_DrawID + 1);'), PAINT)).toEqual([
      51, 102,
    ]);
  });

  test.each(['gl_ClipDistance', 'gl_CullDistance'])('%s removes a point', async (name) => {
    const vertex = point('ANGLE_clip_cull_distance', `red = 1.0; ${name}[0] = x;`);
    expect(await draw('webgl2', vertex, PAINT)).toEqual([0, 255]);
  });

  test('the fragment stage reads some of the distances', async () => {
    const vertex = point('ANGLE_clip_cull_distance', 'gl_ClipDistance[0] = 0.2; gl_ClipDistance[1] = 1.0;');
    const fragment = shader(
      'ANGLE_clip_cull_distance',
      'out vec4 color; void main() { color = vec4(gl_ClipDistance[0]); }',
    );
    expect(await draw('webgl2', vertex, fragment)).toEqual([51, 51]);
  });

  test('a program for two views links', async () => {
    const fragment = shader('OVR_multiview2', 'out vec4 color; void main() { color = vec4(gl_ViewID_OVR); }');
    expect(compile(MULTIVIEW, { stage: 'vertex', target: 'webgl2' }).code).toContain('layout(num_views = 2) in;');
    expect(await draw('webgl2', MULTIVIEW, fragment, false)).toBe('links');
  });
});
