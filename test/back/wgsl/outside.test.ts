// Results that nothing uses, and places outside an array or an image.

import { describe, expect, test } from 'vitest';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { build, run } from './support.ts';

const computing = (declarations, body) =>
  build({
    compute: `layout(local_size_x = 1) in;
      buffer Results { uint results[]; };
      ${declarations}
      void main() { ${body} }`,
  });

test('an index is raised to zero only if it may be negative', () => {
  const { code } = build({
    fragment: `uniform vec4 colors[4]; uniform int n; out vec4 color;
      void main() {
        for (int up = 0; up < 3; up++) color += colors[up] + colors[up + 1];
        for (int down = 3; down > n; down--) color += colors[down];
        color += colors[n & 3] + colors[n];
      }`,
  }).fragment;
  expect(code.match(/(?<=colors\[)[^\]]+/g)).toEqual([
    'up',
    'up + 1',
    'max(down, 0)',
    'uniforms.n & 3',
    'max(uniforms.n, 0)',
  ]);
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browsing = useBrowser();

  test.each([
    ['uniform sampler2DArray layers;', 'results[0] = textureSize(layers, 0).x;'],
    ['uniform samplerCubeArray layers;', 'results[0] = textureSize(layers, 0).y;'],
    ['uniform sampler1DArray layers;', 'results[0] = textureSize(layers, 0).x;'],
    ['layout(r32f) uniform image2DArray layers;', 'results[0] = imageSize(layers).x;'],
    ['layout(r32ui) uniform uimage2D image;', 'results[0] = uvec2(1, imageLoad(image, ivec2(0)).x).x;'],
    ['layout(r32ui) uniform uimage2D image;', 'results[0] = imageLoad(image, ivec2(0)).x * 0u;'],
    ['uniform sampler2DMS image;', 'results[0] = uint(texelFetch(image, ivec2(0), int(results[1])).x);'],
    ['buffer Rest { uint rest[]; };', 'results[0] = uint(rest.length()) >> 32 & 0u;'],
    ['shared uint count;', 'atomicAdd(count, 1u); atomicCompSwap(count, 1u, 2u); results[0] = uvec2(count, 1).y;'],
    ['shared uint count;', 'atomicAdd(count, 1u); uvec2 both = uvec2(count, 1); results[0] = both.y;'],
  ])('the browser takes %s %s', async (declarations, body) => {
    const messages = await browsing.page.evaluate(async (code) => {
      globalThis.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
      const { messages } = await globalThis.device.createShaderModule({ code }).getCompilationInfo();
      return messages.map(({ message }) => message);
    }, computing(declarations, body).compute.code);
    expect(messages).toEqual([]);
  });

  test('outside an image, a load gives zero and a store does nothing', async () => {
    const program = computing(
      'layout(r32ui) uniform uimage2D image; uniform int far;',
      `imageStore(image, ivec2(far), uvec4(99));
      imageStore(image, ivec2(-far), uvec4(99));
      results[0] = imageLoad(image, ivec2(0)).x;
      results[1] = imageLoad(image, ivec2(1)).x;
      results[2] = imageLoad(image, ivec2(far, 0)).x;
      results[3] = imageLoad(image, ivec2(0, -far)).x;`,
    );
    const textures = { image: { format: 'r32uint', texels: Uint32Array.of(1, 2, 3, 4) } };
    const outcome = await run(browsing, program, { uniforms: { far: 2 }, buffers: { Results: 4 }, textures });
    expect(outcome['results[]']).toEqual([1, 4, 0, 0]);
  });

  test('an index outside a uniform array does not reach the uniforms beside it', async () => {
    const program = computing(
      'uniform Block { uint before; uint values[2]; uint after; }; uniform int two;',
      'results[0] = values[1 - two]; results[1] = values[two]; results[2] = before; results[3] = after;',
    );
    const uniforms = { before: 1, 'values[0]': 2, 'values[1]': 3, after: 4, two: 2 };
    const outcome = await run(browsing, program, { uniforms, buffers: { Results: 4 } });
    expect(outcome['results[]']).toEqual([2, 3, 1, 4]);
  });
});
