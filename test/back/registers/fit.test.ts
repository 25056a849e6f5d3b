// What the passes after instruction selection make of small shaders, and what they say of one that is over a limit.

import { describe, expect, test } from 'vitest';
import { CompileError, compile } from '../../../src/compiler/index.ts';
import { encodeUniforms } from '../../../src/runtime/index.ts';
import { arb } from '../../../src/targets/arb.ts';
import { codeBlocks, filesIn } from '../../package/markdown.ts';
import { linkPair } from '../glsl/support.ts';
import { compareRuns } from './compare-runs.ts';
import { faultsOfWords } from './words.ts';

const VERTEX = `attribute vec4 p, q, r; varying vec4 a, b, c;
  void main() { gl_Position = p; a = p; b = q; c = r; }`;

const fragmentWith = (body) =>
  `#version 120\nuniform vec4 u, v; uniform sampler2D image; varying vec4 a, b, c;\nvoid main() {\n${body}\n}`;
const vertexWith = (body) =>
  `#version 120\nuniform vec4 u, v, w, table[8]; uniform vec3 three; uniform int i; attribute vec4 p, q;\nvoid main() {\n${body}\n}`;
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Compiles, and checks that the result is legal and computes what the source does. */
function finished(target, stage, body) {
  const [vertex, fragment] =
    stage === 'vertex' ? [vertexWith(body), 'void main() { gl_FragColor = vec4(1.0); }'] : [VERTEX, fragmentWith(body)];
  const program = linkPair(fragment, { target, binary: target !== 'tgsi' }, vertex);
  if (program.binary) expect(faultsOfWords(program)).toEqual([]);
  const sources = [
    { source: vertex, stage: 'vertex' },
    { source: fragment, stage: 'fragment' },
  ];
  const { differences, compared } = compareRuns(sources, { target });
  expect(differences).toEqual([]);
  expect(compared).toBeGreaterThan(0);
  return { ...program[stage], reflection: program.reflection };
}

describe('a fragment unit', () => {
  test.each([
    [
      'pairs a scalar with a vector',
      'r300',
      'gl_FragColor = vec4(a.xyz * b.xyz, exp2(a.x));',
      1,
      /rgb +MAD.*\n +alpha EX2/,
    ],
    [
      'moves a scalar into the alpha half',
      'r300',
      'gl_FragColor.xyz = fract(a.xyz) * (a.x * u.y);',
      2,
      /alpha MAD TEMP/,
    ],
    ['presubtracts a difference', 'r300', 'gl_FragColor = (a - b) * c;', 1, /p\.rgb=s1-s0/],
    ['presubtracts a bias', 'r300', 'gl_FragColor.xyz = vec3(dot(a.xyz * 2.0 - 1.0, b.xyz));', 1, /p\.rgb=1-2\*s0/],
    ['waits before a presubtract', 'r300', 'gl_FragColor = max(1.0 - fract(a), b);', 2, / nop\n/],
    ['scales a result', 'r300', 'gl_FragColor = clamp(max(a, b) * 4.0, 0.0, 1.0);', 1, /MAX_SAT\*4/],
    ['splits a swizzle that it lacks', 'r300', 'gl_FragColor = a.xzxw;', 2, /s0\.x_x/],
    ['takes any swizzle', 'r500', 'gl_FragColor = a.yxzw;', 1, /s0\.yxz/],
    [
      'multiplies and adds for a dot product of two lanes',
      'r300',
      'gl_FragColor = vec4(dot(a.xy, b.xy));',
      2,
      /^(?![\s\S]*D2A)/,
    ],
    ['pads a dot product of two lanes', 'r500', 'gl_FragColor = vec4(dot(a.xy, b.xy));', 1, /DP3 .*s0\.xy0/],
    ['scales no derivative', 'r500', 'gl_FragColor = dFdx(a) * 2.0;', 2, /DDX TEMP/],
    ['waits before a derivative', 'r500', 'gl_FragColor = dFdx(a * b);', 2, / nop\n/],
    [
      'writes colour only in its last node',
      'r300',
      'gl_FragColor = vec4(a.xyz * b.xyz, texture2D(image, a.xy * c.xy).w);',
      3,
      /TEX.*\n.*OUT.*\n.*COLOR\[0\]\.xyz/,
    ],
    ['puts a literal in an address', 'r500', 'gl_FragColor = a * 1.75;', 1, /=1\.75/],
    ['multiplies a derivative by -1', 'r500', 'gl_FragColor = dFdx(a);', 1, /DDX COLOR.*s0\.xyz, -111/],
    ['copies before a derivative', 'r500', 'gl_FragColor = dFdy(a.yxwz);', 2, /DDY COLOR.*s0\.xyz/],
    ['writes depth from alpha', 'r300', 'gl_FragColor.xyz = a.xyz; gl_FragDepth = a.x * a.y;', 1, /alpha MAD DEPTH/],
    ['swizzles a texture read', 'r500', 'gl_FragColor = texture2D(image, a.wz);', 2, /TEX.*\.wzww/],
    ['discards on the texture unit', 'r300', 'if (a.x < u.x) discard; gl_FragColor = b;', 3, /NODE\n.*KIL/],
  ])('%s', (_, target, body, slots, pattern) => {
    const { code, stats } = finished(target, 'fragment', body);
    expect(code).toMatch(pattern);
    expect(stats.instructions, code).toBe(slots);
  });

  test('gathers independent texture reads into one node', () => {
    const body = `gl_FragColor = u;\n${lines(8, (index) => `gl_FragColor += texture2D(image, a.xy * ${index + 3}.0);`)}`;
    expect(finished('r300', 'fragment', body).code.match(/NODE/g)).toHaveLength(2);
  });

  test('keeps an input that a loop reads', () => {
    const body = `gl_FragColor = u; for (float x = 0.0; x < 3.0 * abs(u.x); x++) gl_FragColor += fract(a * x) * fract(b + x);`;
    expect(finished('r500', 'fragment', body).code).toContain('BGNLOOP');
  });
});

describe('a vertex unit', () => {
  test.each([
    ['merges scalars', 'gl_Position = vec4(p.x * u.y, p.z * u.x, p.y * u.w, p.w * u.z);', 1],
    ['merges different opcodes', 'gl_Position = vec4(p.x * u.y, p.z + u.x, p.y, 1.0);', 1],
    ['copies a constant once for all its conflicts', 'gl_Position = max(min(u, v), p) * max(u, w);', 5],
    ['merges what reads different scalars', 'gl_Position = vec4(fract(dot(p, u)), fract(dot(p, v)), p.zw);', 4],
    ['copies one of two inputs', 'gl_Position = p * q;', 2],
    ["puts a literal in a uniform's spare lane", 'gl_Position = vec4(p.xyz * three + 0.3, 1.0);', 1],
    ['loads the address once', 'gl_Position = table[i] * p + fract(table[i + 1]);', 3],
  ])('%s', (_, body, count) => {
    const { code, stats } = finished('r300', 'vertex', body);
    expect(stats.instructions, code).toBe(count);
  });

  test('has its literals in the encoded constants, sharing lanes', () => {
    const { stats, reflection } = finished('r300', 'vertex', 'gl_Position = max(p * vec4(3, -3, 7, 0), 7.0) + 9.0;');
    const { bytes } = encodeUniforms(reflection, {}).buffers.find(({ name }) => name === 'vertex');
    expect(stats.constants).toBe(1);
    expect([...new Float32Array(bytes)].sort()).toEqual([0, 3, 7, 9]);
  });
});

describe('TGSI text', () => {
  test('packs scalars that are alive together into one temporary', () => {
    const body = 'gl_Position = vec4(exp2(p.x) * log2(abs(p.y)) + inversesqrt(abs(p.z)));';
    expect(finished('tgsi', 'vertex', body).stats.temporaries).toBe(1);
  });

  test('has the true target on each branch', () => {
    const body = `gl_FragColor = u;
      for (float x = 0.0; x < abs(u.x); x++) { if (a.x > x) gl_FragColor += texture2D(image, b.xy); else discard; }`;
    const instructions = [...finished('tgsi', 'fragment', body).code.matchAll(/^ *\d+: +(\w+).*?(?: :(\d+))?$/gm)];
    const jumps = instructions.filter(([, opcode]) => /^(U?IF|ELSE|...LOOP)$/.test(opcode));
    expect(jumps.length).toBeGreaterThan(2);
    for (const [, opcode, target] of jumps) {
      expect(`${opcode} ${instructions[target][1]}`).toMatch(
        /IF (ELSE|ENDIF)|ELSE ENDIF|BGNLOOP ENDLOOP|ENDLOOP BGNLOOP/,
      );
    }
  });

  test('has exact immediates', () => {
    const source =
      '#version 330\nin vec4 p; void main() { gl_Position = p * vec4(1.0 / 3.0, 1e-40, 1e-20, uintBitsToFloat(0x7f800000u)); }';
    expect(compile(source, { target: 'tgsi', stage: 'vertex' }).code).toContain(
      '{0.33333334, 0x000116c2, 1e-20, 0x7f800000}',
    );
  });
});

describe('a program over a limit', () => {
  const chain = (count, line) => `vec4 x = a;\n${lines(count, line)}\ngl_FragColor = x;`;
  const fewIndirections = {
    ...arb,
    fragment: { ...arb.fragment, limits: { ...arb.fragment.limits, indirections: 4 } },
  };
  const dependent = () => 'x = texture2D(image, x.xy);';

  test.each([
    ['r300', chain(65, () => 'x = x * x + b;'), 'needs 65 arithmetic instructions, and the limit of r300 is 64'],
    ['r300', chain(5, dependent), 'needs 5 texture indirections, and the limit of r300 is 4'],
    [fewIndirections, chain(5, dependent), 'needs 5 texture indirections, and the limit of arb is 4'],
    [
      'r300',
      chain(33, (index) => `x += texture2D(image, a.xy + ${index}.0 * b.xy);`),
      /needs \d+ \w+ instructions, and the limit of r300/,
    ],
    [
      'r300',
      chain(33, (index) => `x = x * x + vec4(${index}.1, ${index}.2, ${index}.3, ${index}.4);`),
      'needs 33 constant registers, and the limit of r300 is 32',
    ],
    ['r500', chain(513, () => 'x = x * x + b;'), 'needs 513 instructions, and the limit of r500 is 512'],
  ])('is refused with the limit and the need (%#)', (target, body, message) => {
    const attempt = () => linkPair(fragmentWith(body), { target }, VERTEX);
    expect(attempt).toThrow(CompileError);
    expect(attempt).toThrow(message);
  });

  test('is refused at the line that passes the limit', () => {
    expect(() => linkPair(fragmentWith(chain(6, dependent)), { target: 'r300' }, VERTEX)).toThrow(/^shader:9:/);
  });

  test('fits when it needs just the limit', () => {
    expect(finished('r300', 'fragment', chain(4, dependent)).code.match(/NODE/g)).toHaveLength(4);
    expect(linkPair(fragmentWith(chain(4, dependent)), { target: fewIndirections }, VERTEX).fragment.code).toContain(
      'TEX',
    );
  });

  test('reads textures later when reading them at once would take too many temporaries', () => {
    const body = chain(140, (index) => `x = x * b + texture2D(image, a.xy + ${index}.25);`);
    expect(finished('r500', 'fragment', body).stats.temporaries).toBeLessThanOrEqual(128);
  });
});

test("the manual's listing is what its shader compiles to", () => {
  const page = 'docs/radeon.md';
  const { code } = compile(filesIn(page)['fog.frag'], { target: 'r300', stage: 'fragment' });
  expect(code).toBe(codeBlocks(page).find(({ language }) => language === 'text').code);
});
