// What the browser takes to compile and to run shaders full of doubles, with their routines inline and in a table.

import type { Options, Program } from '../src/compiler/index.ts';
import { chromiumPath, launchChromium, serve } from '../test/support/chromium.ts';
import { loadBuilt } from './compilers.ts';
import { DOUBLE_SHADERS } from './double-shaders.ts';
import { table } from './measure.ts';
import { processorTime } from './processor-time.ts';

const COVER =
  '#version 330\nvoid main() { gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0); }';

/** A frame is this many pixels wide and high, as is the canvas below. */
const SIZE = 128;

type Draw = (size: number) => Promise<unknown>;

// These two run in the page. Each gives a function that draws, and compiles the program when it is first called.

async function prepareWebGl(program: Program): Promise<Draw> {
  const runtime = '/dist/runtime.js';
  const { createProgram } = await import(runtime);
  const gl = new OffscreenCanvas(128, 128).getContext('webgl2', { antialias: false }) as WebGL2RenderingContext;
  const finish = (): void => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  finish();
  let bindings: { use(values: object): void } | undefined;
  return async (size) => {
    bindings ??= createProgram(gl, program);
    bindings?.use({});
    gl.viewport(0, 0, size, size);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    finish();
  };
}

async function prepareWebGpu({ vertex, fragment, reflection }: Program): Promise<Draw> {
  const runtime = '/dist/runtime.js';
  const { createBindings } = await import(runtime);
  const device = await ((await navigator.gpu.requestAdapter()) as GPUAdapter).requestDevice();
  const bindings = createBindings(device, reflection);
  const format = 'rgba8unorm';
  let pipeline: GPURenderPipeline | undefined;
  return async (size) => {
    pipeline ??= await device.createRenderPipelineAsync({
      layout: bindings.layout,
      vertex: { module: device.createShaderModule({ code: String(vertex?.code) }) },
      fragment: { module: device.createShaderModule({ code: String(fragment?.code) }), targets: [{ format }] },
    });
    const view = device.createTexture({ size: [size, size], format, usage: 16 /* RENDER_ATTACHMENT */ }).createView();
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    for (const [index, group] of bindings.createGroups({}).entries()) pass.setBindGroup(index, group);
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
  };
}

export async function timeDrivers(onlyDefault = false): Promise<string> {
  if (!chromiumPath) return 'Skipped: Chromium is not installed.';
  const { link } = await loadBuilt();
  const [server, browser] = await Promise.all([serve(process.cwd()), launchChromium()]);
  const page = await browser.newPage();
  await page.goto(server.url);
  const rows: (string | number)[][] = [];
  for (const target of ['webgl2', 'webgpu'] as const) {
    const build = (source: string, routines?: Options['routines']): Program =>
      link(
        [
          { source: COVER, stage: 'vertex' },
          { source, stage: 'fragment' },
        ],
        { target, routines },
      );
    const time = async (program: Program): Promise<number[]> => {
      const draw = await page.evaluateHandle(target === 'webgl2' ? prepareWebGl : prepareWebGpu, program);
      const timeDraw = (size: number): Promise<number> =>
        processorTime(browser, () => draw.evaluate((run, pixels) => run(pixels), size));
      return [await timeDraw(1), await timeDraw(SIZE)];
    };
    // The first program also pays for starting the driver.
    await time(build('#version 400\nuniform double a; out vec4 color; void main() { color = vec4(a * a); }'));
    let first: number | undefined;
    for (const [name, source] of Object.entries(DOUBLE_SHADERS)) {
      const chosen = build(source).fragment?.code;
      const forms = ['inline', 'table'] as const;
      // The default may keep a hot loop inline beside its table.
      const isMixed = forms.every((form) => build(source, form).fragment?.code !== chosen);
      for (const form of isMixed ? ([...forms, 'auto'] as const) : forms) {
        const program = build(source, form);
        const { code, stats } = program.fragment as NonNullable<Program['fragment']>;
        if (onlyDefault && code !== chosen) continue;
        const [driver, frame] = await time(program);
        first ??= driver;
        const label = code === chosen ? `${form === 'auto' ? 'some of each' : form}, the default` : form;
        rows.push([name, target, label, Number(stats.inlined), driver, driver / first, frame]);
      }
    }
  }
  await browser.close();
  server.close();
  return table(
    ['Shader', 'Target', 'Routines', 'Inlined size', 'Driver, ms', 'Ratio to the first', 'A frame, ms'],
    rows,
  );
}
