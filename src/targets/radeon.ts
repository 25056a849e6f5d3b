// The Radeon R300 and R500. Their vertex units compute on four lanes, and their fragment units on RGB and alpha apart.

import type { Feature } from '../ir/features.ts';
import { FLOAT_24 } from './float-format.ts';
import { costing, type Machine, type TargetProfile } from './profile.ts';
import type { RegisterUnit } from './register-unit.ts';
import { r300FragmentUnit, r300VertexUnit, r500FragmentUnit, r500VertexUnit } from './register-unit.ts';

const straightLine = { branches: false, loops: 'none', calls: false } as const;
const flowControl = { branches: true, loops: 'any', calls: false } as const;
const types: Feature[] = ['nonSquareMatrices', 'arraysOfArrays'];
/** The error allowed where a parabola stands in for a sine. */
const parabolaError = { sin: { absolute: 2e-3 }, cos: { absolute: 2e-3 }, cosSin: { absolute: 2e-3 } };

const costs = { negate: 0, ...costing(1, 'add multiply multiplyAdd min max fract dot3 dot4') };
const costsPerLane = costing(1, 'reciprocal inverseSqrt exp2 log2');

const r300Vertex: Machine = {
  scalars: ['float'],
  // A dot product of two lanes takes zeros from the swizzle, as it does in R500's fragment unit.
  costs: { ...costs, ...costing(1, 'dot2 setLess setGreaterEqual distanceVector expParts logParts litPositive') },
  costsPerLane: { ...costsPerLane, pow: 1 },
  tolerance: parabolaError,
  control: straightLine,
  features: types,
  limits: { variableVectors: 4096, instructions: 256, temporaries: 32, constants: 256, attributes: 16, varyings: 10 },
  registers: r300VertexUnit,
};

const r300Fragment: Machine = {
  scalars: ['float'],
  floatFormat: FLOAT_24,
  // Its words have a dot product of two lanes, D2A, but nothing confirms that it works.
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
  description: 'A listing and machine words for the Radeon R300',
  output: 'registers',
  encoding: 'r300',
  vertex: r300Vertex,
  fragment: r300Fragment,
};

export const r500: TargetProfile = {
  name: 'r500',
  description: 'A listing and machine words for the Radeon R500',
  output: 'registers',
  encoding: 'r500',
  vertex: {
    scalars: ['float'],
    costs: { ...r300Vertex.costs, abs: 0, saturate: 0, setEqual: 1, setNotEqual: 1 },
    costsPerLane: { ...r300Vertex.costsPerLane, sinReduced: 1, cosReduced: 1 },
    control: flowControl,
    features: types,
    limits: {
      ...r300Vertex.limits,
      instructions: 1024,
      loopDepth: 8,
      loopTurns: 255,
      flowEntries: 16,
      nestedTurns: 255 * 255,
    },
    registers: r500VertexUnit,
  },
  fragment: {
    scalars: ['float'],
    costs: { ...r300Fragment.costs, dot2: 1, dFdx: 1, dFdy: 1 },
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

function idealMachine({ floatFormat, registers, limits, costs, ...rest }: Machine): Machine {
  const { windowPosition, facing, backColors, outputsLast, zeroWins, ...unit } = registers as RegisterUnit;
  const { flowEntries, nestedTurns, ...others } = limits;
  return { ...rest, costs: { dot2: 1, ...costs }, limits: others, registers: unit };
}

/** One for each profile, since plans are remembered by machine. */
const ideals = new WeakMap<TargetProfile, TargetProfile>();

/** The profile without the facts that only matter to a real chip, which a profile may also leave out. */
export function idealised(profile: TargetProfile): TargetProfile {
  const { encoding, vertex, fragment, ...rest } = profile;
  const ideal = ideals.get(profile) ?? {
    ...rest,
    vertex: vertex && idealMachine(vertex),
    fragment: fragment && idealMachine(fragment),
  };
  ideals.set(profile, ideal);
  return ideal;
}
