import { compile } from 'lowbeam';
import { createBindings, decodeBuffer, encodeBuffer, workgroupCounts } from 'lowbeam/runtime';

const COUNT = 1000;

export const seed = 0x9e3779b97f4a7c15n;
// Magnitudes from 1e-12 to 1e12, so that every sum rounds and a float would be wrong in the eighth digit.
export const values = Float64Array.from({ length: COUNT }, (_, index) => Math.sin(index) * 10 ** ((index % 25) - 12));
export const keys = BigUint64Array.from({ length: COUNT }, (_, index) => BigInt(index) ** 7n);

const source = await (await fetch(new URL('sum.comp', import.meta.url))).text();
const { code, reflection } = compile(source, { stage: 'compute', target: 'webgpu' });

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const bindings = createBindings(device, reflection);
const pipeline = await device.createComputePipelineAsync({
  layout: bindings.layout,
  compute: { module: device.createShaderModule({ code }) },
});

function storageBuffer(bytes) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: bytes.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

const workgroups = workgroupCounts(reflection, COUNT);
const buffers = {
  Input: storageBuffer(encodeBuffer(reflection, 'Input', { 'items[].value': values, 'items[].key': keys })),
  Hashes: storageBuffer(encodeBuffer(reflection, 'Hashes', {}, COUNT)),
  Sums: storageBuffer(encodeBuffer(reflection, 'Sums', {}, workgroups[0])),
};
bindings.write({ seed });

const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
pass.setPipeline(pipeline);
for (const [index, group] of bindings.createGroups(buffers).entries()) pass.setBindGroup(index, group);
pass.dispatchWorkgroups(...workgroups);
pass.end();
device.queue.submit([encoder.finish()]);

async function readBack(block) {
  const { size } = buffers[block];
  const copy = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffers[block], 0, copy, 0, size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return decodeBuffer(reflection, block, copy.getMappedRange());
}

export const { 'sums[]': sums } = await readBack('Sums');
export const { 'hashes[]': hashes } = await readBack('Hashes');

document.querySelector('#result').textContent = [
  `sum of ${COUNT} doubles: ${sums.reduce((total, sum) => total + sum)}`,
  `hash of the last key: 0x${hashes.at(-1).toString(16)}`,
].join('\n');
