import { describe, expect, test } from 'vitest';
import { linkSources } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { CompileError } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { validate } from '../../src/ir/validate.ts';

const vertex = (text, version = 330) => ({
  source: `#version ${version}\n${text}`,
  stage: 'vertex',
  fileName: 'a.vert',
});
const fragment = (text, version = 330) => ({
  source: `#version ${version}\n${text}`,
  stage: 'fragment',
  fileName: 'a.frag',
});
const MAIN = 'void main() { gl_Position = vec4(0); }';

function firstError(sources, options = {}) {
  try {
    linkSources(everything, sources, options);
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics[0];
    throw error;
  }
}

describe('link errors', () => {
  test.each([
    ['no main', [vertex('void other() {}')], /no function 'main'/],
    ['a missing body', [vertex('void f();\nvoid main() { f(); }')], /'f\(\)' is declared but never defined/],
    ['recursion', [vertex('void g();\nvoid f() { g(); }\nvoid g() { f(); }\nvoid main() {}')], /cannot recurse/],
    ['two bodies', [vertex(MAIN), vertex(MAIN)], /defined in two sources/],
    [
      'uniform types',
      [vertex(`uniform int u; ${MAIN}`), fragment('uniform float u; void main() {}')],
      /'u' differs in type \(float, not int\)/,
    ],
    ['initializers', [vertex(`float g = 1.0; ${MAIN}`), vertex('float g = 2.0;')], /initializer/],
    ['constants', [vertex(`const int n = 1; ${MAIN}`), vertex('const int n = 2;')], /initializer/],
    [
      'block members',
      [vertex(`uniform B { float x; }; ${MAIN}`), fragment('uniform B { float y; }; void main() {}')],
      /members of B/,
    ],
    [
      'an array that is too short',
      [vertex('float a[]; void main() { a[3] = 1.0; }'), vertex('float a[3];')],
      /differs in type/,
    ],
    [
      'a missing output',
      [vertex(MAIN), fragment('in vec4 v; out vec4 c; void main() { c = v; }')],
      /no output .* matches 'v'/,
    ],
    ['varying types', [vertex(`out vec3 v; ${MAIN}`), fragment('in vec4 v; void main() {}')], /'v' differs in type/],
    ['interpolation', [vertex(`flat out vec4 v; ${MAIN}`), fragment('in vec4 v; void main() {}')], /interpolation/],
    [
      'overlap',
      [vertex(`layout(location = 0) out mat2 a; layout(location = 1) out vec4 b; ${MAIN}`, 410)],
      /'b' overlaps 'a'/,
    ],
    ['an unwritten position', [vertex('void main() {}', 120)], /must write gl_Position/],
    [
      'compute beside another stage',
      [vertex(MAIN), { source: '#version 430\nvoid main() {}', stage: 'compute' }],
      /by itself/,
    ],
    ['a geometry shader', [{ source: 'void main() {}', fileName: 'a.geom' }], /geometry or tessellation/],
    ['no stage', [{ source: 'void main() {}', fileName: 'a.glsl' }], /stage is not known/],
    ['UTF-16', [{ source: [...'void main() {}'].join('\0'), stage: 'vertex' }], /UTF-16/],
  ])('%s', (_, sources, message) => {
    expect(firstError(sources).message).toMatch(message);
  });

  test('a mismatch points at the later declaration and names the earlier one', () => {
    const error = firstError([vertex(`\n\nuniform int u; ${MAIN}`), fragment('uniform float u;\nvoid main() {}')]);
    expect(error).toMatchObject({ fileName: 'a.frag', line: 2, column: 15 });
    expect(error.message).toContain('line 4 of a.vert');
  });

  test('a chain of calls past the limit is an error, not a stack overflow', () => {
    const chain = Array.from({ length: 5000 }, (_, index) => `void f${index + 1}() { f${index}(); }`).join('\n');
    expect(firstError([vertex(`void f0() {}\n${chain}\nvoid main() { f5000(); }`)]).message).toMatch(/limit of 400/);
  });
});

test('the stages share one variable for a uniform, and one type for its struct', () => {
  const shared = 'struct S { vec4 v; }; uniform S s;';
  const modules = linkSources(
    everything,
    [
      vertex(`${shared} void main() { gl_Position = s.v; }`),
      fragment(`${shared} out vec4 c; void main() { S t = s; c = t.v; }`),
    ],
    {},
  );
  modules.forEach(validate);
  const [first, second] = modules.map(({ variables }) => variables.find(({ name }) => name === 's'));
  expect(first).toBe(second);
});

test.each([undefined, 'webgl2'])(
  'sources of one stage share functions, structs, globals and initializers (%s)',
  (target) => {
    const text = `[require]
GLSL >= 1.30
[vertex shader passthrough]
[fragment shader]
struct S { float x; };
uniform float u;
float early = u * 2.0;
float table[];
S make(float x) { table[3] = 0.25; return S(x + early); }
[fragment shader]
struct S { float x; };
S make(float x);
float early;
float table[];
void main() { table[0] = 1.0; gl_FragColor = vec4(make(0.25).x, early, 0.0, table[0]); }
[test]
uniform float u 0.25
draw rect -1 -1 2 2
probe all rgba 0.75 0.5 0 1`;
    expect(runShaderTest(text, { target })).toEqual({ outcome: 'pass' });
  },
);

test("a word in a file's name that only starts like a stage is no stage", () => {
  expect(firstError([{ source: 'void main() {}', fileName: 'a.gsplat.glsl' }]).message).toMatch(/stage is not known/);
});
