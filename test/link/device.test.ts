import { expect, test } from 'vitest';
import { CompileError, compile } from '../../src/compiler/index.ts';

const kernel = (layout, declarations = '', body = '') =>
  `#version 450\nlayout(${layout}) in;\n${declarations}\nvoid main() { ${body} }`;
const build = (source, device, target = 'webgpu') => compile(source, { stage: 'compute', target, device });

/** As a browser gives them: getters of the prototype, which neither spreading nor JSON sees. */
class SupportedLimits {
  get maxComputeInvocationsPerWorkgroup() {
    return 1024;
  }
  get maxComputeWorkgroupSizeX() {
    return 512;
  }
}

test("a device's limits replace the defaults, for that compile alone", () => {
  const device = { limits: new SupportedLimits(), features: new Set() };
  expect(build(kernel('local_size_x = 512'), device).code).toContain('@workgroup_size(512');
  expect(() => build(kernel('local_size_x = 1024'), device)).toThrow(/1024 invocations along x, and webgpu has 512/);
  expect(() => build(kernel('local_size_x = 512'))).toThrow(/webgpu has 256/);
});

test('a limit that is left out keeps its default, and a lower one holds', () => {
  const shared = kernel('local_size_x = 1', 'shared uint cache[8192];', 'cache[0] = 1u;');
  expect(() => build(shared, { limits: { maxBindGroups: 8 } })).toThrow(/webgpu has 16384/);
  expect(build(shared, { limits: { maxComputeWorkgroupStorageSize: 32768 } }).code).toContain('cache');
  expect(() => build(kernel('local_size_x = 256'), { limits: { maxComputeInvocationsPerWorkgroup: 128 } })).toThrow(
    /webgpu has 128/,
  );
});

test('a device may have more bind groups', () => {
  const source = kernel('local_size_x = 1', 'layout(set = 5, binding = 0) buffer B { uint x; };', 'x = 1u;');
  expect(() => build(source)).toThrow(/WebGPU has 4/);
  expect(build(source, { limits: { maxBindGroups: 8 } }).code).toContain('@group(5)');
});

test('other targets ignore the device', () => {
  const source = kernel('local_size_x = 64');
  const device = { limits: { maxComputeInvocationsPerWorkgroup: 1 } };
  expect(build(source, device, 'essl310').code).toBe(build(source, undefined, 'essl310').code);
});

test.each([[null], ['gpu'], [{}], [{ features: 'shader-f16' }], [{ limits: { maxBindGroups: '8' } }]])(
  '%j is refused as a device',
  (device) => {
    expect(() => build(kernel('local_size_x = 1'), device)).toThrow(CompileError);
    expect(() => build(kernel('local_size_x = 1'), device)).toThrow(/`device/);
  },
);
