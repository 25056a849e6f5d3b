// The elementary functions of fast doubles, in real pairs of floats.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PAIR_CONSTANTS_FILE, pairConstantsFile } from '../../../scripts/maths/pair-constants.ts';
import { compile } from '../../../src/compiler/index.ts';
import { draw, linkPair } from '../../back/glsl/support.ts';
import { build, COVER, run } from '../../back/wgsl/support.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { fewestBits, functionOnPairs, hostFunction, nearestPair, pairArguments } from './measure-pairs.ts';
import { FUNCTIONS } from './samples.ts';

test('the constants are those that the script derives', () => {
  expect(readFileSync(PAIR_CONSTANTS_FILE, 'utf8')).toBe(pairConstantsFile());
});

test.for(FUNCTIONS)('%s keeps 40 bits, on a driver that regroups arithmetic too', (name) => {
  expect(fewestBits(name, 300, 'webgl2', true)).toBeGreaterThan(40);
  expect(fewestBits(name, 60, 'webgl1')).toBeGreaterThan(40);
});

const SPECIAL = [0, 1, -1, 2, -2, -3, 0.5, -0.5, Infinity, -Infinity, Number.NaN];

/** As a float, with either zero. */
const roughly = (x) => Math.fround(x) + 0;

test.for(FUNCTIONS)("%s has C's special values", (name) => {
  const isBinary = name === 'pow' || name === 'atan2';
  const calls = SPECIAL.flatMap((x) => (isBinary ? SPECIAL.map((y) => [x, y]) : [[x]]));
  // JavaScript makes these powers NaN, and C makes them 1.
  const isOne = (x, y) => name === 'pow' && (x === 1 || (x === -1 && Math.abs(y) === Infinity));
  const { results } = functionOnPairs(name);
  expect(results(calls).map((result, index) => [...calls[index], roughly(result)])).toEqual(
    calls.map(([x, ...rest]) => [x, ...rest, isOne(x, ...rest) ? 1 : roughly(hostFunction(name)(x, ...rest))]),
  );
});

test.for([
  ['cos', [0], 1],
  ['exp', [0], 1],
  ['exp', [1000], Infinity],
  ['exp', [-1000], 0],
  ['exp2', [-20], 2 ** -20],
  ['log2', [4096], 12],
  ['pow', [-2, 11], -2048],
  ['tanh', [-500], -1],
])('%s of %s is exactly %s', ([name, operands, result]) => {
  expect(functionOnPairs(name).results([operands])).toEqual([result]);
});

test('a large angle loses its bits slowly, and a huge one has a sine within bounds', () => {
  const [seconds, huge] = functionOnPairs('sin').results([[1_700_000_000.25], [1e30]]);
  expect(Math.abs(seconds - Math.sin(1_700_000_000.25))).toBeLessThan(2 ** -38);
  expect(Math.abs(huge)).toBeLessThanOrEqual(1);
});

test.for([
  ['asinh', [-3e38]],
  ['acosh', [3e38]],
  ['log', [3e38]],
  ['log', [2e-38]],
  ['exp', [88.5]],
  ['exp', [-87]],
  ['atan', [1e36]],
  ['sin', [1e-30]],
  ['pow', [1e-30, -1.25]],
])("outside its domain, %s of %s has about a float's bits", ([name, given]) => {
  const operands = given.map(nearestPair);
  const [result] = functionOnPairs(name).results([operands]);
  expect(Math.abs(result / hostFunction(name)(...operands) - 1)).toBeLessThan(2 ** -18);
});

test.for([
  ['webgl2', 'fast', 'sin-on-pairs'],
  ['webgl2', 'exact', 'sin-in-fixed-point'],
  ['tgsi', 'fast', 'sin-in-fixed-point'],
])('%s with %s doubles takes %s', ([target, doubles, rule]) => {
  const source = `#version 400
    #extension GL_LOWBEAM_wide_math : require
    uniform double x; out vec4 color; void main() { color = vec4(sin(x)); }`;
  const { lowerings } = compile(source, { target, doubles, stage: 'fragment' });
  expect(lowerings).toContainEqual(expect.objectContaining({ rule }));
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  const browsing = useBrowser();
  // Between them they use every kernel. Each counts its right results in one channel.
  const NAMES = ['tan', 'acos', 'pow', 'tanh'];
  const COUNT = 16;
  const calls = NAMES.map((name) => pairArguments(name, COUNT));
  const jobs = calls.flatMap((some, index) => some.flatMap(([x, y = 0]) => [x, y, hostFunction(NAMES[index])(x, y)]));
  // WebGL 1 cannot read the words of a double uniform.
  const uniforms = { heads: jobs.map(Math.fround), tails: jobs.map((value) => value - Math.fround(value)) };
  const check = (name, index) => `job = dvec3(heads[${index * COUNT} + i]) + tails[${index * COUNT} + i];
    if (abs(${name}(job.x${name === 'pow' ? ', job.y' : ''}) / job.z - 1.0lf) < exp2(-40.0)) right[${index}] += 1.0;`;
  const fragment = `#extension GL_LOWBEAM_wide_math : require
    uniform vec3 heads[${jobs.length / 3}], tails[${jobs.length / 3}];
    out vec4 color;
    void main() {
      vec4 right = vec4(0.0);
      for (int i = 0; i < ${COUNT}; i++) { dvec3 ${NAMES.map(check).join('\n')} }
      color = right / 255.0;
    }`;
  const allRight = NAMES.map(() => COUNT);

  test('webgl2 keeps 40 bits', async () => {
    const program = linkPair(`#version 400\n${fragment}`, { target: 'webgl2', doubles: 'fast' });
    expect(await draw(browsing.page, 'webgl2', program, uniforms)).toEqual(allRight);
  });

  // SwiftShader takes minutes over this much of WebGL 1's arithmetic inside a loop.
  test.for([0, 7, 15])('webgl1 keeps 40 bits, for argument %i', async (turn) => {
    const once = fragment.replace(/for \(.*?\) \{/, `{ const int i = ${turn};`);
    const program = linkPair(`#version 400\n${once}`, { target: 'webgl1', doubles: 'fast' });
    expect(await draw(browsing.page, 'webgl1', program, uniforms)).toEqual([1, 1, 1, 1]);
  });

  test('webgpu keeps 40 bits', async () => {
    const program = build({ vertex: COVER, fragment }, { doubles: 'fast' });
    const { pixels } = await run(browsing, program, { uniforms, size: 1 });
    expect(pixels[0][0].map((share) => Math.round(255 * share))).toEqual(allRight);
  });
});
