// The opcodes of the Radeon's four kinds of instruction: the number of each, and what it reads.

import { type Opcode, opcodeInfo } from '../../../ir/instruction-set.ts';

/** What every opcode has. */
export interface ChipOpcode {
  readonly code: number;
  readonly operands: number;
  readonly needsR500?: boolean;
}

export interface VertexOpcodeInfo extends ChipOpcode {
  /** The macro engine runs an operation of the vector engine in two clocks. */
  readonly engine: 'vector' | 'scalar' | 'macro';
  /** For each operand, a mask of the positions of its swizzle that matter. If absent, those of the lanes written. */
  readonly positions?: readonly number[];
  /** For an opcode that sets the predicate: how. Its result is a count of the branches being skipped. */
  readonly counts?: 'set' | 'push' | 'clear' | 'invert' | 'pop' | 'restore';
  /** What `set` or `push` asks of its condition, beside zero. */
  readonly comparison?: ZeroTest;
}

export type ZeroTest = '==' | '<' | '>' | '>=' | '!=';

const ONLY_X = 0b0001;
const ONLY_W = 0b1000;

const vector = (code: number, operands: number, positions?: number[]): VertexOpcodeInfo => ({
  engine: 'vector',
  code,
  operands,
  positions,
});

const scalar = (code: number, operands = 1, positions = [ONLY_X, ONLY_X]): VertexOpcodeInfo => ({
  engine: 'scalar',
  code,
  operands,
  positions,
});

const onR500 = <Info extends ChipOpcode>(info: Info): Info => ({ ...info, needsR500: true });

const push = (code: number, comparison: ZeroTest): VertexOpcodeInfo =>
  onR500({ ...vector(code, 2, [ONLY_W, ONLY_W]), counts: 'push', comparison });

const counting = (code: number, counts: VertexOpcodeInfo['counts'], comparison?: ZeroTest): VertexOpcodeInfo =>
  onR500({ ...scalar(code, counts === 'clear' ? 0 : 1), counts, comparison });

export const VERTEX_OPCODES = {
  NOP: vector(0, 0),
  DP4: vector(1, 2, [0b1111, 0b1111]),
  MUL: vector(2, 2),
  ADD: vector(3, 2),
  MAD: vector(4, 3),
  MAD2: { engine: 'macro', code: 0, operands: 3 } as VertexOpcodeInfo,
  DST: vector(5, 2, [0b0110, 0b1010]),
  FRC: vector(6, 1),
  MAX: vector(7, 2),
  MIN: vector(8, 2),
  SGE: vector(9, 2),
  SLT: vector(10, 2),
  ARL: vector(13, 1),
  ARR: vector(14, 1),
  PUSH_EQ: push(15, '=='),
  PUSH_GT: push(16, '>'),
  PUSH_GE: push(17, '>='),
  PUSH_NE: push(18, '!='),
  SGT: onR500(vector(26, 2)),
  SEQ: onR500(vector(27, 2)),
  SNE: onR500(vector(28, 2)),
  EXP: scalar(1),
  LOG: scalar(2),
  LIT: scalar(4, 1, [0b1011]),
  POW: scalar(5, 2),
  RCP: scalar(6),
  RSQ: scalar(8),
  EX2: scalar(11),
  LG2: scalar(12),
  SIN: onR500(scalar(16)),
  COS: onR500(scalar(17)),
  SET_EQ: counting(21, 'set', '=='),
  SET_GT: counting(22, 'set', '>'),
  SET_GE: counting(23, 'set', '>='),
  SET_NE: counting(24, 'set', '!='),
  CLEAR: counting(25, 'clear'),
  INVERT: counting(26, 'invert'),
  POP: counting(27, 'pop'),
  RESTORE: counting(28, 'restore'),
};

/** A user's profile may claim any of TGSI's opcodes for a unit. Such a slot can be listed and run, but not encoded. */
export type VertexOpcode = keyof typeof VERTEX_OPCODES | Opcode;

export const NO_CODE = -1;

function foreignInfo(opcode: Opcode): { operands: number; positions?: number[]; isScalar: boolean } {
  const { operands, results, samples } = opcodeInfo(opcode);
  const isLanewise = !samples && operands.every(({ rows }) => !rows);
  const positions = isLanewise ? undefined : operands.map(({ rows = 4 }) => (1 << rows) - 1);
  return { operands: operands.length, positions, isScalar: results[0]?.rows === 1 };
}

export const vertexOpcodeInfo = (opcode: VertexOpcode): VertexOpcodeInfo =>
  VERTEX_OPCODES[opcode as keyof typeof VERTEX_OPCODES] ?? {
    ...foreignInfo(opcode as Opcode),
    engine: 'vector',
    code: NO_CODE,
  };

export interface HalfOpcodeInfo {
  /** Its number in each half that has it. */
  readonly codes: { readonly rgb?: number; readonly alpha?: number };
  readonly operands: number;
  readonly needsR500?: boolean;
  /** A `copy` gives the other half's result. */
  readonly kind: 'lanewise' | 'dot' | 'scalar' | 'derivative' | 'copy';
  /** As for the vertex unit. */
  readonly positions?: readonly number[];
}

const inBoth = (rgb: number, alpha: number, operands: number): HalfOpcodeInfo => ({
  codes: { rgb, alpha },
  operands,
  kind: 'lanewise',
});

const dot = (rgb: number, ...positions: number[]): HalfOpcodeInfo => ({
  codes: { rgb },
  operands: positions.length,
  kind: 'dot',
  positions,
});

const inAlpha = (alpha: number, needsR500 = false): HalfOpcodeInfo => ({
  codes: { alpha },
  operands: 1,
  kind: 'scalar',
  needsR500,
});

const derivative = (rgb: number, alpha: number): HalfOpcodeInfo => ({
  ...inBoth(rgb, alpha, 2),
  kind: 'derivative',
  needsR500: true,
});

export const HALF_OPCODES = {
  MAD: inBoth(0, 0, 3),
  MIN: inBoth(4, 2, 2),
  MAX: inBoth(5, 3, 2),
  CND: inBoth(7, 5, 3),
  CMP: inBoth(8, 6, 3),
  FRC: inBoth(9, 7, 1),
  DP3: dot(1, 0b111, 0b111),
  DP4: dot(2, 0b111, 0b111),
  D2A: dot(3, 0b011, 0b011, 0b100),
  SOP: { codes: { rgb: 10 }, operands: 0, kind: 'copy' } as HalfOpcodeInfo,
  // Beside DP4 it has two operands, which give the fourth product.
  DP: { codes: { alpha: 1 }, operands: 0, kind: 'copy' } as HalfOpcodeInfo,
  EX2: inAlpha(8),
  LG2: inAlpha(9),
  RCP: inAlpha(10),
  RSQ: inAlpha(11),
  SIN: inAlpha(12, true),
  COS: inAlpha(13, true),
  DDX: derivative(11, 14),
  DDY: derivative(12, 15),
};

export type HalfOpcode = keyof typeof HALF_OPCODES | Opcode;

export function halfOpcodeInfo(opcode: HalfOpcode): HalfOpcodeInfo {
  if (opcode in HALF_OPCODES) return HALF_OPCODES[opcode as keyof typeof HALF_OPCODES];
  const { operands, isScalar } = foreignInfo(opcode as Opcode);
  return { codes: {}, operands, kind: isScalar ? 'scalar' : 'lanewise' };
}

const reading = (code: number, operands = 1): ChipOpcode => ({ code, operands });

export const TEXTURE_OPCODES = {
  TEX: reading(1),
  KIL: reading(2),
  TXP: reading(3),
  TXB: reading(4),
  TXL: onR500(reading(5)),
  TXD: onR500(reading(6, 3)),
};

export type TextureOpcode = keyof typeof TEXTURE_OPCODES;

/** These have the names that they have in TGSI, and so its table says how they nest. */
export type FlowOpcode = 'IF' | 'ELSE' | 'ENDIF' | 'BGNLOOP' | 'ENDLOOP' | 'BRK' | 'CONT';

/** The name in a table of the first opcode that passes a test. */
export function findOpcode<Name extends string, Info>(
  table: Record<Name, Info>,
  test: (info: Info) => boolean,
): Name | undefined {
  return (Object.keys(table) as Name[]).find((name) => test(table[name]));
}
