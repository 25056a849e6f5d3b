// ARB_vertex_program and ARB_fragment_program, within the limits that every driver since 2004 has offered.

import { costing, type Machine, type TargetProfile } from './profile.ts';
import { arbFragmentUnit, arbVertexUnit } from './register-unit.ts';

const common = {
  scalars: ['float'],
  control: { branches: false, loops: 'none', calls: false },
} satisfies Partial<Machine>;

const costs = {
  negate: 0,
  ...costing(
    1,
    `abs add multiply multiplyAdd min max floor fract setLess setGreaterEqual dot3 dot4 dotHomogeneous cross
    distanceVector lit`,
  ),
};

const costsPerLane = costing(1, 'reciprocal inverseSqrt exp2 log2 pow');

export const arb: TargetProfile = {
  name: 'arb',
  description: 'ARB_vertex_program and ARB_fragment_program',
  output: 'registers',
  vertex: {
    ...common,
    costs: { ...costs, expParts: 1, logParts: 1 },
    costsPerLane,
    tolerance: { sin: { absolute: 2e-3 }, cos: { absolute: 2e-3 }, cosSin: { absolute: 2e-3 } },
    features: ['nonSquareMatrices', 'arraysOfArrays'],
    limits: {
      variableVectors: 4096,
      instructions: 4096,
      temporaries: 256,
      constants: 256,
      attributes: 16,
      varyings: 10,
    },
    registers: arbVertexUnit,
  },
  fragment: {
    ...common,
    costs: { ...costs, saturate: 0, selectNegative: 1, mix: 1 },
    costsPerLane: { ...costsPerLane, sin: 1, cos: 1 },
    features: [
      'nonSquareMatrices',
      'arraysOfArrays',
      'fragmentDepth',
      'fragCoordConventions',
      'textures',
      'textures1D',
      'textures3D',
      'texturesRectangle',
      'shadowCompare',
      'textureProjection',
      'textureBias',
    ],
    limits: {
      variableVectors: 4096,
      instructions: 4096,
      temporaries: 256,
      constants: 256,
      varyings: 10,
      colorOutputs: 8,
      samplers: 16,
    },
    registers: arbFragmentUnit,
  },
};
