import { describe, expect, test } from 'vitest';
import { DOUBLE_SHADERS } from '../../../bench/double-shaders.ts';
import { compile } from '../../../src/compiler/index.ts';
import { render } from '../../../src/execute/index.ts';
import { outcomeOf } from '../../fuzz/compare.ts';
import { generate } from '../../fuzz/programs/generate.ts';
import { times } from '../../fuzz/random.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { build, COVER, HEAD, run, validateWithNaga } from '../wgsl/support.ts';
import { SHAPES } from './table-shapes.ts';

const SIDE = 4;

const picture = (source, options = {}) => [...render(HEAD + source, { width: SIDE, height: SIDE, ...options }).data];
const fragment = (source, options = {}) => compile(source, { stage: 'fragment', target: 'webgl2', ...options });
const tablesIn = (code) => code.match(/\binstructions\w*(\[\d+\]|: array<.*?>)? = /g)?.length ?? 0;
/** Less the definition. */
const callsOf = (name, code) => code.split(`${name}(`).length - 2;

const shader = (body, globals = '') => `${HEAD}uniform double a; uniform int n; out vec4 color; ${globals}
void main() {
double x = a * gl_FragCoord.x;
${body}
color = vec4(x);
}`;
const chain = (count) => times(count, (index) => `x = x * 1.${index}1lf + a;`).join('\n');

describe('a table gives the bits of the source', () => {
  test.each(Object.entries(SHAPES))('%s', (_, source) => {
    const options = { target: 'webgl2', routines: 'table' };
    expect(tablesIn(fragment(HEAD + source, options).code)).toBeGreaterThan(0);
    expect(picture(source, options)).toEqual(picture(source));
  });

  test('of fast doubles too', () => {
    const source = SHAPES['branches, switches and loops'];
    const [inline, table] = ['inline', 'table'].map((routines) => ({ target: 'webgl2', doubles: 'fast', routines }));
    expect(tablesIn(fragment(HEAD + source, table).code)).toBeGreaterThan(0);
    expect(picture(source, table)).toEqual(picture(source, inline));
  });

  test.each([0, 1, 2, 3])('random program %i', (seed) => {
    expect(outcomeOf(generate(seed, 'doubles').text, { target: 'webgl2', routines: 'table' })).toBe('passed');
  });
});

describe.each(['webgl2', 'webgpu'])('the choice of form on %s', (target) => {
  const compiled = (source, options = {}) => fragment(source, { target, ...options });

  test('a small shader stays inline, unless the option says otherwise', () => {
    const source = DOUBLE_SHADERS['8 steps'];
    expect(compiled(source).code).toBe(compiled(source, { routines: 'inline' }).code);
    expect(tablesIn(compiled(source, { routines: 'table' }).code)).toBe(1);
  });

  test('the size after inlining does not grow with the operations', () => {
    const [short, long] = [20, 200].map((count) => compiled(shader(chain(count))));
    expect(callsOf('multiplyDoubles', long.code)).toBe(1);
    expect(long.stats.inlined).toBe(short.stats.inlined);
    expect(long.warnings).toEqual([]);
    expect(compiled(shader(chain(20)), { routines: 'inline' }).stats.inlined).toBeGreaterThan(8 * short.stats.inlined);
  });

  test('a short hot loop keeps its calls, and a brief one does not', () => {
    const around = (bound) => shader(`${chain(20)} for (int i = 0; i < ${bound}; i++) x = a / x; ${chain(20)}`);
    expect(compiled(around('n')).code).toMatch(/x = divideDoubles\(/);
    expect(compiled(around('8')).code).toMatch(/result\w* = divideDoubles\(/);
  });

  test('lookups between the operations share one table', () => {
    const body = times(8, () => `${chain(3)} x += look(image, x);`).join('\n');
    const globals =
      'uniform sampler2D image; float look(sampler2D s, double at) { return texture(s, vec2(at * a)).x; }';
    const { code } = compiled(shader(body, globals));
    expect([tablesIn(code), callsOf('multiplyDoubles', code)]).toEqual([1, 1]);
  });

  test('each export of a library gets its own table', () => {
    const exported = (name) => `double ${name}(double x, double a, out double b) { b = x; ${chain(20)} return x; }`;
    const { code } = compiled(HEAD + exported('f') + exported('g'), { exports: ['f', 'g'] });
    expect(tablesIn(code)).toBe(2);
    if (target === 'webgpu') validateWithNaga(code);
  });

  test('a library keeps the conditions on its lookups uniform', () => {
    const source = `${HEAD}uniform sampler2D image; uniform double a; vec4 f(double x, vec2 uv) {
      ${chain(20)} bool isOn = a * 3.0lf > 2.0lf; ${chain(20)} return isOn ? texture(image, uv * float(x)) : vec4(x); }`;
    const { code } = compiled(source, { exports: ['f'] });
    expect(callsOf('multiplyDoubles', code)).toBe(target === 'webgpu' ? 2 : 1);
  });

  test('a shader that would still be slow gets a warning, at the line that passes the limit', () => {
    const [warning, ...others] = compiled(shader(chain(60)), { routines: 'inline' }).warnings;
    expect(warning.message).toMatch(/many seconds to compile it; set `routines` to 'auto'/);
    expect(warning.sourceLine).toMatch(/^x = x \* 1\.\d+lf \+ a;$/);
    expect(others).toEqual([]);
  });
});

test('a stretch with more rows than the target allows an array is cut in two', () => {
  const { code } = fragment(shader('x = x * a + a;'.repeat(2100)));
  expect(tablesIn(code)).toBe(2);
});

describe.skipIf(!chromiumPath)('tables on WebGPU', () => {
  const browsing = useBrowser();

  test.each([
    'subroutines, with early returns and out parameters',
    'derivatives between paths of different lengths',
    'discard',
  ])('%s', async (name) => {
    // A plain derivative may be the same for both rows of a square.
    const source = SHAPES[name].replaceAll('dFdx', 'dFdxFine');
    const program = build({ vertex: COVER, fragment: source }, { routines: 'table' });
    const { pixels } = await run(browsing, program, { size: SIDE });
    expect(pixels.flat(2).map((value) => Math.round(255 * value))).toEqual(picture(source));
  });

  test('barriers, under conditions on doubles', async () => {
    const compute = `layout(local_size_x = 4) in;
      uniform double a = 1.5lf;
      buffer Out { double results[4]; };
      shared double values[4];
      void main() {
        uint i = gl_LocalInvocationIndex;
        double x = 1.0lf, limit = a * a + a;
        for (uint k = 0u; k < i; k++) x = x * a + a;
        values[i] = x;
        barrier();
        x = x * values[3u - i] + a;
        if (limit * limit < 1.0lf) return;
        x = x + x * a;
        for (double turn = 0.0lf; turn < limit; turn += a) {
          barrier();
          values[i] = x * a;
          barrier();
          x = values[(i + 1u) % 4u] * turn + x;
        }
        results[i] = x;
      }`;
    const start = [1, 3, 6, 10.5];
    let expected = start.map((x, i) => x * start[3 - i] + 1.5).map((x) => x + x * 1.5);
    for (const turn of [0, 1.5, 3]) expected = expected.map((x, i, all) => all[(i + 1) % 4] * 1.5 * turn + x);
    const program = build({ compute }, { routines: 'table' });
    expect(tablesIn(program.compute.code)).toBeGreaterThan(0);
    expect(Object.values(await run(browsing, program, { buffers: { Out: {} } }))).toEqual([expected]);
  });

  test('a WGSL module with two entry points, pointers and barriers', async () => {
    const source = `
      @group(0) @binding(0) var<storage, read_write> data: array<f64>;
      @group(0) @binding(1) var<uniform> a: f64;
      var<workgroup> sums: array<f64, 4>;
      var<private> total: f64;
      fn grow(p: ptr<function, f64>) { if (*p > 9.0) { return; } *p = *p * a + a; }
      fn gather(p: ptr<private, f64>, x: f64) { *p = *p * a + x * x; }
      fn count(scale: f64) -> u32 { var x = scale * a; grow(&x); return u32(x * a); }
      fn share(i: u32, x: f64, turns: u32) -> f64 {
        var sum = x * x + a;
        for (var k = 0u; k < turns; k++) { sums[i] = sum * a + x; workgroupBarrier(); sum = sum * a + sums[3u - i] * a; workgroupBarrier(); }
        return sum;
      }
      @compute @workgroup_size(4) fn first(@builtin(local_invocation_index) i: u32) {
        var x = f64(i) * a + a;
        let limit = a * a;
        x = x * limit + a;
        let turns = count(limit);
        gather(&total, x); gather(&total, x * a);
        if (limit < 1.0) { return; }
        data[i] = share(i, x * a + total, turns) * a + a;
      }
      @compute @workgroup_size(4) fn second(@builtin(local_invocation_index) i: u32) {
        var xs = array(data[i] * a, a);
        grow(&xs[i % 2u]); grow(&xs[1]);
        data[i] = xs[0] * xs[1] + a;
      }`;
    const runBoth = async (code) => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      device.pushErrorScope('validation');
      const module = device.createShaderModule({ code });
      const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
      const [data, a, copy] = [STORAGE | COPY_SRC, UNIFORM | COPY_DST, MAP_READ | COPY_DST].map((usage) =>
        device.createBuffer({ size: 32, usage }),
      );
      device.queue.writeBuffer(a, 0, new Float64Array([1.1]));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      for (const entryPoint of ['first', 'second']) {
        const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint } });
        const entries = [data, a].map((buffer, binding) => ({ binding, resource: { buffer } }));
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(1);
      }
      pass.end();
      encoder.copyBufferToBuffer(data, 0, copy, 0, 32);
      device.queue.submit([encoder.finish()]);
      const error = await device.popErrorScope();
      if (error) throw new Error(error.message);
      await copy.mapAsync(GPUMapMode.READ);
      return [...new Float64Array(copy.getMappedRange())];
    };
    const a = 1.1;
    const grow = (x) => (x > 9 ? x : x * a + a);
    const xs = times(4, (i) => (i * a + a) * (a * a) + a).map((x) => x * a + (x * x * a + x * a * (x * a)));
    let sums = xs.map((x) => x * x + a);
    for (let turn = 0; turn < Math.trunc(grow(a * a * a) * a); turn++)
      sums = sums.map((sum, i, all) => sum * a + (all[3 - i] * a + xs[3 - i]) * a);
    const expected = sums
      .map((sum) => (sum * a + a) * a)
      .map((x, i) => (i % 2 ? x * grow(grow(a)) : grow(x) * grow(a)) + a);
    const { code } = compile(source, { target: 'webgpu', language: 'wgsl', routines: 'table' });
    expect(tablesIn(code)).toBeGreaterThan(1);
    expect(await browsing.page.evaluate(runBoth, code)).toEqual(expected);
  });
});
