// The GLSL targets. An operation is absent where drivers get it wrong or leave it open for inputs that people use, so
// that a rule takes over: `%` of negative numbers, ties in `round` and in the packing functions, `smoothstep` with
// reversed edges, half floats at the ends of their range, `tanh` of large and `asinh` of negative numbers, and `ldexp`
// and `frexp` beyond the normal numbers.

import type { Feature } from '../ir/features.ts';
import { type WebGlExtension, webGlExtensions } from '../ir/module.ts';
import { costing, freeCasts, type Limits, type Machine, type TargetProfile } from './profile.ts';

export interface GlslDialect {
  /** As `#version` has it: 100, 300 or 310 for ES, or 330 and up. */
  version: number;
  es: boolean;
  /** The driver starts local and global variables at zero, as WebGL promises. */
  zeroesVariables?: boolean;
  /** The driver keeps an index inside its array, and a fetch inside its texture, as WebGL promises. */
  guardsAccesses?: boolean;
  /** An invocation may run on after `discard`, to serve its neighbours' derivatives. */
  runsAfterDiscard?: boolean;
  /** A draw fails if the fragment stage has no colour output. */
  needsColor?: boolean;
  /**
   * The driver may crash, or read wrong values, where it folds constants in a `mediump` or `lowp` array that the shader
   * writes, or in a `const` whose structs hold arrays. Chromium does both.
   */
  misfoldsArrays?: boolean;
  /** Structs inside one another. */
  deepestStruct?: number;
  /** The extensions that the output may enable, where the source does. None if absent. */
  extensions?: readonly WebGlExtension[];
}

const EVERYWHERE = `add subtract negate multiply divide floor ceil fract mod mix step smoothstepRising sqrt inverseSqrt
  less lessEqual equal notEqual select any all toBool toInt toFloat dot2 dot3 dot4 cross length distance normalize
  faceforward reflect refract matrixTimesVector vectorTimesMatrix matrixTimesMatrix radians degrees sin cos tan asin acos
  atan atan2 exp log exp2 log2 pow`;

const ES100 = `${EVERYWHERE} abs.float sign.float min.float max.float clamp.float and.bool or.bool xor.bool not.bool
  held holdBool holdInt`;

const ES300 = `${EVERYWHERE} abs sign min max clamp and or xor not shiftLeft shiftRight remainder.uint toUint trunc
  roundEven isNan isInf transpose determinant inverse sinh cosh acosh atanh`;

const ES310 = `${ES300} bitCount bitfieldReverse findLSB findMSB bitfieldExtract bitfieldInsert`;

const BASIC_FEATURES: Feature[] = [
  'uniformBlocks',
  'pointSprites',
  'fragmentDepth',
  'textures',
  'textureProjection',
  'textureBias',
  'textureLod',
];

const ES300_FEATURES: Feature[] = [
  ...BASIC_FEATURES,
  'nonSquareMatrices',
  'flatVaryings',
  'centroidVaryings',
  'vertexId',
  'instanceId',
  'textures3D',
  'textureArrays',
  'integerTextures',
  'shadowCompare',
  'textureGradients',
  'textureOffsets',
  'textureFetch',
  'textureSize',
];

/** What nearly every device has, rather than the least that the specifications allow. */
const limits: Limits = {
  attributes: 16,
  varyings: 30,
  portableVaryings: 15,
  colorOutputs: 8,
  samplers: 32,
  portableSamplers: 16,
  portableUniformBuffers: 12,
  portableUniformBytes: 16384,
};

/** Chromium allows 256 levels for statements and expressions together. */
const webglLimits: Limits = {
  ...limits,
  parameters: 255,
  statementDepth: 210,
  variableVectors: 4096,
  uniformBytes: 65536,
  portableColorOutputs: 4,
  portableCombinedUniformBuffers: 24,
  portableUniformVectors: 256,
};

const machineWith = (operations: string, features: Feature[]): Machine => ({
  scalars: ['bool', 'int', 'uint', 'float'],
  costs: { ...costing(1, operations), ...freeCasts },
  control: { branches: true, loops: 'any', calls: true },
  features,
  limits,
});

function drawingStages(vertex: Machine, fragmentFeatures: Feature[] = []): Pick<TargetProfile, 'vertex' | 'fragment'> {
  const costs = { ...vertex.costs, ...costing(1, 'dFdx dFdy fwidth') };
  const features = [...vertex.features, ...fragmentFeatures];
  // OpenGL ES 3.0 promises a fragment shader less room for uniforms than a vertex shader.
  const fewer = vertex.limits.portableUniformVectors && { portableUniformVectors: 224 };
  return { vertex, fragment: { ...vertex, costs, features, limits: { ...vertex.limits, ...fewer } } };
}

const webgl = {
  es: true,
  zeroesVariables: true,
  guardsAccesses: true,
  runsAfterDiscard: true,
  needsColor: true,
  deepestStruct: 4,
};

export const webgl2: TargetProfile = {
  name: 'webgl2',
  description: 'GLSL ES 3.00 for WebGL 2',
  output: 'glsl',
  glsl: { version: 300, ...webgl, misfoldsArrays: true, extensions: webGlExtensions },
  ...drawingStages({ ...machineWith(ES300, ES300_FEATURES), limits: webglLimits }),
};

export const webgl1: TargetProfile = {
  name: 'webgl1',
  description: 'GLSL ES 1.00 for WebGL 1',
  output: 'glsl',
  glsl: { version: 100, ...webgl, extensions: ['ANGLE_multi_draw'] },
  ...drawingStages(
    {
      ...machineWith(ES100, BASIC_FEATURES),
      scalars: ['bool', 'int', 'float'],
      control: { branches: true, loops: 'counted', calls: true },
      limits: webglLimits,
    },
    ['textureGradients'],
  ),
};

export const glsl330: TargetProfile = {
  name: 'glsl330',
  description: 'GLSL 3.30 for desktop OpenGL, without extensions',
  output: 'glsl',
  glsl: { version: 330, es: false },
  ...drawingStages(
    machineWith(ES300, [
      ...ES300_FEATURES,
      'noperspectiveVaryings',
      'clipDistances',
      'primitiveId',
      'dualSourceBlending',
      'fragCoordConventions',
      'textures1D',
      'texturesRectangle',
      'texturesBuffer',
      'texturesMultisample',
    ]),
  ),
};

const es310 = machineWith(ES310, [
  ...ES300_FEATURES,
  'arraysOfArrays',
  'storageBuffers',
  'images',
  'atomics',
  'helperInvocation',
  'texturesMultisample',
  'textureGather',
]);

export const essl310: TargetProfile = {
  name: 'essl310',
  description: 'GLSL ES 3.10 for OpenGL ES 3.1, without extensions',
  output: 'glsl',
  glsl: { version: 310, es: true },
  ...drawingStages(es310),
  compute: { ...es310, limits: { ...limits, invocations: 1024, workgroupDepth: 64, sharedBytes: 32768 } },
};
