// Runs a program in WebGPU, with nothing but lowbeam's public helpers.

import type { Stage } from '../../src/compiler/index.ts';
import { createBindings, decodeBuffer, type WebGPUResource } from '../../src/runtime/index.ts';
import type { Settings } from '../state.ts';
import { elementCount, fillBuffer, squareFor, storageBuffersOf } from './inputs.ts';
import { failure, HEIGHT, type Job, type Loaded, type Machine, opaque, TEXELS, WIDTH } from './machine.ts';

// The values of GPUBufferUsage and GPUTextureUsage, which TypeScript's library lacks.
const BUFFER = { mapRead: 1, copySource: 4, copyDestination: 8, vertex: 32, storage: 128 };
const TEXTURE = { copySource: 1, copyDestination: 2, sampled: 4, attachment: 16 };
const FORMAT = 'rgba8unorm';
/** A copy from a texture starts each row at a multiple of 256 bytes. */
const ROW_BYTES = Math.ceil((4 * WIDTH) / 256) * 256;

class Gpu {
  readonly #device: GPUDevice;
  readonly #target: GPUTexture;
  readonly #squares: { view: GPUTextureView; sampler: GPUSampler };
  #isLost = false;

  constructor(device: GPUDevice) {
    this.#device = device;
    device.lost.then(() => {
      this.#isLost = true;
    });
    this.#target = device.createTexture({
      size: [WIDTH, HEIGHT],
      format: FORMAT,
      usage: TEXTURE.attachment | TEXTURE.copySource,
    });
    const texture = device.createTexture({
      size: [2, 2],
      format: FORMAT,
      usage: TEXTURE.sampled | TEXTURE.copyDestination,
    });
    device.queue.writeTexture({ texture }, TEXELS, { bytesPerRow: 8 }, [2, 2]);
    const sampler = device.createSampler({ addressModeU: 'repeat', addressModeV: 'repeat' });
    this.#squares = { view: texture.createView(), sampler };
  }

  async load(job: Job): Promise<Loaded> {
    const { reflection, compute } = job.program;
    const bindings = createBindings(this.#device, reflection);
    const { bytes, layout } = squareFor(compute ? { ...job, count: 0 } : job);
    const vertices = this.#buffer(bytes, BUFFER.vertex);
    const storage = new Map<string, GPUBuffer>();
    const bindGroups = (settings: Settings): GPUBindGroup[] => {
      for (const { name } of storageBuffersOf(reflection)) {
        storage.get(name)?.destroy();
        const contents = fillBuffer(reflection, name, elementCount(job), settings);
        storage.set(name, this.#buffer(contents, BUFFER.storage | BUFFER.copySource));
      }
      const names = reflection.samplers.flatMap(({ name, textureName = name, samplerName = name }) => [
        textureName,
        samplerName,
      ]);
      const textures = names.map((name): [string, WebGPUResource] => [name, this.#squares]);
      return bindings.createGroups(Object.fromEntries([...textures, ...storage]));
    };
    const pipeline = await (compute
      ? this.#device.createComputePipelineAsync({ layout: bindings.layout, compute: this.#stage(job, 'compute') })
      : this.#device.createRenderPipelineAsync({
          layout: bindings.layout,
          vertex: { ...this.#stage(job, 'vertex'), buffers: layout.attributes.length ? [layout] : [] },
          fragment: { ...this.#stage(job, 'fragment'), targets: [{ format: FORMAT }] },
          primitive: { frontFace: reflection.frontFace },
        }));
    return {
      draw: (values, top, rows) => {
        bindings.write(values);
        return this.#drawRows(top, rows, (pass) => {
          pass.setPipeline(pipeline as GPURenderPipeline);
          for (const [index, group] of bindGroups(job.settings).entries()) pass.setBindGroup(index, group);
          if (layout.attributes.length) pass.setVertexBuffer(0, vertices);
          pass.draw(job.count);
        });
      },
      compute: async (values, settings) => {
        bindings.write(values);
        await this.#submit((encoder) => {
          const pass = encoder.beginComputePass();
          pass.setPipeline(pipeline as GPUComputePipeline);
          for (const [index, group] of bindGroups(settings).entries()) pass.setBindGroup(index, group);
          pass.dispatchWorkgroups(job.count);
          pass.end();
        });
        const results = Array.from(storage, async ([name, buffer]) => {
          const contents = await this.#read(buffer.size, (encoder, copy) => encoder.copyBufferToBuffer(buffer, copy));
          return [name, decodeBuffer(reflection, name, contents)];
        });
        return Object.fromEntries(await Promise.all(results));
      },
      destroy() {
        for (const owned of [bindings, vertices, ...storage.values()]) owned.destroy();
      },
    };
  }

  #stage({ program }: Job, stage: Stage): GPUProgrammableStage {
    return {
      module: this.#device.createShaderModule({ code: program[stage]?.code ?? '' }),
      entryPoint: program.reflection.entryPoints?.find((entryPoint) => entryPoint.stage === stage)?.name,
    };
  }

  #buffer(contents: ArrayBuffer, usage: number): GPUBuffer {
    const buffer = this.#device.createBuffer({ size: contents.byteLength, usage: usage | BUFFER.copyDestination });
    this.#device.queue.writeBuffer(buffer, 0, contents);
    return buffer;
  }

  async #drawRows(top: number, rows: number, draw: (pass: GPURenderPassEncoder) => void): ReturnType<Loaded['draw']> {
    const padded = await this.#read(ROW_BYTES * rows, (encoder, buffer) => {
      const view = this.#target.createView();
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
      pass.setScissorRect(0, top, WIDTH, rows);
      draw(pass);
      pass.end();
      encoder.copyTextureToBuffer({ texture: this.#target, origin: [0, top] }, { buffer, bytesPerRow: ROW_BYTES }, [
        WIDTH,
        rows,
      ]);
    });
    const pixels = new Uint8ClampedArray(4 * WIDTH * rows);
    for (let row = 0; row < rows; row++)
      pixels.set(new Uint8Array(padded, ROW_BYTES * row, 4 * WIDTH), 4 * WIDTH * row);
    return opaque(pixels);
  }

  async #submit(encode: (encoder: GPUCommandEncoder) => void): Promise<void> {
    const encoder = this.#device.createCommandEncoder();
    this.#device.pushErrorScope('validation');
    encode(encoder);
    this.#device.queue.submit([encoder.finish()]);
    const error = await this.#device.popErrorScope();
    if (error) throw new Error(error.message);
  }

  /** `fill` encodes the commands that write the bytes into a buffer. */
  async #read(size: number, fill: (encoder: GPUCommandEncoder, buffer: GPUBuffer) => void): Promise<ArrayBuffer> {
    const buffer = this.#device.createBuffer({ size, usage: BUFFER.mapRead | BUFFER.copyDestination });
    try {
      await this.#submit((encoder) => fill(encoder, buffer));
      await buffer.mapAsync(BUFFER.mapRead);
      return buffer.getMappedRange().slice(0);
    } catch (error) {
      const isLost = this.#isLost || (error as Error).name === 'AbortError';
      throw isLost ? failure('lost', 'The browser took the device away.') : error;
    } finally {
      buffer.destroy();
    }
  }
}

export async function openWebGpu(): Promise<Machine> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw failure('unavailable', 'This browser has no WebGPU.');
  const gpu = new Gpu(device);
  return (job) => gpu.load(job);
}
