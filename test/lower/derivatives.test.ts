import { expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';

const warningsFor = (name, target) =>
  compile(`#version 450\nin float v; out vec4 color;\nvoid main() { color = vec4(${name}(v)); }`, {
    stage: 'fragment',
    target,
  }).warnings;

const FINE = ['dFdxFine', 'dFdyFine', 'fwidthFine'];

test.each(['webgl2', 'webgl1', 'glsl330', 'essl310', 'r500'])(
  '%s warns that a fine derivative may be coarse',
  (target) => {
    for (const name of FINE) {
      expect(warningsFor(name, target)).toMatchObject([
        { line: 3, message: expect.stringContaining('fine derivatives') },
      ]);
    }
    for (const name of ['dFdx', 'dFdxCoarse', 'fwidthCoarse']) expect(warningsFor(name, target)).toEqual([]);
  },
);

test.each(['webgpu', 'tgsi'])('%s has fine derivatives', (target) => {
  for (const name of FINE) expect(warningsFor(name, target)).toEqual([]);
});
