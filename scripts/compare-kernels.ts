// npm run compare-kernels -- FOLDER. Runs kernels of ggml's Vulkan back end, preprocessed for `float`, on lavapipe and
// through lowbeam in Chromium, and compares every buffer. The kernels have their own licence and are not in this repository.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../test/fuzz/random.ts';
import { launchChromium, serve } from '../test/support/chromium.ts';
import { runOnBoth } from '../test/vulkan/kernels.ts';

/** A float may differ by this share of its magnitude, or of 1 if it is smaller. Anything else must be equal. */
const TOLERANCE = 1e-5;

const random = new Random(1);
const floats = (length: number): Float32Array => Float32Array.from({ length }, () => random.below(8000) / 1000 - 4);
const blank = (length: number): Float32Array => new Float32Array(length);

/** Any bits will do for quantised blocks, as long as no scale is infinite or NaN. */
const blocks = (bytes: number): Uint16Array =>
  Uint16Array.from({ length: bytes / 2 }, () => random.below(0x10000)).map((bits) =>
    (bits & 0x7c00) === 0x7c00 ? bits ^ 0x4000 : bits,
  );

const ELEMENTS = 16_384;
const dequantise = () => ({
  buffers: [blocks(2 * ELEMENTS), blank(ELEMENTS)],
  push: { M: 1, K: ELEMENTS, nel: ELEMENTS },
  workgroups: [1],
});

/** The sizes and strides of a tensor of 4 rows of 100, under the names that a kernel gives its nth tensor. */
const tensor = (n: number) => ({
  [`ne${n}0`]: 100,
  [`ne${n}1`]: 4,
  [`ne${n}2`]: 1,
  [`ne${n}3`]: 1,
  [`nb${n}0`]: 1,
  [`nb${n}1`]: 100,
  [`nb${n}2`]: 400,
  [`nb${n}3`]: 400,
});

const binary = () => ({
  buffers: [floats(400), floats(400), blank(400), blank(4)],
  push: { ne: 400, ...tensor(0), ...tensor(1), ...tensor(2) },
  workgroups: [1],
});

const JOBS: Record<string, () => object> = {
  add: binary,
  sub: binary,
  mul: binary,
  scale: () => ({ buffers: [floats(400), blank(400)], push: { ne: 400, param1: 1.5, param2: 2 }, workgroups: [1] }),
  argmax: () => ({
    buffers: [floats(400), new Int32Array(4)],
    push: { KX: 100, KY: 4 },
    constants: { 0: 32 },
    workgroups: [4],
  }),
  argsort: () => ({
    buffers: [floats(200), blank(4), new Int32Array(200)],
    push: { ncols: 50, ncols_padded: 64, ncols_padded_log2: 6, nrows: 4 },
    constants: { 0: 64, 1: 6 },
    folds: true,
    workgroups: [1, 4],
  }),
  soft_max: () => ({
    buffers: [floats(400), blank(4), blank(4), blank(400)],
    push: { KX: 100, ne00: 100, ne01: 4, ne02: 1, ne12: 1, ne13: 1, scale: 0.5, nrows_x: 4 },
    constants: { 0: 32 },
    workgroups: [4],
  }),
  mul_mat_split_k_reduce: () => ({ buffers: [floats(1200), blank(400)], push: { ne: 400, k_num: 3 }, workgroups: [1] }),
  quantize_q8_1: () => ({
    buffers: [floats(512), new Uint8Array(16 * 36)],
    push: { ne: 512, num_blocks: 4 },
    constants: { 0: 32 },
    workgroups: [4],
  }),
};

const [folder] = process.argv.slice(2);
const names = readdirSync(folder).map((file) => file.replace(/\.comp$/, ''));
// Lavapipe takes minutes to compile each of those that are left out.
for (const name of names.filter((each) => /^dequant_(?!f32|iq[123]|q[456]_k)/.test(each))) JOBS[name] = dequantise;

const [server, browser] = await Promise.all([serve(process.cwd()), launchChromium()]);
const page = await browser.newPage();
await page.goto(server.url);
for (const [name, makeJob] of Object.entries(JOBS)) {
  const job = makeJob() as { buffers: ArrayLike<number>[] };
  const { vulkan, webgpu } = await runOnBoth(page, readFileSync(join(folder, `${name}.comp`), 'utf8'), job);
  let [written, wrong, worst] = [0, 0, 0];
  job.buffers.forEach((before, binding) => {
    for (let index = 0; index < before.length; index++) {
      const [right, actual] = [vulkan[binding][index], webgpu[binding][index]];
      const error = Object.is(right, actual) ? 0 : Math.abs(actual - right) / Math.max(1, Math.abs(right));
      if (right !== before[index]) written++;
      if (!(error <= (before instanceof Float32Array ? TOLERANCE : 0))) wrong++;
      else worst = Math.max(worst, error);
    }
  });
  console.log(
    `${name}: ${written} values written, ${wrong} differ, worst error within tolerance ${worst.toPrecision(2)}`,
  );
  if (wrong || !written) process.exitCode = 1;
}
await browser.close();
server.close();
