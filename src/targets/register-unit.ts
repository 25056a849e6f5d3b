// What a four-component register machine can encode, as plain data. Its operations and limits are in its Machine.

import type { RegisterFile } from '../ir/registers.ts';

/** A unit that issues one RGB operation and one alpha operation together, from shared source addresses. */
export interface Pairing {
  /** The RGB addresses in a slot. It has as many alpha addresses. */
  addresses: number;
  /** The only swizzles of an RGB operand, such as `yzx`, beside one constant in all lanes. Any, if absent. */
  swizzles?: readonly string[];
  /** It makes one more source from the first two addresses: `1 - a`, `1 - 2a`, `b - a` or `b + a`. */
  presubtract: boolean;
  /** The only RGB swizzles of that source. Any, if absent. */
  presubtractSwizzles?: readonly string[];
  /** What a result can be multiplied by for free, before it saturates. */
  outputScales: readonly number[];
  /** An address can hold a float with 4 bits of exponent and 3 of mantissa, in place of a register. */
  inlineLiterals: boolean;
}

export interface RegisterUnit {
  /** The text that is printed. A `listing` is lowbeam's own, for a chip that has no assembly language. */
  syntax: 'tgsi' | 'arb' | 'listing';
  /** An operand can be made absolute. */
  absolute: boolean;
  /** A result can be clamped to [0, 1]. */
  saturate: boolean;
  /** What one sign covers: a whole operand, RGB and alpha each, or one lane. */
  negation: 'operand' | 'halves' | 'lanes';
  /** Which of 0, 1 and 0.5 the swizzle of any operand can pick. */
  swizzleConstants: readonly number[];
  /** It has ARB's SWZ: a move that can pick 0 or 1, and a sign, for each lane. */
  extendedMove?: boolean;
  /** The files of which one instruction reads at most one register. */
  singlePort?: readonly RegisterFile[];
  /** The files that the address register can index. */
  indexed: readonly RegisterFile[];
  /** The least and the greatest number that can be added to the address register. Any, if absent. */
  indexOffsets?: readonly [number, number];
  /** Inputs arrive in temporaries, and count against their limit. */
  inputsInTemporaries?: boolean;
  /** It branches by predicating writes, which keeps one temporary busy with the depth of nesting. */
  predicated?: boolean;
  /** False if a fragment unit has no input for its position in the window. */
  windowPosition?: boolean;
  /** The input for the side of a face is 0 in front and 1 behind, or there is none. If absent, its sign tells. */
  facing?: 'inverted' | 'none';
  /** The rasteriser can give a back face the back colours, unless the shader reads the facing. */
  backColors?: boolean;
  /** Outputs are written only after the last texture read. */
  outputsLast?: boolean;
  /** Zero times anything is zero, even times infinity. Where that is `optional`, a program can have IEEE 754's product. */
  zeroWins?: 'always' | 'optional';
  pairing?: Pairing;
  /**
   * Textures are read by a unit of their own, from a temporary or an input into a temporary, with no modifier.
   * Without `swizzles`, it takes the coordinate as it lies and writes all four lanes.
   */
  textureUnit?: { swizzles: boolean };
}

export const tgsiUnit: RegisterUnit = {
  syntax: 'tgsi',
  absolute: true,
  saturate: true,
  negation: 'operand',
  swizzleConstants: [],
  indexed: ['CONST', 'TEMP', 'IN', 'OUT'],
};

export const arbFragmentUnit: RegisterUnit = {
  syntax: 'arb',
  absolute: false,
  saturate: true,
  negation: 'operand',
  swizzleConstants: [],
  extendedMove: true,
  indexed: [],
};

export const arbVertexUnit: RegisterUnit = {
  ...arbFragmentUnit,
  saturate: false,
  indexed: ['CONST'],
  indexOffsets: [-64, 63],
};

export const r300VertexUnit: RegisterUnit = {
  syntax: 'listing',
  absolute: false,
  saturate: false,
  negation: 'lanes',
  swizzleConstants: [0, 1],
  singlePort: ['CONST', 'IN'],
  indexed: ['CONST'],
  indexOffsets: [0, 255],
  zeroWins: 'always',
};

export const r500VertexUnit: RegisterUnit = { ...r300VertexUnit, absolute: true, saturate: true, predicated: true };

const pairing: Pairing = {
  addresses: 3,
  presubtract: true,
  outputScales: [2, 4, 8, 0.5, 0.25, 0.125],
  inlineLiterals: false,
};

const fragmentUnit: RegisterUnit = {
  syntax: 'listing',
  absolute: true,
  saturate: true,
  negation: 'halves',
  swizzleConstants: [0, 1, 0.5],
  indexed: [],
  inputsInTemporaries: true,
  windowPosition: false,
  backColors: true,
};

export const r300FragmentUnit: RegisterUnit = {
  ...fragmentUnit,
  facing: 'none',
  outputsLast: true,
  zeroWins: 'always',
  pairing: {
    ...pairing,
    swizzles: ['xyz', 'xxx', 'yyy', 'zzz', 'www', 'yzx', 'zxy', 'wzy'],
    presubtractSwizzles: ['xyz', 'xxx', 'yyy', 'zzz', 'www'],
  },
  textureUnit: { swizzles: false },
};

export const r500FragmentUnit: RegisterUnit = {
  ...fragmentUnit,
  facing: 'inverted',
  zeroWins: 'optional',
  pairing: { ...pairing, inlineLiterals: true },
  textureUnit: { swizzles: true },
};
