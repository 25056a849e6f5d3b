import { beforeAll, describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { surveyWgsl } from '../../src/front/wgsl/survey.ts';
import { decodeMappings } from '../../src/support/source-maps.ts';
import { placeInSource } from '../../src/webgpu/messages.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';

test.each([
  ['var<private> x: f64;', true],
  ['const x = 1.5lf;', true],
  ['const x = 1.lf;', true],
  ['const x = 1e+3lf;', true],
  ['const x = 0xfflu;', true],
  ['fn f() { let x = vec2<i64>(); }', true],
  ['fn f() { let u64 = 1; } fn g(x: u64) {}', true],
  ['fn f(x: u64) { let }', true],
  ['// f64\n/* 1lf */ var<private> x: f32;', false],
  ['struct u64 { low: u32, high: u32 } fn f(x: u64) -> u64 { return u64(x.low, 0); }', false],
  ['alias f64 = vec2f; fn f(x: f64) { not valid }', false],
  ['struct S { i64: i32 } fn f(f64: S) -> i32 { let half = f64.i64; return half; }', false],
])('%j has 64-bit types: %s', (source, wideTypes) => {
  expect(surveyWgsl(source)).toEqual({ wideTypes, halves: false });
});

test("a browser's message moves from the lowered code to the statement that it came from", () => {
  const source =
    '@group(0) @binding(0) var<storage, read_write> x: f64;\r\n\r\n@compute @workgroup_size(1) fn main() {\r\n    x = x * x;\r\n}';
  const { code, map } = compile(source, { language: 'wgsl', target: 'webgpu', sourceMap: true });
  const lineNum = code.split('\n').findLastIndex((line) => line.includes('squareDouble(x)')) + 1;
  expect(decodeMappings(map.mappings)[lineNum - 1]).toHaveLength(1);
  const moved = placeInSource({ type: 'warning', message: 'm', lineNum }, map, source);
  expect(moved).toMatchObject({ type: 'warning', message: 'm', lineNum: 4 });
  expect(source.split('\r\n')[3].slice(moved.linePos - 1)).toBe(source.slice(moved.offset, -3));
  expect(placeInSource({ type: 'error', message: 'm', lineNum: 0 }, map, source).lineNum).toBe(0);
});

/** Runs in the page. Gives what an application sees of the module, and what the browser was handed. */
async function createInPage({ code, numbers }) {
  const { wrapDevice } = globalThis.webgpu;
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const handed = [];
  device.createShaderModule = (descriptor) => {
    handed.push(descriptor.code);
    return GPUDevice.prototype.createShaderModule.call(device, descriptor);
  };
  const isSameDevice = wrapDevice(wrapDevice(device)) === device;
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code, label: 'mine' });
  const error = (await device.popErrorScope())?.message;
  const { messages } = await module.getCompilationInfo();
  const seen = { isSameDevice, handed, error, label: module.label, messages: messages.map((each) => ({ ...each })) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } }).catch(() => null);
  if (!pipeline || !numbers) return { ...seen, hasPipeline: Boolean(pipeline) };

  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = numbers.byteLength;
  const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const copy = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(buffer, 0, numbers);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return { ...seen, results: [...new numbers.constructor(copy.getMappedRange())] };
}

const kernel = (type, statement) => `@group(0) @binding(0) var<storage, read_write> angles: array<${type}>;

@compute @workgroup_size(2)
fn main(@builtin(global_invocation_id) id: vec3u) {
  ${statement}
}`;

describe.skipIf(!chromiumPath)('a wrapped device', () => {
  const browsing = useBrowser();
  beforeAll(() =>
    browsing.page.evaluate(`import('/dist/core/webgpu/index.js').then((exports) => { globalThis.webgpu = exports; })`),
  );
  const create = (code, numbers?) => browsing.page.evaluate(createInPage, { code, numbers });

  test('runs a module with f64', async () => {
    const code = kernel('f64', 'angles[id.x] = sin(angles[id.x] * 0.017453292519943295);');
    const seen = await create(code, new Float64Array([30, 1e-200]));
    expect(seen).toMatchObject({ isSameDevice: true, error: undefined, label: 'mine', messages: [] });
    expect(seen.handed).toHaveLength(1);
    expect(seen.results).toEqual([0.49999999999999994, 1e-200 * 0.017453292519943295]);
  });

  test('runs a module with f16, though it lacks shader-f16', async () => {
    const code = `enable f16;\n${kernel('f16', 'angles[id.x] += 1;')}`;
    // 2048 + 1 is a tie that rounds back to 2048, and 0.5 + 1 is exact.
    expect((await create(code, new Uint16Array([0x6800, 0x3800]))).results).toEqual([0x6800, 0x3e00]);
  });

  test.each([
    ['a plain module', kernel('f32', 'angles[id.x] = 1; // not f64'), true],
    ['a module with a u64 of its own', `alias u64 = vec2u;\n${kernel('u64', 'angles[id.x] = u64(1);')}`, true],
    ['a faulty plain module', kernel('f32', 'angles[id.x] = 1u;'), false],
  ])('hands %s on untouched', async (_, code, hasPipeline) => {
    expect(await create(code)).toMatchObject({ handed: [code], hasPipeline });
  });

  test("reports errors as WebGPU does, with the user's lines", async () => {
    const code = kernel('f64', 'angles[id.x] = missing;\n  angles[0] = 1f;');
    const { error, messages, hasPipeline } = await create(code);
    expect(hasPipeline).toBe(false);
    expect(error).toMatch(/:5:18 error[\s\S]*'missing'/);
    expect(messages.map(({ type, lineNum }) => [type, lineNum])).toEqual([
      ['error', 5],
      ['error', 6],
    ]);
    const [{ offset, length, linePos }] = messages;
    expect([code.slice(offset, offset + length), linePos]).toEqual(['missing', 18]);
  });
});
