// The words that GLSL keeps for itself, version by version: qualifiers, the built-in types, and reserved words.

import { type Dimension, type Type, textureType, voidType } from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import {
  BUFFERS,
  COMPUTE,
  DOUBLES,
  EVERYWHERE,
  IMAGES,
  INT64,
  INTEGERS,
  SAMPLE_INTERPOLATION,
  SHADER5,
} from '../../opengl/availability.ts';
import { NUMERIC_TYPES } from '../../opengl/numeric-types.ts';
import { splitWords } from '../../opengl/word-lists.ts';
import type { Dialect } from './dialect.ts';

export type QualifierGroup =
  | 'precise'
  | 'invariant'
  | 'interpolation'
  | 'layout'
  | 'sampling'
  | 'const'
  | 'storage'
  | 'memory'
  | 'precision'
  | 'unsupported';

const LAYOUTS = `140 300 ARB_uniform_buffer_object ARB_explicit_attrib_location ARB_fragment_coord_conventions \
ARB_separate_shader_objects ARB_shading_language_420pack ARB_conservative_depth ARB_shader_image_load_store \
ARB_compute_shader EXT_separate_shader_objects`;

const QUALIFIER_ROWS: [QualifierGroup, Availability, string][] = [
  ['precise', SHADER5, 'precise'],
  ['invariant', '120 100', 'invariant'],
  ['interpolation', INTEGERS, 'flat'],
  ['interpolation', '130 300', 'smooth'],
  ['interpolation', '130 - EXT_gpu_shader4 NV_shader_noperspective_interpolation', 'noperspective'],
  ['layout', LAYOUTS, 'layout'],
  ['sampling', '120 300 EXT_gpu_shader4', 'centroid'],
  ['sampling', SAMPLE_INTERPOLATION, 'sample'],
  ['const', EVERYWHERE, 'const'],
  ['storage', EVERYWHERE, 'in out inout uniform'],
  ['storage', '110 100-100', 'attribute varying'],
  ['storage', BUFFERS, 'buffer'],
  ['storage', COMPUTE, 'shared'],
  ['memory', `${IMAGES} ARB_shader_storage_buffer_object`, 'coherent volatile restrict readonly writeonly'],
  ['precision', '130 100', 'lowp mediump highp'],
  ['unsupported', '400 320', 'patch subroutine'],
];

export const QUALIFIERS = new Map(
  QUALIFIER_ROWS.flatMap(([group, availability, names]) =>
    splitWords(names).map((name) => [name, { group, availability }] as const),
  ),
);

/** Words that are no name, beside the qualifiers and types that the version has. */
const RESERVED_ROWS: [Availability, string][] = [
  [
    EVERYWHERE,
    `break continue do for while if else true false discard return struct asm class union enum typedef template this goto
    switch default inline noinline volatile public static extern external interface long short double half fixed
    unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace
    using attribute varying sampler1D sampler3D sampler1DShadow sampler2DShadow sampler2DRect sampler2DRectShadow`,
  ],
  ['110-130 100-100', 'packed'],
  ['120 100', 'lowp mediump highp precision'],
  ['130 100', 'flat superp'],
  ['130 300', 'case common partition active filter noperspective samplerBuffer'],
  ['130-130 -', 'row_major'],
  ['130-410 -', 'image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow'],
  ['420 300', 'resource atomic_uint coherent restrict readonly writeonly patch sample subroutine'],
];

/** Images were reserved long before they existed. */
const RESERVED_IMAGE = /^[iu]?image([123]D|Cube|[12]DArray|Buffer)$/;

export interface BuiltinType {
  type: Type;
  /** All of these must hold. */
  needs: Availability[];
}

export const TEXTURE_SHAPES = new Map<string, Availability>([
  ['1D', '110 -'],
  ['2D', EVERYWHERE],
  ['3D', '110 300 OES_texture_3D'],
  ['Cube', EVERYWHERE],
  ['2DRect', '140 - ARB_texture_rectangle'],
  ['Buffer', '140 320 EXT_gpu_shader4 EXT_texture_buffer OES_texture_buffer'],
  ['2DMS', '150 310 ARB_texture_multisample'],
  ['1DArray', '130 - EXT_texture_array EXT_gpu_shader4'],
  ['2DArray', '130 300 EXT_texture_array EXT_gpu_shader4'],
  ['CubeArray', '400 320 ARB_texture_cube_map_array EXT_texture_cube_map_array OES_texture_cube_map_array'],
  ['2DMSArray', '150 320 ARB_texture_multisample OES_texture_storage_multisample_2d_array'],
]);

function findTextureType(name: string): BuiltinType | undefined {
  const [, prefix, kind, dimension, array = '', shadow] =
    /^([iu]?)(sampler|image)([123]D|Cube|2DRect|Buffer|2DMS)(Array)?(Shadow)?$/.exec(name) ?? [];
  const shape = kind && TEXTURE_SHAPES.get(dimension + array);
  if (!shape || (shadow && (prefix || kind === 'image' || /3|Buffer|MS/.test(dimension)))) return undefined;
  const needs = [shape];
  if (kind === 'image') needs.unshift(IMAGES);
  else if (prefix) needs.push(dimension === '2DRect' ? '140 - EXT_gpu_shader4' : INTEGERS);
  else if (shadow) needs.push(dimension === 'Cube' ? INTEGERS : '110 300 EXT_shadow_samplers');
  const type = textureType({
    kind: kind as 'sampler' | 'image',
    scalar: prefix === 'i' ? 'int' : prefix === 'u' ? 'uint' : 'float',
    dimension: dimension as Dimension,
    arrayed: !!array,
    shadow: !!shadow,
  });
  return { type, needs };
}

export const SCALAR_NEEDS = {
  bool: EVERYWHERE,
  int: EVERYWHERE,
  uint: INTEGERS,
  float: EVERYWHERE,
  int64: INT64,
  uint64: INT64,
  double: DOUBLES,
};

function listPlainTypes(): Map<string, BuiltinType> {
  const types = new Map<string, BuiltinType>([['void', { type: voidType, needs: [] }]]);
  for (const type of NUMERIC_TYPES) {
    const needs = [SCALAR_NEEDS[type.scalar]];
    types.set(type.name, { type, needs });
    if (type.kind === 'matrix')
      types.set(type.name.replace(/\d.*/, `${type.columns}x${type.rows}`), { type, needs: [...needs, '120 300'] });
  }
  return types;
}

let plainTypes: Map<string, BuiltinType> | undefined;
let reservedWords: Map<string, Availability> | undefined;

/** The type that has this name in some version of GLSL. */
export function findBuiltinType(name: string): BuiltinType | undefined {
  plainTypes ??= listPlainTypes();
  return (
    plainTypes.get(name) ?? (name.includes('sampler') || name.includes('image') ? findTextureType(name) : undefined)
  );
}

/** The type that has this name in this source. */
export function builtinType(dialect: Dialect, name: string): Type | undefined {
  const found = findBuiltinType(name);
  return found && dialect.hasAll(found.needs) ? found.type : undefined;
}

export function isKeyword(dialect: Dialect, name: string): boolean {
  reservedWords ??= new Map(RESERVED_ROWS.flatMap(([since, names]) => splitWords(names).map((word) => [word, since])));
  const reserved = reservedWords.get(name);
  const qualifier = QUALIFIERS.get(name);
  return (
    (reserved !== undefined && dialect.has(reserved)) ||
    (qualifier !== undefined && dialect.has(qualifier.availability)) ||
    builtinType(dialect, name) !== undefined ||
    (name.includes('sampler') &&
      dialect.has('- 300') &&
      /^[iu]?sampler[12]D/.test(name) &&
      findBuiltinType(name) !== undefined) ||
    (name.includes('image') && dialect.has('130 300') && RESERVED_IMAGE.test(name))
  );
}

/** Whether the version reserves a word that lowbeam still takes as a name, since shaders may rely on that. */
export const isToleratedWord = (dialect: Dialect, name: string): boolean =>
  (name === 'isamplerBuffer' || name === 'usamplerBuffer') && dialect.has('- 300');
