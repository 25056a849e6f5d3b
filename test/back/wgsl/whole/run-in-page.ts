/** Runs in the page, as an application that knows nothing of lowbeam would. `buffers[i]` goes to binding i. */
export async function runInPage({ code, constants, buffers, vertices }) {
  globalThis.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const { device } = globalThis;
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const { STORAGE, UNIFORM, VERTEX, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const upload = (bytes) => {
    const buffer = device.createBuffer({ size: bytes.length, usage: STORAGE | UNIFORM | VERTEX | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
  };
  const encoder = device.createCommandEncoder();
  const format = 'rgba8unorm';
  const pipeline = vertices
    ? device.createRenderPipeline({
        layout: 'auto',
        vertex: { module, buffers: [{ arrayStride: 0, attributes: vertices.attributes }] },
        fragment: { module, targets: [{ format }] },
      })
    : device.createComputePipeline({ layout: 'auto', compute: { module, constants } });
  const view = device.createTexture({ size: [1, 1], format, usage: GPUTextureUsage.RENDER_ATTACHMENT }).createView();
  const pass = vertices
    ? encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] })
    : encoder.beginComputePass();
  const bound = buffers.map(upload);
  const entries = bound.map((buffer, binding) => ({ binding, resource: { buffer } }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  if (vertices) {
    pass.setVertexBuffer(0, upload(vertices.bytes));
    pass.draw(3);
  } else pass.dispatchWorkgroups(2);
  pass.end();
  const copy = device.createBuffer({ size: bound[0].size, usage: MAP_READ | COPY_DST });
  encoder.copyBufferToBuffer(bound[0], 0, copy, 0, copy.size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await copy.mapAsync(GPUMapMode.READ);
  return new Uint8Array(copy.getMappedRange()).slice();
}
