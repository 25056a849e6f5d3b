// The things that a shader can need and a machine can lack. A profile lists those that its machines have.

/** What a machine has beyond its operations. Whatever needs a missing one is rewritten, or refused with its name. */
export const features = [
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
] as const;

export type Feature = (typeof features)[number];

export const FEATURE_OF_QUALIFIER = new Map<string, Feature>([
  ['flat', 'flatVaryings'],
  ['noperspective', 'noperspectiveVaryings'],
  ['centroid', 'centroidVaryings'],
  ['sample', 'sampleShading'],
]);
