// The `gl_` constants, which state the implementation's limits.

import type { Availability } from '../../opengl/availability.ts';
import {
  CLIP_DISTANCES,
  COMPUTE,
  CULL_DISTANCES,
  EVERYWHERE,
  LEGACY,
  SAMPLE_VARIABLES,
} from '../../opengl/availability.ts';
import { readGroups } from '../../opengl/word-lists.ts';

export const MOST_DRAW_BUFFERS = 8;
/** The most elements of gl_TexCoord, gl_ClipDistance and gl_CullDistance. */
export const MOST_BUILTIN_ELEMENTS = 8;

/** Each group is a value and the names, after `gl_`, that have it. They are the same on every target. */
const CONSTANTS: [Availability, string][] = [
  [
    EVERYWHERE,
    `16 MaxVertexAttribs MaxVertexTextureImageUnits MaxTextureImageUnits, 96 MaxCombinedTextureImageUnits,
    ${MOST_DRAW_BUFFERS} MaxDrawBuffers`,
  ],
  ['110 -', '1024 MaxVertexUniformComponents MaxFragmentUniformComponents, 64 MaxVaryingFloats'],
  [LEGACY, '8 MaxLights MaxClipPlanes MaxTextureUnits MaxTextureCoords'],
  ['410 100', '256 MaxVertexUniformVectors MaxFragmentUniformVectors, 15 MaxVaryingVectors'],
  ['- 300', '16 MaxVertexOutputVectors, 15 MaxFragmentInputVectors'],
  ['130 300', '-8 MinProgramTexelOffset, 7 MaxProgramTexelOffset'],
  ['130 -', '64 MaxVaryingComponents'],
  [CLIP_DISTANCES, '8 MaxClipDistances'],
  [CULL_DISTANCES, '8 MaxCullDistances MaxCombinedClipAndCullDistances'],
  [
    '150 -',
    `64 MaxVertexOutputComponents MaxGeometryInputComponents MaxGeometryVaryingComponents, 16 MaxGeometryTextureImageUnits,
    128 MaxFragmentInputComponents MaxGeometryOutputComponents, 256 MaxGeometryOutputVertices,
    1024 MaxGeometryTotalOutputComponents MaxGeometryUniformComponents`,
  ],
  [
    '420 310 ARB_shader_image_load_store',
    `8 MaxImageUnits MaxFragmentImageUniforms MaxCombinedImageUniforms MaxCombinedShaderOutputResources,
    0 MaxVertexImageUniforms MaxImageSamples`,
  ],
  [COMPUTE, '1024 MaxComputeUniformComponents, 16 MaxComputeTextureImageUnits, 8 MaxComputeImageUniforms'],
  [COMPUTE, '65535/65535/65535 MaxComputeWorkGroupCount, 1024/1024/64 MaxComputeWorkGroupSize'],
  [SAMPLE_VARIABLES, '4 MaxSamples'],
];

export interface BuiltinConstant {
  readonly availability: Availability;
  readonly lanes: number[];
}

export function builtinConstant(wanted: string): BuiltinConstant | undefined {
  for (const [availability, list] of CONSTANTS) {
    for (const [name, value] of readGroups(list))
      if (`gl_${name}` === wanted) return { availability, lanes: value.split('/').map(Number) };
  }
  return undefined;
}
