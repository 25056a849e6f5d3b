// The extensions of Vulkan's GLSL: those that lowbeam reads, and why it cannot read the others.

import type { Report } from '../../../ir/diagnostics.ts';
import { nowhere } from '../../../ir/diagnostics.ts';
import { splitWords } from '../../opengl/word-lists.ts';
import { Dialect } from '../dialect/dialect.ts';
import { SUBGROUP_EXTENSIONS } from './subgroups.ts';

const EXTENSIONS = `KHR_vulkan_glsl KHR_memory_scope_semantics EXT_control_flow_attributes EXT_control_flow_attributes2
  EXT_scalar_block_layout EXT_nonuniform_qualifier EXT_debug_printf EXT_samplerless_texture_functions
  EXT_null_initializer EXT_demote_to_helper_invocation EXT_terminate_invocation EXT_subgroup_uniform_control_flow
  EXT_maximal_reconvergence EXT_expect_assume EXT_shader_non_constant_global_initializers
  EXT_shader_image_load_formatted EXT_spec_constant_composites`;

/** Vulkan has what these add in every version, since it binds and links by number. */
const ALWAYS_ENABLED = `ARB_shading_language_420pack ARB_separate_shader_objects ARB_explicit_attrib_location
  ARB_enhanced_layouts`;

/** What Vulkan has and the web does not: a pattern of the words that belong to it, its name, and the way round. */
const BEYOND_THE_WEB: [RegExp, string, string][] = [
  [/ray_(query|tracing)|^(gl_)?ray(Query|Flags)|^accelerationStructure/i, 'ray tracing', 'trace in a compute shader'],
  [/buffer_reference/, 'buffer addresses', 'bind the buffer, and pass an index into it'],
  [/descriptor_heap|^descriptor_stride$/, 'descriptor heaps', 'give each resource a set and a binding'],
  [/sparse_texture|^sparse[A-Z]|ClampARB$/, 'sparse textures', 'use an ordinary texture'],
  [/shading_rate|^gl_\w*ShadingRate/, 'variable shading rates', 'render at a lower resolution'],
  [/barycentric|^gl_BaryCoord|^pervertex/, 'barycentric coordinates', 'pass them as a varying'],
  [/EXT_multiview|^gl_ViewIndex$/, 'view index', 'draw once for each view, with its index in a push constant'],
  [/mesh_shader/, 'mesh shaders', 'build the mesh in a compute shader'],
  [/cooperative_(matrix|vector)|^f?coop(mat|vec)/i, 'cooperative matrices', 'multiply in shared memory'],
  [/shader_interlock|InvocationInterlock/, 'fragment interlocks', 'use atomics'],
  [/subgroup_(clustered|rotate)|^subgroup(Clustered|Rotate)/, 'such subgroup operations', 'use subgroupShuffle'],
  [/^helperInvocationEXT$/, 'way to tell a helper invocation', "set a variable beside each 'demote'"],
];

export class VulkanDialect extends Dialect {
  override readonly isVulkan = true;
  /** For desktop GLSL, and for GLSL ES. */
  readonly #offered: Set<string>[] = [];

  constructor(report: Report, lenient: boolean) {
    super(report, lenient);
    this.setVersion(nowhere, 450, undefined);
    for (const extension of splitWords(ALWAYS_ENABLED)) this.enable(extension, true);
  }

  override get extensions(): ReadonlySet<string> {
    this.#offered[+this.es] ??= new Set([...super.extensions, ...splitWords(EXTENSIONS), ...SUBGROUP_EXTENSIONS]);
    return this.#offered[+this.es];
  }

  /** Only some devices have subgroups, so a shader that can do without them is left to do so. */
  override isPortable(extension: string): boolean {
    return super.isPortable(extension) && !SUBGROUP_EXTENSIONS.includes(extension);
  }

  override adviceOn(word: string): string {
    const [, feature, instead] = BEYOND_THE_WEB.find(([words]) => words.test(word)) ?? [];
    return feature ? `: WebGPU and WebGL have no ${feature}; ${instead}` : '';
  }
}
