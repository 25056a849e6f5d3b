import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';

const HEAD = '#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n';
const AREAS = `${HEAD}
double area(dvec2 sides) { return sides.x * sides.y; }
double area(double side) { return area(dvec2(side)); }
uint area(uvec2 sides) { return sides.x * sides.y; }
float area(mat2 edges, out float[2] lengths) { lengths = float[](1.0, 2.0); return determinant(edges); }`;

const emittedNames = ({ reflection }) => reflection.exports.map(({ emittedName }) => emittedName);

describe('overloaded exports', () => {
  test.each(['area(dvec2)', 'area( const in dvec2 )', 'area(mat2x2, out float[2])'])('%s keeps its name', (wanted) => {
    const library = compile(AREAS, { target: 'webgpu', exports: [wanted] });
    expect(emittedNames(library)).toEqual(['area']);
    expect(library.code).toMatch(wanted.includes('mat') ? /^fn area\(edges/ : /^fn area\(sides: array<vec2u, 2>/);
  });

  test('a bare name gives each a suffix in WGSL', () => {
    const library = compile(AREAS, { target: 'webgpu', exports: ['area'] });
    expect(emittedNames(library)).toEqual(['area_dvec2', 'area_double', 'area_uvec2', 'area_mat2_float_2']);
    for (const name of emittedNames(library)) expect(library.code).toContain(`fn ${name}(`);
    expect(library.reflection.exports[3]).toMatchObject({
      name: 'area',
      result: 'float',
      parameters: [
        { name: 'edges', type: 'mat2', direction: 'in' },
        { name: 'lengths', type: 'float[2]', direction: 'out' },
      ],
    });
  });

  test('GLSL gives a suffix only to those that lowering makes alike', () => {
    expect(emittedNames(compile(AREAS, { target: 'webgl2', exports: ['area'] }))).toEqual([
      'area',
      'area_double',
      'area_uvec2',
      'area',
    ]);
  });

  test('a wrong signature lists the right ones', () => {
    expect(() => compile(AREAS, { target: 'webgpu', exports: ['area(vec2)'] })).toThrow(
      /no 'area\(vec2\)'; choose from 'area\(dvec2\)', 'area\(double\)'/,
    );
  });

  test('a signature gets round a reserved name', () => {
    const source = `${HEAD}float saturate(float x) { return clamp(x, 0.0, 1.0); }`;
    expect(() => compile(source, { target: 'webgpu', exports: ['saturate'] })).toThrow(/export 'saturate\(float\)'/);
    expect(emittedNames(compile(source, { target: 'webgpu', exports: ['saturate(float)'] }))).toEqual([
      'saturate_float',
    ]);
  });
});

const SOURCES = {
  glsl: (name) => `${HEAD}struct Span { double from, to; }; const int table[3] = int[](1, 2, 4); int calls = 0;
    double length_of(Span span) { calls++; return span.to - span.from; }
    float ${name}(double a, double b, int i) { return float(length_of(Span(a, b)) / table[i]) + float(i % calls); }`,
  wgsl: (name) => `struct Span { start: f64, end: f64 } const table = array(1, 2, 4); var<private> calls = 0;
    override scale = 1f;
    fn length_of(span: Span) -> f64 { calls++; return span.end - span.start; }
    fn ${name}(a: f64, b: f64, i: i32) -> f32 { return f32(length_of(Span(a, b)) / f64(table[i])) * scale; }`,
};

test('a prefix that cannot start a name is refused, and one without exports is reported', () => {
  expect(() => compile(AREAS, { target: 'webgpu', exports: ['area'], prefix: '1-' })).toThrow(/`prefix` cannot be/);
  const { warnings } = compile('void main() {}', { stage: 'fragment', target: 'webgpu', prefix: 'a_' });
  expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining('only for a library')]);
});

describe.skipIf(!chromiumPath)('libraries in Chromium', () => {
  const browsing = useBrowser();

  /** Runs WGSL statements that fill `results`, in a module whose only binding is that. */
  const compute = (code, statements) =>
    browsing.page.evaluate(
      async (code) => {
        const device = await (await navigator.gpu.requestAdapter()).requestDevice();
        const module = device.createShaderModule({ code });
        const { messages } = await module.getCompilationInfo();
        if (messages.length) return messages.map(({ message }) => message);
        const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
        const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
        const buffer = device.createBuffer({ size: 32, usage: STORAGE | COPY_SRC });
        const copy = device.createBuffer({ size: 32, usage: MAP_READ | COPY_DST });
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        const entries = [{ binding: 0, resource: { buffer } }];
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(1);
        pass.end();
        encoder.copyBufferToBuffer(buffer, 0, copy, 0, 32);
        device.queue.submit([encoder.finish()]);
        await copy.mapAsync(GPUMapMode.READ);
        const bytes = copy.getMappedRange();
        return { floats: [...new Float32Array(bytes)], doubles: [...new Float64Array(bytes)] };
      },
      `${code}\n@group(0) @binding(0) var<storage, read_write> results: array<vec2u, 4>;
      @compute @workgroup_size(1) fn main() { ${statements} }`,
    );
  /** Joined with what the buffer holds, which is zero, so that the driver cannot fold it. */
  const words = (value) => `(vec2u(${new Uint32Array(Float64Array.of(value).buffer)}) | results[3])`;

  test.each([
    ['glsl', {}],
    ['glsl', { minify: true }],
    ['glsl', { doubles: 'fast' }],
    ['glsl', { routines: 'table' }],
    ['wgsl', {}],
    ['wgsl', { doubles: 'fast', minify: true }],
  ])('two from %s share a module, with %o', async (language, options) => {
    const code = ['one', 'two'].map(
      (name) =>
        compile(SOURCES[language](name), {
          ...options,
          language,
          target: 'webgpu',
          exports: [name],
          prefix: `${name}_`,
        }).code,
    );
    const [a, b] = [1e9, 1e9 + 0.5].map(words);
    const found = await compute(
      code.join('\n'),
      `results[0] = bitcast<vec2u>(vec2f(one(${a}, ${b}, 1), two(${b}, ${a}, 2)));`,
    );
    expect(found.floats?.slice(0, 2) ?? found).toEqual([0.25, -0.125]);
  });

  test.each([{}, { minify: true }, { doubles: 'fast' }])('two share a WebGL shader, with %o', async (options) => {
    const code = ['one', 'two'].map(
      (name) => compile(SOURCES.glsl(name), { ...options, target: 'webgl2', exports: [name], prefix: `${name}_` }).code,
    );
    const log = await browsing.page.evaluate(
      (source) => {
        const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
        const shader = gl.createShader(gl.FRAGMENT_SHADER);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        return [gl.getShaderParameter(shader, gl.COMPILE_STATUS), gl.getShaderInfoLog(shader)];
      },
      `#version 300 es\n${code.join('\n')}\nuniform highp uvec2 x; out highp vec2 c;
      void main() { c = vec2(one(x, x, 0), two(x, x, 1)); }`,
    );
    expect(log).toEqual([true, '']);
  });

  test('fast doubles go in and out as IEEE words, in every kind of parameter', async () => {
    const source = `${HEAD}struct Box { dvec2 corner; float grow; };
      double move(inout Box box, dmat2 by, out double sum, inout float count) {
        box.corner += by[1]; sum = box.corner.x + box.corner.y; count++; return sum * box.grow;
      }`;
    const { code, reflection } = compile(source, {
      target: 'webgpu',
      exports: ['move(Box,dmat2,double,float)'],
      doubles: 'fast',
    });
    expect([reflection.uniforms, reflection.buffers]).toEqual([[], []]);
    const pair = (x, y) => `array(${words(x)}, ${words(y)})`;
    const found = await compute(
      code,
      `var box = Box(${pair(1e9, 2)}, 2); var sum: vec2u; var count = 0f;
      results[0] = ${reflection.exports[0].emittedName}(&box, array(${pair(0, 0)}, ${pair(0.25, 0.125)}), &sum, &count);
      results[1] = sum; results[2] = box.corner[0];`,
    );
    expect(found.doubles?.slice(0, 3) ?? found).toEqual([2e9 + 4.75, 1e9 + 2.375, 1e9 + 0.25]);
  });
});
