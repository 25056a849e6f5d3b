// What each target makes of each operation that it lacks, held to what the rows of that chain promise together.

import { expect, test } from 'vitest';
import { targets } from '../../src/targets/index.ts';
import { checkChain, loweredSteps, settingsOf, signatureOf } from './checker/chains.ts';
import { checkNarrowChain } from './checker/narrow-chains.ts';

const seen = new Set<string>();

test.for(targets.flatMap(settingsOf).map((setting) => [setting.name, setting] as const))('%s', ([, setting]) => {
  const steps = loweredSteps(setting);
  expect(steps.length).toBeGreaterThan(0);
  const faults = steps.flatMap((step) => {
    const signature = signatureOf(setting, step);
    if (seen.has(signature)) return [];
    seen.add(signature);
    return checkChain(setting, step) ?? [];
  });
  expect(faults).toEqual([]);
});

const narrowSettings = targets
  .flatMap(settingsOf)
  .filter(({ plan, options }) => plan.capabilities.machine.floatFormat && options.doubles !== 'fast');

test.for(narrowSettings.map((setting) => [setting.name, setting] as const))('%s in its own floats', ([, setting]) => {
  const results = loweredSteps(setting).map((step) => checkNarrowChain(setting, step));
  expect(results.flatMap(({ fault }) => fault ?? [])).toEqual([]);
  expect(results.filter(({ checked }) => checked > 0).length).toBeGreaterThan(0.9 * results.length);
});
