// Inlining, unrolling, flattening, the algebra and instruction selection must leave every picture as it was.

import { describe, expect, test } from 'vitest';
import { render } from '../../src/execute/index.ts';
import { targets } from '../../src/targets/index.ts';
import { randomShader, uniforms } from './random-shaders.ts';

const SEEDS = Number(process.env.LOWBEAM_SEEDS ?? 10);
const picture = { width: 4, height: 4, uniforms };

describe.each(targets.filter(({ output }) => output === 'registers'))('$name', (profile) => {
  // The shaders are longer than the smaller chips can hold.
  const { loopTurns } = profile.fragment.limits;
  const target = { ...profile, fragment: { ...profile.fragment, limits: { loopTurns } } };
  const first = targets.indexOf(profile) * 1000;

  test.each(Array.from({ length: SEEDS }, (_, index) => first + index))(
    'seed %i draws the same before and after',
    (seed) => {
      const source = randomShader(seed, profile.fragment.control.loops === 'any');
      expect([...render(source, { ...picture, target }).data], source).toEqual([...render(source, picture).data]);
    },
    30_000,
  );
});

test('the random pictures vary from pixel to pixel', () => {
  const colors = (seed) => new Set(new Uint32Array(render(randomShader(seed, true), picture).data.buffer)).size;
  expect([0, 1, 2, 3, 4, 5, 6, 7].filter((seed) => colors(seed) > 3).length).toBeGreaterThan(4);
});
