// Compiles to WGSL, has naga validate the result, and runs it in a page through the public host helpers.

import { parseWgsl, validate } from 'naga-wasm';
import { CompileError, link } from '../../../src/compiler/index.ts';
import { decodeBuffer, encodeBuffer } from '../../../src/runtime/index.ts';

export const HEAD = '#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n';

export function validateWithNaga(code) {
  try {
    const module = parseWgsl(code);
    validate(module).free();
    module.free();
  } catch (error) {
    throw new Error(`${error.formatted}\n${code}`);
  }
}

/** `stages` has the text of each stage, after the `#version`. */
export function build(stages, options = {}) {
  const sources = Object.entries(stages).map(([stage, text]) => ({ stage, source: HEAD + text }));
  const program = link(sources, { target: 'webgpu', ...options });
  for (const stage of Object.keys(stages)) validateWithNaga(program[stage].code);
  return program;
}

/** The first error, with its line counted from the start of the stage's own text. */
export function refusal(stages, options) {
  try {
    build(stages, options);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { line, message } = error.diagnostics.find(({ severity }) => severity === 'error');
    return `${line - 2}: ${message}`;
  }
  return 'accepted';
}

/** Runs in the page. Textures are 2 by 2 unless they give a size, and images and buffers are read back. */
async function runInPage({ program, uniforms, buffers, textures, workgroups, size }) {
  const { createBindings } = await import('/dist/runtime.js');
  globalThis.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const { device } = globalThis;
  const { reflection } = program;
  device.pushErrorScope('validation');
  const bindings = createBindings(device, reflection);
  bindings.write(uniforms);
  const resources = {};
  for (const [name, bytes] of Object.entries(buffers)) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    resources[name] = device.createBuffer({ size: bytes.length, usage });
    device.queue.writeBuffer(resources[name], 0, bytes);
  }
  for (const [name, { format = 'rgba8unorm', size = [2, 2], texels, dimension, compare }] of Object.entries(textures)) {
    const isImage = reflection.images.some((image) => image.name === name);
    const usage = GPUTextureUsage[isImage ? 'STORAGE_BINDING' : 'TEXTURE_BINDING'] | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format, usage, dimension: dimension === '3d' ? '3d' : '2d' });
    const bytesPerRow = texels.byteLength / size[1] / (size[2] ?? 1);
    device.queue.writeTexture({ texture }, texels, { bytesPerRow, rowsPerImage: size[1] }, size);
    resources[name] = { view: texture.createView({ dimension }), sampler: device.createSampler({ compare }) };
  }
  const stage = (name) => ({ module: device.createShaderModule({ code: program[name].code }) });
  const encoder = device.createCommandEncoder();
  const copies = {};
  const copyOf = (name, size) => {
    copies[name] = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    return copies[name];
  };
  const { layout } = bindings;
  const begin = (pass, pipeline) => {
    pass.setPipeline(pipeline);
    for (const [index, group] of bindings.createGroups(resources).entries()) pass.setBindGroup(index, group);
    return pass;
  };
  if (program.compute) {
    const pass = begin(encoder.beginComputePass(), device.createComputePipeline({ layout, compute: stage('compute') }));
    pass.dispatchWorkgroups(workgroups);
    pass.end();
  } else {
    const format = 'rgba32float';
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = device.createTexture({ size: [size, size], format, usage });
    const pipeline = device.createRenderPipeline({
      layout,
      vertex: stage('vertex'),
      fragment: { ...stage('fragment'), targets: [{ format }] },
      primitive: { frontFace: reflection.frontFace },
    });
    const colorAttachments = [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }];
    const pass = begin(encoder.beginRenderPass({ colorAttachments }), pipeline);
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: copyOf('frame', 256 * size), bytesPerRow: 256 }, [size, size]);
  }
  for (const [name, { length }] of Object.entries(buffers)) {
    encoder.copyBufferToBuffer(resources[name], 0, copyOf(name, length), 0, length);
  }
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  const results = {};
  for (const [name, copy] of Object.entries(copies)) {
    await copy.mapAsync(GPUMapMode.READ);
    results[name] = new Uint8Array(copy.getMappedRange()).slice();
  }
  return results;
}

/**
 * Gives the members of every storage block in `buffers`, with typed arrays as lists, and for a picture `pixels[row][x]`
 * in the order that WebGPU stores rows. A block is its values, or the length of its run-time sized array.
 */
export async function run(
  { page },
  program,
  { uniforms = {}, buffers = {}, textures = {}, workgroups = 1, size = 2 } = {},
) {
  const { reflection } = program;
  const encode = ([name, given]) => {
    const bytes = encodeBuffer(reflection, name, ...(typeof given === 'number' ? [{}, given] : [given]));
    return [name, new Uint8Array(bytes)];
  };
  const job = {
    program,
    uniforms,
    buffers: Object.fromEntries(Object.entries(buffers).map(encode)),
    textures,
    workgroups,
    size,
  };
  // Vitest rewrites `import()` in the functions that it loads.
  const inPage = `(${runInPage.toString().replace(/__vite_ssr_dynamic_import__/g, 'import')})`;
  const { frame, ...blocks } = await (await page.evaluateHandle(`({ run: ${inPage} })`)).evaluate(
    ({ run }, job) => run(job),
    job,
  );
  const results = {};
  for (const [name, bytes] of Object.entries(blocks)) {
    for (const [key, value] of Object.entries(decodeBuffer(reflection, name, bytes.slice().buffer))) {
      results[key] = typeof value === 'object' ? [...value] : value;
    }
  }
  const floats = frame && new Float32Array(frame.slice().buffer);
  const pixel = (row, x) => [...floats.subarray(row * 64 + x * 4, row * 64 + x * 4 + 4)];
  if (frame)
    results.pixels = Array.from({ length: size }, (_, row) => Array.from({ length: size }, (_, x) => pixel(row, x)));
  return results;
}

/** One counter-clockwise triangle over the whole target, with `uv` from (0, 0) at OpenGL's bottom left to (1, 1). */
export const COVER = `out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, -0.5, 1.0);
}`;
