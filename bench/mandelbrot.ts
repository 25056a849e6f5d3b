// The Mandelbrot example in Chromium, in floats and in both kinds of double.

import { readFileSync } from 'node:fs';
import type { Options } from '../src/compiler/index.ts';
import { chromiumPath, launchChromium, serve } from '../test/support/chromium.ts';
import { loadBuilt } from './compilers.ts';
import { median, table } from './measure.ts';
import { processorTime } from './processor-time.ts';

const COVER =
  '#version 330\nvoid main() { gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0); }';

const MODES: Record<string, Partial<Options>> = {
  float: { defines: { FLOAT: '1' } },
  fast: { doubles: 'fast' },
  exact: { doubles: 'exact' },
};

/** No pixel of the view escapes within this many turns, so every mode does the same number. */
const TURNS = 500;
const FRAMES = 5;

/** Runs in the page. Gives a function that draws, and links the program when it is first called. */
async function prepare(program: unknown): Promise<(iterations: number) => void> {
  const runtime = '/dist/runtime.js';
  const { createProgram } = await import(runtime);
  const gl = new OffscreenCanvas(96, 64).getContext('webgl2', { antialias: false }) as WebGL2RenderingContext;
  let bindings: { use(values: object): void } | undefined;
  return (iterations) => {
    bindings ??= createProgram(gl, program);
    bindings?.use({ iterations, resolution: [96, 64] });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  };
}

/** `against` is another built checkout, whose exact doubles get a row too. */
export async function timeMandelbrot(against?: string): Promise<string> {
  if (!chromiumPath) return 'Skipped: Chromium is not installed.';
  const sources = [
    { source: COVER, fileName: 'cover.vert' },
    { source: readFileSync('examples/mandelbrot.frag', 'utf8'), fileName: 'mandelbrot.frag' },
  ];
  const build = async (options: Partial<Options>, project?: string): Promise<unknown> =>
    (await loadBuilt(project)).link(sources, { ...options, target: 'webgl2' });
  const programs = new Map<string, unknown>();
  for (const [mode, options] of Object.entries(MODES)) programs.set(mode, await build(options));
  if (against) programs.set(`exact, in ${against}`, await build(MODES.exact, against));

  const [server, browser] = await Promise.all([serve(process.cwd()), launchChromium()]);
  const page = await browser.newPage();
  await page.goto(server.url);
  const runs = [];
  for (const [mode, program] of programs) {
    const draw = await page.evaluateHandle(prepare, program);
    const time = (turns: number): Promise<number> =>
      processorTime(browser, () => draw.evaluate((run, iterations) => run(iterations), turns));
    runs.push({ mode, time, first: await time(1), frames: [] as number[] });
  }
  // The modes take turns, so that a change in the machine's load meets them all.
  for (let frame = 0; frame < FRAMES; frame++) for (const { time, frames } of runs) frames.push(await time(TURNS));
  await browser.close();
  server.close();
  const last = median(runs[runs.length - 1].frames);
  return table(
    ['Mode', 'Link and first draw, ms', 'A frame, ms', 'Times quicker than the last'],
    runs.map(({ mode, first, frames }) => [mode, first, median(frames), last / median(frames)]),
  );
}
