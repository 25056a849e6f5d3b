import { describe, expect, test } from 'vitest';
import { CompileError, check, link } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { limits } from '../../src/ir/limits.ts';
import { faultOf, TARGETS } from './mutate.ts';
import { DEEP, doublingConstants, fragment, HUGE, LONG } from './shapes.ts';

const ONE_OF_EACH_BACK_END = ['webgl1', 'webgpu', 'r500'];

function refusal(sources, target) {
  try {
    link(sources, { target });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { line, message } = error.diagnostics.find(({ severity }) => severity === 'error');
    return `${line}: ${message}`;
  }
  return 'accepted';
}

describe('a shader that grows in one direction compiles, or gets a located error', () => {
  test.each([
    ...Object.entries(LONG).map(([name, make]) => [name, 100, make]),
    ...Object.entries(DEEP).flatMap(([name, make]) => [6, 2000].map((size) => [name, size, make])),
    ...Object.entries(HUGE).map(([name, make]) => [name, 1_000_000, make]),
  ])('%s of %i', (_, size, make) => {
    expect(faultOf({ sources: make(size) }, ONE_OF_EACH_BACK_END)).toBeUndefined();
  });
});

describe.each(TARGETS)('%s', (target) => {
  test.each([
    ['an exponential tree of calls', DEEP.callTree(40), `the limit of ${limits.inlinedOperations} operations`],
    ['a long chain of calls', DEEP.callChain(500), 'calls and blocks nest past the limit'],
    ['a huge uniform array', HUGE.unusedUniformArray(50_000), `the limit of ${limits.interfaceLeaves} values`],
    ['thousands of varyings', LONG.varyings(limits.ports + 1), `the limit of ${limits.ports} inputs and outputs`],
    ['more samplers than it has', HUGE.samplerArray(40), 'sampler'],
  ])('refuses %s', (_, sources, message) => {
    expect(refusal(sources, target)).toMatch(new RegExp(`^([2-9]|\\d\\d+): .*${message}`));
  });
});

test.each(['webgl2', 'webgl1', 'webgpu', 'tgsi', 'arb', 'r300', 'r500'])('%s refuses a huge local array', (target) => {
  expect(refusal(HUGE.localArray(100_000), target)).toMatch(/^7: .* allows a variable \d+ scalars or vectors, and 'a'/);
});

test.each(['webgl2', 'webgpu'])('%s refuses a uniform block that no device can bind', (target) => {
  expect(refusal(HUGE.blockArray(4000), target)).toBe('accepted');
  expect(refusal(HUGE.blockArray(4097), target)).toMatch(/^4: .*65536/);
});

test('comparing a large constant again and again passes the limit on the work of a pass', () => {
  const sources = fragment(doublingConstants(18), 'x += float(c18 == c18);'.repeat(100));
  expect(refusal(sources, 'webgl2')).toMatch(`7: compiling this takes more than the limit of ${limits.passWork} steps`);
});

test('a shader far too long for a chip is refused with the limit and the need', () => {
  expect(refusal(DEEP.callTree(15), 'r300')).toMatch(/needs over \d+ operations, and the limit of r300 is 64/);
});

test('`check` finds recursion without a target or a main', () => {
  const source = 'float g(float x);\nfloat undefined();\nfloat f(float x) { return g(x) + undefined(); }\n';
  expect(check(source)).toEqual([]);
  expect(check(`${source}float g(float x) { return f(x); }`)).toMatchObject([
    { message: expect.stringContaining('cannot recurse') },
  ]);
});

test('recursion is still a link error to a shader test', () => {
  const text = '[fragment shader]\nvoid f() { f(); }\nvoid main() { f(); }\n[test]\nlink error';
  expect(runShaderTest(text)).toEqual({ outcome: 'pass' });
});
