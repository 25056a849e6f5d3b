// Draws one scene in two passes on both web targets, and compares the canvas with what Vulkan's rules give.

import { describe, expect, test } from 'vitest';
import { compile, link } from '../../src/compiler/index.ts';
import { pairStages } from '../../src/runtime/index.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';
import { inPage } from './support.ts';

const SIZE = 4;

// In Vulkan y grows downward, so these corners run counter-clockwise in the picture.
const RECTANGLE = `#version 450
layout(push_constant) uniform Draw { vec4 bounds; float depth; uint isMirrored; } draw;
layout(location = 0) out vec2 uv;
const vec2 corners[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));
void main() {
  vec2 corner = draw.isMirrored == 1 ? corners[gl_VertexIndex].yx : corners[gl_VertexIndex];
  vec2 place = mix(draw.bounds.xy, draw.bounds.zw, corner);
  uv = place * 0.5 + 0.5;
  gl_Position = vec4(place, draw.depth, 1.0) * 2.0;
}`;

const SCENE = `#version 450
layout(push_constant) uniform Draw { layout(offset = 24) float shade[2]; } draw;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
void main() {
  bool isAsInVulkan = dFdy(place.y) > 0.0 && gl_FrontFacing;
  color = vec4(draw.shade[1], 255.0 * gl_FragCoord.z, 10.0 * gl_FragCoord.y, isAsInVulkan ? 255 : 0) / 255.0;
}`;

// Each channel comes from the first pass in another way.
const PRESENT = `#version 450
layout(constant_id = 7) const float GAIN = 1.0;
layout(set = 1, binding = 0) uniform texture2D scene;
layout(set = 0, binding = 0) uniform sampler nearest;
layout(set = 0, binding = 1) uniform sampler smoothed;
layout(set = 1, binding = 1) uniform sampler2D combined;
layout(set = 2, binding = 1, input_attachment_index = 0) uniform subpassInput attachment;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec4 look(texture2D image, sampler how, vec2 at) { return texture(sampler2D(image, how), at); }
void main() {
  vec2 offCentre = uv + vec2(0, 0.1);
  bool isFiltered = gl_FragCoord.y > 1.0 || look(scene, smoothed, offCentre).b > look(scene, nearest, offCentre).b;
  bool isRight = isFiltered && dFdy(uv.y) > 0.0 && dFdy(gl_FragCoord.y) > 0.0 && abs(uv.y * 4.0 - gl_FragCoord.y) < 0.01;
  vec4 texel = subpassLoad(attachment);
  color = vec4(GAIN * look(scene, nearest, offCentre).r, texture(combined, uv).g, texel.b, 1.0);
  if (!isRight || texel.a < 1.0) color = vec4(1.0);
}`;

const WHOLE = [-1, -1, 1, 1];
const DRAWS = [
  { bounds: [-1, -1, 1, 0], depth: 0.4, shade: [0, 10] },
  { bounds: [-1, -1, -0.5, 1], depth: 0.2, shade: [0, 20] },
  { bounds: WHOLE, depth: 0.8, shade: [0, 30] },
  // OpenGL would not clip this one, and the next faces away.
  { bounds: WHOLE, depth: -0.2, shade: [0, 40] },
  { bounds: WHOLE, depth: 0.1, shade: [0, 50], isMirrored: 1 },
].map((draw) => ({ Draw: { isMirrored: 0, ...draw } }));

/** From the top row down: twice the shade of the nearest rectangle, its depth, and the row's centre. */
const EXPECTED = Array.from({ length: SIZE * SIZE }, (_, index) => {
  const [x, y] = [index % SIZE, Math.floor(index / SIZE)];
  const [shade, depth] = x === 0 ? [20, 0.2] : y < 2 ? [10, 0.4] : [30, 0.8];
  return [2 * shade, Math.round(255 * depth), 10 * y + 5, 255];
}).flat();

async function drawWithWebGpu({ first, second, draws, size }) {
  const { createBindings } = await import('/dist/runtime.js');
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  device.pushErrorScope('validation');
  const format = 'rgba8unorm';
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
  const [scene, depth, shown] = [format, 'depth24plus', format].map((format) =>
    device.createTexture({ size: [size, size], format, usage }),
  );
  const encoder = device.createCommandEncoder();
  const render = (program, target, resources, draws, constants, hasDepth) => {
    const bindings = createBindings(device, program.reflection);
    const module = (stage) => device.createShaderModule({ code: program[stage].code });
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: hasDepth
        ? { view: depth.createView(), depthLoadOp: 'clear', depthClearValue: 1, depthStoreOp: 'store' }
        : undefined,
    });
    pass.setPipeline(
      device.createRenderPipeline({
        layout: bindings.layout,
        vertex: { module: module('vertex') },
        fragment: { module: module('fragment'), targets: [{ format }], constants },
        primitive: { cullMode: 'back', frontFace: program.reflection.frontFace },
        depthStencil: hasDepth ? { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' } : undefined,
      }),
    );
    for (const values of draws) {
      for (const [index, group] of bindings.createGroups(resources, values).entries()) pass.setBindGroup(index, group);
      pass.draw(6);
    }
    pass.end();
  };
  render(first, scene, {}, draws, {}, true);
  const view = scene.createView();
  const nearest = device.createSampler();
  const smoothed = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const resources = { scene: view, nearest, smoothed, combined: { view, sampler: nearest }, attachment: view };
  render(second, shown, resources, [{ 'Draw.bounds': [-1, -1, 1, 1] }], { 7: 2 }, false);
  // A canvas shows the first row of its texture at the top.
  const buffer = device.createBuffer({ size: 256 * size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  encoder.copyTextureToBuffer({ texture: shown }, { buffer, bytesPerRow: 256 }, [size, size]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await buffer.mapAsync(GPUMapMode.READ);
  return [...new Uint8Array(buffer.getMappedRange())].filter((_, index) => index % 256 < 4 * size);
}

async function drawWithWebGl({ first, second, draws, size }) {
  const { createProgram } = await import('/dist/runtime.js');
  const canvas = new OffscreenCanvas(size, size);
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false });
  const [scene] = [
    [gl.RGBA8, gl.COLOR_ATTACHMENT0],
    [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT],
  ].map(([format, attachment], index) => {
    if (index === 0) gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, size, size);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    return texture;
  });
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  const render = (compiled, resources, draws) => {
    const program = createProgram(gl, compiled);
    gl.frontFace(compiled.reflection.frontFace === 'cw' ? gl.CW : gl.CCW);
    program.bindTextures(resources);
    for (const values of draws) {
      program.use(values);
      gl.drawArrays(gl.TRIANGLES, 0, 6);
    }
  };
  gl.clear(gl.DEPTH_BUFFER_BIT);
  render(first, {}, draws);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  const [nearest, smoothed] = [gl.NEAREST, gl.LINEAR].map((filter) => {
    const sampler = gl.createSampler();
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.samplerParameteri(sampler, name, filter);
    return sampler;
  });
  const resources = { scene, nearest, smoothed, combined: { texture: scene, sampler: nearest }, attachment: scene };
  render(second, resources, [{ 'Draw.bounds': [-1, -1, 1, 1], targetHeight_: size }]);
  if (gl.getError()) throw new Error('WebGL has raised an error');
  const shown = new OffscreenCanvas(size, size).getContext('2d');
  shown.drawImage(canvas, 0, 0);
  return [...shown.getImageData(0, 0, size, size).data];
}

const BUILDERS = {
  linked: (fragment, options) =>
    link(
      [
        { stage: 'vertex', source: RECTANGLE },
        { stage: 'fragment', source: fragment },
      ],
      options,
    ),
  'compiled apart': (fragment, options) =>
    pairStages(
      compile(RECTANGLE, { ...options, stage: 'vertex' }),
      compile(fragment, { ...options, stage: 'fragment' }),
    ),
};

describe.skipIf(!chromiumPath)(
  'a scene with depth, culling, gl_FragCoord, dFdy and a texture that is drawn into',
  () => {
    const browsing = useBrowser();
    describe.each(Object.entries(BUILDERS))('%s', (_, build) => {
      test.each([
        ['webgpu', drawWithWebGpu, undefined],
        ['webgl2', drawWithWebGl, { GAIN: 2 }],
      ])('is what Vulkan presents, on %s', async (target, draw, overrides) => {
        const first = build(SCENE, { target, preset: 'vulkan', flipY: true });
        const second = build(PRESENT, { target, preset: 'vulkan', overrides });
        expect(await inPage(browsing, draw, { first, second, draws: DRAWS, size: SIZE })).toEqual(EXPECTED);
      });
    });
  },
);
