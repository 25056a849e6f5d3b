import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { dispatch } from '../../src/execute/index.ts';
import { build, HEAD, refusal, run } from '../back/wgsl/support.ts';
import { generateKernel, WIDTH } from '../fuzz/kernels.ts';
import { chromiumPath, useBrowser } from '../support/browser.ts';

const GROUPS = 3;
/** The second workgroup loses half its invocations to `ID >= n`, and the third all. */
const N = WIDTH + WIDTH / 2;
const SEEDS = Array.from({ length: Number(process.env.LOWBEAM_KERNELS ?? 12) }, (_, seed) => seed);

const kernel = (text) => `layout(local_size_x = ${WIDTH}) in;
layout(std430, binding = 0) buffer Out { uint given; uint results[]; };
uniform uint n; shared uint parts[${WIDTH}];
#define ID gl_GlobalInvocationID.x
#define LANE gl_LocalInvocationID.x
${text}`;

function execute(text, target) {
  const words = new Uint32Array(1 + GROUPS * WIDTH);
  words[0] = 2;
  dispatch(HEAD + text, { target, workgroups: [GROUPS], uniforms: { n: N }, buffers: { Out: words } });
  return [...words.subarray(1)];
}

const expected = (resultOf) => Array.from({ length: GROUPS * WIDTH }, (_, id) => (id < N ? resultOf(id) : 0));

const SUM = `uint sum(uint x) {
  parts[LANE] = x;
  barrier();
  for (uint reach = 4u; reach > 0u; reach >>= 1) {
    if (LANE < reach && ID + reach < n) parts[LANE] += parts[LANE + reach];
    barrier();
  }
  uint total = parts[0];
  barrier();
  return total;
}\n`;

/** Each has its text, its result for an invocation below `n`, and whether it needs a vote. */
const CASES = {
  'a return before a barrier': [
    'void main() { if (ID >= n) return; parts[LANE] = ID + 1u; barrier(); results[ID] = parts[LANE ^ 1u]; }',
    (id) => (id ^ 1) + 1,
    false,
  ],
  'barriers in a loop of a function': [
    `${SUM}void main() { if (ID >= n) return; results[ID] = sum(ID); }`,
    (id) => (id < WIDTH ? 28 : 38),
    false,
  ],
  'a bound that is computed after the return, and is huge where all have left': [
    `void main() {
      if (ID >= n) return;
      uint turns = n - gl_WorkGroupID.x * ${WIDTH}u;
      for (uint turn = 0u; turn < turns; turn++) { barrier(); results[ID]++; }
    }`,
    (id) => (id < WIDTH ? 12 : 4),
    true,
  ],
  'a bound from storage, and a branch on the counter': [
    `void main() {
      if (ID >= n) return;
      for (uint turn = 0u; turn < given; turn++) { if (turn > 0u) barrier(); results[ID] += 5u; }
    }`,
    () => 10,
    true,
  ],
  'a loop that only returns end': [
    'void main() { if (ID >= n) return; for (;;) { if (results[ID] == ID) return; barrier(); results[ID]++; } }',
    (id) => id,
    true,
  ],
  'a return from a function, whose caller goes on': [
    `uint trade(out uint own) {
      own = 100u;
      if (ID % 4u > 1u) return 50u;
      parts[LANE] = ID;
      barrier();
      own = 200u;
      return parts[LANE ^ 1u];
    }
    void main() { uint own; uint other = trade(own); barrier(); if (ID < n) results[ID] = own + other; }`,
    (id) => (id % 4 > 1 ? 150 : 200 + (id ^ 1)),
    false,
  ],
  'a continue, with an output of a call that the idle must not see': [
    `void wait(out uint x) { barrier(); x = 9u; }
    void main() {
      uint x = 1u;
      for (int turn = 0; turn < 2; turn++) { if (ID % 2u == 0u) continue; wait(x); }
      if (ID < n) results[ID] = x;
    }`,
    (id) => (id % 2 ? 9 : 1),
    false,
  ],
  'a loop that a sum over the workgroup ends': [
    `${SUM}void main() { uint x = 0u; while (sum(ID < n ? x : 16u) < 16u) x++; if (ID < n) results[ID] = x; }`,
    (id) => (id < WIDTH ? 2 : 4),
    false,
  ],
  'a lane of the id in which the workgroup has one invocation': [
    'void main() { if (gl_GlobalInvocationID.y == 0u) barrier(); if (ID < n) results[ID] = 1u; }',
    () => 1,
    false,
  ],
};

describe('invocations that have left still reach each barrier', () => {
  describe.for(Object.entries(CASES))('%s', ([, [text, resultOf, votes]]) => {
    test.for([undefined, 'essl310', 'webgpu'])('in the executor, for %s', (target) => {
      expect(execute(kernel(text), target)).toEqual(expected(resultOf));
    });

    test('with no warning, and a vote only if it is needed', () => {
      const { compute, warnings } = build({ compute: kernel(text) });
      expect([warnings, compute.code.includes('anyInvocation')]).toEqual([[], votes]);
    });
  });

  test('GLSL output has no return before its barrier', () => {
    const [text] = CASES['a return before a barrier'];
    const { code } = compile(HEAD + kernel(text), { stage: 'compute', target: 'essl310' });
    expect(code).not.toContain('return');
    expect(code).toMatch(/^ {2}barrier\(\);/m);
  });

  test.each(SEEDS)('random kernel %i gives the same as GLSL', (seed) => {
    const text = generateKernel(seed);
    expect(execute(text, 'essl310')).toEqual(execute(text));
  });

  describe.skipIf(!chromiumPath)('in Chromium', () => {
    const browsing = useBrowser();
    const job = { uniforms: { n: N }, workgroups: GROUPS };
    const buffers = { Out: { given: 2, 'results[]': new Uint32Array(GROUPS * WIDTH) } };
    const compute = async (text) => (await run(browsing, build({ compute: text }), { ...job, buffers }))['results[]'];

    test.for(Object.entries(CASES))('%s', async ([, [text, resultOf]]) => {
      expect(await compute(kernel(text))).toEqual(expected(resultOf));
    });

    test.each(SEEDS)('random kernel %i', async (seed) => {
      const text = generateKernel(seed);
      expect(await compute(text)).toEqual(execute(text));
    });
  });
});

describe('a barrier that only some invocations reach', () => {
  test.each([
    ['a loop', 'void main() {\nfor (uint i = ID; i < n; i += 4u) barrier();\nresults[ID] = 1u; }'],
    ['a branch', 'void main() { results[ID] = 1u;\nif (ID < n) { barrier(); results[ID] = 2u; } }'],
  ])('is mended with a warning in %s that they skip like a jump', (what, text) => {
    const { warnings } = build({ compute: kernel(text) });
    expect(warnings).toMatchObject([{ line: 9, message: expect.stringContaining(`in this ${what.slice(2)}`) }]);
  });

  describe.each([
    ['both sides of a branch', 'if (ID < n) barrier(); else barrier();'],
    ['a branch that the others go past', 'if (ID < n) barrier(); results[ID] = 1u;'],
    ['a branch that returns before another barrier', 'if (ID >= n) { barrier(); return; } barrier();'],
    ['a switch', 'switch (ID) { case 0u: barrier(); }'],
    ['a branch on an atomic', 'if (atomicAdd(given, 1u) == 0u) barrier(); results[ID] = 1u;'],
  ])('in %s', (_, statements) => {
    const compute = kernel(`void main() {\n${statements} }`);

    test('is an error on WebGPU', () => {
      expect(refusal({ compute })).toMatch(/^7: this condition can differ between invocations/);
    });

    test('is a warning on GLSL targets', () => {
      const { warnings } = compile(HEAD + compute, { stage: 'compute', target: 'essl310' });
      expect(warnings).toMatchObject([{ line: 9, message: expect.stringContaining('can differ') }]);
    });
  });
});
