import { describe, expect, test } from 'vitest';
import { CompileError } from '../../src/compiler/index.ts';
import { ExecutionError, render } from '../../src/execute/index.ts';

const reds = ({ data }) => [...data].filter((_, index) => index % 4 === 0);

describe.for([undefined, 'webgl2', 'webgl1', 'webgpu'] as const)('target %s', (target) => {
  test('the top row comes first, and varyings run over the picture', () => {
    const source = 'varying vec2 uv; void main() { gl_FragColor = vec4(uv, gl_FragCoord.y / 255.0 - 0.001, 1); }';
    const { data } = render(source, { target, width: 2, height: 2 });
    expect([...data]).toEqual([64, 191, 1, 255, 191, 191, 1, 255, 64, 64, 0, 255, 191, 64, 0, 255]);
  });

  test('a texture comes out as it went in', () => {
    const source =
      'uniform sampler2D a, b; varying vec2 uv; void main() { gl_FragColor = texture2D(b, uv) + texture2D(a, uv).r; }';
    const b = { width: 3, height: 2, data: Uint8Array.from({ length: 24 }, (_, index) => 10 * index) };
    expect(render(source, { target, width: 3, height: 2, textures: { b } }).data).toEqual(b.data);
  });

  test('the depth range is 0 to 1', () => {
    const source = 'void main() { gl_FragColor = vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 0); }';
    expect([...render(source, { target, width: 1, height: 1 }).data]).toEqual([0, 255, 255, 0]);
  });

  test('a discarded pixel is transparent', () => {
    const source = 'void main() { if (gl_FragCoord.x > 1.0) discard; gl_FragColor = vec4(1); }';
    expect([...render(source, { target, width: 2, height: 1 }).data]).toEqual([255, 255, 255, 255, 0, 0, 0, 0]);
  });
});

test.for([undefined, 'webgl2', 'webgpu'] as const)('64-bit uniforms keep every bit with target %s', (target) => {
  const source = `#version 400
    #extension GL_ARB_gpu_shader_int64 : require
    uniform double steps[2]; uniform uint64_t key; out vec4 color;
    void main() { color = vec4(float((steps[int(gl_FragCoord.x)] - 1.0) * 1125899906842624.0lf + double(key & 1ul)) / 255.0); }`;
  const uniforms = { steps: [1 + 2 ** -50, 1 + 2 ** -45], key: 2n ** 63n + 1n };
  expect(reds(render(source, { target, width: 2, height: 1, uniforms }))).toEqual([2, 33]);
});

test('derivatives are right at the edges of an odd size', () => {
  const source =
    'void main() { vec2 p = gl_FragCoord.xy * vec2(3, 40); gl_FragColor = vec4((dFdx(p.x) + dFdy(p.y)) / 255.0); }';
  expect(reds(render(source, { width: 9, height: 9 }))).toEqual(new Array(81).fill(43));
});

test('a Shadertoy shader gets its resolution', () => {
  const source = 'void mainImage(out vec4 color, vec2 place) { color = vec4(iResolution.x / 255.0); }';
  expect(reds(render(source, { preset: 'shadertoy', width: 3, height: 1 }))).toEqual([3, 3, 3]);
});

test.for([
  [{ uniforms: { sclae: 1 } }, "the program has no uniform 'sclae'; the nearest is 'scale'"],
  [{ uniforms: { scale: 1 } }, "1 values do not fit 'scale'; a vec2 takes 2"],
  [{ textures: { scale: { width: 1, height: 1, data: new Uint8Array(4) } } }, "'scale' is a vec2"],
  [{ width: 0 }, 'cannot render 0 by 1 pixels'],
] as const)('wrong options are named: %#', ([options, message]) => {
  const attempt = () =>
    render('uniform vec2 scale; void main() { gl_FragColor = scale.xyxy; }', { width: 1, height: 1, ...options });
  expect(attempt).toThrow(ExecutionError);
  expect(attempt).toThrow(message);
});

test('a wrong shader is a CompileError', () => {
  expect(() => render('void main() { nothing; }', { width: 1, height: 1 })).toThrow(CompileError);
});
