// The WGSL passes rewrite single nodes and leave the rest of the code alone. These check what that could get wrong.

import { expect, test } from 'vitest';
import { compile } from '../../../src/compiler/index.ts';

const wgsl = (text) =>
  compile(`#version 300 es\nprecision highp float; in vec2 uv; out vec4 color;\n${text}`, {
    stage: 'fragment',
    target: 'webgpu',
  }).code;

test('a local of main does not hide an output that only a callee writes', () => {
  const code = wgsl('void put(float x) { color = vec4(x); } void main() { float color = uv.x; put(color); }');
  expect(code).toContain('var color_1 = uv.x;');
  expect(code).toContain('return Outputs(color);');
});

test('an input is copied only for a callee', () => {
  expect(wgsl('void main() { color = uv.xyxy; }')).not.toContain('uv_1');
  const code = wgsl('float f() { return uv.x; } void main() { color = vec4(f(), uv, 1.0); }');
  expect(code).toContain('uv_1 = uv;');
  expect(code).toContain('return uv_1.x;');
});

test('the users of a division by zero fold, so that WGSL sees no constant out of range', () => {
  const code = wgsl('uniform int n, m; void main() { color = vec4(m << (n / 0)); }');
  expect(code).toContain('uniforms.m << 31u');
  expect(code).not.toContain('uniforms.n');
});

test('a value that a rewrite leaves unused is not printed', () => {
  const code = wgsl('void main() { color.xz = vec2(uv.y, 2.0); }');
  expect(code).toContain('color = vec4f(uv.y, color.y, 2.0, color.w);');
  expect(code).not.toMatch(/_ =|let /);
});

test('a path that ends in a discard still returns', () => {
  const code = wgsl('void main() { if (uv.x > 0.0) { color = vec4(1); return; } else discard; }');
  expect(code.match(/return Outputs/g)).toHaveLength(2);
});
