import { describe, expect, test } from 'vitest';
import { check } from '../../src/compiler/index.ts';
import { limits } from '../../src/ir/limits.ts';
import { faultOf, readSamples } from './mutate.ts';
import { DEEP_WGSL, HUGE_WGSL, LONG_WGSL } from './wgsl-shapes.ts';

const errorsOf = (source) =>
  check(source, { language: 'wgsl' })
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

describe('WGSL that grows in one direction compiles, or gets a located error', () => {
  test.each([
    ...Object.entries(LONG_WGSL).map(([name, make]) => [name, 40, make]),
    ...Object.entries(DEEP_WGSL).flatMap(([name, make]) => [6, 2000].map((size) => [name, size, make])),
    ...Object.entries(HUGE_WGSL).map(([name, make]) => [name, 2_000_000, make]),
  ])('%s of %i', (_, size, make) => {
    const sources = [{ source: make(size), language: 'wgsl', stage: 'fragment', entryPoint: 'main' }];
    expect(faultOf({ sources }, ['webgpu', 'webgl2'])).toBeUndefined();
  });
});

test.each(Object.keys(DEEP_WGSL))('%s is valid while it is shallow', (name) => {
  expect(errorsOf(DEEP_WGSL[name](6))).toEqual([]);
});

test.each(['sum', 'conjunction', 'elseIfs', 'constants', 'aliases', 'pointers', 'comments'])(
  'a long run of %s needs no stack',
  (name) => {
    expect(errorsOf(LONG_WGSL[name](10_000))).toEqual([]);
  },
);

test.each([
  ['nesting', () => DEEP_WGSL.blocks(limits.nesting + 1), `nests deeper than the limit of ${limits.nesting}`],
  ['characters', () => ' '.repeat(limits.sourceLength + 1), `the limit of ${limits.sourceLength} characters`],
  ['tokens', () => ';'.repeat(limits.tokens + 1), `more tokens than the limit of ${limits.tokens}`],
  ['formulas', () => LONG_WGSL.overrideSum(limits.nesting + 1), `the limit of ${limits.nesting} levels`],
  ['filters', () => LONG_WGSL.filters(limits.diagnosticFilters + 1), 'more diagnostic filters'],
  ['uniformity', () => LONG_WGSL.variablesAndBranches(2000), 'checking uniformity takes more than the limit'],
])('the limit on %s', (_, make, message) => {
  expect(errorsOf(make())).toEqual([expect.stringContaining(message)]);
});

test('the samples for mutation are valid before they are damaged', () => {
  const samples = readSamples(['test/fuzz/samples']);
  expect(samples.map(([{ source }]) => errorsOf(source))).toEqual([[], []]);
});
