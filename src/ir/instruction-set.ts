// TGSI's opcodes, which the ARB reader and the register back end use too: what each reads and writes, and what else a
// pass may need to know of it.

import type { Operation } from './operation.ts';
import * as op from './operations.ts';
import type { ScalarKind } from './scalars.ts';

/** How an opcode takes one register. */
export interface OperandShape {
  /** Absent for bits of any kind. A bool is all ones or 0, and a 64-bit value fills xy or zw. */
  readonly scalar?: ScalarKind;
  /** It takes this many values from x on, and a single result goes to every lane. Absent if it works lane by lane. */
  readonly rows?: number;
}

/** The part that an opcode plays in structured control flow. */
export type Flow = 'if' | 'else' | 'endIf' | 'loop' | 'endLoop' | 'break' | 'continue' | 'return';

/** What the shapes of an opcode's operands do not tell. */
interface Facts {
  /** The operation that it is, where it is just one. */
  readonly operation?: Operation;
  /** The operation takes the operands from the last to the first. */
  readonly reversed?: boolean;
  /** Its first two operands can change places. */
  readonly commutes?: boolean;
  /** Negating all of these operands negates the result. */
  readonly negatedBy?: readonly number[];
  /** For each operand, a mask of the positions of its swizzle that matter, where that is fewer than its shape says. */
  readonly positions?: readonly number[];
  /** It reads only the lanes that its texture target has, and perhaps a divisor, bias or level in w. */
  readonly lookup?: 'coordinate' | 'coordinateAndW';
  readonly isDot?: boolean;
  readonly isDerivative?: boolean;
  /** Its first operand must be an input register itself. */
  readonly interpolates?: boolean;
  readonly flow?: Flow;
}

export interface OpcodeInfo extends Facts {
  readonly results: readonly OperandShape[];
  /** A texture opcode's sampler is the last. */
  readonly operands: readonly OperandShape[];
  /** It ends in a texture target. */
  readonly samples: boolean;
}

const KINDS: Record<string, ScalarKind> = {
  f: 'float',
  i: 'int',
  u: 'uint',
  b: 'bool',
  d: 'double',
  l: 'int64',
  q: 'uint64',
};

const shapesOf = (letters: string): OperandShape[] =>
  Array.from(letters.matchAll(/(\D)(\d)?/g), ([, kind, rows]) => ({
    scalar: KINDS[kind],
    rows: rows ? Number(rows) : undefined,
  }));

/**
 * Opcodes of one signature, each with its operation or its facts. A signature is `results=operands`, in the letters
 * above, with `x` for any bits, `s` for a sampler, and a digit for `rows`.
 */
function shaped<Name extends string>(
  signature: string,
  rows: Record<Name, Operation | Facts>,
): Record<Name, OpcodeInfo> {
  const [results, operands] = signature.split('=').map(shapesOf);
  const samples = signature.endsWith('s');
  const entries = Object.entries<Operation | Facts>(rows).map(([name, row]) => [
    name,
    { ...('overloads' in row ? { operation: row } : row), results, operands, samples },
  ]);
  return Object.fromEntries(entries);
}

// Where the sign makes no difference the kind is `int`, so that adding -1 still works on a machine that holds integers
// in floats.
const makeTable = () => ({
  ...shaped('x=x', { MOV: { negatedBy: [0] } }),
  ...shaped('x=ixx', { UCMP: {} }),
  ...shaped('f=ff', {
    SFL: {},
    STR: {},
    ADD: { operation: op.add, commutes: true, negatedBy: [0, 1] },
    SUB: op.subtract,
    MUL: { operation: op.multiply, commutes: true, negatedBy: [0] },
    DIV: op.divide,
    MIN: { operation: op.min, commutes: true },
    MAX: { operation: op.max, commutes: true },
    SLT: op.setLess,
    SGT: { operation: op.setLess, reversed: true },
    SGE: op.setGreaterEqual,
    SLE: { operation: op.setGreaterEqual, reversed: true },
    SEQ: { operation: op.setEqual, commutes: true },
    SNE: { operation: op.setNotEqual, commutes: true },
  }),
  ...shaped('f=f', {
    ABS: op.abs,
    FRC: op.fract,
    FLR: op.floor,
    CEIL: op.ceil,
    TRUNC: op.trunc,
    ROUND: op.roundEven,
    SSG: op.sign,
    DDX: { operation: op.dFdx, isDerivative: true },
    DDY: { operation: op.dFdy, isDerivative: true },
    DDX_FINE: { operation: op.dFdxFine, isDerivative: true },
    DDY_FINE: { operation: op.dFdyFine, isDerivative: true },
    INTERP_CENTROID: { interpolates: true },
  }),
  ...shaped('f=fff', {
    MAD: { operation: op.multiplyAdd, commutes: true, negatedBy: [0, 2] },
    FMA: op.fma,
    LRP: { operation: op.mix, reversed: true },
    CMP: { operation: op.selectNegative, negatedBy: [1, 2] },
    CLAMP: op.clamp,
  }),
  ...shaped('f=fi', { LDEXP: op.ldexp }),
  ...shaped('f1=f1', {
    RCP: { operation: op.reciprocal, negatedBy: [0] },
    RSQ: op.inverseSqrt,
    SQRT: op.sqrt,
    EX2: op.exp2,
    LG2: op.log2,
    SIN: op.sin,
    COS: op.cos,
  }),
  ...shaped('f1=f1f1', { POW: op.pow }),
  ...shaped('f1=f2f2', { DP2: { operation: op.dot2, negatedBy: [0], isDot: true } }),
  ...shaped('f1=f2f2f1', { DP2A: {} }),
  ...shaped('f1=f3f3', { DP3: { operation: op.dot3, negatedBy: [0], isDot: true } }),
  ...shaped('f1=f3f4', { DPH: op.dotHomogeneous }),
  ...shaped('f1=f4f4', { DP4: { operation: op.dot4, negatedBy: [0], isDot: true } }),
  ...shaped('f4=f1', { EXP: op.expParts, LOG: op.logParts, SCS: {} }),
  ...shaped('f4=f3f3', { XPD: {} }),
  ...shaped('f4=f4', { LIT: { operation: op.lit, positions: [0b1011] } }),
  ...shaped('f4=f4f4', { DST: { operation: op.distanceVector, positions: [0b0110, 0b1010] } }),
  ...shaped('u1=f2', { PK2H: op.packHalf2x16, PK2US: op.packUnorm2x16 }),
  ...shaped('u1=f4', { PK4B: op.packSnorm4x8, PK4UB: op.packUnorm4x8 }),
  ...shaped('f4=u1', { UP2H: {}, UP2US: {}, UP4B: op.unpackSnorm4x8, UP4UB: op.unpackUnorm4x8 }),
  ...shaped('b=ff', {
    FSLT: op.less,
    FSGE: { operation: op.lessEqual, reversed: true },
    FSEQ: { operation: op.equal, commutes: true },
    FSNE: { operation: op.notEqual, commutes: true },
  }),
  ...shaped('i=f', { F2I: op.toInt, ARL: op.floorToInt, ARR: {} }),
  ...shaped('u=f', { F2U: op.toUint }),
  ...shaped('f=i', { I2F: op.toFloat }),
  ...shaped('f=u', { U2F: op.toFloat }),
  ...shaped('i=i', {
    UARL: {},
    INEG: op.negate,
    IABS: op.abs,
    ISSG: op.sign,
    NOT: op.not,
    BREV: op.bitfieldReverse,
    POPC: op.bitCount,
    LSB: op.findLSB,
    IMSB: op.findMSB,
  }),
  ...shaped('i=u', { UMSB: op.findMSB }),
  ...shaped('i=ii', {
    UADD: { operation: op.add, commutes: true },
    UMUL: { operation: op.multiply, commutes: true },
    IDIV: op.divide,
    MOD: op.remainder,
    IMIN: { operation: op.min, commutes: true },
    IMAX: { operation: op.max, commutes: true },
    IMUL_HI: op.multiplyHigh,
    AND: { operation: op.and, commutes: true },
    OR: { operation: op.or, commutes: true },
    XOR: { operation: op.xor, commutes: true },
  }),
  ...shaped('i=iii', { UMAD: { commutes: true }, IBFE: op.bitfieldExtract }),
  ...shaped('i=iiii', { BFI: op.bitfieldInsert }),
  ...shaped('i=iu', { SHL: op.shiftLeft, ISHR: op.shiftRight }),
  ...shaped('u=uu', {
    UDIV: op.divide,
    UMOD: {},
    UMIN: { operation: op.min, commutes: true },
    UMAX: { operation: op.max, commutes: true },
    UMUL_HI: op.multiplyHigh,
    USHR: op.shiftRight,
  }),
  ...shaped('u=uii', { UBFE: op.bitfieldExtract }),
  ...shaped('b=ii', {
    ISLT: op.less,
    ISGE: { operation: op.lessEqual, reversed: true },
    USEQ: { operation: op.equal, commutes: true },
    USNE: { operation: op.notEqual, commutes: true },
  }),
  ...shaped('b=uu', { USLT: op.less, USGE: { operation: op.lessEqual, reversed: true } }),
  ...shaped('d=d', {
    DABS: op.abs,
    DNEG: op.negate,
    DFRAC: op.fract,
    DFLR: op.floor,
    DCEIL: op.ceil,
    DTRUNC: op.trunc,
    DROUND: op.roundEven,
    DSSG: op.sign,
    DRCP: op.reciprocal,
    DSQRT: op.sqrt,
    DRSQ: op.inverseSqrt,
  }),
  ...shaped('d=dd', { DADD: op.add, DMUL: op.multiply, DDIV: op.divide, DMIN: op.min, DMAX: op.max }),
  ...shaped('d=ddd', { DMAD: {}, DFMA: op.fma }),
  ...shaped('d=di', { DLDEXP: op.ldexp }),
  ...shaped('d1i1=d1', { DFRACEXP: {} }),
  ...shaped('b=dd', {
    DSLT: op.less,
    DSGE: { operation: op.lessEqual, reversed: true },
    DSEQ: op.equal,
    DSNE: op.notEqual,
  }),
  ...shaped('l=l', { I64ABS: op.abs, I64NEG: op.negate, I64SSG: op.sign }),
  ...shaped('l=ll', { I64DIV: op.divide, I64MOD: op.remainder, I64MIN: op.min, I64MAX: op.max }),
  ...shaped('l=lu', { I64SHR: op.shiftRight }),
  ...shaped('q=qq', {
    U64ADD: op.add,
    U64MUL: op.multiply,
    U64DIV: op.divide,
    U64MOD: {},
    U64MIN: op.min,
    U64MAX: op.max,
  }),
  ...shaped('q=qu', { U64SHL: op.shiftLeft, U64SHR: op.shiftRight }),
  ...shaped('b=ll', { I64SLT: op.less, I64SGE: { operation: op.lessEqual, reversed: true } }),
  ...shaped('b=qq', {
    U64SLT: op.less,
    U64SGE: { operation: op.lessEqual, reversed: true },
    U64SEQ: op.equal,
    U64SNE: op.notEqual,
  }),
  ...shaped('d=f', { F2D: op.toDouble }),
  ...shaped('d=i', { I2D: op.toDouble }),
  ...shaped('d=u', { U2D: op.toDouble }),
  ...shaped('d=l', { I642D: op.toDouble }),
  ...shaped('d=q', { U642D: op.toDouble }),
  ...shaped('f=d', { D2F: op.toFloat }),
  ...shaped('f=l', { I642F: op.toFloat }),
  ...shaped('f=q', { U642F: op.toFloat }),
  ...shaped('i=d', { D2I: op.toInt }),
  ...shaped('u=d', { D2U: op.toUint }),
  ...shaped('l=f', { F2I64: op.toInt64 }),
  ...shaped('l=i', { I2I64: op.toInt64 }),
  ...shaped('l=d', { D2I64: op.toInt64 }),
  ...shaped('q=f', { F2U64: op.toUint64 }),
  ...shaped('q=u', { U2I64: op.toUint64 }),
  ...shaped('q=d', { D2U64: op.toUint64 }),
  ...shaped('x=fs', {
    TEX: { lookup: 'coordinate' },
    TXP: { lookup: 'coordinateAndW' },
    TXB: { lookup: 'coordinateAndW' },
    TXL: { lookup: 'coordinateAndW' },
    TEX_LZ: {},
    LODQ: {},
  }),
  ...shaped('x=ffs', { TEX2: {}, TXB2: {}, TXL2: {} }),
  ...shaped('x=fffs', { TXD: { lookup: 'coordinate' } }),
  ...shaped('x=fxs', { TG4: {} }),
  ...shaped('x=is', { TXF: {}, TXF_LZ: {}, TXQ: { positions: [0b0001] } }),
  ...shaped('x=s', { TXQS: {} }),
  ...shaped('f=fi1', { INTERP_SAMPLE: { interpolates: true } }),
  ...shaped('f=ff2', { INTERP_OFFSET: { interpolates: true } }),
  ...shaped('=f4', { KILL_IF: {} }),
  ...shaped('=f1', { IF: { flow: 'if' } }),
  ...shaped('=i1', { UIF: { flow: 'if' }, SWITCH: {}, CASE: {} }),
  ...shaped('=', {
    NOP: {},
    KILL: {},
    DEMOTE: {},
    ELSE: { flow: 'else' },
    ENDIF: { flow: 'endIf' },
    BGNLOOP: { flow: 'loop' },
    ENDLOOP: { flow: 'endLoop' },
    BRK: { flow: 'break' },
    CONT: { flow: 'continue' },
    DEFAULT: {},
    ENDSWITCH: {},
    CAL: {},
    RET: { flow: 'return' },
    BGNSUB: {},
    ENDSUB: {},
  }),
});

export type Opcode = keyof ReturnType<typeof makeTable>;

let table: ReadonlyMap<Opcode, OpcodeInfo> | undefined;

export function opcodes(): ReadonlyMap<Opcode, OpcodeInfo> {
  table ??= new Map(Object.entries(makeTable()) as [Opcode, OpcodeInfo][]);
  return table;
}

export const isOpcode = (name: string): name is Opcode => opcodes().has(name as Opcode);

export const opcodeInfo = (opcode: Opcode): OpcodeInfo => opcodes().get(opcode) as OpcodeInfo;

export const opensBlock = (flow: Flow | undefined): boolean => flow === 'if' || flow === 'else' || flow === 'loop';

export const closesBlock = (flow: Flow | undefined): boolean =>
  flow === 'else' || flow === 'endIf' || flow === 'endLoop';
