// Runs WGSL text on WebGPU as it is, with every resource in group 0.

/** Runs in the page. With `size` it draws, and otherwise it dispatches one workgroup. */
async function runInPage({ code, textures, size, count }) {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const encoder = device.createCommandEncoder();
  const stride = size ? 64 * Math.ceil(size.width / 64) : count;
  const bytes = 4 * stride * (size?.height ?? 1);
  const copy = device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });

  function bind(pass, pipeline, resources) {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  }

  function viewOf({ dimension, isInteger, size, levels }) {
    const texture = device.createTexture({
      size,
      dimension: dimension === '3d' ? '3d' : '2d',
      format: isInteger ? 'rgba8uint' : 'rgba8unorm',
      mipLevelCount: levels.length,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    for (const [mipLevel, { size, bytes }] of levels.entries())
      device.queue.writeTexture(
        { texture, mipLevel },
        bytes,
        { bytesPerRow: 4 * size[0], rowsPerImage: size[1] },
        size,
      );
    return texture.createView({ dimension });
  }

  if (size) {
    const format = 'r32uint';
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = device.createTexture({ size, format, usage });
    const stages = { vertex: { module }, fragment: { module, targets: [{ format }] } };
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    bind(pass, device.createRenderPipeline({ layout: 'auto', ...stages }), [
      ...textures.map(viewOf),
      device.createSampler(),
    ]);
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: copy, bytesPerRow: 4 * stride }, size);
  } else {
    const buffer = device.createBuffer({ size: bytes, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    const pass = encoder.beginComputePass();
    bind(pass, device.createComputePipeline({ layout: 'auto', compute: { module } }), [{ buffer }]);
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, bytes);
  }
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await copy.mapAsync(GPUMapMode.READ);
  return new Uint32Array(copy.getMappedRange()).filter((_, index) => index % stride < (size?.width ?? count));
}

/** Gives the word of each pixel, top row first. The textures are bound in order, and then one sampler. */
export const drawSource = (page, code, textures, size) => page.evaluate(runInPage, { code, textures, size });

/** Gives the `count` words of the one storage buffer, which start at zero. */
export const computeWords = (page, code, count) => page.evaluate(runInPage, { code, count });
