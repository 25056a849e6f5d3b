// The reader accepts what Chromium accepts, and refuses what it refuses.

import { describe, expect, test } from 'vitest';
import { check } from '../../../src/compiler/index.ts';
import { times } from '../../fuzz/random.ts';
import { generateFlows } from '../../fuzz/wgsl-flows.ts';
import { chromiumPath, useBrowser } from '../../support/browser.ts';
import { CHECKER_CASES } from './checker-cases.ts';
import { SYNTAX_CASES } from './syntax-cases.ts';
import { VALIDATION_CASES } from './validation-cases.ts';

const isValid = (source) => check(source, { language: 'wgsl' }).every(({ severity }) => severity !== 'error');

describe.skipIf(!chromiumPath)('verdicts', () => {
  const browsing = useBrowser();

  /** Gives `undefined` for a source that needs subgroups, if this browser cannot judge them by their own scope. */
  const askChromium = (sources) =>
    browsing.page.evaluate(async (sources) => {
      const adapter = await navigator.gpu.requestAdapter();
      const hasSubgroups =
        adapter.features.has('subgroups') && navigator.gpu.wgslLanguageFeatures.has('subgroup_uniformity');
      const device = await adapter.requestDevice({ requiredFeatures: hasSubgroups ? ['subgroups'] : [] });
      const judge = async (code) => {
        if (code.includes('enable subgroups') && !hasSubgroups) return undefined;
        device.pushErrorScope('validation');
        device.createShaderModule({ code });
        return !(await device.popErrorScope());
      };
      return Promise.all(sources.map(judge));
    }, sources);

  const disputed = (sources, verdicts) => sources.filter((source, index) => verdicts[index] === !isValid(source));

  test('on the written cases', async () => {
    const sources = Object.values({ ...SYNTAX_CASES, ...VALIDATION_CASES, ...CHECKER_CASES }).flatMap((rows) =>
      rows.map(([source]) => source),
    );
    expect(disputed(sources, await askChromium(sources))).toEqual([]);
  });

  test('on generated control flow', async () => {
    const sources = times(300, generateFlows);
    const verdicts = await askChromium(sources);
    for (const verdict of [true, false]) expect(verdicts.filter((each) => each === verdict).length).toBeGreaterThan(50);
    expect(disputed(sources, verdicts)).toEqual([]);
  });
});
