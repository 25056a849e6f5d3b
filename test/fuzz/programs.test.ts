import { expect, test } from 'vitest';
import { isFault, optionsFor, outcomeOf, shrinkProgram } from './compare.ts';
import { generate } from './programs/generate.ts';
import { times } from './random.ts';

const MODERN = ['webgl2', 'webgpu', 'glsl330', 'essl310', 'tgsi'];

const RUNS = [
  ['tiny', 16, ['webgl1', 'arb', 'r300', 'r500']],
  ['small', 6, ['webgl1', 'r500', 'tgsi']],
  ['medium', 4, ['webgl1', 'webgl2']],
  ['bits', 3, MODERN],
  ['wide', 4, MODERN],
].flatMap(([level, count, targets]) => [undefined, ...targets].map((target) => ({ level, count, target })));

test.each(RUNS)('$level programs give the generator’s values on $target', ({ level, count, target }) => {
  const programs = times(count, (seed) => generate(seed, level));
  const outcomes = programs.map((made, seed) => made && outcomeOf(made.text, optionsFor(seed, target)));
  expect([...outcomes.entries()].filter(([, outcome]) => outcome && isFault(outcome))).toEqual([]);
  expect(outcomes.filter((outcome) => outcome === 'passed').length).toBeGreaterThanOrEqual(count / 2);
});

test('a wrong result is seen, and its program is shrunk', () => {
  const fails = (text) => isFault(outcomeOf(text.replaceAll('+=', '-=')));
  const { text } = generate(1, 'tiny');
  expect(fails(text)).toBe(true);
  expect(shrinkProgram(1, 'tiny', fails).length).toBeLessThan(text.length);
});
