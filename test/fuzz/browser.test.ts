// Generated programs and very deep code, drawn by a real driver.

import { describe, expect, test } from 'vitest';
import { link } from '../../src/compiler/index.ts';
import { parseShaderTest } from '../../src/execute/shader-test/parse.ts';
import { draw, linkPair } from '../back/glsl/support.ts';
import { build, COVER, run } from '../back/wgsl/support.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';
import { generate } from './programs/generate.ts';
import { times } from './random.ts';

const SIDE = 4;

const commandsOf = (text, verb) =>
  text.match(new RegExp(`^${verb} .*\\d$`, 'gm'))?.map((line) => line.split(' ')) ?? [];

/** Each sets `x` to 2, given that `u` is 1. */
const DEEP_CODE = {
  'a sum of 5,000 terms': `x = u${' + u'.repeat(4999)} - 4998.0;`,
  '300 parentheses': `x = ${'u + ('.repeat(300)}u${')'.repeat(300)} - 299.0;`,
  '200 else-ifs': `${times(200, (i) => `if (199.0 * u <= ${i}.0) x = ${i - 197}.0; else `).join('')} x = 0.0;`,
  '300 conditions': `if (u > 0.0${times(300, (i) => ` && u < ${i + 2}.0`).join('')}) x = 2.0;`,
};

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browsing = useBrowser();

  test.each([
    ['webgl1', 'small'],
    ['webgl2', 'small'],
    ['webgl2', 'wide'],
  ])('%s draws %s programs as their generator does', async (target, level) => {
    for (const { text } of times(4, (seed) => generate(seed, level) ?? []).flat()) {
      const program = link(parseShaderTest(text).sources, { target });
      const uniforms = commandsOf(text.split('[test]')[1], 'uniform').map(([, type, name, ...words]) => [
        name,
        words.map(type.includes('64') ? BigInt : Number),
      ]);
      const bytes = await draw(browsing.page, target, program, Object.fromEntries(uniforms), SIDE);
      const expected = commandsOf(text, 'probe').flatMap((words) =>
        words.slice(4).map((word) => Math.round(255 * word)),
      );
      expect(bytes.slice(0, 2 * SIDE * 4), text).toEqual(expected);
    }
  });

  describe.each(Object.entries(DEEP_CODE))('%s', (_, code) => {
    const fragment = `uniform float u = 1.0; out vec4 colour; void main() { float x; ${code} colour = vec4(x == 2.0); }`;

    test.each(['webgl1', 'webgl2'])('on %s', async (target) => {
      const program = linkPair(`#version 330\n${fragment}`, { target });
      expect(await draw(browsing.page, target, program)).toEqual([255, 255, 255, 255]);
    });

    test('on webgpu', async () => {
      const { pixels } = await run(browsing, build({ vertex: COVER, fragment }), { size: 1 });
      expect(pixels[0][0]).toEqual([1, 1, 1, 1]);
    });
  });
});
