import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runShaderTest } from '../../src/execute/index.ts';

const PASS = { outcome: 'pass' };

const cases = readdirSync('test/cases', { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.shader_test'),
);

test.for([undefined, 'webgl2', 'webgpu'] as const)('every case passes with target %s', (target) => {
  const results = cases.map((name) => ({
    name,
    ...runShaderTest(readFileSync(`test/cases/${name}`, 'utf8'), { target }),
  }));
  expect(results.length).toBeGreaterThan(70);
  expect(results.filter(({ outcome }) => outcome !== 'pass')).toEqual([]);
});

const painting = (color: string, commands: string, declarations = '') => `[require]
GLSL >= 1.30
[vertex shader passthrough]
[fragment shader]
${declarations}
void main() { gl_FragColor = ${color}; }
[test]
${commands}
`;

describe('a failure', () => {
  test('gives the command and both colours', () => {
    const result = runShaderTest(painting('vec4(1, 0, 0, 1)', 'draw rect -1 -1 2 2\nprobe rgb 3 4 0 1 0'));
    expect(result).toMatchObject({ outcome: 'fail', line: 9, command: 'probe rgb 3 4 0 1 0', x: 3, y: 4 });
    expect(result).toMatchObject({ expected: [0, 1, 0], actual: [1, 0, 0] });
    expect(result.message).toBe(
      'line 9: probe rgb 3 4 0 1 0\nat pixel (3, 4)\n  expected 0.000 1.000 0.000\n  actual   1.000 0.000 0.000',
    );
  });

  test('is found in one pixel of the window', () => {
    const text = painting('vec4(gl_FragCoord.xy == vec2(201.5, 77.5))', 'draw rect -1 -1 2 2\nprobe all rgba 0 0 0 0');
    expect(runShaderTest(text)).toMatchObject({ outcome: 'fail', x: 201, y: 77 });
  });

  test('in a shader points at the line of the file', () => {
    const { message } = runShaderTest(painting('nothing', 'link success'), { fileName: 'a.shader_test' });
    expect(message).toMatch(/^a.shader_test:6:30: error/);
  });

  test.for([
    ['dance', "the command 'dance' is not supported"],
    ['uniform float absent 1', "no uniform 'absent'"],
    ['probe rgb 250 0 0 0 0', 'outside the window'],
    ['draw rect 0 0', 'needs 4 numbers'],
    ['texture rgbw 0 (x, 8)', "'x' is not a number"],
    ['link error', 'the program links'],
  ])('of the command `%s` says why', ([command, cause]) => {
    expect(runShaderTest(painting('vec4(0)', command))).toMatchObject({
      command,
      message: expect.stringContaining(cause),
    });
  });

  test('is not a link error if a shader does not compile', () => {
    expect(runShaderTest(painting('nothing', 'link error'))).toMatchObject({ outcome: 'fail' });
    expect(runShaderTest(painting('f()', 'link error', 'vec4 f();'))).toEqual(PASS);
  });
});

test('a refusal by the target is not a failure', () => {
  const text = painting('vec4(a ^ b)', 'draw rect -1 -1 2 2\nprobe all rgb 0 0 0', 'uniform int a, b;');
  expect(runShaderTest(text)).toEqual(PASS);
  expect(runShaderTest(text, { target: 'r300' })).toMatchObject({ outcome: 'refused', diagnostics: [{ line: 6 }] });
});

test('only the probed pixels are shaded', () => {
  const spin = 'vec4 f() { float x = 0.0; while (gl_FragCoord.x > 100.0) x++; return vec4(1.0 + x); }';
  const probing = (x: number) =>
    runShaderTest(painting('f()', `draw rect -1 -1 2 2\nprobe rgb ${x} 0 1 1 1`, spin), { stepLimit: 1000 });
  expect(probing(5)).toEqual(PASS);
  expect(probing(200)).toMatchObject({ outcome: 'fail', message: expect.stringContaining('still running') });
});

test('a probe sees every draw since the last clear, in a file with CRLF and a byte-order mark', () => {
  const commands = `clear color 0 0 1 1
    clear
    uniform vec4 c 0x3f800000 0 0 1
    draw rect ortho 0 0 20 10
    uniform vec4 c 0 1 0 1
    draw rect ortho 10 0 5 10
    probe rect rgba (0, 0, 10, 10) (1, 0, 0, 1)
    probe rect rgba (10, 0, 5, 10) (0, 1, 0, 1)
    probe rect rgba (0, 10, 30, 5) (0, 0, 1, 1)
    clear
    probe all rgb 0 0 1`;
  expect(runShaderTest(`\uFEFF${painting('c', commands, 'uniform vec4 c;').replaceAll('\n', '\r\n')}`)).toEqual(PASS);
});

describe.for([undefined, 'webgl2', 'webgpu'] as const)('the rasteriser, with target %s,', (target) => {
  /** One triangle in a window of 10 by 10. `v` is 0, 1 and 0 at its vertices. */
  const triangle = (positions: string[], vertex: string, fragment: string, probes: string, declaration = 'float v') =>
    runShaderTest(
      `[require]\nGLSL >= 1.30\nSIZE 10 10
[vertex shader]
in vec4 place; in float value; ${declaration.replace('float', 'out float')};
void main() { gl_Position = place; v = value; ${vertex} }
[fragment shader]
${declaration.replace('float', 'in float')};
void main() { gl_FragColor = vec4(${fragment}); }
[vertex data]
place/float/4 value/float/1
${positions.map((position, index) => `${position} ${index % 2}`).join('\n')}
[test]
draw arrays GL_TRIANGLES 0 3
${probes}`,
      { target },
    );
  const flat = ['-1 -1 0 1', '1 -1 0 1', '-1 1 0 1'];
  const receding = ['-1 -1 0 1', '3 -3 0 3', '-1 1 0 1'];

  test('corrects for perspective, unless told not to', () => {
    expect(triangle(receding, '', 'v, gl_FragCoord.w, 0, 1', 'probe rgb 4 0 0.214 0.7 0')).toEqual(PASS);
    expect(triangle(receding, '', 'v', 'probe rgb 4 0 0.45 0.45 0.45', 'noperspective float v')).toEqual(PASS);
  });

  test("takes a flat varying from the API's provoking vertex", () => {
    const level = target === 'webgpu' ? 0.25 : 0.75;
    const probe = `probe rgb 0 0 ${level} ${level} ${level}`;
    expect(triangle(flat, 'v = place.y * 0.25 + 0.5;', 'v', probe, 'flat float v')).toEqual(PASS);
  });

  test('takes counter-clockwise as the front', () => {
    expect(triangle(flat, '', 'gl_FrontFacing, 1, 0, 0', 'probe rgb 0 0 1 1 0')).toEqual(PASS);
    expect(triangle(flat.toReversed(), '', 'gl_FrontFacing, 1, 0, 0', 'probe rgb 0 0 0 1 0')).toEqual(PASS);
  });

  test('clips at the far plane, behind the eye, and at a clip distance', () => {
    const halves = 'probe rgb 4 0 0.45 1 0\nprobe rgb 5 0 0 0 0';
    expect(triangle(['-1 -1 0 1', '1 -1 2 1', '-1 1 0 1'], '', 'v, 1, 0, 0', halves)).toEqual(PASS);
    expect(triangle(flat, 'gl_ClipDistance[0] = -place.x;', 'v, 1, 0, 0', halves)).toEqual(PASS);
    const behind = ['-1 0 0 1', '0 1 0 -1', '1 0 0 1'];
    expect(triangle(behind, '', '1', 'probe rect rgba (0, 5, 10, 5) (1, 1, 1, 1)\nprobe rgb 5 4 0 0 0')).toEqual(PASS);
  });

  test('clamps a legacy colour before it is interpolated', () => {
    expect(triangle(flat, 'gl_FrontColor = vec4(value * 9.0);', 'gl_Color', 'probe rgb 4 0 0.45 0.45 0.45')).toEqual(
      PASS,
    );
  });
});

describe('a source is read once', () => {
  const DRAW = 'draw rect -1 -1 2 2\nprobe all rgba 0 1 0 1';
  const GREEN = 'gl_FragColor = vec4(0, 1, 0, 1);';

  test.each([
    [undefined, GREEN, DRAW, 'pass'],
    ['webgpu', GREEN, DRAW, 'pass'],
    ['r500', GREEN, DRAW, 'pass'],
    ['r300', 'while (gl_FragColor.x < limit) gl_FragColor.x += 1.0;', DRAW, 'refused'],
    ['r300', 'gl_FragColor = unknown;', DRAW, 'fail'],
    [undefined, 'missing();', 'link error', 'pass'],
  ])('for %s, with %s', (target, body, commands, outcome) => {
    let reads = 0;
    const include = (fileName) => {
      reads++;
      return { source: 'uniform float limit; void missing();', fileName };
    };
    const shader = `#include "common.glsl"\nvoid main() { ${body} }`;
    const text = `[require]\nGLSL >= 1.20\n[vertex shader passthrough]\n[fragment shader]\n${shader}\n[test]\n${commands}`;
    expect(runShaderTest(text, { target, include }).outcome).toBe(outcome);
    expect(reads).toBe(1);
  });
});
