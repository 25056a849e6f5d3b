// TGSI text, for a consumer with integers, doubles and flow control, such as virglrenderer.

import { costing, type Machine, type TargetProfile } from './profile.ts';
import { tgsiUnit } from './register-unit.ts';

// virglrenderer rejects DSQRT and U642D, so those two are lowered.
const machine: Machine = {
  scalars: ['bool', 'int', 'uint', 'float', 'int64', 'uint64', 'double'],
  costs: {
    ...costing(
      0,
      `negate.float abs.float saturate floatBitsToUint uintBitsToFloat low high joinInt64 joinUint64 joinDouble
      toInt.uint toUint.int toInt64.uint64 toUint64.int64`,
    ),
    ...costing(
      1,
      `add multiply divide remainder min max less lessEqual equal notEqual select negate abs toFloat toInt toUint
      and or xor not shiftLeft shiftRight multiplyAdd selectNegative
      setLess setGreaterEqual setEqual setNotEqual sign.float sign.int floor.float ceil.float trunc.float
      roundEven.float round.float fract mix.float dot2.float dot3.float dot4.float lit distanceVector expParts logParts
      bitCount bitfieldReverse findLSB findMSB bitfieldExtract bitfieldInsert multiplyHigh.int multiplyHigh.uint
      sign.int64 toInt64 toUint64 toDouble.bool toDouble.int toDouble.uint toDouble.int64 toDouble.float`,
    ),
  },
  costsPerLane: costing(1, 'reciprocal.float inverseSqrt.float sqrt.float exp2 log2 pow sin cos'),
  control: { branches: true, loops: 'any', calls: false },
  features: [
    'nonSquareMatrices',
    'arraysOfArrays',
    'uniformBlocks',
    'flatVaryings',
    'noperspectiveVaryings',
    'centroidVaryings',
    'sampleShading',
    'interpolateAt',
    'clipDistances',
    'pointSprites',
    'dualSourceBlending',
    'vertexId',
    'instanceId',
    'primitiveId',
    'helperInvocation',
    'fragmentDepth',
    'fragCoordConventions',
    'textures',
    'textures1D',
    'textures3D',
    'texturesRectangle',
    'texturesBuffer',
    'texturesMultisample',
    'textureArrays',
    'textureCubeArrays',
    'integerTextures',
    'shadowCompare',
    'textureProjection',
    'textureBias',
    'textureLod',
    'textureGradients',
    'textureOffsets',
    'textureFetch',
    'textureSize',
    'textureGather',
    'textureQueries',
  ],
  limits: { temporaries: 4096, samplers: 32, variableVectors: 4096 },
  registers: tgsiUnit,
};

export const tgsi: TargetProfile = {
  name: 'tgsi',
  description: 'TGSI text, with integers, doubles and flow control',
  output: 'registers',
  vertex: machine,
  fragment: { ...machine, costs: { ...machine.costs, ...costing(1, 'dFdx dFdy dFdxFine dFdyFine') } },
};
