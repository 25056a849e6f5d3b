// The second, small form: a list of four-component instructions with swizzles, masks and modifiers, in TGSI's terms.
// The TGSI and ARB readers parse into it before they lift it to the IR, and instruction selection produces it.
//
// Registers have no type; the opcode decides. All sources are read before the destination is written. Control flow
// is nested, by IF, UIF, ELSE, ENDIF, BGNLOOP, BRK, CONT, ENDLOOP and their kin. The final END is not in the list.

import type { Span } from './diagnostics.ts';
import type { Opcode } from './instruction-set.ts';
import type { Stage } from './module.ts';

export type RegisterFile = 'TEMP' | 'IN' | 'OUT' | 'CONST' | 'IMM' | 'ADDR' | 'SV' | 'SAMP' | 'SVIEW';

/** What a swizzle can pick beside the lanes 0 to 3, on machines that offer it and in ARB's SWZ. */
export const ZERO = 4;
export const ONE = 5;
export const HALF = 6;

export interface Register {
  file: RegisterFile;
  index: number;
  /** The constant buffer; 0 if absent. */
  buffer?: number;
  /** The integer in this lane of another register is added to `index`. */
  indirect?: { file: RegisterFile; index: number; lane: number };
  /** The same, for `buffer`. */
  indirectBuffer?: Register['indirect'];
  /** The declared array that an indirect access stays inside. */
  array?: number;
}

export interface Destination extends Register {
  /** Bit i is set if lane i is written. */
  mask: number;
}

export interface Operand extends Register {
  /** Always four entries. */
  swizzle: readonly number[];
  absolute: boolean;
  /** Bit i is set if lane i of the swizzled operand is negated, after `absolute`. TGSI has only 0 and 15. */
  negate: number;
}

export interface Instruction {
  /** Today's TGSI name, without suffixes. */
  opcode: Opcode;
  /** One, or none for control flow and KILL; DFRACEXP has two. */
  destinations: Destination[];
  /** As in TGSI, so a texture instruction's sampler is among them. */
  sources: Operand[];
  saturate: boolean;
  precise?: boolean;
  /** `target` is TGSI's word, such as `2D` or `SHADOWRECT`. */
  texture?: { target: string; offsets?: Operand[] };
  /** CAL's callee: the position of its BGNSUB. */
  label?: number;
  /** For BGNLOOP on a machine that takes every turn: how many it is to take, if not the most that it can. */
  turns?: number;
  span: Span;
}

export interface Declaration {
  file: RegisterFile;
  first: number;
  last: number;
  buffer?: number;
  mask?: number;
  array?: number;
  /** Such as POSITION, COLOR or GENERIC. In an ARB program, what the register is bound to, such as `state.fog.color`. */
  semantic?: { name: string; index: number };
  /** The words that follow in TGSI, such as PERSPECTIVE, CENTROID or LOCAL, or a sampler view's target and types. */
  words?: string[];
  span: Span;
}

export interface Immediate {
  type: 'FLT32' | 'UINT32' | 'INT32' | 'FLT64' | 'UINT64' | 'INT64';
  /** The bits of the four lanes. */
  words: number[];
}

export interface RegisterProgram {
  stage: Stage;
  /** TGSI properties with their values, or ARB options. */
  properties: string[];
  /** It asks a unit that has the choice for IEEE 754's products, in which zero times infinity is NaN. */
  wantsIeee?: boolean;
  declarations: Declaration[];
  immediates: Immediate[];
  instructions: Instruction[];
  span: Span;
}
