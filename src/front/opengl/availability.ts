// The versions of OpenGL's shading language, and the extensions, in which a feature exists.

/**
 * Where a feature exists: the first desktop version, the first ES version, then the extensions that add it, without
 * their `GL_`. A version may be a range such as `110-130`, or `-` for none.
 */
export type Availability = string;

export const EVERYWHERE = '110 100';
export const LEGACY = '110-130 - ARB_compatibility';
export const INTEGERS = '130 300 EXT_gpu_shader4';

/** The extensions that give these types their sized names: that of each, and the one that has them all. */
export const explicitTypes = (kinds = 'int8 int16 int32 int64 float16 float32 float64'): string =>
  `${kinds.replace(/\w+/g, 'EXT_shader_explicit_arithmetic_types_$&')} EXT_shader_explicit_arithmetic_types`;

export const EXPLICIT_TYPES = `- - ${explicitTypes()}`;
export const DOUBLES = `400 - ARB_gpu_shader_fp64 ${explicitTypes('float64')}`;
export const INT64 = `- - ARB_gpu_shader_int64 ${explicitTypes('int64')}`;
// The extensions for storage allow only loads, stores and conversions. lowbeam computes with their types all the same.
export const INT8 = `- - ${explicitTypes('int8')} EXT_shader_8bit_storage`;
export const INT16 = `- - ${explicitTypes('int16')} EXT_shader_16bit_storage`;
export const FLOAT16 = `- - ${explicitTypes('float16')} EXT_shader_16bit_storage`;
export const WIDE_MATH = '- - LOWBEAM_wide_math';
export const SHADER5 = '400 320 ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5';
export const SAMPLE_INTERPOLATION = '400 320 ARB_gpu_shader5 OES_shader_multisample_interpolation';
export const PACK420 = '420 - ARB_shading_language_420pack';
export const WEBGL1 = '- 100-100';
export const WEBGL = '- 100-300';
export const MULTIVIEW = '- - OVR_multiview OVR_multiview2';
export const ARRAY_VALUES = '120 300';
export const UNIFORM_BLOCKS = '140 300 ARB_uniform_buffer_object';
export const BUFFERS = '430 310 ARB_shader_storage_buffer_object';
export const IMAGES = '420 310 ARB_shader_image_load_store';
export const COMPUTE = '430 310 ARB_compute_shader';
export const ENHANCED_LAYOUTS = '440 - ARB_enhanced_layouts';

export const CLIP_DISTANCES = '130 - EXT_clip_cull_distance ANGLE_clip_cull_distance';
export const CULL_DISTANCES = '450 - ARB_cull_distance EXT_clip_cull_distance ANGLE_clip_cull_distance';
export const SAMPLE_VARIABLES = '400 320 ARB_sample_shading OES_sample_variables';
