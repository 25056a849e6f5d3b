// The words that GLSL keeps for itself, version by version: qualifiers, the built-in types, and reserved words.

import type { ScalarKind } from '../../../ir/scalars.ts';
import type { NumericType, TextureType } from '../../../ir/types.ts';
import { type Dimension, type Type, textureType, voidType } from '../../../ir/types.ts';
import type { Availability } from '../../opengl/availability.ts';
import {
  BUFFERS,
  COMPUTE,
  DOUBLES,
  EVERYWHERE,
  explicitTypes,
  FLOAT16,
  IMAGES,
  INT8,
  INT16,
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

export interface BuiltinType {
  type: Type;
  /** All of these must hold. */
  needs: Availability[];
}

export const TEXTURE_SHAPES: [string, Availability][] = [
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
];

export const SCALAR_NEEDS = {
  bool: EVERYWHERE,
  int: EVERYWHERE,
  uint: INTEGERS,
  float: EVERYWHERE,
  int64: INT64,
  uint64: INT64,
  double: DOUBLES,
  int8: INT8,
  uint8: INT8,
  int16: INT16,
  uint16: INT16,
  float16: FLOAT16,
};

/** What one word is, in the versions that keep it. */
interface Keyword {
  asType: BuiltinType | undefined;
  /** Where it is no name, whether or not it is a type there. Any one of these is enough. */
  readonly reservedIn: Availability[];
}

const keywords = new Map<string, Keyword>();

function addKeyword(word: string, reservedIn: Availability | undefined, type?: Type, needs: Availability[] = []): void {
  const keyword = keywords.get(word) ?? { asType: undefined, reservedIn: [] };
  if (reservedIn) keyword.reservedIn.push(reservedIn);
  if (type) keyword.asType = { type, needs: needs.filter((need) => need !== EVERYWHERE) };
  keywords.set(word, keyword);
}

function addTextureTypes(kind: TextureType['kind'], shape: string, availability: Availability): void {
  const dimension = shape.replace('Array', '') as Dimension;
  const arrayed = dimension !== shape;
  const add = (scalar: TextureType['scalar'], shadow: boolean, needs: Availability[]): void => {
    const type = textureType({ kind, scalar, dimension, arrayed, shadow });
    // These words were reserved long before their types existed.
    const isEarly = kind === 'image' ? !/Rect|MS|CubeArray/.test(shape) : /^[12]D/.test(shape);
    addKeyword(type.name, isEarly ? (kind === 'image' ? '130 300' : '- 300') : undefined, type, needs);
  };
  const plain = kind === 'image' ? [IMAGES, availability] : [availability];
  const integral =
    kind === 'image' ? plain : [availability, dimension === '2DRect' ? '140 - EXT_gpu_shader4' : INTEGERS];
  add('float', false, plain);
  if (kind === 'sampler' && !/3|Buffer|MS/.test(shape))
    add('float', true, [availability, dimension === 'Cube' ? INTEGERS : '110 300 EXT_shadow_samplers']);
  add('int', false, integral);
  add('uint', false, integral);
}

/** The kinds that have a second name, as in `float32_t` and `f32vec2`. */
const SIZED_NAMES: Partial<Record<ScalarKind, string>> = {
  int: 'int32',
  uint: 'uint32',
  float: 'float32',
  double: 'float64',
};

function addNumericType(name: string, type: NumericType, need: Availability): void {
  addKeyword(name, undefined, type, [need]);
  if (type.kind === 'matrix')
    addKeyword(type.rows === type.columns ? `${name}x${type.rows}` : name, undefined, type, [need, '120 300']);
}

function listKeywords(): void {
  for (const [availability, list] of RESERVED_ROWS) for (const word of splitWords(list)) addKeyword(word, availability);
  for (const [word, { availability }] of QUALIFIERS) addKeyword(word, availability);
  addKeyword('void', undefined, voidType);
  for (const type of NUMERIC_TYPES) {
    addNumericType(type.name, type, SCALAR_NEEDS[type.scalar]);
    const stem = SIZED_NAMES[type.scalar];
    if (!stem) continue;
    const name = type.kind === 'scalar' ? `${stem}_t` : type.name.replace(/.*(?=vec|mat)/, stem[0] + stem.slice(-2));
    addNumericType(name, type, `- - ${explicitTypes(stem.replace('u', ''))}`);
  }
  for (const [shape, availability] of TEXTURE_SHAPES) {
    addTextureTypes('sampler', shape, availability);
    addTextureTypes('image', shape, availability);
  }
}

/** The table is filled when it is first needed, so that loading the compiler costs nothing. */
function findKeyword(word: string): Keyword | undefined {
  if (keywords.size === 0) listKeywords();
  return keywords.get(word);
}

/** The type that has this name in some version of GLSL. */
export const findBuiltinType = (name: string): BuiltinType | undefined => findKeyword(name)?.asType;

export function isKeyword(dialect: Dialect, name: string): boolean {
  const keyword = findKeyword(name);
  if (!keyword) return false;
  const { asType, reservedIn } = keyword;
  return reservedIn.some((availability) => dialect.has(availability)) || (!!asType && dialect.hasAll(asType.needs));
}

/** Whether the version reserves a word that lowbeam still takes as a name, since shaders may rely on that. */
export const isToleratedWord = (dialect: Dialect, name: string): boolean =>
  (name === 'isamplerBuffer' || name === 'usamplerBuffer') && dialect.has('- 300');
