// `lowbeam/three` as a new user has it: from the tarball, through Vite, in Chromium.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { build } from 'vite';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { chromiumPath, projectRoot, useBrowser } from '../support/browser.ts';
import { useFolder, writeFiles } from '../support/folders.ts';
import { installLowbeam } from './install.ts';

const root = useFolder();

describe.skipIf(!chromiumPath)('three.js', () => {
  const browsing = useBrowser(join(root, 'dist'));
  let said = [];

  beforeAll(async () => {
    installLowbeam(root, ['three', 'vite']);
    cpSync(join(projectRoot, 'examples/globe'), root, { recursive: true });
    cpSync(join(projectRoot, 'test/package/three'), root, { recursive: true });
    writeFiles(root, {
      'scenes.html': `<link rel="icon" href="data:,">
        <script type="module">import * as scenes from './scenes.js'; window.scenes = scenes;</script>`,
    });
    const input = ['index.html', 'scenes.html'].map((page) => join(root, page));
    await build({ root, logLevel: 'error', build: { rollupOptions: { input } } });
    browsing.page.on('console', (message) => {
      // SwiftShader remarks on each read of pixels.
      if (/error|warning/.test(message.type()) && !/GPU stall/.test(message.text())) said.push(message.text());
    });
    browsing.page.on('pageerror', (error) => said.push(error.message));
  });
  beforeEach(() => {
    said = [];
  });

  describe('scenes', () => {
    beforeAll(() => browsing.page.goto(`${browsing.url}/scenes.html`));
    const scene = (name, ...args) =>
      browsing.page.evaluate(([name, args]) => window.scenes[name](...args), [name, args]);

    test.each(['basic', 'lambert', 'phong', 'toon', 'physical', 'normal'])(
      "three's own %s shader draws what a ShaderMaterial draws",
      async (name) => {
        const [plain, lowered] = [await scene('lit', name, false), await scene('lit', name, true)];
        expect(said).toEqual([]);
        expect(new Set(plain).size).toBeGreaterThan(20);
        expect(lowered.filter((channel, index) => Math.abs(channel - plain[index]) > 1)).toEqual([]);
      },
    );

    test.each(['exact', 'fast'])("uniforms of %s doubles take three's objects, and follow changes", async (doubles) => {
      expect(await scene('wideUniforms', doubles)).toEqual({
        first: [51, 102, 153],
        changed: [204, 102, 255],
        cloned: [51, 102, 153],
        redefined: [153, 51, 204],
        doubles,
      });
      expect(said).toEqual([]);
    });

    test("the user's onBeforeCompile runs too", async () => {
      expect(await scene('hooked')).toEqual([51, 102]);
    });

    test('a Float64Array is an attribute, and can be changed', async () => {
      expect(await scene('attributes')).toEqual([
        [51, 102, 153],
        [204, 204, 204],
      ]);
    });

    test('a wide attribute can advance with the instances', async () => {
      expect(await scene('instances')).toEqual([51, 153]);
      expect(said).toEqual([]);
    });

    test("an error names the user's line, and other materials still draw", async () => {
      expect(await scene('wrong')).toEqual([0, 255, 0]);
      expect(said[0]).toMatch(/^sea\.fragmentShader:5:15: error: .*'missing'/);
    });

    test('a shader compiled ahead of time can convert its colour space', async () => {
      const source =
        'void main() {\n  gl_FragColor = vec4(0.5, 0.2, luminance(vec3(0.1)), 1);\n#include <colorspace_fragment>\n}';
      const [lowered, plain] = await scene('ahead', source);
      expect(lowered).toEqual(plain);
      expect(plain[0]).toBe(188);
    });

    test('a shader compiled ahead of time can map its tones', async () => {
      const source = 'void main() {\n  gl_FragColor = vec4(4, 0.25, 0, 1);\n#include <tonemapping_fragment>\n}';
      // Reinhard's curve is x / (1 + x).
      expect(await scene('ahead', source, true)).toEqual([
        [204, 51, 0],
        [204, 51, 0],
      ]);
    });

    test.each([
      [false, 'exact'],
      [false, 'fast'],
      [true, 'exact'],
    ])('two libraries are nodes of one material, with forceWebGL %s and %s doubles', async (forceWebGL, doubles) => {
      const drawn = await scene('nodes', forceWebGL, doubles);
      expect(said).toEqual([]);
      expect(drawn).toEqual({ first: [51, 102, 153], changed: [204, 102, 153], isWebGpu: !forceWebGL });
    });
  });

  describe('the globe', () => {
    beforeAll(async () => {
      await browsing.page.emulateMedia({ reducedMotion: 'reduce' });
      await browsing.page.goto(`${browsing.url}/index.html`);
      await browsing.page.locator('output', { hasText: 'km' }).waitFor();
    });

    const set = (name, value) => browsing.page.locator(`[name=${name}]`).fill(`${value}`);

    /** How far right of the canvas's centre the red pixels lie, and how many there are. */
    async function marker(canvas) {
      const { data, width } = PNG.sync.read(await browsing.page.locator(canvas).screenshot());
      const columns = [];
      for (let at = 0; at < data.length; at += 4)
        if (data[at] > 240 && data[at + 1] < 90) columns.push((at / 4) % width);
      return {
        offset: columns.reduce((sum, x) => sum + x + 0.5 - width / 2, 0) / columns.length,
        area: columns.length,
      };
    }

    test.each(['#webgl', '#webgpu'])('%s holds the marker to the pixel from orbit to 10 cm', async (canvas) => {
      const focalLength = 200 / Math.tan((25 * Math.PI) / 180);
      for (const [altitude, eastward] of [
        [7, 0],
        [3, 0.1],
        [-1, 0.01],
        [-1, 0.02],
      ]) {
        await set('altitude', altitude);
        await set('eastward', eastward);
        expect(Math.abs((await marker(canvas)).offset + eastward * focalLength)).toBeLessThan(1);
      }
      const roundArea = Math.PI * (0.05 * focalLength) ** 2;
      expect((await marker(canvas)).area / roundArea).toBeCloseTo(1, 1);
      await browsing.page.locator('[name=doubles]').uncheck();
      expect(Math.abs((await marker(canvas)).area / roundArea - 1)).toBeGreaterThan(0.5);
      await browsing.page.locator('[name=doubles]').check();
      expect(said).toEqual([]);
    });
  });
});
