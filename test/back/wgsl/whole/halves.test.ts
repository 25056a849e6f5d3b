// WGSL's f16, on a device without it and on one with it.

import { describe, expect, test } from 'vitest';
import { compile } from '../../../../src/compiler/index.ts';
import { dispatch, render } from '../../../../src/execute/index.ts';
import { decodeBuffer, encodeBuffer } from '../../../../src/runtime/index.ts';
import { chromiumPath, useBrowser } from '../../../support/browser.ts';
import { validateWithNaga } from '../support.ts';
import { runInPage } from './run-in-page.ts';

const HALVES = { features: ['shader-f16'] };
const build = (source, options = {}) => compile(source, { language: 'wgsl', target: 'webgpu', ...options });

const KERNEL = `enable f16;
struct Setup { bias: f16, scales: vec2h, last: f16 }
struct Data { least: atomic<i32>, count: f16, items: array<vec3h> }
@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var<uniform> setup: Setup;
override tenth: f16 = 0.5;
var<workgroup> firsts: array<f16, 2>;
fn put(place: ptr<storage, f16, read_write>, value: f16) { *place = value; }

@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u) {
  if group.x > 0 { return; }
  firsts[index] = data.items[index].x;
  workgroupBarrier();
  let other = firsts[1 - index];
  data.items[index] = vec3(other + setup.bias, other * setup.scales[index], bitcast<vec2h>(0x3c010000u + index).y * tenth);
  atomicMin(&data.least, i32(other % -setup.last) - 9);
  if index == 0 { put(&data.count, f16(arrayLength(&data.items))); }
}`;

/** 2048 + 1 is a tie, 2048 * 64 overflows, and 7 * 2^-24 is subnormal. 0.1 becomes 1638 * 2^-14. */
const EXPECTED = { least: -8, count: 2, 'items[]': [2048, 2048 * 2 ** -24, 1640 * 2 ** -14, 8, 448, 1640 * 2 ** -14] };

function buffersFor({ reflection }) {
  const data = encodeBuffer(reflection, 'data', { 'data.items[]': [7, 0, 0, 2048, 0, 0] });
  // The halves 1, then 2^-24 and 64, then 3. Its 12 bytes are less than one vec4u.
  return [new Uint8Array(data), new Uint8Array(Uint16Array.of(0x3c00, 0, 1, 0x5400, 0x4200, 0).buffer)];
}

function resultsIn({ reflection }, bytes) {
  const values = decodeBuffer(reflection, 'data', bytes.slice().buffer);
  return { least: values['data.least'], count: values['data.count'], 'items[]': [...values['data.items[]']] };
}

test.for([[undefined], ['essl310'], ['webgpu'], ['webgpu', HALVES]])(
  'a kernel runs in the executor, for %s',
  ([target, device]) => {
    const shader = build(KERNEL);
    const [data, setup] = buffersFor(shader);
    dispatch(KERNEL, { language: 'wgsl', target, device, overrides: { tenth: 0.1 }, buffers: { data, setup } });
    expect(resultsIn(shader, data)).toEqual(EXPECTED);
  },
);

describe.skipIf(!chromiumPath)('in Chromium, without shader-f16', () => {
  const browsing = useBrowser();

  test('the kernel takes the same bytes and the same pipeline constant', async () => {
    const shader = build(KERNEL);
    const job = { code: shader.code, buffers: buffersFor(shader), constants: { tenth: 0.1 } };
    expect(resultsIn(shader, await browsing.page.evaluate(runInPage, job))).toEqual(EXPECTED);
  });
});

const PAINT = `enable f16;
@fragment fn paint(@location(0) uv: vec2h) -> @location(0) vec4h {
  return vec4h((uv.x + 1024) - 1024, frexp(uv.y * 3).fract, smoothstep(0, 1, uv.y), 1);
}`;

test.for([undefined, 'webgl2', 'webgpu'])('varyings and colours may be halves, for %s', (target) => {
  // 1024.5 is a tie between two halves.
  expect([...render(PAINT, { language: 'wgsl', target, width: 1, height: 1 }).data]).toEqual([0, 191, 128, 255]);
});

test('only a device with shader-f16 gets f16, from WGSL and from GLSL', () => {
  const glsl = `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
    layout(local_size_x = 1) in; layout(std430) buffer Data { float16_t x[]; };
    void main() { x[0] = tanh(x[1]) * 0.1hf + float16_t(x.length()); }`;
  for (const [source, options] of [[KERNEL], [PAINT], [glsl, { language: 'glsl', stage: 'compute' }]]) {
    const [lowered, native] = [undefined, HALVES].map((device) => build(source, { ...options, device }).code);
    validateWithNaga(lowered);
    expect(lowered).not.toMatch(/\bf16\b|vec\dh/);
    expect(native).toMatch(/^enable f16;/);
    expect(native).not.toContain('atomicAnd');
  }
});

test('an override that is computed from halves cannot be set by a pipeline, and a warning says so', () => {
  const source =
    'enable f16; override a: f16 = 1; override b = a * 2; @fragment fn f() -> @location(0) f32 { return f32(b); }';
  expect(build(source).warnings).toMatchObject([{ message: expect.stringMatching(/'b' needs, so a pipeline cannot/) }]);
  expect(build(source, { device: HALVES }).warnings).toEqual([]);
  expect(() => build(source, { overrides: { a: 70000 } })).toThrow(/which its type cannot hold/);
});
