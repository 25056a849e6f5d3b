// The IR's types. All but structs are interned, so `===` compares them. `name` is the GLSL spelling.

import type { BuiltIn } from './built-ins.ts';
import type { ScalarKind } from './scalars.ts';
import { isSmall, promotedKind, scalarKinds, scalarTraits } from './scalars.ts';
import type { Variable } from './variable.ts';

export type Precision = 'lowp' | 'mediump' | 'highp';
export type Interpolation = 'smooth' | 'flat' | 'noperspective';
export type MemoryQualifier = 'coherent' | 'volatile' | 'restrict' | 'readonly' | 'writeonly';
export type Dimension = '1D' | '2D' | '3D' | 'Cube' | '2DRect' | 'Buffer' | '2DMS';

/** What a declaration says beside its type. A field is absent unless the source sets it or inherits it. */
export interface Qualifiers {
  readonly precision?: Precision;
  readonly interpolation?: Interpolation;
  readonly sampling?: 'centroid' | 'sample';
  /** A flat varying may take its value from the first vertex or the last, as the device prefers. */
  readonly eitherVertex?: boolean;
  readonly invariant?: boolean;
  readonly precise?: boolean;
  readonly location?: number;
  readonly component?: number;
  /** Which input of dual-source blending a fragment output feeds. */
  readonly index?: number;
  readonly binding?: number;
  readonly set?: number;
  readonly offset?: number;
  readonly align?: number;
  /** The bytes that a field takes, where that is more than its type needs. */
  readonly size?: number;
  readonly packing?: 'std140' | 'std430' | 'scalar' | 'wgsl' | 'shared' | 'packed';
  /** On a uniform block: it holds Vulkan's push constants, and so has no set and no binding in the source. */
  readonly pushConstant?: boolean;
  /** On one of Vulkan's subpass inputs: its `input_attachment_index`. */
  readonly inputAttachment?: number;
  /** On a block's member, with the block's own default already applied. */
  readonly rowMajor?: boolean;
  /** An image's texel format, such as `rgba8`. */
  readonly format?: string;
  readonly memory?: readonly MemoryQualifier[];
  /**
   * On a variable, a field or a reference parameter that is an int, a uint or arrays of one: only atomic intrinsics
   * touch those integers, as with WGSL's `atomic<u32>`.
   */
  readonly atomic?: boolean;
  /** The number by which the host sets an override. */
  readonly id?: number;
  /** In place of a location: the built-in that an entry point receives or gives here. See entry-points.ts. */
  readonly builtIn?: BuiltIn;
}

/** A scalar is 1 by 1, and a vector has one column. */
export interface NumericType {
  readonly kind: 'scalar' | 'vector' | 'matrix';
  readonly name: string;
  readonly scalar: ScalarKind;
  readonly rows: number;
  readonly columns: number;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly name: string;
  readonly element: Type;
  /** 0 for the run-time sized end of a storage buffer, and for an array whose size the linker has yet to settle. */
  readonly length: number;
  /** The override that gives the length, which is then 0. Only the whole of a shared variable has such a type. */
  readonly lengthOverride?: Variable;
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  readonly qualifiers: Qualifiers;
}

export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly fields: readonly Field[];
  /** It is the body of such a block, and so never the same type as a struct or another kind of block that looks like it. */
  readonly blockOf?: 'uniform' | 'buffer';
}

/**
 * A texture, a sampler or both, which the host binds. Code names one by reference, and never loads or stores it.
 * - `sampler`: a combined sampler, which is a texture together with the way to filter it, as GLSL's `sampler2D` is.
 * - `separateTexture`: the texels alone, as WGSL's `texture_2d<f32>` and Vulkan's `texture2D` are.
 * - `separateSampler`: the way to filter alone, as `sampler` is in both. There are just two, which are constants below.
 * - `image`: one level that is read and written without filtering, as `image2D` and `texture_storage_2d` are.
 *
 * A separate texture or sampler is a uniform or an `in` parameter, by itself or in an array, and never in a struct.
 * The pass combine-samplers takes both away.
 */
export interface TextureType {
  readonly kind: 'sampler' | 'separateTexture' | 'separateSampler' | 'image';
  readonly name: string;
  readonly scalar: 'float' | 'int' | 'uint';
  readonly dimension: Dimension;
  readonly arrayed: boolean;
  /**
   * A combined sampler compares depths. A separate texture or sampler is only declared for that (`texture_depth_2d`,
   * `sampler_comparison`): a lookup compares if it has a `shadowReference`, and otherwise reads the depth in lane 0.
   */
  readonly shadow: boolean;
  /** A separate 2D texture that may be a frame of video: WGSL's `texture_external`. */
  readonly external?: boolean;
}

export interface VoidType {
  readonly kind: 'void';
  readonly name: string;
}

export type Type = NumericType | ArrayType | StructType | TextureType | VoidType;

function describeNumeric(scalar: ScalarKind, rows: number, columns: number): NumericType {
  const { name, prefix } = scalarTraits[scalar];
  if (columns > 1)
    return {
      kind: 'matrix',
      name: `${prefix}mat${columns}${rows === columns ? '' : `x${rows}`}`,
      scalar,
      rows,
      columns,
    };
  if (rows > 1) return { kind: 'vector', name: `${prefix}vec${rows}`, scalar, rows, columns };
  return { kind: 'scalar', name, scalar, rows, columns };
}

const numericTypes = new Map(
  scalarKinds.map((scalar) => [
    scalar,
    Array.from({ length: 16 }, (_, index) => describeNumeric(scalar, (index & 3) + 1, (index >> 2) + 1)),
  ]),
);

/** Most types in a shader are these, so they skip the lookup. */
const floatTypes = numericTypes.get('float');

export function numericType(scalar: ScalarKind, rows = 1, columns = 1): NumericType {
  return ((scalar === 'float' ? floatTypes : numericTypes.get(scalar)) as NumericType[])[columns * 4 + rows - 5];
}

export const voidType: VoidType = { kind: 'void', name: 'void' };
export const boolType = numericType('bool');
export const intType = numericType('int');
export const uintType = numericType('uint');
export const floatType = numericType('float');
export const vec4Type = numericType('float', 4);

// Held weakly, so that a long-running process does not collect every array type that it has ever compiled.
const arrayTypes = new WeakMap<Type, Map<number | Variable, WeakRef<ArrayType>>>();

/** `length` is a number or an override. */
export function arrayType(element: Type, length: number | Variable): ArrayType {
  const byLength = arrayTypes.get(element) ?? new Map<number | Variable, WeakRef<ArrayType>>();
  let type = byLength.get(length)?.deref();
  if (!type) {
    const isFixed = typeof length === 'number';
    // GLSL writes the outermost size first.
    const name = element.name.replace(/\[|$/, `[${isFixed ? length || '' : length.name}]$&`);
    type = isFixed
      ? { kind: 'array', name, element, length }
      : { kind: 'array', name, element, length: 0, lengthOverride: length };
    arrayTypes.set(element, byLength.set(length, new WeakRef(type)));
  }
  return type;
}

const textureTypes = new Map<string, TextureType>();

export function textureType(description: Omit<TextureType, 'name'>): TextureType {
  const { kind, scalar, dimension, arrayed, shadow } = description;
  const stem = kind === 'separateTexture' ? 'texture' : kind;
  const name = `${scalarTraits[scalar].prefix}${stem}${dimension}${arrayed ? 'Array' : ''}${shadow ? 'Shadow' : ''}`;
  const type = textureTypes.get(name) ?? { kind, name, scalar, dimension, arrayed, shadow };
  textureTypes.set(name, type);
  return type;
}

export const externalTextureType: TextureType = {
  kind: 'separateTexture',
  name: 'textureExternal',
  scalar: 'float',
  dimension: '2D',
  arrayed: false,
  shadow: false,
  external: true,
};

const separateSampler = (name: string, shadow: boolean): TextureType => ({
  kind: 'separateSampler',
  name,
  scalar: 'float',
  dimension: '2D',
  arrayed: false,
  shadow,
});

/** Each serves every texture, so its scalar and its dimension mean nothing. */
export const separateSamplerType = separateSampler('sampler', false);
export const separateComparisonSamplerType = separateSampler('samplerShadow', true);

/** How many coordinates name a place in one layer. */
export function coordinateCount({ dimension }: TextureType): number {
  return dimension === '1D' || dimension === 'Buffer' ? 1 : dimension === '3D' || dimension === 'Cube' ? 3 : 2;
}

/** Whether it can be sampled, and not only fetched from. */
export const isFiltered = ({ dimension }: TextureType): boolean => dimension !== 'Buffer' && dimension !== '2DMS';

export const hasLevels = (type: TextureType): boolean => isFiltered(type) && type.dimension !== '2DRect';

export const isNumeric = (type: Type): type is NumericType =>
  type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';

export const isScalarOrVector = (type: Type): type is NumericType => type.kind === 'scalar' || type.kind === 'vector';

export const isTexture = (type: Type): type is TextureType =>
  type.kind === 'sampler' ||
  type.kind === 'image' ||
  type.kind === 'separateTexture' ||
  type.kind === 'separateSampler';

/** Whether it is a separate texture or sampler, or an array of them. */
export function isSeparate(type: Type): boolean {
  const { kind } = elementType(type);
  return kind === 'separateTexture' || kind === 'separateSampler';
}

/** How many lanes, columns, elements or fields one step of indexing chooses from. */
export function memberCount(type: Type): number {
  if (type.kind === 'array') return type.length;
  if (type.kind === 'struct') return type.fields.length;
  return type.kind === 'matrix' ? type.columns : type.kind === 'vector' ? type.rows : 0;
}

export function memberType(type: Type, index: number): Type {
  if (type.kind === 'array') return type.element;
  if (type.kind === 'struct') return type.fields[index].type;
  if (type.kind === 'matrix') return numericType(type.scalar, type.rows);
  if (type.kind === 'vector') return numericType(type.scalar);
  throw new Error(`${type.name} has no members`);
}

/** The type under every array dimension. */
export function elementType(type: Type): Type {
  return type.kind === 'array' ? elementType(type.element) : type;
}

/** Whether `test` holds for the type or for any element or field inside it. */
export function contains(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return contains(type.element, test);
  return type.kind === 'struct' && type.fields.some((field) => contains(field.type, test));
}

export const isSmallType = (type: Type): type is NumericType => isNumeric(type) && isSmall(type.scalar);

/** Whether it is a scalar, vector or matrix that a rasteriser cannot interpolate. */
export const isDiscrete = (type: Type): boolean => isNumeric(type) && promotedKind(type.scalar) !== 'float';

export function range(count: number): number[] {
  const indices: number[] = [];
  for (let index = 0; index < count; index++) indices.push(index);
  return indices;
}

/** How many four-component registers a type would fill. */
export function vectorCount(type: Type): number {
  if (type.kind === 'array') return type.length * vectorCount(type.element);
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + vectorCount(field.type), 0);
  return 'columns' in type ? type.columns : 0;
}
