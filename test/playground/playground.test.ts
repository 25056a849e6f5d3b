import { join } from 'node:path';
import { PNG } from 'pngjs';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, projectRoot, useBrowser } from '../support/browser.ts';
import { useFolder } from '../support/folders.ts';

describe.skipIf(!chromiumPath)('the playground', () => {
  const outDir = useFolder();
  const errors = [];
  beforeAll(() => build({ root: join(projectRoot, 'playground'), logLevel: 'error', build: { outDir } }));
  const browsing = useBrowser(outDir);

  async function open(state = {}) {
    const page = await browsing.browser.newPage();
    page.on('pageerror', (error) => errors.push(error));
    page.setDefaultTimeout(100_000);
    await page.goto(`${browsing.url}/index.html#${new URLSearchParams(state)}`);
    return page;
  }

  async function picture(page, api) {
    await page.waitForSelector(`#${api}:not([data-state=drawing])`);
    expect(await page.textContent(`#${api} figcaption`)).toMatch(/ms a frame/);
    const url = await page.$eval(`#${api} canvas`, (canvas) => canvas.toDataURL());
    return PNG.sync.read(Buffer.from(url.split(',')[1], 'base64')).data;
  }

  const colors = (data) => new Set(new Uint32Array(Uint8Array.from(data).buffer)).size;
  const farApart = (first, second) => first.filter((byte, index) => Math.abs(byte - second[index]) > 2).length;

  test('shows the output, what was lowered, and the same picture in both APIs', async () => {
    const page = await open();
    expect(await page.textContent('#output')).toContain('#version 300 es');
    expect(await page.textContent('#lowerings')).toContain('multiply.uint64');
    const webgl = await picture(page, 'webgl2');
    expect(colors(webgl)).toBeGreaterThan(300);
    expect(farApart(webgl, await picture(page, 'webgpu'))).toBe(0);
    await page.selectOption('#target', 'webgpu');
    expect(await page.textContent('#output')).toContain('fn ');
    await page.close();
  });

  test('draws the assembly and Shadertoy examples', async () => {
    const page = await open();
    for (const example of ['ARB sphere', 'TGSI rings', 'Shadertoy clouds']) {
      await page.selectOption('#example', example);
      expect(await page.$$('#messages .error')).toEqual([]);
      expect(colors(await picture(page, 'webgl2'))).toBeGreaterThan(50);
    }
    await page.close();
  });

  test('marks an error in the source, keeps its text as text, and carries it in the link', async () => {
    const page = await open({ source: '' });
    await page.click('#source .cm-content');
    await page.keyboard.insertText('#error <img src=x onerror="document.title=1">\nvoid main() {}');
    await page.waitForSelector('#source .cm-lintRange-error');
    expect(await page.textContent('#messages')).toContain('img');
    expect(await page.$$('img[src=x]')).toEqual([]);
    const shared = await browsing.browser.newPage();
    await shared.goto(page.url());
    expect(await shared.textContent('#source .cm-content')).toContain('<img src=x onerror="document.title=1">');
    await Promise.all([page.close(), shared.close()]);
  });

  test('zooms, and floats lose the picture that fast and exact doubles keep', async () => {
    const source = `#version 400
      uniform dvec2 center = dvec2(1.0lf / 3.0lf); uniform double width = 1e-9lf; out vec4 color;
      #ifdef FLOAT
      #define double float
      #endif
      void main() { color = vec4(float((double(center.x) + double(width) * gl_FragCoord.x / 384.0 - double(center.x)) * 1e9)); }`;
    const page = await open({ source });
    const exact = await picture(page, 'webgl2');
    expect(colors(exact)).toBeGreaterThan(250);
    await page.selectOption('#precision', 'fast');
    expect(farApart(exact, await picture(page, 'webgl2'))).toBe(0);
    await page.click('#zoom-in');
    expect(await page.textContent('#zoom-width')).toBe('width 2.5e-10');
    await expect.poll(async () => colors(await picture(page, 'webgl2')), { timeout: 60_000 }).toBeLessThan(70);
    await page.selectOption('#precision', 'float');
    expect(colors(await picture(page, 'webgl2'))).toBe(1);
    await page.close();
  });

  test('fits a phone, and has thrown nothing', async () => {
    const page = await open();
    await page.setViewportSize({ width: 360, height: 740 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(errors).toEqual([]);
    await page.close();
  });
});
