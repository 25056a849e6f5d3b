// A target profile that a user stored with the release opens whole, and keeps its meaning.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/compiler/index.ts';
import { runShaderTest } from '../../src/execute/index.ts';
import { readStored } from './stored.ts';

const passedCases = readStored('passed-cases');

const fragment = (profile: string, source: string) =>
  compile(source, { stage: 'fragment', target: readStored(`profiles/${profile}`) });

test.for(Object.keys(passedCases))('with the stored %s, every case that passed still does', (profile) => {
  const target = readStored(`profiles/${profile}`);
  const results = passedCases[profile].map((name) => ({
    name,
    ...runShaderTest(readFileSync(`test/cases/${name}`, 'utf8'), { target }),
  }));
  expect(results.length).toBeGreaterThan(10);
  expect(results.filter(({ outcome }) => outcome !== 'pass')).toEqual([]);
  expect(target).toEqual(readStored(`profiles/${profile}`));
});

test.for([
  ['webgl2', /^#version 300 es\n/],
  ['webgl1', /^#version 100\n/],
  ['glsl330', /^#version 330\n/],
  ['essl310', /^#version 310 es\n/],
  ['webgpu', /@fragment/],
  ['tgsi', /^FRAG\n/],
  ['arb', /^!!ARBfp1.0\n/],
])('the stored %s gives its own language', ([profile, start]) => {
  expect(fragment(profile, 'void main() { gl_FragColor = vec4(0.5); }').code).toMatch(start);
});

describe("a user's edit still counts", () => {
  const painting = (declarations: string, color: string): string =>
    `#version 130\n${declarations}\nvoid main() { gl_FragColor = ${color}; }`;

  test('an operation that was taken out is lowered', () => {
    const source = painting('uniform vec4 a, b, c;', 'mix(a, b, c)');
    expect(fragment('webgl2', source).code).toContain('mix(');
    expect(fragment('old-phone', source).code).not.toContain('mix(');
  });

  test('a feature that was taken out is refused', () => {
    const source = painting('uniform sampler3D fog;', 'texture(fog, vec3(0.5))');
    expect(fragment('webgl2', source).code).toContain('sampler3D');
    expect(() => fragment('old-phone', source)).toThrow(/old-phone.*3D/);
  });

  test('a lower limit holds', () => {
    const samplers = painting('uniform sampler2D a, b, c; in vec2 p;', 'texture(a, p) + texture(b, p) + texture(c, p)');
    expect(fragment('webgl2', samplers).warnings).toEqual([]);
    expect(() => fragment('old-phone', samplers)).toThrow(/old-phone has 2/);
    const long = painting('uniform vec4 a, b;', `${'fract(a * '.repeat(60)}b${' + b)'.repeat(60)}`);
    expect(fragment('r500', long).stats.instructions).toBeGreaterThan(100);
    expect(() => fragment('small-chip', long)).toThrow(/small-chip.*100/);
  });

  test('loops are counted where the profile says so', () => {
    const sum = 'uniform int n; float sum() { float x = 0.5; for (int i = 0; i < n; i++) x *= x; return x; }';
    expect(fragment('webgl2', painting(sum, 'vec4(sum())')).warnings).toEqual([]);
    expect(fragment('old-phone', painting(sum, 'vec4(sum())')).warnings[0].message).toMatch(/constant bound/);
  });

  test('variables are zeroed for a driver that does not do it', () => {
    const source = painting('uniform bool b; float pick() { float x; if (b) x = 2.0; return x; }', 'vec4(pick())');
    expect(fragment('webgl2', source).code).toContain('float x;');
    expect(fragment('old-phone', source).code).toContain('float x = 0.0;');
  });
});
