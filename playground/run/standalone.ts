// The code of the page that a user downloads.

import { type Api, HEIGHT, type Job, WIDTH } from './machine.ts';
import { isAnimated, START, valuesAt } from './values.ts';
import { openWebGl } from './webgl.ts';
import { openWebGpu } from './webgpu.ts';

async function play(api: Api, job: Job, canvas: HTMLCanvasElement, text: HTMLElement): Promise<void> {
  const loaded = await (await (api === 'webgpu' ? openWebGpu() : openWebGl()))(job);
  const { reflection, compute } = job.program;
  if (compute) {
    canvas.hidden = true;
    const buffers = Object.values(
      (await loaded.compute?.(valuesAt(reflection, job.settings, START), job.settings)) ?? {},
    );
    text.textContent = buffers
      .flatMap(Object.entries)
      .map(([key, lanes]) => `${key}: ${lanes}`)
      .join('\n');
    return;
  }
  let moment = START;
  let isStale = true;
  canvas.addEventListener('pointermove', ({ offsetX, offsetY, buttons }) => {
    const pointer = [offsetX, HEIGHT - offsetY];
    moment = { ...moment, pointer, drag: buttons ? [...pointer, ...pointer] : moment.drag };
    isStale = true;
  });
  for (const started = performance.now(); ; await new Promise(requestAnimationFrame)) {
    if (!isStale) continue;
    isStale = isAnimated(reflection);
    const pixels = await loaded.draw(valuesAt(reflection, job.settings, moment), 0, HEIGHT);
    canvas.getContext('2d')?.putImageData(new ImageData(pixels, WIDTH), 0, 0);
    const seconds = (performance.now() - started) / 1000;
    moment = { ...moment, seconds, step: seconds - moment.seconds, frame: moment.frame + 1 };
  }
}

/** What goes wrong is shown in `text`, as are a compute shader's buffers. */
export function run(api: Api, job: Job, canvas: HTMLCanvasElement, text: HTMLElement): void {
  play(api, job, canvas, text).catch((error: Error) => {
    text.textContent = error.message;
  });
}
