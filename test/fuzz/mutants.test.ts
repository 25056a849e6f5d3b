import { expect, test } from 'vitest';
import { parseShaderTest } from '../../src/execute/shader-test/parse.ts';
import { faultOf, mutate, readSamples, SAMPLE_FOLDERS, shrinkMutant, TARGETS } from './mutate.ts';
import { generate } from './programs/generate.ts';
import { times } from './random.ts';

const generated = times(10, (seed) => generate(seed, 'tiny') ?? []).flat();
const samples = [...readSamples(SAMPLE_FOLDERS), ...generated.map(({ text }) => parseShaderTest(text).sources)];

test.each([
  ['GLSL', /void main/],
  ['TGSI', /^(VERT|FRAG)/],
  ['ARB assembly', /!!ARB/],
  ['WGSL', /@(fragment|compute)\b/],
])('damaged %s throws nothing but CompileError', (_, pattern) => {
  const own = samples.filter((sources) => sources.some(({ source }) => pattern.test(source)));
  for (let seed = 0; seed < 200; seed++) {
    const targets = TARGETS.filter((_, index) => index % 3 === seed % 3);
    expect(faultOf(mutate(seed, own), targets), `seed ${seed}`).toBeUndefined();
  }
});

test('another exception is a fault, and its input is shrunk', async () => {
  const include = () => {
    throw new TypeError('planted');
  };
  const source = 'uniform float unused;\n#include "a"\nvoid main() {}\n';
  const mutant = { sources: [{ source, stage: 'fragment' }], options: { include } };
  expect(faultOf(mutant)).toContain('planted');
  expect((await shrinkMutant(mutant)).sources[0].source.replace(/\s/g, '')).toBe('#include"a"');
});
