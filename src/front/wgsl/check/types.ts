// WGSL's types. They say more than the IR's do: abstract numbers, pointers, atomics and a layout in memory. Scalars,
// vectors and matrices are interned, and a struct is only ever itself; compare any others with `isSameType`.

import { roundUp } from '../../../ir/layout.ts';
import type { ScalarKind } from '../../../ir/scalars.ts';
import * as ir from '../../../ir/types.ts';
import type { Variable } from '../../../ir/variable.ts';
import type { MemberSyntax } from '../parse/syntax.ts';

export type Scalar = 'bool' | 'i32' | 'u32' | 'i64' | 'u64' | 'f16' | 'f32' | 'f64' | 'abstractInt' | 'abstractFloat';
export type AddressSpace = 'function' | 'private' | 'workgroup' | 'uniform' | 'storage' | 'handle';
export type Access = 'read' | 'write' | 'read_write';

export interface ScalarTraits {
  readonly class: 'bool' | 'signed' | 'unsigned' | 'real';
  readonly bits: number;
  /** The IR's kind that holds every value of this one. */
  readonly kind: ScalarKind;
}

export const SCALARS: Readonly<Record<Scalar, ScalarTraits>> = {
  bool: { class: 'bool', bits: 32, kind: 'bool' },
  i32: { class: 'signed', bits: 32, kind: 'int' },
  u32: { class: 'unsigned', bits: 32, kind: 'uint' },
  i64: { class: 'signed', bits: 64, kind: 'int64' },
  u64: { class: 'unsigned', bits: 64, kind: 'uint64' },
  f16: { class: 'real', bits: 16, kind: 'float16' },
  f32: { class: 'real', bits: 32, kind: 'float' },
  f64: { class: 'real', bits: 64, kind: 'double' },
  abstractInt: { class: 'signed', bits: 64, kind: 'int64' },
  abstractFloat: { class: 'real', bits: 64, kind: 'double' },
};

export const isFloat = (scalar: Scalar): boolean => SCALARS[scalar].class === 'real';
export const isInteger = (scalar: Scalar): boolean => scalar !== 'bool' && !isFloat(scalar);
export const isAbstract = (scalar: Scalar): boolean => scalar === 'abstractInt' || scalar === 'abstractFloat';

/** The bits of a type's `holds`. Each is set if the type is such a thing, or has one anywhere inside it. */
export const ABSTRACT = 1;
export const BOOL = 2;
export const HALF = 4;
export const ATOMIC = 8;
export const RUNTIME_ARRAY = 16;
export const OVERRIDE_ARRAY = 32;
/** A pointer, a texture, a sampler, or the result of a function that has none. */
export const OPAQUE = 64;
/** See large-types.ts. */
export const LARGE = 128;

interface Common {
  /** As WGSL spells it, for messages. */
  readonly name: string;
  readonly holds: number;
  /** In bytes. An array without a fixed length counts as one element. */
  readonly size: number;
  readonly alignment: number;
  /** What its values are in the IR. For a pointer, the type of what it points at. */
  readonly ir: ir.Type;
}

/** A scalar is 1 by 1, and a vector has one column. */
export interface NumericType extends Common {
  readonly kind: 'scalar' | 'vector' | 'matrix';
  readonly ir: ir.NumericType;
  readonly scalar: Scalar;
  readonly rows: number;
  readonly columns: number;
}

export interface AtomicType extends Common {
  readonly kind: 'atomic';
  readonly element: NumericType;
}

export interface ArrayType extends Common {
  readonly kind: 'array';
  readonly element: Type;
  /** 0 if it is known only at run time. */
  readonly length: number;
  /** The override that gives the length, which is then 0. Each expression of overrides is an override of its own. */
  readonly sizedBy: Variable | undefined;
}

export interface Member {
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
  /** What its attributes say. */
  readonly qualifiers: ir.Qualifiers;
  /** A built-in function's result has none. */
  readonly syntax?: MemberSyntax;
}

export interface StructType extends Common {
  readonly kind: 'struct';
  readonly members: readonly Member[];
  /** For a built-in function's result that has abstract members: the struct in which they have this type instead. */
  readonly withScalar?: (scalar: Scalar) => StructType;
}

export interface PointerType extends Common {
  readonly kind: 'pointer';
  readonly space: AddressSpace;
  readonly element: Type;
  readonly access: Access;
}

/** Its `ir` gives the dimension (`2DMS` if multisampled), and says whether it is arrayed and whether it is for depths. */
export interface TextureType extends Common {
  readonly kind: 'texture' | 'storageTexture' | 'externalTexture' | 'sampler';
  readonly ir: ir.TextureType;
  /** That of a texel's channels. */
  readonly scalar: 'f32' | 'i32' | 'u32';
  /** Only a storage texture has these two. The format is in WGSL's spelling. */
  readonly format?: string;
  readonly access?: Access;
}

export interface VoidType extends Common {
  readonly kind: 'void';
}

export type Type = NumericType | AtomicType | ArrayType | StructType | PointerType | TextureType | VoidType;

const SCALAR_NAMES: Partial<Record<Scalar, string>> = { abstractInt: 'abstract-int', abstractFloat: 'abstract-float' };

const numericTypes = new Map<Scalar, NumericType[]>();

function describeNumeric(scalar: Scalar, rows: number, columns: number): NumericType {
  const { bits, kind } = SCALARS[scalar];
  const name = SCALAR_NAMES[scalar] ?? scalar;
  const alignment = (bits / 8) * (rows === 3 ? 4 : rows);
  return {
    kind: columns > 1 ? 'matrix' : rows > 1 ? 'vector' : 'scalar',
    name: columns > 1 ? `mat${columns}x${rows}<${name}>` : rows > 1 ? `vec${rows}<${name}>` : name,
    holds: isAbstract(scalar) ? ABSTRACT : scalar === 'bool' ? BOOL : scalar === 'f16' ? HALF : 0,
    size: columns > 1 ? alignment * columns : (bits / 8) * rows,
    alignment,
    ir: ir.numericType(kind, rows, columns),
    scalar,
    rows,
    columns,
  };
}

export function numericType(scalar: Scalar, rows = 1, columns = 1): NumericType {
  let types = numericTypes.get(scalar);
  if (!types) {
    types = new Array(16);
    numericTypes.set(scalar, types);
  }
  const place = columns * 4 + rows - 5;
  types[place] ??= describeNumeric(scalar, rows, columns);
  return types[place];
}

export const voidType: VoidType = {
  kind: 'void',
  name: 'no value',
  holds: OPAQUE,
  size: 0,
  alignment: 1,
  ir: ir.voidType,
};

export function atomicType(element: NumericType): AtomicType {
  return {
    kind: 'atomic',
    name: `atomic<${element.name}>`,
    holds: ATOMIC,
    size: 4,
    alignment: 4,
    ir: element.ir,
    element,
  };
}

export const strideOf = ({ size, alignment }: Type): number => roundUp(size, alignment);

export function arrayType(element: Type, length: number | Variable): ArrayType {
  const sizedBy = typeof length === 'number' ? undefined : length;
  const count = sizedBy ? 0 : (length as number);
  return {
    kind: 'array',
    name: `array<${element.name}${length ? `, ${sizedBy?.name ?? count}` : ''}>`,
    holds: element.holds | (sizedBy ? OVERRIDE_ARRAY : count ? 0 : RUNTIME_ARRAY),
    size: strideOf(element) * (count || 1),
    alignment: element.alignment,
    ir: ir.arrayType(element.ir, length),
    element,
    length: count,
    sizedBy,
  };
}

export interface MemberDescription {
  readonly name: string;
  readonly type: Type;
  readonly qualifiers?: ir.Qualifiers;
  readonly syntax?: MemberSyntax;
  /** From `@size` and `@align`. */
  readonly size?: number;
  readonly alignment?: number;
}

/** Lays the members out. Each call gives a new type. */
export function structType(name: string, descriptions: readonly MemberDescription[]): StructType {
  let end = 0;
  let alignment = 1;
  let holds = 0;
  const members = descriptions.map((description): Member => {
    const { name, type, qualifiers = {}, syntax } = description;
    const own = description.alignment ?? type.alignment;
    const offset = roundUp(end, own);
    end = offset + (description.size ?? type.size);
    alignment = Math.max(alignment, own);
    holds |= type.holds;
    return { name, type, offset, qualifiers, syntax };
  });
  const fields = members.map(({ name, type, qualifiers }) => ({ name, type: type.ir, qualifiers }));
  const size = roundUp(end, alignment);
  return { kind: 'struct', name, holds, size, alignment, ir: { kind: 'struct', name, fields }, members };
}

export function pointerType(space: AddressSpace, element: Type, access: Access): PointerType {
  const name = `ptr<${space}, ${element.name}${space === 'storage' ? `, ${access}` : ''}>`;
  const holds = OPAQUE | (element.holds & HALF);
  return { kind: 'pointer', name, holds, size: 0, alignment: 1, ir: element.ir, space, element, access };
}

export const isNumeric = (type: Type): type is NumericType =>
  type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';

export const isScalarOrVector = (type: Type): type is NumericType => type.kind === 'scalar' || type.kind === 'vector';

/** Whether it is a texture or a sampler. */
export const isHandle = (type: Type): type is TextureType =>
  type.kind === 'texture' ||
  type.kind === 'sampler' ||
  type.kind === 'storageTexture' ||
  type.kind === 'externalTexture';

/** Whether code can make, load, store and return a value of it. */
export const isConstructible = ({ holds }: Type): boolean =>
  !(holds & (ATOMIC | RUNTIME_ARRAY | OVERRIDE_ARRAY | OPAQUE));

export function isSameType(first: Type, second: Type): boolean {
  if (first === second) return true;
  if (first.kind === 'array' && second.kind === 'array')
    return (
      first.length === second.length && first.sizedBy === second.sizedBy && isSameType(first.element, second.element)
    );
  if (first.kind === 'pointer' && second.kind === 'pointer')
    return first.space === second.space && first.access === second.access && isSameType(first.element, second.element);
  // The name of an atomic or a texture says all that there is to it.
  return first.kind === second.kind && (first.kind === 'atomic' || isHandle(first)) && first.name === second.name;
}

/** The type of a vector's lanes, a matrix's columns or an array's elements. */
export function elementOf(type: NumericType | ArrayType): Type {
  return type.kind === 'array' ? type.element : numericType(type.scalar, type.kind === 'matrix' ? type.rows : 1);
}

/** How many of those it has, or 0 if only run time knows. */
export function lengthOf(type: NumericType | ArrayType): number {
  return type.kind === 'array' ? type.length : type.kind === 'matrix' ? type.columns : type.rows;
}
