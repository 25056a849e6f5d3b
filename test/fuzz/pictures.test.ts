// Random programs in GLSL and in WGSL, drawn in Chromium and on the executor's Radeons.

import { describe, expect, test } from 'vitest';
import { chromiumPath, useBrowser } from '../support/browser.ts';
import { isFault } from './compare.ts';
import { generatePicture, LEVELS } from './pictures/generate.ts';
import { canRun, outcomeOf, reducePicture } from './pictures/run.ts';
import { times } from './random.ts';

const COUNT = 20;

const RUNS = Object.entries(LEVELS).flatMap(([level, { targets }]) =>
  targets.flatMap((target) => ['glsl', 'wgsl'].map((language) => ({ level, target, language }))),
);

describe.skipIf(!chromiumPath)('generated pictures', () => {
  const browsing = useBrowser();

  test.for(RUNS)(
    '$level programs in $language draw what they should on $target',
    async ({ level, target, language }) => {
      const pictures = times(2 * COUNT, (seed) => generatePicture(seed, level)).filter((each) =>
        canRun(each, language, target),
      );
      const outcomes = [];
      for (const picture of pictures.slice(0, COUNT))
        outcomes.push(await outcomeOf(browsing.page, picture, language, target));
      expect(outcomes.filter(isFault)).toEqual([]);
      expect(outcomes.filter((outcome) => outcome === 'passed').length).toBeGreaterThanOrEqual(0.95 * COUNT);
    },
  );

  test('a wrong picture is seen, and its program is reduced', async () => {
    const fails = async (picture) =>
      isFault(
        await outcomeOf(browsing.page, { ...picture, wgsl: picture.wgsl.replaceAll('min(', 'max(') }, 'wgsl', 'webgl2'),
      );
    const pictures = times(COUNT, (seed) => generatePicture(seed, 'floats'));
    let found = pictures.shift();
    while (!(await fails(found))) found = pictures.shift();
    const reduced = await reducePicture(found, fails);
    expect(reduced.wgsl).toContain('min(');
    expect(reduced.wgsl.length).toBeLessThan(found.wgsl.length);
  });
});
