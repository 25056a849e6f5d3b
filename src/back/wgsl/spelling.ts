// WGSL's words: the names of types, functions and texel formats, and the names that a user's may not take.

import type { BuiltIn } from '../../ir/built-ins.ts';
import type { Operation } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import type { Dimension, NumericType, TextureType } from '../../ir/types.ts';
import { WGSL_KEYWORDS, WGSL_RESERVED_WORDS } from '../../targets/wgsl-words.ts';

/** The operations whose WGSL function has another name. */
export const FUNCTION_NAMES = new Map<Operation, string>([
  [op.roundEven, 'round'],
  [op.faceforward, 'faceForward'],
  [op.dot2, 'dot'],
  [op.dot3, 'dot'],
  [op.dot4, 'dot'],
  [op.bitCount, 'countOneBits'],
  [op.bitfieldReverse, 'reverseBits'],
  [op.findLSB, 'firstTrailingBit'],
  [op.findMSB, 'firstLeadingBit'],
  [op.bitfieldExtract, 'extractBits'],
  [op.bitfieldInsert, 'insertBits'],
  [op.unpackUnorm2x16, 'unpack2x16unorm'],
  [op.unpackSnorm2x16, 'unpack2x16snorm'],
  [op.unpackUnorm4x8, 'unpack4x8unorm'],
  [op.unpackSnorm4x8, 'unpack4x8snorm'],
  [op.dFdx, 'dpdx'],
  [op.dFdy, 'dpdy'],
  [op.dFdxFine, 'dpdxFine'],
  [op.dFdyFine, 'dpdyFine'],
  [op.dFdxCoarse, 'dpdxCoarse'],
  [op.dFdyCoarse, 'dpdyCoarse'],
]);

export const BUILT_IN_NAMES: Partial<Record<BuiltIn, string>> = {
  position: 'position',
  vertexIndex: 'vertex_index',
  instanceIndex: 'instance_index',
  fragCoord: 'position',
  frontFacing: 'front_facing',
  fragDepth: 'frag_depth',
  sampleIndex: 'sample_index',
  sampleMaskIn: 'sample_mask',
  sampleMask: 'sample_mask',
  workgroupCount: 'num_workgroups',
  workgroupId: 'workgroup_id',
  localInvocationId: 'local_invocation_id',
  globalInvocationId: 'global_invocation_id',
  localInvocationIndex: 'local_invocation_index',
  subgroupInvocationId: 'subgroup_invocation_id',
  subgroupSize: 'subgroup_size',
  subgroupId: 'subgroup_id',
  subgroupCount: 'num_subgroups',
};

/** Each kind's name, and how the name of a vector or a matrix of it ends. The legaliser leaves no other kind. */
const SCALARS = {
  bool: { name: 'bool', suffix: '<bool>' },
  int: { name: 'i32', suffix: 'i' },
  uint: { name: 'u32', suffix: 'u' },
  float: { name: 'f32', suffix: 'f' },
  float16: { name: 'f16', suffix: 'h' },
} satisfies Partial<Record<ScalarKind, unknown>>;

export function spellNumeric({ scalar, rows, columns }: NumericType): string {
  const { name, suffix } = SCALARS[scalar as keyof typeof SCALARS];
  return rows === 1 ? name : `${columns > 1 ? `mat${columns}x` : 'vec'}${rows}${suffix}`;
}

/** A buffer texture has become another kind, or has been refused, before anything is spelt. */
const DIMENSIONS: Partial<Record<Dimension, string>> = {
  '1D': '1d',
  '2D': '2d',
  '2DRect': '2d',
  '3D': '3d',
  Cube: 'cube',
  '2DMS': 'multisampled_2d',
};

export const STORAGE_DIMENSIONS: readonly Dimension[] = ['1D', '2D', '2DRect', '3D'];

/** `storage` is an image's format and access. */
export function spellTexture({ dimension, arrayed, shadow, scalar }: TextureType, storage?: string): string {
  const shape = `${DIMENSIONS[dimension]}${arrayed ? '_array' : ''}`;
  if (storage) return `texture_storage_${shape}<${storage}>`;
  return shadow ? `texture_depth_${shape}` : `texture_${shape}<${SCALARS[scalar].name}>`;
}

/** By GLSL's name, the image formats that every device can store to. */
export const TEXEL_FORMATS = new Map<string | undefined, { name: string; isReadWrite?: boolean }>([
  ['rgba8', { name: 'rgba8unorm' }],
  ['rgba8_snorm', { name: 'rgba8snorm' }],
]);
for (const channels of ['rgba8', 'rgba16', 'r32', 'rg32', 'rgba32']) {
  const isReadWrite = channels === 'r32';
  TEXEL_FORMATS.set(`${channels}ui`, { name: `${channels}uint`, isReadWrite });
  TEXEL_FORMATS.set(`${channels}i`, { name: `${channels}sint`, isReadWrite });
  if (channels !== 'rgba8') TEXEL_FORMATS.set(`${channels}f`, { name: `${channels}float`, isReadWrite });
}

// WGSL's keywords and reserved words, and then the predeclared names that the output may use. Braces hold
// alternatives, as in a shell.
const RESERVED = `${WGSL_KEYWORDS} ${WGSL_RESERVED_WORDS} binding_array
  array atomic ptr bool f16 f32 i32 u32 sampler sampler_comparison function private workgroup uniform storage read write
  read_write bitcast select arrayLength abs sign min max clamp saturate floor ceil trunc fract mix step sqrt inverseSqrt
  fma any all cross length distance normalize reflect refract transpose determinant radians degrees pow atan2
  vec{2,3,4}{,f,i,u,h} mat{2,3,4}x{2,3,4}{,f,h} {,a}{sin,cos,tan}{,h} {exp,log}{,2} fwidth{,Fine,Coarse}
  {workgroup,storage,texture}Barrier workgroupUniformLoad quad{Broadcast,SwapX,SwapY,SwapDiagonal}
  subgroup{Add,Mul,Min,Max,And,Or,Xor,All,Any,Elect,Ballot,BroadcastFirst} subgroup{In,Ex}clusive{Add,Mul}
  subgroupShuffle{,Xor,Up,Down} atomic{Load,Store,Add,Min,Max,And,Or,Xor,Exchange,CompareExchangeWeak}
  texture_{,depth_,storage_,multisampled_}{1d,2d,3d,cube}{,_array} textureSample{,Compare}{,Bias,Level,Grad}
  texture{Gather,GatherCompare,Load,Store,Dimensions,NumLayers,NumLevels,NumSamples}`;

export function expandBraces(word: string): string[] {
  const [, start, choices, rest] = /(.*?)\{(.*?)\}(.*)/.exec(word) ?? [];
  return choices ? choices.split(',').flatMap((choice) => expandBraces(start + choice + rest)) : [word];
}

let reserved: Set<string> | undefined;

export function isReservedInWgsl(name: string): boolean {
  reserved ??= new Set([
    ...RESERVED.split(/\s+/).flatMap(expandBraces),
    ...FUNCTION_NAMES.values(),
    ...Array.from(TEXEL_FORMATS.values(), (format) => format.name),
  ]);
  return reserved.has(name);
}
