import { expect, test } from 'vitest';
import { textureType } from '../../src/ir/types.ts';
import { isOrdinaryLookup, isOrdinaryTexture, textureRules } from '../../src/lower/textures/rules.ts';

const DIMENSIONS = ['1D', '2D', '3D', 'Cube', '2DRect', 'Buffer', '2DMS'];
const ACTIONS = ['sample', 'fetch', 'gather', 'size', 'levels', 'samples', 'queryLod'];
const ROLES = ['projector', 'bias', 'lod', 'gradientX', 'offset', 'component', 'sampleIndex'];

const textures = DIMENSIONS.flatMap((dimension) =>
  [0, 1, 2, 3].map((bits) =>
    textureType({ kind: 'sampler', scalar: 'float', dimension, arrayed: bits > 1, shadow: bits % 2 === 1 }),
  ),
);

// The pass does not try the rows on a shader whose textures and lookups are all ordinary.
test.each([
  ['every feature', () => true],
  ['every feature but sizes', (feature) => feature !== 'textureSize'],
  ['nothing', () => false],
])('no row applies to what counts as ordinary, on a machine that lacks %s', (_, lacks) => {
  const setting = { options: { lower: ['TXP'] }, lacks, clamps: () => [] };
  const applied = [];
  for (const texture of textures.filter(isOrdinaryTexture)) {
    for (const action of ACTIONS) {
      for (const role of ROLES.filter((each) => isOrdinaryLookup({ data: { action, roles: [each] } }))) {
        const lookup = { action, texture, [role]: {} };
        const rows = textureRules.filter((row) => row.applies?.(lookup, setting) || row.retypes?.(texture, setting));
        applied.push(...rows.map(({ name }) => `${name} to ${action} of ${texture.name} with ${role}`));
      }
    }
  }
  expect(applied).toEqual([]);
});
