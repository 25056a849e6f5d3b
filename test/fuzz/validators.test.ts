// The executor never sees WGSL text, and reads GLSL with lowbeam's own front end. These programs share neither.

import { describe, expect, test } from 'vitest';
import { compile, link } from '../../src/compiler/index.ts';
import { parseShaderTest } from '../../src/execute/shader-test/parse.ts';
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

  test('accepts an infinity and a NaN in the initializer of a global', () => {
    const source = `#version 130
      uniform int i; const float edges[2] = float[](1.0 / 0.0, 0.0 / 0.0); float far = -1.0 / 0.0;
      void main() { far += edges[i]; gl_FragColor = vec4(far); }`;
    const { code } = compile(source, { target: 'essl310', stage: 'fragment' });
    expect(runOnFiles(glslang, { 'a.frag': code })).toMatchObject({ status: 0 });
  });
});
