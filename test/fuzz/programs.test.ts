import { expect, test } from 'vitest';
import { isFault, optionsFor, outcomeOf, shrinkProgram } from './compare.ts';
import { generate, LEVELS } from './programs/generate.ts';
import { times } from './random.ts';

const COUNTS = { tiny: 20, small: 6, medium: 4, bits: 3, wide: 4 };

const RUNS = Object.entries(COUNTS).flatMap(([level, count]) =>
  [undefined, ...LEVELS[level].targets].map((target) => ({ level, count, target })),
);

test.each(RUNS)('$level programs give the generator’s values on $target', ({ level, count, target }) => {
  const programs = times(3 * count, (seed) => generate(seed, level) ?? []).flat();
  const outcomes = programs.slice(0, count).map(({ text }, seed) => outcomeOf(text, optionsFor(seed, target)));
  expect([...outcomes.entries()].filter(([, outcome]) => isFault(outcome))).toEqual([]);
  expect(outcomes.filter((outcome) => outcome === 'passed').length).toBeGreaterThanOrEqual(0.95 * count);
});

test('a wrong result is seen, and its program is shrunk', async () => {
  const fails = (text) => isFault(outcomeOf(text.replaceAll('+=', '-=')));
  const { text } = generate(1, 'tiny');
  expect(fails(text)).toBe(true);
  expect((await shrinkProgram(1, 'tiny', fails)).length).toBeLessThan(text.length);
});
