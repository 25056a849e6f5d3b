// The scalar kinds. Whatever depends on a kind's class or width asks this table, so a new kind is a new row.

export type ScalarKind = 'bool' | 'int' | 'uint' | 'float' | 'int64' | 'uint64' | 'double';
export type ScalarClass = 'bool' | 'signed' | 'unsigned' | 'real';

export interface ScalarTraits {
  readonly class: ScalarClass;
  /** A bool has no size of its own, and takes a whole word wherever it is stored. */
  readonly bits: number;
  /** The name of the scalar type, and what goes before `vec` and `mat` in the names of the others. */
  readonly name: string;
  readonly prefix: string;
}

export const scalarTraits: Readonly<Record<ScalarKind, ScalarTraits>> = {
  bool: { class: 'bool', bits: 32, name: 'bool', prefix: 'b' },
  int: { class: 'signed', bits: 32, name: 'int', prefix: 'i' },
  uint: { class: 'unsigned', bits: 32, name: 'uint', prefix: 'u' },
  float: { class: 'real', bits: 32, name: 'float', prefix: '' },
  int64: { class: 'signed', bits: 64, name: 'int64_t', prefix: 'i64' },
  uint64: { class: 'unsigned', bits: 64, name: 'uint64_t', prefix: 'u64' },
  double: { class: 'real', bits: 64, name: 'double', prefix: 'd' },
};

export const scalarKinds = Object.keys(scalarTraits) as readonly ScalarKind[];

export const bitsOf = (scalar: ScalarKind): number => scalarTraits[scalar].bits;
export const bytesOf = (scalar: ScalarKind): number => scalarTraits[scalar].bits / 8;

/** Whether a value takes two 32-bit words. */
export const isWide = (scalar: ScalarKind): boolean => scalarTraits[scalar].bits === 64;
export const isReal = (scalar: ScalarKind): boolean => scalarTraits[scalar].class === 'real';
export const isSigned = (scalar: ScalarKind): boolean => scalarTraits[scalar].class === 'signed';
export const isUnsigned = (scalar: ScalarKind): boolean => scalarTraits[scalar].class === 'unsigned';
export const isInteger = (scalar: ScalarKind): boolean => isSigned(scalar) || isUnsigned(scalar);

/** Whether it is a 64-bit integer, whose lanes are bigints. */
export const isLong = (scalar: ScalarKind): boolean => isWide(scalar) && !isReal(scalar);

/** The kind of another class that has the same width. */
export const withClass = (scalar: ScalarKind, wanted: ScalarClass): ScalarKind =>
  scalarKinds.find((other) => scalarTraits[other].class === wanted && bitsOf(other) === bitsOf(scalar)) as ScalarKind;
