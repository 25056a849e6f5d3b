// Draws a generated program in one language on one target, and holds the picture to the generator's own.

import { CompileError, link } from '../../../src/compiler/index.ts';
import { render, runShaderTest } from '../../../src/execute/index.ts';
import { times } from '../random.ts';
import { shrink } from '../shrink.ts';
import { TEXELS } from './expressions.ts';
import { generatePicture, WIDTH } from './generate.ts';

export const IN_BROWSER = ['webgl1', 'webgl2', 'webgpu'];

const TEXTURE = TEXELS.flat().map((channel) => 255 * channel);

/** The GLSL form as a file that any runner of piglit's tests takes, such as an emulator of a Radeon. */
export function shaderTestOf({ glsl, uniforms, pixels, isInVertexStage }) {
  const typeOf = (name, { length }) => (length === 16 ? 'mat4' : name === 'u.n' ? 'ivec4' : 'vec4');
  const lookups = [
    'uniform int image 0',
    'texture rgbw 0 (2, 2)',
    'texparameter 2D min nearest',
    'texparameter 2D mag nearest',
  ];
  return [
    `[require]\nGLSL >= 4.00\nSIZE ${WIDTH} 1`,
    `[vertex shader]\n${glsl.vertex}`,
    `[fragment shader]\n${glsl.fragment}`,
    '[test]\ntolerance 0.001 0.001 0.001 0.001',
    ...Object.entries(uniforms).map(([name, lanes]) => `uniform ${typeOf(name, lanes)} ${name} ${lanes.join(' ')}`),
    ...(isInVertexStage ? [] : lookups),
    'draw rect -1 -1 2 2',
    ...pixels.map((bytes, x) => `probe rgba ${x} 0 ${bytes.map((byte) => (byte / 255).toFixed(4)).join(' ')}`),
    '',
  ].join('\n');
}

/** Runs in the page, as does the next. */
function drawWithWebGl({ createProgram }, { target, program, uniforms, width, texels }) {
  const canvas = () => new OffscreenCanvas(width, 1).getContext(target.replace('1', ''), { antialias: false });
  globalThis[target] ??= canvas();
  const gl = globalThis[target];
  const bindings = createProgram(gl, program);
  const [texture, corners] = [gl.createTexture(), gl.createBuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels));
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  gl.bindBuffer(gl.ARRAY_BUFFER, corners);
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  bindings.bindTextures({ image: texture });
  bindings.use(uniforms);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const bytes = new Uint8Array(4 * width);
  gl.readPixels(0, 0, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  bindings.destroy();
  gl.deleteTexture(texture);
  gl.deleteBuffer(corners);
  return [...bytes];
}

async function drawWithWebGpu({ createBindings }, { program, uniforms, width, texels, isSeparate }) {
  globalThis.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const { device } = globalThis;
  device.pushErrorScope('validation');
  const format = 'rgba8unorm';
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const texture = device.createTexture({ size: [2, 2], format, usage: TEXTURE_BINDING | COPY_DST });
  device.queue.writeTexture({ texture }, new Uint8Array(texels), { bytesPerRow: 8 }, [2, 2]);
  const frame = device.createTexture({ size: [width, 1], format, usage: RENDER_ATTACHMENT | COPY_SRC });
  const corners = device.createBuffer({ size: 24, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(corners, 0, Float32Array.of(-1, -1, 3, -1, -1, 3));
  const copy = device.createBuffer({ size: 256, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const bindings = createBindings(device, program.reflection);
  bindings.write(uniforms);
  const buffers = [{ arrayStride: 8, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x2' }] }];
  const pipeline = device.createRenderPipeline({
    layout: bindings.layout,
    vertex: { module: device.createShaderModule({ code: program.vertex.code }), buffers },
    fragment: { module: device.createShaderModule({ code: program.fragment.code }), targets: [{ format }] },
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: frame.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  const [view, sampler] = [texture.createView(), device.createSampler()];
  const groups = bindings.createGroups(isSeparate ? { image: view, nearest: sampler } : { image: { view, sampler } });
  pass.setPipeline(pipeline);
  for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
  pass.setVertexBuffer(0, corners);
  pass.draw(3);
  pass.end();
  encoder.copyTextureToBuffer({ texture: frame }, { buffer: copy }, [width, 1]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = [...new Uint8Array(copy.getMappedRange(0, 4 * width))];
  for (const resource of [bindings, texture, frame, corners, copy]) resource.destroy();
  return bytes;
}

function drawInBrowser(page, picture, language, options) {
  const sources = ['vertex', 'fragment'].map((stage) => ({
    stage,
    language,
    source: picture[language][stage] ?? picture[language],
  }));
  const program = link(sources, options);
  const listed = new Set(program.reflection.uniforms.map(({ name }) => name));
  const uniforms = Object.fromEntries(Object.entries(picture.uniforms).filter(([name]) => listed.has(name)));
  const job = {
    target: options.target,
    program,
    uniforms,
    width: WIDTH,
    texels: TEXTURE,
    isSeparate: language === 'wgsl',
  };
  const draw = options.target === 'webgpu' ? drawWithWebGpu : drawWithWebGl;
  return page.evaluate(`import('/dist/runtime.js').then((runtime) => (${draw})(runtime, ${JSON.stringify(job)}))`);
}

/** The executor's `render` has a vertex stage of its own. */
export const canRun = (picture, language, target) =>
  language === 'glsl' || !picture.isInVertexStage || IN_BROWSER.includes(target);

function drawInExecutor({ wgsl, uniforms }, options) {
  const textures = { image: { width: 2, height: 2, data: Uint8Array.from(TEXTURE), min: 'nearest', mag: 'nearest' } };
  return [...render(wgsl, { ...options, language: 'wgsl', width: WIDTH, height: 1, uniforms, textures }).data];
}

/** `passed`, `refused`, or what went wrong. The web targets run in `page`, and the others in the executor. */
export async function outcomeOf(page, picture, language, target) {
  const options = { target, minify: picture.seed % 3 === 1 };
  try {
    if (language === 'glsl' && !IN_BROWSER.includes(target)) {
      const { outcome, message } = runShaderTest(shaderTestOf(picture), options);
      return { pass: 'passed', refused: 'refused' }[outcome] ?? message;
    }
    const bytes = IN_BROWSER.includes(target)
      ? await drawInBrowser(page, picture, language, options)
      : drawInExecutor(picture, options);
    const right = picture.pixels.flat();
    return bytes.every((byte, index) => byte === right[index]) ? 'passed' : `it draws ${bytes}, not ${right}`;
  } catch (error) {
    // Only a limit of the target excuses an error, since every program is valid.
    const isLimit = error instanceof CompileError && error.diagnostics.some(({ message }) => message.includes(target));
    return isLimit ? 'refused' : String(error.stack);
  }
}

/** The smallest form of a program for which `fails` still holds. It may answer with a promise. */
export async function reducePicture({ seed, level, attempt, parts }, fails) {
  const all = times(parts, (part) => part);
  const formOf = (kept) =>
    generatePicture(seed, level, { attempt, omitted: new Set(all.filter((part) => !kept.includes(part))) });
  return formOf(await shrink(all, (kept) => formOf(kept) && fails(formOf(kept))));
}
