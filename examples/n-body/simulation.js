// Ordinary WebGPU host code. Nothing here knows that f64 is emulated.

/** A `Body` is five numbers, and is padded to six because its vectors are aligned to two. */
const STRIDE = 6;

export function createSimulation(device, source, real, start) {
  const Numbers = real === 'f64' ? Float64Array : Float32Array;
  const module = device.createShaderModule({ label: 'orbit.wgsl', code: `${source}\nalias real = ${real};` });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });

  const numbers = Numbers.from(start.flatMap(({ position, velocity, mass }) => [...position, ...velocity, mass, 0]));
  const size = numbers.byteLength;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const copy = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(buffer, 0, numbers);
  const entries = [{ binding: 0, resource: { buffer } }];
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  /** Runs one dispatch, and gives the bodies afterwards. */
  return async function advance() {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, size);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    const read = [...new Numbers(copy.getMappedRange())];
    copy.unmap();
    return start.map((_, index) => {
      const [x, y, speedX, speedY, mass] = read.slice(index * STRIDE);
      return { position: [x, y], velocity: [speedX, speedY], mass };
    });
  };
}

export function energyOf(bodies) {
  let energy = 0;
  bodies.forEach(({ position: [x, y], velocity, mass }, index) => {
    energy += (mass * Math.hypot(...velocity) ** 2) / 2;
    for (const other of bodies.slice(index + 1))
      energy -= (mass * other.mass) / Math.hypot(other.position[0] - x, other.position[1] - y);
  });
  return energy;
}
