// Runs a Vulkan compute shader twice: as glslang's SPIR-V on lavapipe, and as lowbeam's WGSL in Chromium.
//
// A job has `buffers`, whose nth typed array goes to binding n; `push`, the push constants by name; `constants`, the
// integer specialization constants by id; and `workgroups`.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '../../src/compiler/index.ts';
import { encodeUniforms } from '../../src/runtime/index.ts';
import { findProgram } from '../support/programs.ts';

const [glslang, cc] = [findProgram('glslangValidator'), findProgram('cc')];

export const hasLavapipe = Boolean(glslang && cc && existsSync('/usr/include/vulkan/vulkan.h'));
if (!hasLavapipe && process.env.LOWBEAM_NO_SKIPS) throw new Error('libvulkan-dev is not installed');

const RUNNER = 'node_modules/.cache/run-kernel';
let isBuilt = false;

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function runOnLavapipe(source, pushed, { buffers, constants = {}, workgroups }) {
  if (!isBuilt) {
    mkdirSync('node_modules/.cache', { recursive: true });
    execFileSync(cc, ['test/vulkan/run-kernel.c', '-o', RUNNER, '-lvulkan']);
    isBuilt = true;
  }
  const folder = mkdtempSync(join(tmpdir(), 'lowbeam-'));
  const file = (name, contents) => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
  try {
    const shader = join(folder, 'kernel.spv');
    execFileSync(glslang, ['--target-env', 'vulkan1.2', file('kernel.comp', source), '-o', shader]);
    const specialization = file('constants', Uint32Array.from(Object.entries(constants).flat()));
    const paths = buffers.map((array, binding) => file(`buffer${binding}`, array));
    const counts = [0, 1, 2].map((axis) => String(workgroups[axis] ?? 1));
    execFileSync(RUNNER, [shader, file('pushed', pushed), specialization, ...counts, ...paths], {
      stdio: 'pipe',
      timeout: 60_000,
    });
    return paths.map((path) => new Uint8Array(readFileSync(path)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs in the page. Every buffer that the code uses is bound by its number. */
async function runInPage({ code, constants, bound, workgroups }) {
  globalThis.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const { device } = globalThis;
  device.pushErrorScope('validation');
  const compute = { module: device.createShaderModule({ code }), constants };
  const pipeline = device.createComputePipeline({ layout: 'auto', compute });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const entries = bound.map(({ binding, bytes }) => {
    const buffer = device.createBuffer({ size: bytes.length, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, bytes);
    return { binding, resource: { buffer } };
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(...workgroups);
  pass.end();
  const copies = entries.map(({ resource: { buffer } }) => {
    const copy = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  return copies.map((copy) => new Uint8Array(copy.getMappedRange()).slice());
}

/** Gives what each side leaves in the job's buffers, as arrays of the same kinds. */
export async function runOnBoth(page, source, job) {
  const { buffers, push = {}, constants = {}, workgroups } = job;
  const options = { stage: 'compute', target: 'webgpu', preset: 'vulkan' };
  const { code, reflection } = compile(source, job.folds ? { ...options, overrides: constants } : options);
  const values = Object.fromEntries(
    reflection.uniforms.map(({ name }) => [name, push[name.replace(/.*\./, '')]]).filter(([, value]) => value),
  );
  const [pushed] = encodeUniforms(reflection, values).buffers;
  const pushedBytes = new Uint8Array(pushed?.bytes ?? 0);
  const used = new Set(
    reflection.buffers.filter((each) => each.group === 0 && !each.pushConstant).map((each) => each.binding),
  );
  const bound = [...used].map((binding) => ({ binding, bytes: bytesOf(buffers[binding]) }));
  if (pushed) bound.push({ binding: pushed.binding, bytes: pushedBytes });
  const results = await page.evaluate(runInPage, { code, constants: job.folds ? {} : constants, bound, workgroups });
  const typed = (bytes, binding) => new buffers[binding].constructor(bytes.slice().buffer);
  return {
    vulkan: runOnLavapipe(source, pushedBytes, job).map(typed),
    webgpu: buffers.map((given, binding) =>
      used.has(binding) ? typed(results[[...used].indexOf(binding)], binding) : given,
    ),
  };
}
