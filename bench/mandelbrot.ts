// The Mandelbrot example in Chromium, in floats and in both kinds of double.

import { readFileSync } from 'node:fs';
import type { Options } from '../src/compiler/index.ts';
import { chromiumPath, launchChromium, serve } from '../test/support/chromium.ts';
import { loadBuilt } from './compilers.ts';
import { median, table } from './measure.ts';

const COVER =
  '#version 330\nvoid main() { gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0); }';

const MODES: Record<string, Partial<Options>> = {
  float: { defines: { FLOAT: '1' } },
  fast: { doubles: 'fast' },
  exact: { doubles: 'exact' },
};

/** Runs in the page. No pixel of this view escapes within 500 turns, so every mode does the same number. */
async function timeDraws(program: unknown): Promise<number[]> {
  const runtime = '/dist/runtime.js';
  const { createProgram } = await import(runtime);
  const gl = new OffscreenCanvas(96, 64).getContext('webgl2', { antialias: false }) as WebGL2RenderingContext;
  let started = performance.now();
  const bindings = createProgram(gl, program);
  return [1, 500, 500, 500, 500, 500].map((iterations) => {
    bindings.use({ iterations, resolution: [96, 64] });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    const time = performance.now() - started;
    started = performance.now();
    return time;
  });
}

export async function timeMandelbrot(): Promise<string> {
  if (!chromiumPath) return 'Skipped: Chromium is not installed.';
  const { link } = await loadBuilt();
  const sources = [
    { source: COVER, fileName: 'cover.vert' },
    { source: readFileSync('examples/mandelbrot.frag', 'utf8'), fileName: 'mandelbrot.frag' },
  ];
  const [server, browser] = await Promise.all([serve(process.cwd()), launchChromium()]);
  const page = await browser.newPage();
  await page.goto(server.url);
  const rows: [string, number, number][] = [];
  for (const [mode, options] of Object.entries(MODES)) {
    const [first, ...frames] = await page.evaluate(timeDraws, link(sources, { ...options, target: 'webgl2' }));
    rows.push([mode, first, median(frames)]);
  }
  await browser.close();
  server.close();
  const exact = rows[rows.length - 1][2];
  return table(
    ['Mode', 'Link and first draw, ms', 'A frame, ms', 'Times quicker than exact'],
    rows.map((row) => [...row, exact / row[2]]),
  );
}
