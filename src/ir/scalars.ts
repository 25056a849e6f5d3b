// The scalar kinds. Whatever depends on a kind's class or width asks this table, so a new kind is a new row.

type SmallKind = 'int8' | 'uint8' | 'int16' | 'uint16' | 'float16';
export type ScalarKind = 'bool' | 'int' | 'uint' | 'float' | 'int64' | 'uint64' | 'double' | SmallKind;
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
  int8: { class: 'signed', bits: 8, name: 'int8_t', prefix: 'i8' },
  uint8: { class: 'unsigned', bits: 8, name: 'uint8_t', prefix: 'u8' },
  int16: { class: 'signed', bits: 16, name: 'int16_t', prefix: 'i16' },
  uint16: { class: 'unsigned', bits: 16, name: 'uint16_t', prefix: 'u16' },
  float16: { class: 'real', bits: 16, name: 'float16_t', prefix: 'f16' },
};

export const scalarKinds = Object.keys(scalarTraits) as readonly ScalarKind[];

export const bitsOf = (scalar: ScalarKind): number => scalarTraits[scalar].bits;
export const bytesOf = (scalar: ScalarKind): number => scalarTraits[scalar].bits / 8;

/** Whether a value takes two 32-bit words. */
export const isWide = (scalar: ScalarKind): boolean => scalarTraits[scalar].bits === 64;
/** Whether a value takes less than a word. */
export const isSmall = (scalar: ScalarKind): boolean => scalarTraits[scalar].bits < 32;
export const isReal = (scalar: ScalarKind): boolean => scalarTraits[scalar].class === 'real';
export const isSigned = (scalar: ScalarKind): boolean => scalarTraits[scalar].class === 'signed';
export const isUnsigned = (scalar: ScalarKind): boolean => scalarTraits[scalar].class === 'unsigned';
export const isInteger = (scalar: ScalarKind): boolean => isSigned(scalar) || isUnsigned(scalar);

/** Whether it is a 64-bit integer, whose lanes are bigints. */
export const isLong = (scalar: ScalarKind): boolean => isWide(scalar) && !isReal(scalar);

export const kindOf = (wanted: ScalarClass, bits: number): ScalarKind =>
  scalarKinds.find((kind) => scalarTraits[kind].class === wanted && bitsOf(kind) === bits) as ScalarKind;

/** For a small kind, the 32-bit kind of its class, which holds all its values. Any other kind is itself. */
export const promotedKind = (scalar: ScalarKind): ScalarKind =>
  isSmall(scalar) ? kindOf(scalarTraits[scalar].class, 32) : scalar;
