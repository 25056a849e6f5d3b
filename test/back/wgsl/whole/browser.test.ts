import { describe, expect, test } from 'vitest';
import { compile } from '../../../../src/compiler/index.ts';
import { chromiumPath, useBrowser } from '../../../support/browser.ts';
import { runInPage } from './run-in-page.ts';

const bytesOf = ({ buffer }) => new Uint8Array(buffer);
const OUT = (type) => `@group(0) @binding(0) var<storage, read_write> out: ${type};\n`;

describe.skipIf(!chromiumPath)('WGSL from WGSL in Chromium', () => {
  const browsing = useBrowser();

  /** Gives what the first of `buffers` holds afterwards. */
  async function run(source, buffers, { options, ...job } = {}) {
    const { code } = compile(source, { language: 'wgsl', target: 'webgpu', ...options });
    const bytes = await browsing.page.evaluate(runInPage, { code, buffers: buffers.map(bytesOf), ...job });
    return [...new buffers[0].constructor(bytes.slice().buffer)];
  }

  test('a pipeline sets overrides by name and id, and with them sizes and first values', async () => {
    const source = `${OUT('array<u32, 4>')}
      @id(9) override side: u32 = 1; override min = side * 2; override flag = false;
      var<private> start = min + 100;
      var<workgroup> tile: array<atomic<u32>, min>;
      fn add(cells: ptr<workgroup, array<atomic<u32>, min>>) { atomicAdd(&cells[min - 1], 1); }
      @compute @workgroup_size(side, side + 1) fn main() {
        add(&tile);
        workgroupBarrier();
        out = array(atomicLoad(&tile[min - 1]), start, u32(flag), side);
      }`;
    const results = (constants, options?) => run(source, [new Uint32Array(4)], { constants, options });
    expect(await results({})).toEqual([2, 102, 0, 1]);
    expect(await results({ 9: 3, flag: 1 })).toEqual([12, 106, 1, 3]);
    expect(await results({ min: 5 }, { overrides: { side: 2 }, minify: true })).toEqual([6, 105, 0, 2]);
  });

  test('a value that the source computes at run time is not left to fail with the pipeline', async () => {
    const source = `${OUT('array<i32, 2>')} override divisor = 1;
      @compute @workgroup_size(1) fn main() { let held = divisor; out[0] = 7 / held; out[1] = 9 / (out[1] * 0); }`;
    expect(await run(source, [new Int32Array(2)], { constants: { divisor: 0 } })).toEqual([7, 9]);
  });

  test('a 64-bit first value follows the overrides that it depends on', async () => {
    const source = `${OUT('array<f64, 2>')} override count: i32; override tenth = f64(count) / 10;
      var<private> third = tenth / 3;
      @compute @workgroup_size(1) fn main() { out[0] = tenth; out[1] = third; }`;
    expect(await run(source, [new Float64Array(2)], { constants: { count: 7 } })).toEqual([0.7, 0.7 / 3]);
  });

  test('memory starts at zero, in every turn of a loop and in every workgroup', async () => {
    const source = `${OUT('array<u64, 2>')}
      struct Mixed { count: atomic<u32>, far: vec3<u64> }
      var<workgroup> tile: array<Mixed, 3>; var<private> own: vec2<u64>;
      fn fresh() -> u64 { var x: u64; x += 1; return x; }
      @compute @workgroup_size(1) fn main(@builtin(workgroup_id) group: vec3u) {
        var sum = own.y;
        for (var i = 0; i < 3; i++) {
          var plain: u32; var list: array<u64, 2>;
          plain += 10; list[i & 1] += 100; tile[i].far.z += 1000; atomicAdd(&tile[i].count, 10000);
          sum += fresh() + u64(plain) + list[0] + list[1] + tile[i].far.z + u64(atomicLoad(&tile[i].count));
        }
        out[group.x] = sum;
      }`;
    expect(await run(source, [new BigUint64Array(2)])).toEqual([33333n, 33333n]);
  });

  test("layout: 'auto' has the bindings that only dead code uses", async () => {
    const source = `${OUT('u32')} const DEBUG = false;
      @group(0) @binding(1) var<uniform> level: u32; @group(0) @binding(2) var<storage> log: array<f64>;
      @group(0) @binding(3) var<storage> elsewhere: u32;
      fn trace() { _ = log[0] * 2; }
      @compute @workgroup_size(1) fn main() { if DEBUG { trace(); } let unused = level * 0; { let level = 5u; out = level; } }`;
    expect(await run(source, [new Uint32Array(1), new Uint32Array(1), new Float64Array(1)])).toEqual([5]);
  });

  test('a barrier may depend on uniform 64-bit values and on tables', async () => {
    const source = `${OUT('u32')} @group(0) @binding(1) var<uniform> limit: vec2<f64>;
      const TURNS = array(1u, 3u); var<workgroup> shared_sum: f64;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) index: u32) {
        var turns = 0u;
        for (var x = 0.5lf; x < sqrt(limit.y) && turns < TURNS[u32(limit.x)]; x *= 2) {
          if index == 0 { shared_sum += x; }
          turns++;
          if workgroupUniformLoad(&shared_sum) > 100 { break; }
        }
        if index == 0 { out = u32(shared_sum * 2); }
      }`;
    expect(await run(source, [new Uint32Array(1), new Float64Array([1, 81])])).toEqual([7]);
  });

  test('a read through a pointer stays on its side of a write', async () => {
    const source = `${OUT('array<u32, 2>')} var<private> own = 1u;
      fn bump(cell: ptr<private, u32>) -> u32 { *cell += 10; return 0; }
      fn both(cell: ptr<private, u32>) -> u32 { return *cell + bump(cell) + *cell; }
      @compute @workgroup_size(1) fn main() { out[0] = own + both(&own); out[1] = own; }`;
    expect(await run(source, [new Uint32Array(2)])).toEqual([13, 11]);
  });

  test.each(['exact', 'fast'])('%s doubles keep their places in buffers, and leave padding alone', async (doubles) => {
    const source = `struct Body { flag: u32, place: vec3<f64>, mass: f64, trail: array<vec3<f64>, 2>, turn: mat2x3<f64>, hits: atomic<u32> }
      struct Setup { @size(16) scale: f64, shift: vec2<f64>, rows: array<vec4<f64>, 2> }
      ${OUT('array<Body>')} @group(0) @binding(1) var<uniform> setup: Setup;
      fn put(place: ptr<storage, vec3<f64>, read_write>, row: ptr<uniform, vec4<f64>>) { *place = (*row).wzy; }
      @compute @workgroup_size(1) fn main() {
        let last = arrayLength(&out) - 1;
        out[last].place[last] = setup.shift.y;
        out[last].mass = setup.scale * 2;
        put(&out[last].trail[last], &setup.rows[last]);
        out[last].turn = mat2x3<f64>(1, 2, 3, 4, 5, 6);
        atomicStore(&out[last].hits, 0);
      }`;
    const setup = new Float64Array([1.5, 0, 20, 21, 30, 31, 32, 33, 40, 41, 42, 43]);
    const zero = doubles === 'fast' ? [new Float32Array(1)] : [];
    const written = await run(source, [new Float64Array(56).fill(-1), setup, ...zero], { options: { doubles } });
    const expected = Object.assign(Array(28).fill(-1), { 5: 21, 7: 3, 12: 43, 13: 42, 14: 41 });
    Object.assign(expected, { 16: 1, 17: 2, 18: 3, 20: 4, 21: 5, 22: 6 });
    expect(written).toEqual([...Array(28).fill(-1), ...expected]);
  });

  test('64-bit attributes and flat varyings arrive with every bit', async () => {
    const source = `${OUT('array<f64, 4>')}
      struct Carried { @builtin(position) place: vec4f, @location(0) @interpolate(flat) far: vec3<f64>, @location(2) @interpolate(flat) id: i64 }
      @vertex fn cover(@builtin(vertex_index) index: u32, @location(0) far: vec3<f64>, @location(2) id: i64) -> Carried {
        return Carried(vec4f(vec2f(vec2(index & 1, index >> 1)) * 4 - 1, 0, 1), far.zyx, id - 1);
      }
      @fragment fn note(given: Carried) -> @location(0) vec4f {
        out = array(given.far.x, given.far.y, given.far.z, f64(given.id));
        return vec4f();
      }`;
    const values = new Float64Array([0.1, 1e300, -Math.PI, 0]);
    new BigInt64Array(values.buffer)[3] = -(2n ** 40n);
    const attributes = [
      { shaderLocation: 0, offset: 0, format: 'uint32x4' },
      { shaderLocation: 1, offset: 16, format: 'uint32x2' },
      { shaderLocation: 2, offset: 24, format: 'uint32x2' },
    ];
    const written = await run(source, [new Float64Array(4)], { vertices: { bytes: bytesOf(values), attributes } });
    expect(written).toEqual([-Math.PI, 1e300, 0.1, -(2 ** 40) - 1]);
  });
});
