// The executor never sees WGSL text, and reads GLSL with lowbeam's own front end. These programs share neither.

import { describe, expect, test } from 'vitest';
import { parseShaderTest } from '../../src/execute/shader-test/parse.ts';
import { link } from '../../src/index.ts';
import { runOnFiles } from '../back/glsl/support.ts';
import { validateWithNaga } from '../back/wgsl/support.ts';
import { findProgram } from '../support/programs.ts';
import { generate } from './programs/generate.ts';
import { times } from './random.ts';

const glslang = findProgram('glslangValidator');

const compiled = (target) =>
  times(8, (seed) => generate(seed, seed % 2 ? 'small' : 'wide') ?? [])
    .flat()
    .map(({ text }) => link(parseShaderTest(text).sources, { target }));

test('naga accepts the WGSL of generated programs', () => {
  const codes = compiled('webgpu').flatMap(({ vertex, fragment }) => [vertex.code, fragment.code]);
  expect(codes.length).toBeGreaterThan(8);
  for (const code of codes) validateWithNaga(code);
});

describe.skipIf(!glslang)('glslangValidator', () => {
  test.each(['glsl330', 'essl310'])('accepts the %s of generated programs', (target) => {
    const files = compiled(target).flatMap(({ vertex, fragment }, index) => [
      [`${index}.vert`, vertex.code],
      [`${index}.frag`, fragment.code],
    ]);
    expect(runOnFiles(glslang, Object.fromEntries(files))).toMatchObject({ status: 0 });
  });
});
