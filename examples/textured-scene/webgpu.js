import { link } from 'lowbeam';
import { createBindings, encodeVertices } from 'lowbeam/runtime';
import { sources, squares, texels, vertices } from './scene.js';

export async function drawWithWebGPU(canvas) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const context = canvas.getContext('webgpu');
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const { vertex, fragment, reflection } = link(sources, { target: 'webgpu' });

  const { bytes, count, layout } = encodeVertices(reflection, vertices);
  const buffer = device.createBuffer({
    size: bytes.byteLength,
    usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, bytes);

  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [2, 2], format: 'rgba8unorm', usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 8 }, [2, 2]);
  const picture = { view: texture.createView(), sampler: device.createSampler() };

  // The draws of one submission all see a buffer's last contents, so each square has uniforms of its own.
  const draws = squares.map((square) => {
    const bindings = createBindings(device, reflection);
    bindings.write(square);
    return { layout: bindings.layout, groups: bindings.createGroups({ picture }) };
  });

  const pipeline = await device.createRenderPipelineAsync({
    layout: draws[0].layout,
    vertex: { module: device.createShaderModule({ code: vertex.code }), buffers: [layout] },
    fragment: { module: device.createShaderModule({ code: fragment.code }), targets: [{ format }] },
    primitive: { topology: 'triangle-strip', frontFace: reflection.frontFace },
    depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
  });

  const size = [canvas.width, canvas.height];
  const depth = device.createTexture({ size, format: 'depth24plus', usage: GPUTextureUsage.RENDER_ATTACHMENT });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: 'clear', storeOp: 'store' }],
    depthStencilAttachment: {
      view: depth.createView(),
      depthClearValue: 1,
      depthLoadOp: 'clear',
      depthStoreOp: 'store',
    },
  });
  pass.setPipeline(pipeline);
  pass.setVertexBuffer(0, buffer);
  for (const { groups } of draws) {
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    pass.draw(count);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
}
