// The `gl_` variables, constants and struct types, as tables that are read when a source first names one.

import type { Stage } from '../../../ir/module.ts';
import { arrayType, type StructType, type Type } from '../../../ir/types.ts';
import type { Storage } from '../../../ir/variable.ts';
import { type Availability, COMPUTE, EVERYWHERE, LEGACY, MULTIVIEW, words } from '../dialect.ts';
import { type BuiltinType, findBuiltinType } from './keywords.ts';

export const MOST_DRAW_BUFFERS = 8;
/** The most elements of gl_TexCoord, gl_ClipDistance and gl_CullDistance. */
export const MOST_BUILTIN_ELEMENTS = 8;

const CLIP = '130 - EXT_clip_cull_distance ANGLE_clip_cull_distance';
const CULL = '450 - ARB_cull_distance EXT_clip_cull_distance ANGLE_clip_cull_distance';
const SAMPLES = '400 320 ARB_sample_shading OES_sample_variables';

const withInverses = (name: string, size = ''): string =>
  ['', 'Inverse', 'Transpose', 'InverseTranspose'].map((form) => `${name}Matrix${form}${size}`).join(' ');

/** Each group of a list is a type and the names that have it. */
const STRUCTS = new Map([
  ['DepthRangeParameters', 'float near far diff'],
  [
    'PointParameters',
    `float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation
    distanceQuadraticAttenuation`,
  ],
  ['MaterialParameters', 'vec4 emission ambient diffuse specular, float shininess'],
  [
    'LightSourceParameters',
    `vec4 ambient diffuse specular position halfVector, vec3 spotDirection, float spotExponent spotCutoff spotCosCutoff
    constantAttenuation linearAttenuation quadraticAttenuation`,
  ],
  ['LightModelParameters', 'vec4 ambient'],
  ['LightModelProducts', 'vec4 sceneColor'],
  ['LightProducts', 'vec4 ambient diffuse specular'],
  ['FogParameters', 'vec4 color, float density start end scale'],
]);

/** A suffix after a colon gives a second spelling: `InstanceID:ARB` makes gl_InstanceIDARB mean gl_InstanceID. */
const VARIABLES: [Stage | undefined, Storage, Availability, string][] = [
  ['vertex', 'output', EVERYWHERE, 'vec4 Position, float PointSize'],
  ['vertex', 'output', CLIP, 'float ClipDistance[]'],
  ['vertex', 'output', CULL, 'float CullDistance[]'],
  [
    'vertex',
    'output',
    LEGACY,
    'vec4 ClipVertex FrontColor BackColor FrontSecondaryColor BackSecondaryColor TexCoord[], float FogFragCoord',
  ],
  [
    'vertex',
    'input',
    LEGACY,
    `vec4 Vertex Color SecondaryColor MultiTexCoord0 MultiTexCoord1 MultiTexCoord2 MultiTexCoord3 MultiTexCoord4
    MultiTexCoord5 MultiTexCoord6 MultiTexCoord7, vec3 Normal, float FogCoord`,
  ],
  ['vertex', 'input', '130 300 EXT_gpu_shader4', 'int VertexID'],
  ['vertex', 'input', '140 300 ARB_draw_instanced EXT_gpu_shader4', 'int InstanceID'],
  ['vertex', 'input', '- - ARB_draw_instanced', 'int InstanceID:ARB'],
  ['vertex', 'input', '460 -', 'int BaseVertex BaseInstance'],
  ['vertex', 'input', '460 - ANGLE_multi_draw', 'int DrawID'],
  ['vertex', 'input', MULTIVIEW, 'uint ViewID_OVR'],
  ['vertex', 'input', '- - ARB_shader_draw_parameters', 'int BaseVertex:ARB BaseInstance:ARB DrawID:ARB'],
  ['fragment', 'input', EVERYWHERE, 'vec4 FragCoord, bool FrontFacing, vec2 PointCoord'],
  ['fragment', 'input', MULTIVIEW, 'uint ViewID_OVR'],
  ['fragment', 'input', CLIP, 'float ClipDistance[]'],
  ['fragment', 'input', CULL, 'float CullDistance[]'],
  ['fragment', 'input', LEGACY, 'vec4 Color SecondaryColor TexCoord[], float FogFragCoord'],
  ['fragment', 'input', '150 320 EXT_gpu_shader4', 'int PrimitiveID'],
  ['fragment', 'input', '430 320', 'int Layer'],
  ['fragment', 'input', '430 -', 'int ViewportIndex'],
  ['fragment', 'input', '450 310', 'bool HelperInvocation'],
  ['fragment', 'input', SAMPLES, 'int SampleID, vec2 SamplePosition'],
  ['fragment', 'input', '400 320 ARB_gpu_shader5 OES_sample_variables', 'int SampleMaskIn[1]'],
  ['fragment', 'output', SAMPLES, 'int SampleMask[1]'],
  ['fragment', 'output', '110 100-100', 'vec4 FragColor FragData[]'],
  ['fragment', 'output', '110 300', 'float FragDepth'],
  ['fragment', 'output', '- - EXT_frag_depth', 'float FragDepth:EXT'],
  [
    'compute',
    'input',
    COMPUTE,
    'uvec3 NumWorkGroups WorkGroupID LocalInvocationID GlobalInvocationID, uint LocalInvocationIndex',
  ],
  [undefined, 'uniform', EVERYWHERE, 'gl_DepthRangeParameters DepthRange'],
  [undefined, 'uniform', SAMPLES, 'int NumSamples'],
  [
    undefined,
    'uniform',
    LEGACY,
    `mat4 ${withInverses('ModelView')} ${withInverses('Projection')} ${withInverses('ModelViewProjection')}
    ${withInverses('Texture', '[8]')}, mat3 NormalMatrix, float NormalScale, gl_PointParameters Point,
    vec4 ClipPlane[8] TextureEnvColor[8] EyePlaneS[8] EyePlaneT[8] EyePlaneR[8] EyePlaneQ[8] ObjectPlaneS[8]
    ObjectPlaneT[8] ObjectPlaneR[8] ObjectPlaneQ[8], gl_MaterialParameters FrontMaterial BackMaterial,
    gl_LightSourceParameters LightSource[8], gl_LightModelParameters LightModel, gl_FogParameters Fog,
    gl_LightModelProducts FrontLightModelProduct BackLightModelProduct,
    gl_LightProducts FrontLightProduct[8] BackLightProduct[8]`,
  ],
];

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
  [CLIP, '8 MaxClipDistances'],
  [CULL, '8 MaxCullDistances MaxCombinedClipAndCullDistances'],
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
  [SAMPLES, '4 MaxSamples'],
];

/** Pairs each name in a list of groups with its group's first word. */
export const readGroups = (list: string): [name: string, head: string][] =>
  list.split(',').flatMap((group) => {
    const [head, ...names] = words(group);
    return names.map((name): [string, string] => [name, head]);
  });

const structs = new Map<string, StructType>();

export function builtinStruct(name: string): BuiltinType | undefined {
  const list = name.startsWith('gl_') && STRUCTS.get(name.slice(3));
  if (!list) return undefined;
  const type = structs.get(name) ?? {
    kind: 'struct',
    name,
    fields: readGroups(list).map(([field, head]) => ({ name: field, type: tableType(head), qualifiers: {} })),
  };
  structs.set(name, type);
  return { type, needs: [name.includes('Depth') ? EVERYWHERE : LEGACY] };
}

/** `length` is the text between an array's brackets. */
export function tableType(name: string, length?: string): Type {
  const { type } = (findBuiltinType(name) ?? builtinStruct(name)) as BuiltinType;
  return length === undefined ? type : arrayType(type, +length);
}

export type BuiltinVariable = { availability: Availability; stage: Stage | undefined } & (
  | { storage: Storage; name: string; typeName: string; length: string | undefined }
  | { storage: 'constant'; lanes: number[] }
);

let table: Map<string, BuiltinVariable[]> | undefined;

function readTable(): Map<string, BuiltinVariable[]> {
  const entries = new Map<string, BuiltinVariable[]>();
  const add = (name: string, entry: BuiltinVariable): void => {
    entries.set(name, [...(entries.get(name) ?? []), entry]);
  };
  for (const [stage, storage, availability, list] of VARIABLES) {
    for (const [written, typeName] of readGroups(list)) {
      const [spelling, length] = written.split(/[[\]]/);
      const [name, suffix = ''] = `gl_${spelling}`.split(':');
      add(name + suffix, { stage, storage, availability, name, typeName, length });
    }
  }
  for (const [availability, list] of CONSTANTS) {
    for (const [name, value] of readGroups(list))
      add(`gl_${name}`, { stage: undefined, storage: 'constant', availability, lanes: value.split('/').map(Number) });
  }
  return entries;
}

/** What the name means in each stage that has it. */
export function builtinVariables(name: string): BuiltinVariable[] {
  table ??= readTable();
  return table.get(name) ?? [];
}
