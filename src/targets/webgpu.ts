// WebGPU as every browser has it: WGSL without extensions, on a device with the default limits.

import { webGpuConventions } from '../ir/conventions.ts';
import type { Feature } from '../ir/features.ts';
import { costing, freeCasts, type Machine, type TargetProfile } from './profile.ts';

// Absent, though WGSL has a function of the name: smoothstep (reversed edges), ldexp, frexp, modf and half packing
// (infinities, subnormals and large exponents), the normalised packs (ties round upward), asinh (its formula may
// cancel for negative operands), and tanh (its formula may overflow to NaN). A WGSL source asks for no more than
// those functions give, and gets them through the feature `wgslFunctions`.
const OPERATIONS = `add subtract negate multiply divide remainder abs sign min max clamp saturate floor ceil trunc
  round roundEven fract mix step sqrt inverseSqrt fma less lessEqual equal notEqual select and or xor not any all
  shiftLeft shiftRight bitCount bitfieldReverse findLSB findMSB bitfieldExtract bitfieldInsert toBool toInt toUint
  toFloat dot2 dot3 dot4 cross length distance normalize faceforward reflect refract matrixTimesVector
  vectorTimesMatrix matrixTimesMatrix transpose determinant unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8
  unpackSnorm4x8 radians degrees sin cos tan asin acos atan atan2 sinh cosh acosh atanh exp log exp2 log2
  pow`;

const costs = { ...costing(1, OPERATIONS), ...freeCasts };

const features: Feature[] = [
  'nonSquareMatrices',
  'arraysOfArrays',
  'uniformBlocks',
  'storageBuffers',
  'images',
  'atomics',
  'flatVaryings',
  'noperspectiveVaryings',
  'centroidVaryings',
  'sampleShading',
  'pointSprites',
  'vertexId',
  'instanceId',
  'fragmentDepth',
  'textures',
  'textures3D',
  'texturesMultisample',
  'textureArrays',
  'textureCubeArrays',
  'integerTextures',
  'shadowCompare',
  'textureBias',
  'textureLod',
  'textureGradients',
  'textureOffsets',
  'textureFetch',
  'textureSize',
  'textureGather',
  'textureQueries',
  'subgroups',
  'wgslFunctions',
];

const machine: Machine = {
  scalars: ['bool', 'int', 'uint', 'float'],
  costs,
  control: { branches: true, loops: 'any', calls: true },
  features,
  limits: {
    attributes: 16,
    varyings: 16,
    colorOutputs: 8,
    samplers: 16,
    images: 4,
    uniformBuffers: 12,
    uniformBytes: 65536,
    storageBuffers: 8,
    sharedBytes: 16384,
    invocations: 256,
    workgroupDepth: 64,
    variableVectors: 32767,
    parameters: 255,
    statementDepth: 127,
  },
};

const derivatives = 'dFdx dFdy fwidth dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse';

export const webgpu: TargetProfile = {
  name: 'webgpu',
  description: 'WGSL for WebGPU',
  output: 'wgsl',
  conventions: webGpuConventions,
  vertex: machine,
  fragment: { ...machine, costs: { ...costs, ...costing(1, derivatives) } },
  compute: machine,
};
