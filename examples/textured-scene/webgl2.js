import { link } from 'lowbeam';
import { createProgram, encodeVertices, setVertexLayout } from 'lowbeam/runtime';
import { sources, squares, texels, vertices } from './scene.js';

export function drawWithWebGL(canvas) {
  const gl = canvas.getContext('webgl2', { antialias: false, preserveDrawingBuffer: true });
  const compiled = link(sources, { target: 'webgl2' });
  const program = createProgram(gl, compiled);

  const { bytes, count, layout } = encodeVertices(compiled.reflection, vertices);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW);
  setVertexLayout(gl, layout);

  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);

  gl.enable(gl.DEPTH_TEST);
  gl.clearColor(0, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  for (const square of squares) {
    program.use(square);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, count);
  }
}
