// The variables that mean something to the GPU or to the graphics API. Every front end marks its own with
// `Variable.builtIn`, and everything after it goes by that mark, never by a name.

import type { Feature } from './features.ts';

export interface BuiltInTraits {
  /** OpenGL's name, which the reflection and GLSL output use whatever the source called it. */
  readonly name: string;
  /**
   * - `system`: the GPU makes it or acts on it.
   * - `color`: a colour output at a fixed location.
   * - `carried`: an attribute or a varying of the fixed-function pipeline, which only carries a value.
   * - `state`: a uniform that OpenGL would set by itself.
   */
  readonly role: 'system' | 'color' | 'carried' | 'state';
  /** What a machine must have for the code to use it. */
  readonly feature?: Feature;
}

const system = (name: string, feature?: Feature): BuiltInTraits => ({ name, role: 'system', feature });
const carried = (name: string): BuiltInTraits => ({ name, role: 'carried' });

export const builtIns = {
  position: system('gl_Position'),
  pointSize: system('gl_PointSize'),
  clipVertex: system('gl_ClipVertex'),
  clipDistance: system('gl_ClipDistance'),
  cullDistance: system('gl_CullDistance', 'clipDistances'),
  vertexIndex: system('gl_VertexID', 'vertexId'),
  instanceIndex: system('gl_InstanceID', 'instanceId'),
  baseVertex: system('gl_BaseVertex'),
  baseInstance: system('gl_BaseInstance'),
  drawIndex: system('gl_DrawID'),
  viewIndex: system('gl_ViewID_OVR'),

  fragCoord: system('gl_FragCoord'),
  frontFacing: system('gl_FrontFacing'),
  pointCoord: system('gl_PointCoord', 'pointSprites'),
  primitiveIndex: system('gl_PrimitiveID', 'primitiveId'),
  layer: system('gl_Layer', 'primitiveId'),
  viewportIndex: system('gl_ViewportIndex', 'primitiveId'),
  helperInvocation: system('gl_HelperInvocation', 'helperInvocation'),
  sampleIndex: system('gl_SampleID', 'sampleShading'),
  samplePosition: system('gl_SamplePosition', 'sampleShading'),
  sampleMaskIn: system('gl_SampleMaskIn', 'sampleShading'),
  sampleMask: system('gl_SampleMask', 'sampleShading'),
  fragDepth: system('gl_FragDepth', 'fragmentDepth'),
  fragColor: { name: 'gl_FragColor', role: 'color' },
  fragData: { name: 'gl_FragData', role: 'color' },

  workgroupCount: system('gl_NumWorkGroups'),
  workgroupId: system('gl_WorkGroupID'),
  localInvocationId: system('gl_LocalInvocationID'),
  globalInvocationId: system('gl_GlobalInvocationID'),
  localInvocationIndex: system('gl_LocalInvocationIndex'),
  subgroupInvocationId: system('gl_SubgroupInvocationID', 'subgroups'),
  subgroupSize: system('gl_SubgroupSize', 'subgroups'),
  subgroupId: system('gl_SubgroupID', 'subgroups'),
  subgroupCount: system('gl_NumSubgroups', 'subgroups'),

  vertex: carried('gl_Vertex'),
  normal: carried('gl_Normal'),
  color: carried('gl_Color'),
  secondaryColor: carried('gl_SecondaryColor'),
  fogCoord: carried('gl_FogCoord'),
  multiTexCoord0: carried('gl_MultiTexCoord0'),
  multiTexCoord1: carried('gl_MultiTexCoord1'),
  multiTexCoord2: carried('gl_MultiTexCoord2'),
  multiTexCoord3: carried('gl_MultiTexCoord3'),
  multiTexCoord4: carried('gl_MultiTexCoord4'),
  multiTexCoord5: carried('gl_MultiTexCoord5'),
  multiTexCoord6: carried('gl_MultiTexCoord6'),
  multiTexCoord7: carried('gl_MultiTexCoord7'),
  frontColor: carried('gl_FrontColor'),
  frontSecondaryColor: carried('gl_FrontSecondaryColor'),
  backColor: carried('gl_BackColor'),
  backSecondaryColor: carried('gl_BackSecondaryColor'),
  texCoord: carried('gl_TexCoord'),
  fogFragCoord: carried('gl_FogFragCoord'),

  depthRange: { name: 'gl_DepthRange', role: 'state' },
  sampleCount: { name: 'gl_NumSamples', role: 'state', feature: 'sampleShading' },
  /** Every matrix, light and plane of the fixed-function pipeline. The host sets each by the variable's own name. */
  fixedFunctionState: { name: '', role: 'state' },
} as const satisfies Record<string, BuiltInTraits>;

export type BuiltIn = keyof typeof builtIns;

export const traitsOf = (builtIn: BuiltIn): BuiltInTraits => builtIns[builtIn];

/** For the front ends whose built-ins are OpenGL's. Takes the name of one that exists. */
export function builtInNamed(name: string): BuiltIn {
  for (const builtIn in builtIns) if (builtIns[builtIn as BuiltIn].name === name) return builtIn as BuiltIn;
  return 'fixedFunctionState';
}
