// Draws one fragment shader on WebGL 2 and on WebGPU, and gives the word that it writes to each pixel.

import { link } from '../../src/compiler/index.ts';
import { COVER } from '../back/wgsl/support.ts';

/** Runs in the page. A texture's `levels` are the bytes of each, and its `size` is the first one's. */
async function drawWithWebgl({ program, uniforms, textures, width, height }) {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const linked = gl.createProgram();
  for (const stage of ['vertex', 'fragment']) {
    const shader = gl.createShader(gl[`${stage.toUpperCase()}_SHADER`]);
    gl.shaderSource(shader, program[stage].code);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(linked, shader);
  }
  gl.linkProgram(linked);
  gl.useProgram(linked);
  for (const [name, words] of Object.entries(uniforms)) gl.uniform1uiv(gl.getUniformLocation(linked, name), words);
  program.reflection.samplers.forEach(({ name, emittedName }, unit) => {
    const { dimension, isInteger, size, levels } = textures[name];
    const target = { '2d': gl.TEXTURE_2D, '3d': gl.TEXTURE_3D, '2d-array': gl.TEXTURE_2D_ARRAY }[dimension];
    const [stored, given] = isInteger ? [gl.RGBA8UI, gl.RGBA_INTEGER] : [gl.RGBA8, gl.RGBA];
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, gl.createTexture());
    if (dimension === '2d') gl.texStorage2D(target, levels.length, stored, size[0], size[1]);
    else gl.texStorage3D(target, levels.length, stored, ...size);
    levels.forEach(({ size, bytes }, level) => {
      if (dimension === '2d') gl.texSubImage2D(target, level, 0, 0, size[0], size[1], given, gl.UNSIGNED_BYTE, bytes);
      else gl.texSubImage3D(target, level, 0, 0, 0, ...size, given, gl.UNSIGNED_BYTE, bytes);
    });
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    for (const axis of 'STR') gl.texParameteri(target, gl[`TEXTURE_WRAP_${axis}`], gl.CLAMP_TO_EDGE);
    gl.uniform1i(gl.getUniformLocation(linked, emittedName), unit);
  });
  const frame = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, frame);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32UI, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, frame);
  gl.uniform1f(gl.getUniformLocation(linked, 'targetHeight_'), height);
  gl.viewport(0, 0, width, height);
  gl.frontFace(program.reflection.frontFace === 'cw' ? gl.CW : gl.CCW);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const words = new Uint32Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
  const error = gl.getError();
  if (error) throw new Error(`GL error ${error} ${gl.getProgramInfoLog(linked)}`);
  return words.filter((_, index) => index % 4 === 0);
}

/** Runs in the page. */
async function drawWithWebgpu({ program, uniforms, textures, width, height }) {
  const { createBindings } = await import('/dist/runtime.js');
  globalThis.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const { device } = globalThis;
  device.pushErrorScope('validation');
  const bindings = createBindings(device, program.reflection);
  for (const [name, words] of Object.entries(uniforms)) {
    bindings.write(Object.fromEntries(words.map((word, index) => [`${name}[${index}]`, word])));
  }
  if (program.reflection.uniforms.some(({ name }) => name === 'targetHeight_'))
    bindings.write({ targetHeight_: height });
  const resources = {};
  for (const { name } of program.reflection.samplers) {
    const { dimension, isInteger, size, levels } = textures[name];
    const texture = device.createTexture({
      size,
      dimension: dimension === '3d' ? '3d' : '2d',
      format: isInteger ? 'rgba8uint' : 'rgba8unorm',
      mipLevelCount: levels.length,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    levels.forEach(({ size, bytes }, mipLevel) => {
      device.queue.writeTexture(
        { texture, mipLevel },
        bytes,
        { bytesPerRow: 4 * size[0], rowsPerImage: size[1] },
        size,
      );
    });
    resources[name] = { view: texture.createView({ dimension }), sampler: device.createSampler() };
  }
  const stage = (name) => ({ module: device.createShaderModule({ code: program[name].code }) });
  const format = 'r32uint';
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [width, height], format, usage });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(
    device.createRenderPipeline({
      layout: bindings.layout,
      vertex: stage('vertex'),
      fragment: { ...stage('fragment'), targets: [{ format }] },
      primitive: { frontFace: program.reflection.frontFace },
    }),
  );
  for (const [index, group] of bindings.createGroups(resources).entries()) pass.setBindGroup(index, group);
  pass.draw(3);
  pass.end();
  const stride = 64 * Math.ceil(width / 64);
  const buffer = device.createBuffer({
    size: 4 * stride * height,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * stride }, [width, height]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint32Array(buffer.getMappedRange()).filter((_, index) => index % stride < width);
}

const DRAWERS = { webgl2: drawWithWebgl, webgpu: drawWithWebgpu };

/** `fragment` has one `uint` output, and its uniforms are samplers and arrays of `uint`. The bottom row comes first. */
export function drawWords(page, target, fragment, job) {
  const sources = Object.entries({ vertex: COVER, fragment }).map(([stage, text]) => ({
    stage,
    source: `#version 450\n${text}`,
  }));
  return drawProgram(page, target, link(sources, { target, flipY: target === 'webgpu' }), job);
}

/** Gives the rows in the order that the target stores them. */
export async function drawProgram(page, target, program, { uniforms = {}, textures = {}, width, height }) {
  // Vitest rewrites `import()` in the functions that it loads.
  const inPage = DRAWERS[target].toString().replace(/__vite_ssr_dynamic_import__/g, 'import');
  const drawer = await page.evaluateHandle(`({ draw: ${inPage} })`);
  return drawer.evaluate(({ draw }, job) => draw(job), { program, uniforms, textures, width, height });
}
