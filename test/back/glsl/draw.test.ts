import { describe, expect, test } from 'vitest';
import { render } from '../../../src/execute/index.ts';
import { threeUniforms } from '../../../src/runtime/index.ts';
import { randomShader, uniforms } from '../../optimize/random-shaders.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { modern, portable } from './cases.ts';
import { draw, linkPair } from './support.ts';

const SEEDS = Array.from({ length: Number(process.env.LOWBEAM_SEEDS ?? 4) }, (_, seed) => seed);

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browser = useBrowser();

  describe.each([
    ['webgl2', [...portable, ...modern]],
    ['webgl1', portable],
  ])('%s', (target, cases) => {
    const pixel = (source, options = {}, values = {}, vertex = undefined) =>
      draw(browser.page, target, linkPair(source, { target, ...options }, vertex), values);

    test.each(cases)('$name', async ({ source, expected, values }) => {
      expect(await pixel(source, {}, values)).toEqual(expected);
    });

    test.each(SEEDS)('random shader %i draws what the executor does', async (seed) => {
      const source = randomShader(seed, true);
      const { data } = render(source, { width: 4, height: 4, uniforms });
      const bottomFirst = [3, 2, 1, 0].flatMap((row) => [...data.slice(16 * row, 16 * row + 16)]);
      const program = linkPair(source, { target, minify: seed % 2 === 1 });
      expect(await draw(browser.page, target, program, uniforms, 4)).toEqual(bottomFirst);
    });

    test('a loop that only a discard keeps from running ends', async () => {
      const source = `uniform int stride; void main() {
        if (stride == 0) discard;
        for (int i = 0; i < 10; i += stride) gl_FragColor += 0.1;
      }`;
      expect(await pixel(source)).toEqual([0, 0, 0, 0]);
    });

    test('a fragment stage without a colour can be drawn', async () => {
      expect(await pixel('void main() { gl_FragDepth = 0.5; }')).toEqual([0, 0, 0, 0]);
      expect(await pixel('void main() { discard; gl_FragColor = vec4(1); }')).toEqual([0, 0, 0, 0]);
    });

    test('a run-time index into an output', async () => {
      const source = 'uniform int i; void main() { gl_FragColor[i] = 1.0; }';
      expect(await pixel(source, {}, { i: 2 })).toEqual([0, 0, 255, 0]);
    });

    test('the stages agree on a retyped uniform, and on a flat integer that it decides', async () => {
      const shared = '#version 130\nstruct S { mat3x2 m; uint n; }; uniform S s;';
      const vertex = `${shared} in vec4 corner; flat out int n; void main() { gl_Position = corner; n = -int(s.n); }`;
      const fragment = `${shared} flat in int n; void main() { gl_FragColor = vec4(s.m[2], -n, 0) / 255.0; }`;
      expect(await pixel(fragment, {}, { 's.m': [1, 2, 3, 4, 5, 6], 's.n': 7 }, vertex)).toEqual([5, 6, 7, 0]);
    });

    test('legacy state arrives under its own names', async () => {
      const source = 'void main() { gl_FragColor = vec4(gl_LightSource[1].diffuse.xyz / 255.0, gl_DepthRange.far); }';
      expect(await pixel(source, {}, { 'gl_LightSource[1].diffuse': [1, 2, 3, 4] })).toEqual([1, 2, 3, 255]);
    });
  });

  test.each([true, false])('three.js draws the output of its preset, with vertexColors %s', async (vertexColors) => {
    const { vertex, fragment, reflection } = linkPair(
      `uniform double x; varying vec3 tint; float luminance(vec3 c) { return c.y; } float saturate = 4.0;
      void main() { gl_FragColor = vec4(luminance(tint), (x - 1.0) * 1e12lf, cameraPosition.z * saturate, 255) / 255.0; }`,
      { target: 'webgl2', preset: 'three' },
      'varying vec3 tint; void main() { tint = color; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }',
    );
    const { x } = threeUniforms(reflection, { x: 1 + 20e-12 });
    const given = {
      vertexShader: vertex.code,
      fragmentShader: fragment.code,
      vertexColors,
      uniforms: { x: { value: [...x.value] } },
    };
    // A string, since the test runner would rewrite `import` in a function.
    await browser.page.evaluate(
      "import('/node_modules/three/build/three.module.js').then((three) => { globalThis.THREE = three; })",
    );
    const pixel = await browser.page.evaluate((given) => {
      const renderer = new THREE.WebGLRenderer({ canvas: document.createElement('canvas') });
      renderer.toneMapping = THREE.ACESFilmicToneMapping;
      const geometry = new THREE.PlaneGeometry(2, 2);
      geometry.setAttribute('color', new THREE.BufferAttribute(new Float32Array(12).fill(7), 3));
      const camera = new THREE.OrthographicCamera();
      camera.position.z = 3;
      renderer.render(
        new THREE.Mesh(geometry, new THREE.ShaderMaterial({ ...given, glslVersion: THREE.GLSL3 })),
        camera,
      );
      const [gl, bytes] = [renderer.getContext(), new Uint8Array(4)];
      gl.readPixels(9, 9, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return [...bytes];
    }, given);
    expect(pixel).toEqual([7, 20, 12, 255]);
  });

  test('a loop on WebGL 1 stops at `loopLimit`', async () => {
    const source = 'uniform int n; void main() { for (int i = 0; i < n; i++) gl_FragColor.x += 1.0 / 255.0; }';
    const program = linkPair(source, { target: 'webgl1', loopLimit: 20 });
    expect(program.warnings).toMatchObject([
      { line: 1, column: 30, message: expect.stringContaining('after 20 turns') },
    ]);
    expect(await draw(browser.page, 'webgl1', program, { n: 7 })).toEqual([7, 0, 0, 0]);
    expect(await draw(browser.page, 'webgl1', program, { n: 99 })).toEqual([20, 0, 0, 0]);
  });
});
