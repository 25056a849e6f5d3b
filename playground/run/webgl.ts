// Runs a program in WebGL 2, with nothing but lowbeam's public helpers.

import { createProgram, setVertexLayout } from '../../src/runtime/index.ts';
import { squareFor } from './inputs.ts';
import { failure, HEIGHT, type Machine, opaque, TEXELS, WIDTH } from './machine.ts';

function readRows(gl: WebGL2RenderingContext, bottom: number, rows: number): Uint8ClampedArray<ArrayBuffer> {
  const [upward, downward] = [0, 1].map(() => new Uint8ClampedArray(4 * WIDTH * rows));
  gl.readPixels(0, bottom, WIDTH, rows, gl.RGBA, gl.UNSIGNED_BYTE, upward);
  for (let row = 0; row < rows; row++)
    downward.set(upward.subarray(4 * WIDTH * row, 4 * WIDTH * (row + 1)), 4 * WIDTH * (rows - 1 - row));
  return opaque(downward);
}

export async function openWebGl(): Promise<Machine> {
  const gl = new OffscreenCanvas(WIDTH, HEIGHT).getContext('webgl2', { antialias: false, depth: false });
  if (!gl) throw failure('unavailable', 'This browser has no WebGL 2.');
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, TEXELS);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.enable(gl.SCISSOR_TEST);

  /** Once the context is lost, every call fails in a way of its own. */
  const unlessLost = <Result>(use: () => Result): Result => {
    try {
      const result = use();
      if (gl.getError()) throw new Error('The shader needs textures or targets that this page does not have.');
      return result;
    } catch (error) {
      throw gl.isContextLost() ? failure('lost', 'The browser took the context away.') : error;
    }
  };

  return async (job) => {
    const bindings = unlessLost(() => createProgram(gl, job.program));
    const units = Object.fromEntries(job.program.reflection.samplers.map(({ name }) => [name, 0]));
    const { bytes, layout } = squareFor(job);
    const vertices = gl.createVertexArray();
    gl.bindVertexArray(vertices);
    gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW);
    setVertexLayout(gl, layout);
    return {
      draw: async (values, top, rows) =>
        unlessLost(() => {
          const bottom = HEIGHT - top - rows;
          bindings.use({ ...values, ...units });
          gl.scissor(0, bottom, WIDTH, rows);
          gl.clear(gl.COLOR_BUFFER_BIT);
          gl.drawArrays(gl.TRIANGLES, 0, job.count);
          return readRows(gl, bottom, rows);
        }),
      destroy() {
        bindings.destroy();
        gl.deleteVertexArray(vertices);
      },
    };
  };
}
