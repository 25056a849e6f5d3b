// OpenGL's `gl_` variables and their struct types, which GLSL names and which assembly binds its registers to.

import type { BuiltIn } from '../../ir/built-ins.ts';
import { builtInNamed } from '../../ir/built-ins.ts';
import type { Stage } from '../../ir/module.ts';
import { arrayType, type StructType, type Type } from '../../ir/types.ts';
import type { Storage } from '../../ir/variable.ts';
import type { Availability } from './availability.ts';
import {
  CLIP_DISTANCES,
  COMPUTE,
  CULL_DISTANCES,
  EVERYWHERE,
  LEGACY,
  MULTIVIEW,
  SAMPLE_VARIABLES,
} from './availability.ts';
import { numericTypeNamed } from './numeric-types.ts';
import { readGroups } from './word-lists.ts';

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
  ['vertex', 'output', CLIP_DISTANCES, 'float ClipDistance[]'],
  ['vertex', 'output', CULL_DISTANCES, 'float CullDistance[]'],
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
  ['fragment', 'input', CLIP_DISTANCES, 'float ClipDistance[]'],
  ['fragment', 'input', CULL_DISTANCES, 'float CullDistance[]'],
  ['fragment', 'input', LEGACY, 'vec4 Color SecondaryColor TexCoord[], float FogFragCoord'],
  ['fragment', 'input', '150 320 EXT_gpu_shader4', 'int PrimitiveID'],
  ['fragment', 'input', '430 320', 'int Layer'],
  ['fragment', 'input', '430 -', 'int ViewportIndex'],
  ['fragment', 'input', '450 310', 'bool HelperInvocation'],
  ['fragment', 'input', SAMPLE_VARIABLES, 'int SampleID, vec2 SamplePosition'],
  ['fragment', 'input', '400 320 ARB_gpu_shader5 OES_sample_variables', 'int SampleMaskIn[1]'],
  ['fragment', 'output', SAMPLE_VARIABLES, 'int SampleMask[1]'],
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
  [undefined, 'uniform', SAMPLE_VARIABLES, 'int NumSamples'],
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

const structs = new Map<string, StructType>();

export function builtinStruct(name: string): StructType | undefined {
  const list = name.startsWith('gl_') && STRUCTS.get(name.slice(3));
  if (!list) return undefined;
  const type = structs.get(name) ?? {
    kind: 'struct',
    name,
    fields: readGroups(list).map(([field, head]) => ({ name: field, type: tableType(head), qualifiers: {} })),
  };
  structs.set(name, type);
  return type;
}

/** A numeric type or one of the structs above. */
export const tableType = (name: string): Type => (numericTypeNamed(name) ?? builtinStruct(name)) as Type;

export interface BuiltinVariable {
  readonly name: string;
  readonly builtIn: BuiltIn;
  /** An array of length 0 is as long as its use. */
  readonly type: Type;
  readonly storage: Storage;
  /** Absent if every stage has it. */
  readonly stage: Stage | undefined;
  readonly availability: Availability;
}

const found = new Map<string, BuiltinVariable[]>();

/** What the name means in each stage that has it. A shader names few, so each is looked for when it is first needed. */
export function builtinVariables(wanted: string): readonly BuiltinVariable[] {
  let entries = found.get(wanted);
  if (entries) return entries;
  entries = [];
  for (const [stage, storage, availability, list] of VARIABLES) {
    // The first letters tell most rows from the ones worth reading.
    if (!list.includes(wanted.slice(3, 8))) continue;
    for (const [written, typeName] of readGroups(list)) {
      const [spelling, length] = written.split(/[[\]]/);
      const [name, suffix = ''] = `gl_${spelling}`.split(':');
      if (name + suffix !== wanted) continue;
      const type = length === undefined ? tableType(typeName) : arrayType(tableType(typeName), +length);
      entries.push({ name, builtIn: builtInNamed(name), type, storage, stage, availability });
    }
  }
  if (entries.length > 0) found.set(wanted, entries);
  return entries;
}
