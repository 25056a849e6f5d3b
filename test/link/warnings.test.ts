import { describe, expect, test } from 'vitest';
import { link } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { pairStages } from '../../src/runtime/index.ts';

const build = (stages, target = 'webgl2', version = '450', options = {}) =>
  link(
    Object.entries(stages).map(([stage, text]) => ({ stage, source: `#version ${version}\n${text}` })),
    { target, ...options },
  );

/** Each with its line, counted from the start of the stage's own text. */
const warnings = (...args) =>
  build(...args)
    .warnings.map(({ line, message }) => `${line - 1}: ${message}`)
    .join('\n');

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');
const moving = (declarations, value) => `${declarations}\nvoid main() { gl_Position = vec4(${value}); }`;
const painting = (declarations, value) =>
  `${declarations}\nout highp vec4 color; void main() { color = vec4(${value}); }`;

describe('invalid GLSL that can still run', () => {
  const buffer = (name, instance = '') =>
    `layout(binding = 0) readonly buffer ${name} { highp float gain; } ${instance};`;
  const fog = (precision) => `struct Fog { ${precision} float density; }; struct Air { Fog fog; }; uniform Air air[2];`;
  const located = (location, declarator) => `layout(location = ${location}) uniform highp float ${declarator};`;

  test.each([
    [
      'layout(location = 2, binding = 0) uniform atomic_uint hits;',
      '',
      /^1: an atomic counter cannot have .*'location'/,
    ],
    ['uniform atomic_uint hits;', '', /^1: an atomic counter needs a binding/],
    ['atomic_uint hits;', '', /^1: an atomic counter must be a uniform/],
    [buffer('Data', 'data'), buffer('Data'), /^1: 'Data' differs in having an instance name/],
    [buffer('Near'), buffer('Far'), /^1: 'gain' is a member of the block 'Far' here, and .* 'Near'/],
    [buffer('Near'), 'uniform highp float gain;', /^1: 'gain' is a uniform here/],
    [fog('highp'), fog('mediump'), /^1: 'air' differs in the precision of its members/],
    [fog('mediump'), fog('highp'), /^1: 'air' differs in the precision of its members/],
    [located(4, 'weights[2]'), located(5, 'bias'), /^1: 'bias' overlaps 'weights' at uniform location 5/],
    ['uniform B { float a; layout(offset = 4) vec4 b; };', '', /offset 4 of 'b' is no multiple of 16/],
    ['uniform B { vec4 a; layout(offset = 8) float b; };', '', /offset 8 of 'b' lies before the end of 'a'/],
    ['layout(binding = 0) uniform atomic_uint hits;', '', /^$/],
    [fog('mediump'), fog('mediump'), /^$/],
    [buffer('Near', 'near'), buffer('Far'), /^$/],
    [located(4, 'weights[2]'), located(4, 'weights[2]') + located(6, 'bias'), /^$/],
  ])('%s with %s', (vertex, fragment, expected) => {
    const stages = { vertex: moving(vertex, 0), fragment: painting(fragment, 0) };
    expect(warnings(stages, 'essl310', '310 es')).toMatch(expected);
  });

  test("a struct's member keeps its precision when the other stage has a coarser one", () => {
    const stages = {
      vertex: moving('struct S { lowp float x; }; S s;', 's.x'),
      fragment: painting('struct S { highp float x; }; uniform S t;', 't.x'),
    };
    expect(build(stages, 'webgl2', '300 es').fragment.code).not.toContain('lowp');
  });
});

describe('a qualifier', () => {
  const EARLY = 'layout(early_fragment_tests) in; uniform bool hidden;\n';
  const SETS = 'layout(set = 0, binding = 1) uniform sampler2D a;\nlayout(set = 1, binding = 1) uniform sampler2D b;';
  const sharing = (use) =>
    `layout(local_size_x = 1) in;\nbuffer B { coherent uint count; uint copy; };\nvoid main() { ${use}; }`;

  test.each([
    [
      'webgpu',
      { vertex: moving('\nlayout(set = 0, binding = 0) uniform U { vec4 at; };', 'at') },
      /^2: .*OpenGL's depth/,
    ],
    [
      'webgpu',
      {
        vertex: moving('uniform U { vec4 at; };', 'at'),
        fragment: painting('layout(set = 1) uniform U { vec4 at; };', 'at'),
      },
      /^$/,
    ],
    ['webgl2', { fragment: `${EARLY}void main() { if (hidden) discard; }` }, /^2: webgl2 has no early_fragment_tests/],
    ['r500', { fragment: `${EARLY}void main() { gl_FragDepth = 0.5; }` }, /gl_FragDepth counts/],
    ['essl310', { fragment: `${EARLY}void main() { if (hidden) discard; }` }, /^$/],
    ['webgl2', { fragment: painting(EARLY, 1) }, /^$/],
    ['webgl2', { fragment: painting(SETS, 0) }, /^2: webgl2 has no descriptor sets, so 'b' and 'a' both get binding 1/],
    ['webgpu', { fragment: painting(SETS, 0) }, /^$/],
    ['webgpu', { vertex: moving('invariant out vec4 v;', 0) }, /^1: webgpu has 'invariant' only for gl_Position/],
    ['webgpu', { vertex: moving('invariant gl_Position;', 0) }, /^$/],
    ['webgpu', { compute: sharing('copy = count') }, /^2: webgpu has no 'coherent'/],
    ['webgpu', { compute: sharing('atomicAdd(count, 1u)') }, /^$/],
    [
      'webgpu',
      {
        compute:
          'layout(local_size_x = 1) in; uniform B { uint a; } u; buffer B { uint a; } s; void main() { s.a = u.a; }',
      },
      /both called 'B'/,
    ],
  ])('gets a warning only where %s loses it: %j', (target, stages, expected) => {
    expect(warnings(stages, target)).toMatch(expected);
  });

  test('that needs a main gets a warning in a library', () => {
    const fragment = 'layout(origin_upper_left) in vec4 gl_FragCoord; float row() { return gl_FragCoord.y; }';
    expect(warnings({ fragment }, 'webgl2', '450', { exports: ['row'] })).toMatch(/ignores 'origin_upper_left'/);
  });

  test('invariant reaches GLSL on every kind of output', () => {
    const { vertex, fragment } = build({
      vertex: 'invariant gl_PointSize; out B { invariant vec4 v; }; void main() { gl_PointSize = 2.0; }',
      fragment: 'invariant out vec4 color; void main() { color = vec4(1); }',
    });
    expect(vertex.code).toContain('invariant gl_PointSize;');
    expect(vertex.code).toContain('invariant out vec4 v;');
    expect(fragment.code).toContain('invariant color;');
  });

  test('coherent stays on a block that becomes words', () => {
    const compute = 'layout(local_size_x = 1) in; buffer B { coherent double d; }; void main() { d = -d; }';
    expect(build({ compute }, 'essl310').compute.code).toContain('coherent buffer B');
  });

  test("location places each of a block's members", () => {
    const vertex = moving(
      'out B { layout(location = 3) vec4 a; layout(location = 1) vec4 b; }; layout(location = 4) out vec4 c;',
      0,
    );
    const { code } = build({ vertex }, 'webgpu').vertex;
    expect(code.match(/@location\(\d\) \w+/g)).toEqual(['@location(3) a', '@location(1) b', '@location(4) location4']);
  });

  test('noperspective on the input alone decides, from GLSL 4.40', () => {
    const text = `[require]\nGLSL >= 4.40\nSIZE 8 8
[vertex shader]
in vec4 piglit_vertex; out float x;
void main() { x = piglit_vertex.x * 0.5 + 0.5; gl_Position = piglit_vertex * (1.0 + 4.0 * x); }
[fragment shader]
noperspective in float x; out vec4 color; void main() { color = vec4(x, 0, 0, 1); }
[test]\ndraw rect -1 -1 2 2\nprobe rgba 3 1 0.4375 0 0 1`;
    expect(runShaderTest(text, { target: 'webgl2' })).toEqual({ outcome: 'pass' });
  });
});

describe('a flat varying on WebGPU', () => {
  const vertex = (body) => `in vec4 at; uniform int n; uniform float table[4]; float carry;
    flat out float k; out float other;
    float twice(float x) { return 2.0 * x; }
    void copy(float x, out float y) { y = x; }
    float side(float x) { if (x < 0.0) return -1.0; return 1.0; }
    void remember() { carry = 1.0; }
    void main() { gl_Position = at; other = twice(at.x); ${body} }`;
  const fragment = painting('flat in float k;', 'k');

  test.each([
    'k = at.x;',
    'k = gl_VertexID;',
    'k = other;',
    'k = table[int(at.x)];',
    'k = twice(at.y);',
    'copy(at.x, k);',
    'k = side(at.x);',
    'if (at.x > 0.0) k = 1.0;',
    'if (at.x > 0.0) return; k = 1.0;',
    'if (at.x > 0.0) remember(); k = carry;',
    'for (int i = 0; i < n; i++) { k += 1.0; if (at.x > k) break; }',
    'for (int i = 0; i < n; i++) { k = carry; carry = at.x; }',
    'float a[2]; a[int(at.x)] = 1.0; k = a[0];',
  ])('gets a warning after %s', (body) => {
    const expected = /^2: webgpu takes the flat varying 'k' from a primitive's first vertex[^\n]*$/;
    expect(warnings({ vertex: vertex(body), fragment }, 'webgpu')).toMatch(expected);
    expect(warnings({ vertex: vertex(body) }, 'webgpu')).toMatch(expected);
  });

  test.each([
    'k = 1.0;',
    'k = table[gl_InstanceID];',
    'k = twice(n) + side(n);',
    'copy(n, k);',
    'for (int i = 0; i < n; i++) { if (at.x > i) break; other += 1.0; } k = n;',
  ])('gets none after %s', (body) => {
    expect(warnings({ vertex: vertex(body), fragment }, 'webgpu')).toBe('');
  });

  test('gets none if nothing reads it', () => {
    expect(warnings({ vertex: vertex('k = at.x;'), fragment: painting('flat in float k;', 1) }, 'webgpu')).toBe('');
  });

  test('is judged apart from the other members of its block', () => {
    const block = 'B { vec4 place; flat int id; } b;';
    const stages = (id) => ({
      vertex: `in vec4 at; out ${block} void main() { b.place = at; b.id = ${id}; }`,
      fragment: painting(`in ${block}`, 'b.place * b.id'),
    });
    expect(warnings(stages('gl_InstanceID'), 'webgpu')).toBe('');
    expect(warnings(stages('gl_VertexID'), 'webgpu')).toMatch(/'id' of 'B'/);
  });
});

describe('what only some WebGL devices have', () => {
  const blocks = (count, stem = 'U') => repeat(count, (index) => `uniform ${stem}${index} { vec4 ${stem}_${index}; };`);

  test.each([
    [{ fragment: painting(blocks(20), 0) }, /^13: the fragment shader has 20 uniform blocks, .* is 12/],
    [{ vertex: moving('uniform U { vec4 v; } u[13];', 'u[12].v') }, /13 uniform blocks.*MAX_VERTEX_UNIFORM_BLOCKS/],
    [{ vertex: moving(blocks(12), 0), fragment: painting(blocks(13, 'V'), 0) }, /25 uniform blocks together, .* is 24/],
    [{ vertex: moving(blocks(12), 0), fragment: painting(blocks(12), 0) }, /^$/],
    [{ vertex: moving('uniform U { vec4 v[1025]; };', 'v[0]') }, /16400 bytes, .* is 16384/],
    [{ vertex: moving('uniform mat4 bones[65];', 'bones[gl_VertexID][0]') }, /at least 260 vectors, .* is 256/],
    [{ fragment: painting('uniform float a[225];', 'a[224]') }, /at least 225 vectors, .* is 224/],
    [{ fragment: painting('uniform float a[200], b[200];', 'a[199] + b[199]') }, /^$/],
    [{ fragment: 'layout(location = 4) out vec4 c; void main() { c = vec4(1); }' }, /location 4, .* 4 colour outputs/],
  ])('is a warning that names the limit (%#)', (stages, expected) => {
    expect(warnings(stages)).toMatch(expected);
  });
});

describe('pairStages', () => {
  const apart = (target, output, input) =>
    Object.entries({
      vertex: moving(`${output} out float k;`, 0),
      fragment: painting(`${input} in float k;`, 'k'),
    }).map(([stage, text]) => {
      const program = build({ [stage]: text }, target);
      return { code: program[stage].code, reflection: program.reflection };
    });

  test.each([
    ['webgpu', '', 'flat'],
    ['webgpu', 'centroid', ''],
    ['webgl2', 'flat', ''],
    ['webgl2', '', 'noperspective'],
  ])("refuses on %s an output that is '%s' for an input that is '%s'", (...args) => {
    expect(() => pairStages(...apart(...args))).toThrow(/'k' is .* in the vertex stage and .* in the fragment stage/);
  });

  test.each([
    ['webgpu', 'flat', 'flat centroid'],
    ['webgpu', 'smooth', ''],
    ['webgl2', 'centroid', ''],
  ])("joins on %s an output that is '%s' and an input that is '%s'", (...args) => {
    expect(pairStages(...apart(...args)).reflection.outputs).toHaveLength(1);
  });

  test('joins a stored reflection that does not list its ports', () => {
    const [vertex, fragment] = apart('webgpu', 'flat', 'flat');
    delete vertex.reflection.ports;
    expect(pairStages(vertex, fragment).reflection.outputs).toHaveLength(1);
  });
});
