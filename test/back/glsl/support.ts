// Hands lowbeam's GLSL to real drivers and to the reference compiler.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { link } from '../../../src/compiler/index.ts';
import { encodeUniforms } from '../../../src/runtime/index.ts';

export const COVER = 'attribute vec4 corner; void main() { gl_Position = corner; }';

export const linkPair = (fragment, options, vertex = COVER) =>
  link(
    [
      { source: vertex, stage: 'vertex' },
      { source: fragment, stage: 'fragment' },
    ],
    options,
  );

/** Runs a program on files with these names and texts, and gives all that it prints. */
export function runOnFiles(program, files, flags = [], env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'lowbeam-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, ...env } };
  const { status, stdout, stderr } = spawnSync(program, [...Object.keys(files), ...flags], options);
  rmSync(folder, { recursive: true });
  return { status, output: stdout + stderr };
}

/** Runs in the page. Texture unit n holds one texel, (10n + 1, 10n + 2, 10n + 3, 10n + 4). */
function drawInPage({ context, codes, reflection, calls, buffers, size }) {
  globalThis[context] ??= new OffscreenCanvas(4, 4).getContext(context, { antialias: false });
  const gl = globalThis[context];
  for (const name of ['OES_standard_derivatives', 'EXT_shader_texture_lod', 'EXT_frag_depth']) gl.getExtension(name);
  const program = gl.createProgram();
  let log = '';
  codes.forEach((code, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    log += gl.getShaderInfoLog(shader);
  });
  gl.bindAttribLocation(program, 0, reflection.attributes[0].emittedName);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(log + gl.getProgramInfoLog(program) + codes[1]);
  gl.useProgram(program);
  for (const { name, type, data } of calls) {
    const [, shape, count = 1] = /(vec|mat)(.+)/.exec(type) ?? [];
    const location = gl.getUniformLocation(program, name);
    const suffix = { u: 'ui', i: 'i', b: 'i' }[type[0]] ?? 'f';
    if (shape === 'mat') gl[`uniformMatrix${count}fv`](location, false, data);
    else gl[`uniform${count}${suffix}v`](location, data);
  }
  buffers.forEach(({ name, words }, binding) => {
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), binding);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, Uint32Array.from(words), gl.STATIC_DRAW);
  });
  reflection.samplers.forEach(({ emittedName }, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const texel = Uint8Array.from([1, 2, 3, 4], (channel) => 10 * unit + channel);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, texel);
    gl.uniform1i(gl.getUniformLocation(program, emittedName), unit);
  });
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.viewport(0, 0, size, size);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(4 * size * size);
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  if (error) throw new Error(`GL error ${error}`);
  return [...pixels];
}

/** The bytes of a square of pixels, bottom row first. */
export function draw(page, target, { vertex, fragment, reflection }, values = {}, size = 1) {
  const { calls, buffers } = encodeUniforms(reflection, values);
  return page.evaluate(drawInPage, {
    context: target === 'webgl1' ? 'webgl' : 'webgl2',
    codes: [vertex.code, fragment.code],
    reflection,
    calls: calls.map((call) => ({ ...call, data: [...call.data] })),
    buffers: buffers.map(({ name, bytes }) => ({ name, words: [...new Uint32Array(bytes)] })),
    size,
  });
}
