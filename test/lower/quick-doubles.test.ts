// The quicker forms of exact doubles are chosen where they are right, and only there.

import { describe, expect, test } from 'vitest';
import { unrollLaneLoops } from '../../src/back/source/unroll-lane-loops.ts';
import { linkSources, startCompilation } from '../../src/compiler/build-program.ts';
import { everything } from '../../src/compiler/everything.ts';
import { compile } from '../../src/compiler/index.ts';
import { runStage } from '../../src/execute/run.ts';
import { summaryOf } from '../../src/ir/summary.ts';
import { legalise } from '../../src/lower/legalise.ts';

const shader = (body) => `#version 400
  uniform dvec3 start; uniform int turns; out uvec2 bits;
  double count = 1.0;
  double next() { return ++count; }
  void main() { dvec3 v = start; double r = v.z; int i = turns & 1; ${body}; bits = unpackDouble2x32(r); }`;

const options = { target: 'webgl2', stage: 'fragment' };
const uniforms = { start: [0.3, -0.7, 1.1], turns: 3 };

function modulesOf(body) {
  const [source] = linkSources(everything, [{ source: shader(body), stage: 'fragment' }], options);
  return [source, legalise(source, startCompilation(everything, options))];
}

const resultOf = (module) => runStage(module, { uniforms }).outputs;

describe('a value that is taken twice', () => {
  test.for([
    ['r = v.x * v.x', 'squareDouble'],
    ['r = (v[i] - r) * (v[i] - r)', 'squareDouble'],
    ['v *= v; r = v.y', 'squareDouble'],
    ['r = length(v)', 'squareDouble'],
    ['r += r', 'twiceDouble'],
    ['r = 2.0 * r', 'twiceDouble'],
    ['r = v.x * v.y', 'multiplyDoubles'],
    ['r = v[i] * v[i + 1]', 'multiplyDoubles'],
    ['r = r * ++r', 'multiplyDoubles'],
    ['r = next() * next()', 'multiplyDoubles'],
    ['r = count * (next(), count)', 'multiplyDoubles'],
  ])('%s calls %s', ([body, routine]) => {
    const [source, legal] = modulesOf(body);
    const special = ['squareDouble', 'twiceDouble', 'multiplyDoubles'];
    expect(legal.procedures.map(({ name }) => name).filter((name) => special.includes(name))).toEqual([routine]);
    expect(resultOf(legal)).toEqual(resultOf(source));
  });
});

describe('loops over lanes', () => {
  const inLoop = (body) => `for (int turn = 0; turn < turns; turn++) { ${body}; } r += v.x`;

  test.for(['v = v * v + start', 'r = dot(v.xy, start.zy) + r', 'v.xy = dmat2(start, r) * v.xy'])(
    'are written out inside a loop of the shader: %s',
    (body) => {
      const [source, legal] = modulesOf(inLoop(body));
      const unrolled = unrollLaneLoops(legal);
      expect(summaryOf(unrolled).loops.length).toBeLessThan(summaryOf(legal).loops.length);
      expect(resultOf(unrolled)).toEqual(resultOf(source));
    },
  );

  test.for([
    ['outside such a loop', 'v = v * v + start; r = v.x'],
    ['in a large shader', inLoop('v = v * start + v; '.repeat(8))],
  ])('stay %s', ([, body]) => {
    const [, legal] = modulesOf(body);
    expect(unrollLaneLoops(legal)).toBe(legal);
  });

  test.for(['webgl2', 'webgpu'])('are gone from the output for %s', (target) => {
    const { code } = compile(shader(inLoop('v *= start')), { ...options, target });
    expect(code.match(/= multiplyDoubles\(/g)).toHaveLength(3);
  });
});
