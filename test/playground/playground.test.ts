import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { build } from 'vite';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, projectRoot, useBrowser } from '../support/browser.ts';
import { useFolder, writeFiles } from '../support/folders.ts';

const APIS = ['webgl2', 'webgpu'];
const [WIDTH, HEIGHT] = [480, 320];
const PATIENCE = { timeout: 60_000 };

const fragment = (declarations, color) =>
  `#version 400\n${declarations}\nout vec4 color;\nvoid main() {\n  color = ${color};\n}`;

const ZOOMABLE = fragment(
  'uniform dvec2 center = dvec2(1.0lf / 3.0lf); uniform double width = 1e-9lf;',
  'vec4(float((center.x + width * gl_FragCoord.x / 480.0lf - center.x) * 1e9))',
);

describe.skipIf(!chromiumPath)('the playground', () => {
  const outDir = useFolder();
  beforeAll(() => build({ root: join(projectRoot, 'playground'), logLevel: 'error', build: { outDir } }));
  const browsing = useBrowser(outDir);
  let context = null;
  let errors = [];

  async function open(state = {}, options = {}, prepare = async () => {}) {
    const viewport = { width: 1400, height: 900 };
    context = await browsing.browser.newContext({
      viewport,
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    context.on('weberror', (error) => errors.push(error.error()));
    context.setDefaultTimeout(PATIENCE.timeout);
    await prepare();
    const page = await context.newPage();
    await page.goto(`${browsing.url}/index.html#${new URLSearchParams(state)}`);
    return settled(page);
  }

  afterEach(async () => {
    await context.close();
    expect(errors).toEqual([]);
    errors = [];
  });

  async function settled(page) {
    await page.waitForSelector('body[aria-busy=false]');
    return page;
  }

  async function choose(page, menu, value) {
    await page.selectOption(menu, value);
    await settled(page);
  }

  async function pixelsOf(page, selector) {
    const url = await page.$eval(selector, (canvas) => canvas.toDataURL());
    return PNG.sync.read(Buffer.from(url.split(',')[1], 'base64')).data;
  }

  async function picture(page, api = 'webgl2') {
    await settled(page);
    await page.waitForSelector(`#${api}:not([data-state=busy])`);
    expect(await page.textContent(`#${api} .status`)).toMatch(/ms a frame/);
    return pixelsOf(page, `#${api} canvas`);
  }

  async function colorAt(page, api = 'webgl2', x = 0, y = 0) {
    const start = 4 * (y * WIDTH + x);
    return [...(await picture(page, api)).subarray(start, start + 3)];
  }

  async function type(page, text, pane = '#source') {
    await page.click(`${pane} .cm-content`);
    await page.keyboard.press('ControlOrMeta+Home');
    await page.keyboard.insertText(text);
  }

  const sourceOf = (page) => page.textContent('#source .cm-content');
  const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());
  const colors = (data) => new Set(new Uint32Array(Uint8Array.from(data).buffer)).size;
  const farApart = (first, second) => first.filter((byte, index) => Math.abs(byte - second[index]) > 2).length;

  test('shows the output, what was lowered, and the same picture in both APIs', async () => {
    const page = await open();
    expect(await page.textContent('#output')).toContain('#version 300 es');
    expect(await page.textContent('#lowered')).toContain('multiply.uint64');
    const webgl = await picture(page);
    expect(colors(webgl)).toBeGreaterThan(300);
    expect(farApart(webgl, await picture(page, 'webgpu'))).toBe(0);
    await choose(page, '#target', 'webgpu');
    expect(await page.textContent('#output')).toContain('fn ');
  });

  test('draws the example of each language alike in both APIs', async () => {
    const page = await open({}, { reducedMotion: 'reduce' });
    for (const example of [
      'ARB sphere',
      'TGSI rings',
      'Shadertoy clouds',
      'WGSL ripples',
      'Vulkan tunnel',
      'Mandelbrot',
    ]) {
      await choose(page, '#example', example);
      expect(await page.textContent('#messages')).not.toMatch(/error/);
      const webgl = await picture(page);
      expect(colors(webgl), example).toBeGreaterThan(50);
      expect(farApart(webgl, await picture(page, 'webgpu')), example).toBeLessThan(webgl.length / 50);
    }
    // The whole set is in view: black in the middle, and not at the edges.
    expect(await colorAt(page, 'webgl2', 280, 160)).toEqual([0, 0, 0]);
    expect(await colorAt(page, 'webgl2', 5, 160)).not.toEqual([0, 0, 0]);
  });

  test('keeps what was typed through a reload and a change of example', async () => {
    const page = await open();
    await type(page, '// my own line\n');
    await settled(await page.reload().then(() => page));
    await page.click('#source .cm-content');
    await page.keyboard.press('ControlOrMeta+z');
    expect(await sourceOf(page)).toMatch(/^\/\/ my own line#version/);
    await choose(page, '#example', 'TGSI rings');
    await page.click('#source .cm-content');
    await page.keyboard.press('ControlOrMeta+z');
    expect(await sourceOf(page)).toContain('my own line');
    await choose(page, '#example', 'TGSI rings');
    await settled(await page.reload().then(() => page));
    await choose(page, '#example', await page.getAttribute('optgroup[label="Your drafts"] option', 'value'));
    expect(await sourceOf(page)).toContain('my own line');
  });

  test.each([
    ['in vec2 vUv;', 'vec4(vUv, 0, 1)', [0, 255, 0]],
    ['layout(location = 3) in vec3 place; flat in int id;', 'vec4(place.yx, id, 1)', [255, 0, 0]],
    ['uniform vec2 u_resolution;', 'vec4(u_resolution / 800.0, 0, 1)', [153, 102, 0]],
    ['uniform float u_time; uniform int iFrame;', 'vec4(u_time > 0.0, iFrame > 2, 0, 1)', [255, 255, 0]],
  ])('feeds %s', async (declarations, color, expected) => {
    const page = await open({ source: fragment(declarations, color).replace('400', '410') });
    for (const api of APIS) await expect.poll(() => colorAt(page, api), PATIENCE).toEqual(expected);
  });

  test.each([
    '#version 300 es\nprecision highp float; in vec2 vUv; out vec4 c; void main() { c = vec4(vUv, 0, 1); }',
    'precision highp float; varying vec2 vUv; void main() { gl_FragColor = vec4(vUv, 0, 1); }',
    '@fragment fn f(@location(1) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, 0, 1); }',
  ])('writes a vertex stage for %s', async (source) => {
    const page = await open({ source });
    for (const api of APIS) expect(await colorAt(page, api)).toEqual([0, 255, 0]);
  });

  test('iMouse follows a drag', async () => {
    const page = await open({
      source:
        'void mainImage(out vec4 c, vec2 p) { c = vec4(step(0.5, iMouse.xy / iResolution.xy), iMouse.z > 0.0, 1); }',
    });
    const { x, y, width, height } = await page.locator('#webgl2 canvas').boundingBox();
    await page.mouse.move(x + 0.1 * width, y + 0.9 * height);
    await page.mouse.down();
    await page.mouse.move(x + 0.9 * width, y + 0.9 * height);
    await expect.poll(() => colorAt(page), PATIENCE).toEqual([255, 0, 255]);
    await page.mouse.up();
    await expect.poll(() => colorAt(page), PATIENCE).toEqual([255, 0, 0]);
  });

  test('has a control for each uniform, and its ready page draws the same picture', async () => {
    const source = fragment(
      'uniform double gain = 0.2lf; uniform bool on; uniform vec2 pair; // </script>',
      'vec4(gain, on, pair.y, 1)',
    );
    const page = await open({ source });
    expect(await page.inputValue('[aria-label=gain]')).toBe('0.2');
    await page.check('[aria-label=on]');
    await page.fill('[aria-label="pair, lane 1"]', '0.6');
    await expect.poll(() => colorAt(page), PATIENCE).toEqual([51, 255, 153]);
    await page.click('button[value=reflection]');
    await page.click('#copy');
    expect(JSON.parse(await clipboardOf(page)).uniforms[0].name).toBe('gain');
    await page.click('button[value=page]');
    for (const api of APIS) {
      await choose(page, '#target', api);
      const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
      writeFiles(outDir, { 'ready.html': readFileSync(await download.path()) });
      const ready = await context.newPage();
      await ready.goto(`${browsing.url}/ready.html`);
      await expect
        .poll(async () => [...(await pixelsOf(ready, 'canvas')).subarray(0, 3)], PATIENCE)
        .toEqual([51, 255, 153]);
      await ready.close();
    }
  });

  test('an error stands under the code, leads to its line, stays text, and dims the picture', async () => {
    const page = await open({ source: fragment('', 'vec4(1)') });
    await picture(page);
    await type(page, '\n\n#error <img src=x onerror="document.title=1">\n');
    await page.waitForSelector('#source .cm-lintRange-error');
    expect(await page.$$('img[src=x]')).toEqual([]);
    expect(await page.$eval('#webgl2 canvas', (canvas) => Number(getComputedStyle(canvas).opacity))).toBeLessThan(0.5);
    await page.keyboard.press('ControlOrMeta+End');
    await page.click('#sources #messages button:has-text("img")');
    expect(await page.textContent('#source .cm-activeLine')).toContain('#error');
  });

  test('the vertex stage can be edited', async () => {
    const page = await open({ source: fragment('in float shade;', 'vec4(shade)') });
    await page.click('#vertex-tab');
    await page.click('#vertex .cm-line:has-text("gl_Position")');
    await page.keyboard.press('End');
    await page.keyboard.insertText(' shade = 0.4;');
    await expect.poll(() => colorAt(page, 'webgpu'), PATIENCE).toEqual([102, 102, 102]);
    expect(await page.textContent('#output')).toContain('gl_Position');
    await page.click('#reset-vertex');
    await expect.poll(() => colorAt(page), PATIENCE).toEqual([0, 0, 0]);
  });

  test('lines of the source and of the output light each other up', async () => {
    const page = await open({ source: fragment('uniform float x;', 'vec4(sqrt(x))') });
    await page.click('#source .cm-line:has-text("sqrt")');
    expect(await page.textContent('#output .cm-linked')).toContain('sqrt(x)');
    await page.click('#output .cm-line:has-text("uniform float x")');
    expect(await page.textContent('#source .cm-linked')).toBe('uniform float x;');
  });

  test("shows a compute shader's buffers", async () => {
    const page = await open();
    await choose(page, '#example', 'WGSL compute');
    await page.waitForSelector('#webgpu td:text-is("2432902008176640000")');
    await page.fill('[aria-label^="numbers:"]', '5');
    await page.waitForSelector('#webgpu tr:last-child td:text-is("120")');
    expect(await page.isVisible('#webgl2 canvas')).toBe(false);
  });

  test('zooms, keeps the view in the link, and floats lose what doubles keep', async () => {
    const page = await open({ source: ZOOMABLE });
    const exact = await picture(page);
    expect(colors(exact)).toBeGreaterThan(250);
    await choose(page, '#precision', 'fast');
    expect(farApart(exact, await picture(page))).toBe(0);
    await page.click('#zoom-in');
    await expect.poll(async () => colors(await picture(page)), PATIENCE).toBeLessThan(70);
    await page.click('#share');
    const shared = await context.newPage();
    await shared.goto(await clipboardOf(page));
    expect(colors(await picture(shared))).toBeLessThan(70);
    await choose(shared, '#precision', 'float');
    expect(await shared.textContent('#lowered')).not.toContain('double');
    expect(colors(await picture(shared))).toBe(1);
  });

  test('on a phone the picture is as wide as the page, and a pinch zooms', async () => {
    const page = await open(
      { source: ZOOMABLE },
      { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true },
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    const { x, y, width, height } = await page.locator('#webgl2 canvas').boundingBox();
    expect(width).toBeGreaterThan(340);
    const session = await context.newCDPSession(page);
    for (const [type, gap] of [
      ['touchStart', 30],
      ['touchMove', 60],
      ['touchMove', 120],
    ]) {
      const touchPoints = [-1, 1].map((side, id) => ({ id, x: x + width / 2 + side * gap, y: y + height / 2 }));
      await session.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect.poll(async () => (await page.inputValue('[aria-label=width]')) / 1e-9).toBeCloseTo(0.25, 2);
    expect(((await page.inputValue('[aria-label="center, lane 0"]')) - 1 / 3) / 1e-9).toBeCloseTo(0, 2);
  });

  test('a slow frame shows its progress, and can be stopped', async () => {
    const source = `#version 400
      uniform int turns = 20000; out vec4 c;
      void main() { c = gl_FragCoord; for (int turn = 0; turn < turns; turn++) c = sin(c + c.yzwx); }`;
    const page = await open({ source });
    await page.waitForSelector('#webgl2 .status:has-text("%")');
    for (const api of APIS) await page.click(`#${api} .stop`);
    expect(await page.textContent('#webgl2 .status')).toBe('Stopped.');
    await page.fill('[aria-label=turns]', '1');
    await page.click('#webgl2 .retry');
    expect(colors(await picture(page))).toBeGreaterThan(100);
  });

  /** Runs `script` at the start of each worker. */
  const inWorkers = (script) => () =>
    context.route(/worker.*\.js$/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${script};\n${await response.text()}` });
    });

  test('recovers from a lost context and a lost device', async () => {
    const keepHandles = `{ const { getContext } = OffscreenCanvas.prototype; const { requestDevice } = GPUAdapter.prototype;
      OffscreenCanvas.prototype.getContext = function (...args) {
        const gl = getContext.apply(this, args);
        self.lose = () => gl.getExtension('WEBGL_lose_context').loseContext();
        return gl;
      };
      GPUAdapter.prototype.requestDevice = async function () {
        const device = await requestDevice.call(this);
        self.lose = () => device.destroy();
        return device;
      }; }`;
    const page = await open({ source: fragment('uniform float x;', 'vec4(x)') }, {}, inWorkers(keepHandles));
    for (const api of APIS) await picture(page, api);
    const lost = await Promise.all(
      page.workers().map((worker) => worker.evaluate(() => 'lose' in self && !self.lose())),
    );
    expect(lost.filter(Boolean)).toHaveLength(2);
    await page.fill('[aria-label=x]', '1');
    for (const api of APIS) await expect.poll(() => colorAt(page, api), PATIENCE).toEqual([255, 255, 255]);
  });

  test('without WebGPU, a line says so and no picture stands empty', async () => {
    const page = await open({}, {}, inWorkers('delete WorkerNavigator.prototype.gpu'));
    await page.waitForSelector('#webgpu .status:has-text("no WebGPU")');
    expect(await page.isVisible('#webgpu canvas')).toBe(false);
    expect((await picture(page)).length).toBe(4 * WIDTH * HEIGHT);
  });
});
