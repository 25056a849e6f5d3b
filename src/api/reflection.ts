// What the host needs to know to feed a compiled program. Plain JSON, which users store: add fields, never change one.
// `name` and `type` are as the source spells them.

import type { Stage } from '../ir/module.ts';
import type { Interpolation } from '../ir/types.ts';

export interface AttributeInfo {
  name: string;
  type: string;
  /** Each matrix column and array element takes the next location, and a 64-bit vector of 3 or 4 takes two. */
  location: number;
  /** The 32-bit word of each location at which it starts; 0 if absent. Attributes that differ in this may share a location. */
  component?: number;
  emittedName: string;
  /** In the output language's spelling: the type of what is at `location`. */
  emittedType: string;
  /** The other variables that carry it, if the output needs several. WebGL 1 must bind each to its location. */
  parts?: { emittedName: string; location: number }[];
}

/** One `gl.uniform*` call, which takes the leaf's next `words` 32-bit words. A 64-bit lane is two, the low one first. */
export interface UniformCall {
  name: string;
  type: string;
  words: number;
}

/** Where a leaf lies in a buffer. */
export interface Place {
  /** An index into `Reflection.buffers`. */
  buffer: number;
  /** In bytes, as are the strides. */
  offset: number;
  /** From one matrix column to the next. */
  columnStride?: number;
  /** From one lane to the next, where that is not the size of a lane, as in a row-major matrix. */
  rowStride?: number;
  /** The leaf is in the run-time sized end of a storage buffer: its name has `[]`, and elements are this far apart. */
  arrayStride?: number;
  /** Integers and bools are stored as floats, for a machine that has nothing else. */
  asFloat?: boolean;
  /** Each 8-bit or 16-bit lane is stored as the 32-bit number of the same value, as in a constant register. */
  promoted?: boolean;
}

/** One leaf of a uniform or of a block: a scalar, a vector or a matrix. With neither `calls` nor `places` it is unused. */
export interface UniformInfo {
  name: string;
  type: string;
  /** The initializer as 32-bit words, since JSON has no infinity and no 64-bit integer. A smaller lane is promoted. */
  initial?: number[];
  calls?: UniformCall[];
  places?: Place[];
}

/** A uniform block, a storage buffer, WGSL's buffer of loose uniforms, or one stage's constant registers. */
export interface BufferInfo {
  kind: 'uniform' | 'storage';
  /** The block's name in the source, with its index if it is one of an array. */
  name: string;
  /** What `gl.getUniformBlockIndex` takes. */
  emittedName?: string;
  group?: number;
  binding?: number;
  /** GLSL from WGSL or Vulkan's GLSL: the binding point in the output, where that is not `binding` because groups are merged. */
  emittedBinding?: number;
  /** In bytes, without any element of a run-time sized array. */
  size: number;
  readOnly?: boolean;
  /** It holds Vulkan's push constants. On WebGPU, `group` and `binding` are where lowbeam has put it. */
  pushConstant?: boolean;
  stages: Stage[];
  /** Words that the program itself needs in the buffer, such as literals in constant registers. */
  literals?: { offset: number; words: number[] }[];
  /** The leaves of a storage buffer. Those of a uniform buffer are in `Reflection.uniforms`. */
  members?: UniformInfo[];
}

export interface SamplerInfo {
  name: string;
  type: string;
  emittedName: string;
  emittedType: string;
  /** The initial texture unit. */
  unit: number;
  group?: number;
  textureBinding?: number;
  samplerBinding?: number;
  /** The group of the sampler, if that is not the texture's `group`. */
  samplerGroup?: number;
  /** If the source keeps textures and samplers apart: the two that this entry combines. A texture that is only fetched from or measured has no sampler. */
  textureName?: string;
  samplerName?: string;
  /** WGSL from WGSL: `sampler` or `sampler_comparison`. */
  samplerType?: string;
  /** For one of Vulkan's subpass inputs: its `input_attachment_index`. */
  inputAttachment?: number;
  stages: Stage[];
}

export interface ImageInfo {
  name: string;
  type: string;
  emittedName: string;
  emittedType: string;
  /** As GLSL spells it, such as `rgba8`. */
  format?: string;
  access: 'read' | 'write' | 'readWrite';
  group?: number;
  binding: number;
  /** As for a buffer. */
  emittedBinding?: number;
  stages: Stage[];
}

export interface OutputInfo {
  name: string;
  type: string;
  location: number;
  /** The channel at which it starts; 0 if absent. Outputs that differ in this may share a location. */
  component?: number;
  emittedName: string;
}

export interface VaryingInfo {
  name: string;
  type: string;
  location: number;
}

/** One variable of the output that passes between the stages. */
export interface PortInfo {
  /** The first leaf of the source that it carries. */
  name: string;
  emittedName: string;
  location: number;
  interpolation: Interpolation;
  sampling?: 'centroid' | 'sample';
}

/** A WGSL override or a Vulkan specialization constant. */
export interface OverrideInfo {
  name: string;
  type: string;
  id?: number;
  /** Its default, or the value that it was fixed at. A 64-bit integer is in decimal digits. Absent if it has no default, or one that other overrides decide. */
  value?: number | boolean | string;
  /** In a library with a `prefix`: the name by which a pipeline sets it, unless it has an id. */
  emittedName?: string;
  /** The output has it as a constant, so a pipeline cannot set it. */
  fixed?: boolean;
}

export interface EntryPointInfo {
  name: string;
  stage: Stage;
  /** Absent if overrides decide it. */
  workgroupSize?: [number, number, number];
  /** For the vertex stage. */
  attributes?: AttributeInfo[];
  /** For the fragment stage. */
  outputs?: OutputInfo[];
}

/** One function of a library. Overloads share a `name`. */
export interface ExportInfo {
  name: string;
  /** What to call. It differs from `name` for overloads that the output's language could not tell apart. */
  emittedName: string;
  parameters: { name: string; type: string; direction: 'in' | 'out' | 'inout' }[];
  /** `void` if there is none. */
  result: string;
}

/** `Uniforms` is set by the declarations that `--types` writes, so that the host helpers can check names. */
export interface Reflection<Uniforms = unknown> {
  version: 1;
  /** Never present. */
  readonly uniformTypes?: Uniforms;
  attributes: AttributeInfo[];
  /** Every declared uniform, also one that the optimiser removed. */
  uniforms: UniformInfo[];
  samplers: SamplerInfo[];
  images: ImageInfo[];
  buffers: BufferInfo[];
  /** The fragment stage's colours. */
  outputs: OutputInfo[];
  /** GLSL and WGSL output. */
  varyings?: VaryingInfo[];
  /** GLSL and WGSL output of one stage by itself: what `pairStages` compares, if both stages have it. */
  ports?: PortInfo[];
  workgroupSize?: [number, number, number];
  /** For each axis whose size a pipeline can set: the id of that override, and otherwise null. `workgroupSize` has the defaults. */
  workgroupSizeIds?: (number | null)[];
  overrides?: OverrideInfo[];
  /** WGSL from WGSL. `attributes`, `outputs` and `workgroupSize` above are set only for a stage that has just one of these. */
  entryPoints?: EntryPointInfo[];
  /** For a library. */
  exports?: ExportInfo[];
  /** What the host must set for the source's facing, which `flipY` reverses; `ccw` if absent. */
  frontFace?: 'ccw' | 'cw';
}
