// Which GLSL a source is written in: its version, its extensions, and so which features it may use.

import { nowhere, type Report, type Span } from '../../../ir/diagnostics.ts';
import { type WebGlExtension, webGlExtensions } from '../../../ir/module.ts';
import type { Availability } from '../../opengl/availability.ts';
import { EVERYWHERE, explicitTypes, MULTIVIEW } from '../../opengl/availability.ts';
import { splitWords } from '../../opengl/word-lists.ts';

const DESKTOP_VERSIONS = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const ES_VERSIONS = [100, 300, 310, 320];

const VERSION_CHOICES = `${DESKTOP_VERSIONS.join(', ')}, 100, 300 es, 310 es or 320 es`;

function profilesOf(version: number): (string | undefined)[] {
  if (version < 150) return [undefined];
  return ES_VERSIONS.includes(version) ? ['es'] : [undefined, 'core', 'compatibility'];
}

/** The option is written like the text after `#version`, but 'es' may be left out, since the number implies it. */
export function readDefaultVersion(option: number | string, report: Report): [number, string | undefined] {
  const [number, ...rest] = splitWords(`${option}`);
  const version = [...DESKTOP_VERSIONS, ...ES_VERSIONS].find((known) => `${known}` === number);
  const profiles = version ? profilesOf(version) : [];
  const profile = rest.join(' ') || profiles[0];
  if (!version || !profiles.includes(profile))
    report.fail(nowhere, `\`defaultVersion\` cannot be '${option}'; use ${VERSION_CHOICES}`);
  return [version, profile];
}

/** An ES shader may ask for wide types and bit functions too, since lowering them is what lowbeam is for. */
const COMMON_EXTENSIONS = `GOOGLE_include_directive GOOGLE_cpp_style_line_directive ARB_shading_language_include
  EXT_shader_integer_mix ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_vertex_attrib_64bit
  EXT_shader_8bit_storage EXT_shader_16bit_storage ${explicitTypes()} LOWBEAM_wide_math`;
/** A preset reads WebGL's shaders as desktop GLSL, so these are offered there too. */
const WEBGL_EXTENSIONS: readonly string[] = [...webGlExtensions, 'OVR_multiview'];
const DESKTOP_EXTENSIONS = `ARB_arrays_of_arrays ARB_compatibility ARB_compute_shader ARB_conservative_depth
  ARB_cull_distance ARB_derivative_control ARB_draw_buffers ARB_draw_instanced ARB_enhanced_layouts
  ARB_explicit_attrib_location ARB_explicit_uniform_location ARB_fragment_coord_conventions
  ARB_sample_shading ARB_separate_shader_objects ARB_shader_bit_encoding
  ARB_shader_draw_parameters ARB_shader_image_load_store ARB_shader_image_size ARB_shader_storage_buffer_object
  ARB_shader_texture_image_samples ARB_shader_texture_lod ARB_shading_language_420pack ARB_shading_language_packing
  ARB_texture_cube_map_array ARB_texture_gather ARB_texture_multisample ARB_texture_query_levels ARB_texture_query_lod
  ARB_texture_rectangle ARB_uniform_buffer_object EXT_gpu_shader4 EXT_texture_array
  MESA_shader_integer_functions`;
const ES_EXTENSIONS = `EXT_blend_func_extended EXT_clip_cull_distance EXT_conservative_depth EXT_draw_buffers
  EXT_frag_depth EXT_gpu_shader5 EXT_separate_shader_objects EXT_shader_io_blocks EXT_shader_texture_lod
  EXT_shadow_samplers EXT_texture_buffer EXT_texture_cube_map_array NV_shader_noperspective_interpolation
  OES_gpu_shader5 OES_sample_variables OES_shader_image_atomic OES_shader_io_blocks
  OES_shader_multisample_interpolation OES_standard_derivatives OES_texture_3D OES_texture_buffer
  OES_texture_cube_map_array OES_texture_storage_multisample_2d_array`;

/** What took the place of the features that ES 3.00 dropped. */
const SUCCESSORS: [RegExp, string][] = [
  [/^'(attribute|varying)/, "in' and 'out"],
  [/^gl_Frag(Color|Data)/, 'out vec4 color;'],
  [/^texture/, 'texture()'],
];

/** The names, qualifiers and extensions that give away a shader for Vulkan. */
const VULKAN_WORD =
  /^(gl_(Vertex|Instance|View)Index|[iu]?(texture(\dD(MS)?|Cube|Buffer)(Array)?|subpassInput(MS)?)|sampler(Shadow)?|subpassLoad|push_constant|constant_id|local_size_._id|input_attachment_index|scalar|\[\[|demote|(nonuniform|debugPrintf)EXT|GL_(KHR_(vulkan|memory|shader_sub)|EXT_(control_flow|scalar|nonuniform|debug_p|samplerless|null|demote))\w*)$/;

/** The extensions of desktop GLSL and of GLSL ES, each listed when first asked for. */
const offered: Set<string>[] = [];

interface Conditions {
  /** For desktop GLSL, and for GLSL ES. */
  readonly versions: readonly { readonly first: number; readonly last: number }[];
  readonly extensions: readonly string[];
}

/** Every availability is a constant of the front end, so each is read once. */
const conditions = new Map<Availability, Conditions>();

function readAvailability(availability: Availability): Conditions {
  let read = conditions.get(availability);
  if (!read) {
    const parts = availability.split(' ');
    const versions = parts.slice(0, 2).map((range) => {
      const [first, last] = range.split('-');
      return { first: +first || Infinity, last: +last || Infinity };
    });
    read = { versions, extensions: parts.slice(2) };
    conditions.set(availability, read);
  }
  return read;
}

export class Dialect {
  version = 110;
  es = false;
  /** Set if this is Vulkan's GLSL, which is whatever glslang takes. */
  readonly isVulkan: boolean = false;
  /** Rectangle textures are older than `#extension`, so they start enabled. */
  readonly #enabled = new Set(['ARB_texture_rectangle']);
  /** The extensions that the source names with `require`. */
  readonly required = new Set<string>();
  readonly #answers = new Map<Availability, boolean>();
  readonly #report: Report;
  readonly #lenient: boolean;

  constructor(report: Report, lenient: boolean) {
    this.#report = report;
    this.#lenient = lenient;
  }

  setVersion(span: Span, version: number, profile: string | undefined): void {
    const es = ES_VERSIONS.includes(version);
    if (!es && !DESKTOP_VERSIONS.includes(version))
      this.#report.fail(span, `there is no such GLSL version; use ${VERSION_CHOICES}`);
    const profiles = profilesOf(version);
    if (!profiles.includes(profile)) {
      const choices = profiles.map((choice) => `'#version ${version}${choice ? ` ${choice}` : ''}'`);
      this.#report.fail(span, `version ${version} has a wrong profile; write ${choices.join(' or ')}`);
    }
    this.version = version;
    this.es = es;
    this.enable('ARB_compatibility', profile === 'compatibility');
  }

  /** The extensions that this kind of GLSL may ask for. */
  get extensions(): ReadonlySet<string> {
    offered[+this.es] ??= new Set([
      ...splitWords(`${COMMON_EXTENSIONS} ${this.es ? ES_EXTENSIONS : DESKTOP_EXTENSIONS}`),
      ...WEBGL_EXTENSIONS,
    ]);
    return offered[+this.es];
  }

  /** An extension that is not portable asks something of the host, so a source gets it only by naming it. */
  isPortable(extension: string): boolean {
    return !WEBGL_EXTENSIONS.includes(extension);
  }

  /** For a name, a layout qualifier or an extension that this dialect lacks: how to end the message, if it is known elsewhere. */
  adviceOn(word: string): string {
    return VULKAN_WORD.test(word) ? "; it is part of Vulkan's GLSL, so compile with preset: 'vulkan'" : '';
  }

  /** Whether the extension's macro is defined. Those written against 1.50 stay quiet elsewhere until asked for. */
  advertises(extension: string): boolean {
    // Most targets and many devices lack these, so a shader that can do without one is left to do so.
    if (!this.isPortable(extension)) return this.required.has(extension);
    const isEarly = /^ARB_(gpu_shader|vertex_attrib)/.test(extension) && !this.has('150 -');
    return this.extensions.has(extension) && (!isEarly || this.#enabled.has(extension));
  }

  /** Which of WebGL's own extensions are enabled. The second multiview extension holds all of the first. */
  get webGlExtensions(): WebGlExtension[] {
    return webGlExtensions.filter((name) =>
      name === 'OVR_multiview2' ? this.has(MULTIVIEW) : this.#enabled.has(name),
    );
  }

  enable(extension: string, enabled: boolean): void {
    if (enabled) this.#enabled.add(extension);
    else this.#enabled.delete(extension);
    this.#answers.clear();
  }

  has(availability: Availability): boolean {
    if (availability === EVERYWHERE) return true;
    let answer = this.#answers.get(availability);
    if (answer === undefined) {
      const { versions, extensions } = readAvailability(availability);
      const { first, last } = versions[+this.es];
      answer =
        (this.version >= first && this.version <= last) ||
        extensions.some((extension) => this.#enabled.has(extension) && this.extensions.has(extension));
      this.#answers.set(availability, answer);
    }
    return answer;
  }

  hasAll(needs: readonly Availability[]): boolean {
    for (let index = 0; index < needs.length; index++) if (!this.has(needs[index])) return false;
    return true;
  }

  /** Says that this source lacks a feature, and how to get it. */
  explain(availability: Availability, feature: string): string {
    const [desktop, es, ...extensions] = availability.split(' ');
    const spell = (range: string, isEs: boolean): string[] => {
      const version = range.slice(-3);
      return range === '-' ? [] : [`#version ${version}${isEs && +version > 100 ? ' es' : ''}`];
    };
    const ways = [
      ...spell(this.es ? es : desktop, this.es),
      ...extensions.filter((name) => this.extensions.has(name)).map((name) => `#extension GL_${name} : enable`),
    ];
    if (ways.length === 0)
      ways.push(...spell(this.es ? desktop : es, !this.es), ...(desktop === es ? ['#version 460'] : []));
    const successor = es === '100-100' && SUCCESSORS.find(([old]) => old.test(feature));
    if (successor) ways.unshift(successor[1]);
    const name = `GLSL ${this.es ? 'ES ' : ''}${(this.version / 100).toFixed(2)}`;
    return `${name} does not have ${feature}; use '${ways.slice(0, 2).join("' or '")}'`;
  }

  /** Reports a feature that is missing. Checking goes on as if it were there. */
  require(availability: Availability, span: Span, feature: string): void {
    if (!this.has(availability)) this.#report.error(span, this.explain(availability, feature));
  }

  /** Like `require`, for what desktop drivers accept all the same. */
  expect(availability: Availability, span: Span, feature: string): void {
    if (!this.has(availability)) this.tolerate(span, this.explain(availability, feature));
  }

  /** Like `require`, for what lowbeam can compile all the same and users' shaders may rely on. */
  advise(availability: Availability, span: Span, feature: string): void {
    if (!this.has(availability)) this.#report.warn(span, this.explain(availability, feature));
  }

  /**
   * Reports a fault that desktop drivers let through: a warning under `lenient`, else an error that names it.
   * It is always a warning in `inBrowsers`, the versions in which browsers let it through too, as glslang then does.
   */
  tolerate(span: Span, message: string, inBrowsers?: Availability): void {
    if (this.#lenient || (inBrowsers && (this.isVulkan || this.has(inBrowsers)))) this.#report.warn(span, message);
    else this.#report.error(span, `${message}, or set the 'lenient' option`);
  }
}
