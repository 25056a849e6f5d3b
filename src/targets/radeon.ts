// The Radeon R300 and R500. Their vertex units compute on four lanes, and their fragment units on RGB and alpha apart.

import type { Feature } from '../ir/features.ts';
import { costing, type Machine, type TargetProfile } from './profile.ts';
import { r300FragmentUnit, r300VertexUnit, r500FragmentUnit, r500VertexUnit } from './register-unit.ts';

const straightLine = { branches: false, loops: 'none', calls: false } as const;
const flowControl = { branches: true, loops: 'any', calls: false } as const;
const types: Feature[] = ['nonSquareMatrices', 'arraysOfArrays'];
/** The error allowed where a parabola stands in for a sine. */
const parabolaError = { sin: { absolute: 2e-3 }, cos: { absolute: 2e-3 }, cosSin: { absolute: 2e-3 } };

// A dot product of fewer lanes takes zeros from the swizzle.
const costs = { negate: 0, ...costing(1, 'add multiply multiplyAdd min max fract dot2 dot3 dot4') };
const costsPerLane = costing(1, 'reciprocal inverseSqrt exp2 log2');

const r300Vertex: Machine = {
  scalars: ['float'],
  costs: { ...costs, ...costing(1, 'setLess setGreaterEqual distanceVector expParts logParts litPositive') },
  costsPerLane: { ...costsPerLane, pow: 1 },
  tolerance: parabolaError,
  control: straightLine,
  features: types,
  limits: { variableVectors: 4096, instructions: 256, temporaries: 32, constants: 256, attributes: 16, varyings: 10 },
  registers: r300VertexUnit,
};

const r300Fragment: Machine = {
  scalars: ['float'],
  costs: { ...costs, abs: 0, saturate: 0, selectNegative: 1 },
  costsPerLane,
  tolerance: parabolaError,
  control: straightLine,
  features: [
    ...types,
    'pointSprites',
    'fragmentDepth',
    'textures',
    'textures1D',
    'textures3D',
    'textureProjection',
    'textureBias',
  ],
  limits: {
    variableVectors: 4096,
    arithmetic: 64,
    texture: 32,
    indirections: 4,
    temporaries: 32,
    constants: 32,
    varyings: 10,
    colorOutputs: 4,
    samplers: 16,
  },
  registers: r300FragmentUnit,
};

export const r300: TargetProfile = {
  name: 'r300',
  description: 'A listing for the Radeon R300',
  output: 'registers',
  vertex: r300Vertex,
  fragment: r300Fragment,
};

export const r500: TargetProfile = {
  name: 'r500',
  description: 'A listing for the Radeon R500',
  output: 'registers',
  vertex: {
    scalars: ['float'],
    costs: { ...r300Vertex.costs, abs: 0, saturate: 0, setEqual: 1, setNotEqual: 1 },
    costsPerLane: { ...r300Vertex.costsPerLane, sinReduced: 1, cosReduced: 1 },
    control: flowControl,
    features: types,
    limits: { ...r300Vertex.limits, instructions: 1024, loopDepth: 8, loopTurns: 255 },
    registers: r500VertexUnit,
  },
  fragment: {
    scalars: ['float'],
    costs: { ...r300Fragment.costs, dFdx: 1, dFdy: 1 },
    costsPerLane: { ...costsPerLane, sinTurns: 1, cosTurns: 1 },
    control: flowControl,
    features: [...r300Fragment.features, 'texturesRectangle', 'textureLod', 'textureGradients'],
    limits: {
      variableVectors: 4096,
      instructions: 512,
      temporaries: 128,
      constants: 256,
      varyings: 10,
      colorOutputs: 4,
      samplers: 16,
      branchDepth: 32,
      loopTurns: 255,
    },
    registers: r500FragmentUnit,
  },
};
