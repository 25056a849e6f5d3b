import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile, link } from '../../src/compiler/index.ts';
import { chromiumPath, projectRoot, useBrowser } from '../support/browser.ts';

const read = (path) => readFileSync(`${projectRoot}/${path}`, 'utf8');
const manual = read('docs/host-code.md');

/** The first block of code in a language under a heading. The test supplies what it imports. */
function block(heading, language = 'js') {
  const section = manual.slice(manual.indexOf(`## ${heading}\n`));
  return new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(section)[1].replace(/^import .*/m, '');
}

describe.skipIf(!chromiumPath)('the code in docs/host-code.md', () => {
  const browsing = useBrowser();
  const run = (given, body) =>
    browsing.page.evaluate(`(async () => {
      Object.assign(globalThis, await import('/dist/runtime.js'));
      const { ${Object.keys(given)} } = ${JSON.stringify(given)};
      ${body}
    })()`);

  test('draws in WebGL', async () => {
    const sources = ['vert', 'frag'].map((end) => `examples/textured-scene/scene.${end}`);
    const given = {
      compiled: link(
        sources.map((fileName) => ({ fileName, source: read(fileName) })),
        { target: 'webgl2' },
      ),
      position: [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0],
      texCoord: Array(8).fill(0),
      projection: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    };
    const pixel = await run(
      given,
      `const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
      ${block('WebGL')}
      const pixel = new Uint8Array(4);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel];`,
    );
    expect(pixel).toEqual([0, 0, 0, 255]);
  });

  test('dispatches in WebGPU', async () => {
    const { code, reflection } = compile(read('examples/compute-sum/sum.comp'), { stage: 'compute', target: 'webgpu' });
    const sum = await run(
      { code, reflection, values: [0.1, 0.2], keys: [1, 2] },
      `const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
      const [input, hashes, sums] = [32, 16, 8].map((size) => device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST }));
      const copy = device.createBuffer({ size: 8, usage: MAP_READ | COPY_DST });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      ${block('WebGPU')}
      pass.end();
      encoder.copyBufferToBuffer(sums, 0, copy, 0, 8);
      device.queue.submit([encoder.finish()]);
      await copy.mapAsync(GPUMapMode.READ);
      return new Float64Array(copy.getMappedRange())[0];`,
    );
    expect(sum).toBe(0.1 + 0.2);
  });

  test('encodes and decodes a buffer', async () => {
    const head = '#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\nlayout(local_size_x = 1) in;\n';
    const source = `${head}${block('Buffers', 'glsl')}void main() {}`;
    const { reflection } = compile(source, { stage: 'compute', target: 'webgpu' });
    expect(await run({ reflection }, block('Buffers').replace(/^decodeBuffer/m, 'return $&'))).toEqual({
      count: 2,
      'items[].value': Float64Array.of(0.1, 0.2),
      'items[].key': BigUint64Array.of(1n, 2n),
    });
  });

  test('makes and updates a three.js material', async () => {
    const source = 'uniform dvec2 centre; void main() { gl_FragColor = vec4(centre, 0, 1); }';
    const { code, reflection } = compile(source, { stage: 'fragment', target: 'webgl2', preset: 'three' });
    const words = await run(
      { reflection, vertexShader: '', fragmentShader: code, x: 1, y: 0, step: 1 },
      `const { ShaderMaterial } = await import('/node_modules/three/build/three.module.js');
      ${block('three.js')}
      return material.uniforms.centre.value;`,
    );
    expect(words).toEqual([0, 0x40000000, 0, 0]);
  });
});
