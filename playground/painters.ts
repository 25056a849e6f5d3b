// Draws one triangle over a whole canvas, in either API, with nothing but lowbeam's public helpers.

import type { Program } from '../src/compiler/index.ts';
import { createBindings, createProgram, type UniformValues } from '../src/runtime/index.ts';

export interface Picture {
  /** Resolves once the GPU has finished. */
  draw(values: UniformValues): Promise<void>;
  destroy(): void;
}

export type Painter = (program: Program) => Promise<Picture>;

/** What every sampler reads: four squares. */
const TEXELS = new Uint8Array([230, 80, 60, 255, 250, 210, 90, 255, 60, 130, 220, 255, 240, 240, 240, 255]);

export async function webglPainter(canvas: HTMLCanvasElement): Promise<Painter> {
  const gl = canvas.getContext('webgl2', { alpha: false, antialias: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error('this browser does not have it');
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, TEXELS);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return async (program) => {
    const bindings = createProgram(gl, program);
    const units = Object.fromEntries(program.reflection.samplers.map(({ name }) => [name, 0]));
    return {
      async draw(values) {
        bindings.use({ ...values, ...units });
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0) as WebGLSync;
        gl.flush();
        while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await new Promise((resume) => setTimeout(resume));
        gl.deleteSync(fence);
        if (gl.getError()) throw new Error('the shader needs textures or targets that this page does not have');
      },
      destroy: bindings.destroy,
    };
  };
}

// GPUTextureUsage.COPY_DST and TEXTURE_BINDING.
const SAMPLED_TEXTURE = 2 | 4;

export async function webgpuPainter(canvas: HTMLCanvasElement): Promise<Painter> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('this browser does not have it');
  const context = canvas.getContext('webgpu') as unknown as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const texture = device.createTexture({ size: [2, 2], format: 'rgba8unorm', usage: SAMPLED_TEXTURE });
  device.queue.writeTexture({ texture }, TEXELS, { bytesPerRow: 8 }, [2, 2]);
  const squares = {
    view: texture.createView(),
    sampler: device.createSampler({ addressModeU: 'repeat', addressModeV: 'repeat' }),
  };
  return async ({ vertex, fragment, reflection }) => {
    const bindings = createBindings(device, reflection);
    const [vertexModule, fragmentModule] = [vertex, fragment].map((shader) =>
      device.createShaderModule({ code: shader?.code ?? '' }),
    );
    const pipeline = await device.createRenderPipelineAsync({
      layout: bindings.layout,
      vertex: { module: vertexModule },
      fragment: { module: fragmentModule, targets: [{ format }] },
    });
    const groups = bindings.createGroups(Object.fromEntries(reflection.samplers.map(({ name }) => [name, squares])));
    return {
      async draw(values) {
        bindings.write(values);
        device.pushErrorScope('validation');
        const encoder = device.createCommandEncoder();
        const view = context.getCurrentTexture().createView();
        const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
        pass.setPipeline(pipeline);
        for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
        pass.draw(3);
        pass.end();
        device.queue.submit([encoder.finish()]);
        const [error] = await Promise.all([device.popErrorScope(), device.queue.onSubmittedWorkDone()]);
        if (error) throw new Error(error.message);
      },
      destroy: bindings.destroy,
    };
  };
}
