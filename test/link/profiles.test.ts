import { expect, test } from 'vitest';
import { compile, profileOf } from '../../src/compiler/index.ts';
import { targets } from '../../src/targets/index.ts';

const SOURCE = '#version 130\nuniform vec4 a, b, c;\nvoid main() { gl_FragColor = floor(mix(a, b, c)); }';
const code = (target, options = {}) => compile(SOURCE, { stage: 'fragment', target, ...options }).code;

test.each(targets.map(({ name }) => name))('the profile of %s, through JSON, compiles as its name does', (name) => {
  expect(code(JSON.parse(JSON.stringify(profileOf(name))))).toBe(code(name));
});

test('a change to a profile takes effect, also after it has been used', () => {
  const profile = profileOf('webgl2');
  expect(code(profile)).toContain('mix(');
  delete profile.fragment.costs.mix;
  delete profile.fragment.costsPerLane?.mix;
  expect(code(profile)).not.toContain('mix(');
  expect(code('webgl2')).toContain('mix(');
});

test.each([
  [(profile) => delete profile.name, /'name' is missing; it must be a string/],
  [(profile) => Object.assign(profile, { version: 2 }), /'version' is 2/],
  [
    (profile) => Object.assign(profile.fragment.limits, { temporary: 4 }),
    /'fragment.limits.temporary' is not a field; did you mean 'temporaries'/,
  ],
  [(profile) => Object.assign(profile.fragment.costs, { flor: 1 }), /'fragment.costs.flor' names no operation/],
  [
    (profile) => Object.assign(profile.fragment.costs, { add: -1 }),
    /'fragment.costs.add' is -1; it must be a number, 0 or more/,
  ],
  [(profile) => profile.vertex.scalars.unshift('f32'), /'vertex.scalars\[0\]' is "f32"; it must be one of bool, int/],
  [(profile) => delete profile.fragment.registers, /'fragment.registers' is missing/],
])('a faulty field is named: %#', (spoil, message) => {
  const profile = profileOf('r500');
  spoil(profile);
  expect(() => code(profile)).toThrow(message);
});

test('wrong options are errors that say what would work', () => {
  expect(() => code('webgl3')).toThrow(/no target 'webgl3'; choose one of webgl2, /);
  expect(() => code('webgl2', { lower: ['findMSb'] })).toThrow(/did you mean 'findMSB'/);
  expect(() => code('webgl2', { doubles: 'quick' })).toThrow(/choose one of exact, fast/);
});
