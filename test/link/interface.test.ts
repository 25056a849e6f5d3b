import { describe, expect, test } from 'vitest';
import { compile, link } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';

const HEADER = '#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n';
const both = (vertex, fragment, options) =>
  link(
    [
      { source: HEADER + vertex, stage: 'vertex' },
      { source: HEADER + fragment, stage: 'fragment' },
    ],
    options,
  );

describe('attributes', () => {
  const locations = (declarations, use) =>
    compile(`${HEADER}${declarations} void main() { gl_Position = vec4(${use}); }`, {
      stage: 'vertex',
      target: 'webgl2',
    });

  test('take a location for each column, element and pair of 64-bit lanes, around those that are fixed', () => {
    const { reflection } = locations(
      'in mat2 m; layout(location = 2) in float f; in dvec3 d; in int64_t k[2];',
      'm[0].x + f + d.z + float(k[1])',
    );
    expect(
      reflection.attributes.map(({ name, type, location, emittedType }) => [name, type, location, emittedType]),
    ).toEqual([
      ['m', 'mat2', 0, 'mat2'],
      ['f', 'float', 2, 'float'],
      ['d', 'dvec3', 3, 'uvec4'],
      ['k', 'int64_t[2]', 5, 'uvec2'],
    ]);
  });

  test('move up, with a warning, where OpenGL would give a dvec4 one location', () => {
    const { reflection, warnings } = locations(
      'layout(location = 0) in dvec4 a; layout(location = 1) in vec4 b;',
      'a.w + b.x',
    );
    expect(reflection.attributes.map(({ location }) => location)).toEqual([0, 2]);
    expect(warnings[0].message).toMatch(/'b' moves to location 2/);
  });

  test('past the limit are an error that names it', () => {
    expect(() => locations('in mat4 m[5];', 'm[4][0]')).toThrow(/has 16 attribute locations.* needs 20/);
  });
});

describe('stages compiled apart', () => {
  const varyings = (stage, text, options = {}) =>
    compile(HEADER + text, { stage, target: 'webgpu', ...options }).reflection.varyings;

  test('agree whatever the order of their declarations', () => {
    expect(varyings('fragment', 'in vec2 b; in mat2 a; void main() {}')).toEqual(
      varyings('vertex', 'out mat2 a; out vec2 b; void main() {}'),
    );
  });

  test('agree through varyingLocations when one declares fewer', () => {
    const written = varyings('vertex', 'out mat2 a; out vec2 b; void main() {}');
    const varyingLocations = Object.fromEntries(written.map(({ name, location }) => [name, location]));
    expect(varyings('fragment', 'in vec2 b; void main() {}', { varyingLocations })).toEqual([
      { name: 'b', type: 'vec2', location: 2 },
    ]);
  });
});

test('too many varyings even when packed are an error', () => {
  const program = () =>
    both('out vec4 v[40]; void main() { v[1] = vec4(1); }', 'in vec4 v[40]; out vec4 c; void main() { c = v[1]; }', {
      target: 'webgl2',
    });
  expect(program).toThrow(/four-component varyings.* needs 40/);
});

describe.each([undefined, 'webgl2', 'essl310'])('values arrive whole (%s)', (target) => {
  const passes = (declarations, write, check, commands = 'draw rect -1 -1 2 2\nprobe all rgba 0 1 0 1') => {
    const text = `[require]\nGLSL >= 4.50\nSIZE 8 8
[vertex shader]\n${HEADER}in vec4 piglit_vertex; ${declarations.replaceAll('VARYING', 'out')}
void main() { gl_Position = piglit_vertex; ${write} }
[fragment shader]\n${HEADER}out vec4 color; ${declarations.replaceAll('VARYING', 'in')}
void main() { color = ${check}; }
[test]\n${commands}`;
    expect(runShaderTest(text, { target })).toEqual({ outcome: 'pass' });
  };
  const green = (condition) => `vec4(0, ${condition}, 0, 1)`;

  test('in structs, blocks and 64-bit vectors', () => {
    passes(
      'struct S { dvec3 d; int64_t k[2]; float f; }; flat VARYING S s; VARYING Block { mat2 m; flat int i; } block;',
      's = S(dvec3(1e300lf, 2, -3), int64_t[](-1l, 1l << 40), 0.5); block.m = mat2(2); block.i = -7;',
      green('s == S(dvec3(1e300lf, 2, -3), int64_t[](-1l, 1l << 40), 0.5) && block.m[1].y > 1.9 && block.i == -7'),
    );
  });

  test('when they must be packed', () => {
    passes(
      'VARYING float f[34]; flat VARYING int i[9]; flat VARYING dvec3 d;',
      'for (int n = 0; n < 34; n++) f[n] = n; for (int n = 0; n < 9; n++) i[n] = -n; d = dvec3(0.1lf, 0.2lf, 0.3lf);',
      green('abs(f[33] - 33) + abs(f[2] - 2) < 0.01 && i[8] == -8 && d == dvec3(0.1lf, 0.2lf, 0.3lf)'),
    );
  });

  test('without perspective', () => {
    passes(
      'noperspective VARYING float x;',
      'x = piglit_vertex.x * 0.5 + 0.5; gl_Position *= 1.0 + 4.0 * x;',
      'vec4(x, 0, 0, 1)',
      'draw rect -1 -1 2 2\nprobe rgba 3 1 0.4375 0 0 1',
    );
  });

  test('in blocks that the target cannot lay out', () => {
    passes(
      'layout(std140) uniform B { float pad; dvec3 d; layout(row_major) dmat2x3 m; int64_t k[3]; bool on; } b; uniform int n;',
      '',
      green('b.d[n] == 0.3lf && b.m[n - 1][n] == 6.0 && b.k[n] == -(1l << 50) && b.on'),
      `uniform int n 2\nuniform dvec3 B.d 0.1 0.2 0.3\nuniform dmat2x3 B.m 1 2 3 4 5 6\nuniform int64_t B.k[2] -1125899906842624
uniform int B.on 1\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1`,
    );
  });
});
