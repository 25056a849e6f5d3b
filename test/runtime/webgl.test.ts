import { describe, expect, test } from 'vitest';
import { link } from '../../src/compiler/index.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';

const program = (target, vertex, fragment) =>
  link(
    Object.entries({ vertex, fragment }).map(([stage, source]) => ({ stage, source })),
    { target },
  );

/** Runs in the page: draws once for each frame's values, and gives the pixel and the calls that sent data. */
function drawFrames({ createProgram, encodeVertices, setVertexLayout }, { api, compiled, vertices, frames }) {
  const gl = new OffscreenCanvas(1, 1).getContext(api);
  const bindings = createProgram(gl, compiled);
  const { bytes, count, layout } = encodeVertices(compiled.reflection, vertices);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW);
  setVertexLayout(gl, layout);
  for (const unit of [0, 1]) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(50 + unit));
  }
  const sent = [];
  for (const name in gl) {
    if (!/^uniform|^bufferSubData/.test(name)) continue;
    const original = gl[name];
    gl[name] = (...args) => {
      sent.push(name === 'bufferSubData' ? `${args[4]} bytes at ${args[1]}` : name);
      original.apply(gl, args);
    };
  }
  return frames.map((values) => {
    bindings.use(values);
    gl.drawArrays(gl.TRIANGLES, 0, count);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return [[...pixel], sent.splice(0), gl.getError()];
  });
}

describe.skipIf(!chromiumPath)('the WebGL helpers in Chromium', () => {
  const browsing = useBrowser();
  const draw = async (job) =>
    (await browsing.page.evaluateHandle("import('/dist/runtime.js')")).evaluate(drawFrames, job);
  const corner = [-1, -1, 3, -1, -1, 3];

  test('WebGL 2 gets wide attributes, blocks and sampler units, and only what changed', async () => {
    const head = '#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n';
    const compiled = program(
      'webgl2',
      `${head}in dvec3 far; in vec2 corner; flat out double z; void main() { z = far.z; gl_Position = vec4(corner, 0, 1); }`,
      `${head}flat in double z; out vec4 color;
      uniform double origin = 1e15lf; uniform mat2x3 turn; layout(binding = 1) uniform sampler2D map;
      layout(std140) uniform Block { vec4 spare; uint64_t key; };
      void main() { color = vec4(vec3(z - origin, turn[1].z, key >> 40) / 255.0, texture(map, vec2(0)).r); }`,
    );
    const vertices = { corner, far: Array(9).fill(1e15 + 7) };
    const all = { origin: 1e15 - 1, turn: [0, 0, 0, 0, 0, 9], key: 3n << 40n, map: 0 };
    expect(await draw({ api: 'webgl2', compiled, vertices, frames: [{}, all, all, { ...all, origin: 1e15 }] })).toEqual(
      [
        [[7, 0, 0, 51], ['32 bytes at 0'], 0],
        [[8, 9, 3, 50], ['uniform2uiv', 'uniformMatrix2x3fv', 'uniform1iv', '8 bytes at 16'], 0],
        [[8, 9, 3, 50], [], 0],
        [[7, 9, 3, 50], ['uniform2uiv'], 0],
      ],
    );
  });

  test('WebGL 1 gets its extensions, and a uint as a float', async () => {
    const compiled = program(
      'webgl1',
      '#version 130\nin float level; in vec2 corner; out float v; void main() { v = level; gl_Position = vec4(corner, 0, 1); }',
      `#version 130\nin float v; uniform uint count; uniform bool on;
      void main() { gl_FragColor = vec4(v, count, on, 255.0 + dFdx(v)) / 255.0; }`,
    );
    const job = { api: 'webgl', compiled, vertices: { corner, level: [4, 4, 4] }, frames: [{ count: 5, on: true }] };
    expect((await draw(job))[0][0]).toEqual([4, 5, 1, 255]);
  });

  test("a program that the browser refuses throws with the browser's log", async () => {
    const compiled = program('webgl2', 'void main() { gl_Position = vec4(1); }', 'void main() {}');
    compiled.fragment.code += 'nonsense';
    await expect(draw({ api: 'webgl2', compiled })).rejects.toThrow(/ERROR: 0:/);
  });
});
