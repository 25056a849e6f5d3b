// The form that the passes after instruction selection work on, and which lanes each instruction reads and writes.
// A step is changed in place, but its operands never are, so a shallow copy of each step is a copy of the program.

import type { Span } from '../../ir/diagnostics.ts';
import type { Destination, Immediate, Operand, Register } from '../../ir/registers.ts';

export interface Source extends Operand {
  /** A literal that has no register yet: the bits at each position. Its swizzle means nothing. */
  words?: readonly number[];
  type?: Immediate['type'];
  /** What is read in place of the register r: `1 - r`, `1 - 2r`, `r + partner` or `r - partner`. */
  presubtract?: 'invert' | 'bias' | 'add' | 'subtract';
  /** It has the same swizzle as this source. */
  partner?: Source;
}

export interface Step {
  opcode: string;
  destination: Destination | undefined;
  /** A sampler's swizzle picks the lanes of the result. Texture offsets come after the sampler. */
  sources: readonly Source[];
  saturate: boolean;
  /** Multiplies the result, before it saturates. */
  scale: number;
  precise: boolean;
  /** The texture target. */
  target: string | undefined;
  span: Span;
  /** It is issued together with the step before. Neither depends on the other. */
  paired: boolean;
  /** Its issue slot and its run of straight-line code, as `Temporaries` last counted them. */
  position: number;
  block: number;
}

export const RGB = 7;
export const ALPHA = 8;
export const ALL = 15;
export const IDENTITY: readonly number[] = [0, 1, 2, 3];

const laneLists = Array.from({ length: 16 }, (_, mask) => IDENTITY.filter((lane) => (mask >> lane) & 1));

export const lanesIn = (mask: number): readonly number[] => laneLists[mask];

const LANEWISE = 1;
const SCALAR = 2;
const READS_FIRST = 4;
const READS_FLOATS = 8;
const CONTROL = 16;

const TRAITS = new Map(
  Object.entries({
    [LANEWISE | READS_FLOATS]: `MOV ADD SUB MUL MAD FMA DIV MIN MAX SLT SGE SEQ SNE SGT SLE CMP LRP FRC FLR CEIL TRUNC
      ROUND SSG ABS DDX DDY DDX_FINE DDY_FINE FSLT FSGE FSEQ FSNE F2I F2U ARL ARR`,
    [LANEWISE]: `UADD UMUL UMAD AND OR XOR NOT SHL ISHR USHR INEG IABS ISSG IMIN IMAX UMIN UMAX ISLT ISGE USLT USGE USEQ
      USNE UCMP I2F U2F IDIV UDIV MOD UMOD IMUL_HI UMUL_HI BREV POPC LSB IMSB UMSB UARL`,
    [SCALAR | READS_FIRST | READS_FLOATS]: 'RCP RSQ SQRT EX2 LG2 SIN COS POW',
    [READS_FIRST | READS_FLOATS]: 'EXP LOG SCS',
    [READS_FIRST]: 'TXQ',
    [READS_FLOATS]: 'DP2 DP3 DP4 DPH LIT DST XPD KILL_IF TEX TXB TXP TXL TXD',
    [CONTROL | READS_FIRST | READS_FLOATS]: 'IF',
    [CONTROL | READS_FIRST]: 'UIF',
    [CONTROL]: 'ELSE ENDIF BGNLOOP ENDLOOP BRK CONT RET',
  }).flatMap(([traits, opcodes]) => opcodes.split(/\s+/).map((opcode) => [opcode, Number(traits)])),
);

/** An opcode without traits is taken to read every position, and its lanes are never moved. */
const having =
  (trait: number) =>
  ({ opcode }: Step): boolean =>
    ((TRAITS.get(opcode) ?? 0) & trait) > 0;

const dots = new Map([
  ['DP2', 3],
  ['DP3', RGB],
  ['DP4', ALL],
]);
const coordinates = new Map([
  ['1D', 1],
  ['2D', 3],
  ['RECT', 3],
  ['3D', RGB],
  ['CUBE', RGB],
  ['SHADOW1D', 5],
  ['SHADOW2D', RGB],
  ['SHADOWRECT', RGB],
  ['1D_ARRAY', 3],
  ['2D_ARRAY', RGB],
]);

/** Each lane of the result comes from the same position of the operands. */
export const isLanewise = having(LANEWISE);
export const isScalar = having(SCALAR);
export const isDot = ({ opcode }: Step): boolean => dots.has(opcode);
export const isControl = having(CONTROL);
export const isDerivative = ({ opcode }: Step): boolean => opcode === 'DDX' || opcode === 'DDY';
/** It runs on the texture unit, where there is one. */
export const isFetch = (step: Step): boolean => step.target !== undefined || step.opcode === 'KILL_IF';
/** It has a 64-bit operand or result, whose pairs of lanes must stay as they are. */
export const isWide = ({ opcode }: Step): boolean => !TRAITS.has(opcode) && /64|2D$|^D/.test(opcode);
/** Negate and absolute act on the sign bits of its operands. */
export const readsFloats = having(READS_FLOATS);

/** One of the virtual temporaries, which the passes may rename. An indexed array is not among them. */
export const isTemporary = ({ file, array }: Register): boolean => file === 'TEMP' && !array;

const FILES = ['TEMP', 'IN', 'OUT', 'CONST', 'IMM', 'ADDR', 'SV', 'SAMP', 'SVIEW'];

/** Equal for registers that may be the same. Every register of an array that can be written has the array's key. */
export const keyOf = ({ file, index, array }: Register): number =>
  FILES.indexOf(file) + 16 * (array && (file === 'TEMP' || file === 'OUT') ? -array : index);

export const sameRegister = (a: Register, b: Register): boolean =>
  a.file === b.file &&
  a.index === b.index &&
  (a.buffer ?? 0) === (b.buffer ?? 0) &&
  a.indirect?.index === b.indirect?.index &&
  a.indirect?.lane === b.indirect?.lane;

export const maskOf = (step: Step): number => step.destination?.mask ?? 0;

/** The positions of a source's swizzle that matter. */
export function positionsRead(step: Step, index: number): number {
  const { opcode, target } = step;
  const traits = TRAITS.get(opcode) ?? 0;
  if (traits & LANEWISE) return maskOf(step);
  if (traits & READS_FIRST) return 1;
  if (opcode === 'XPD' || (opcode === 'DPH' && index === 0)) return RGB;
  if (opcode === 'LIT') return 11;
  if (opcode === 'DST') return index ? 10 : 6;
  if (target === undefined || !(traits & READS_FLOATS)) return dots.get(opcode) ?? ALL;
  const used = coordinates.get(target) ?? ALL;
  return index === 0 && opcode !== 'TEX' && opcode !== 'TXD' ? used | ALPHA : used;
}

/** The lanes of its register that a source reads at these positions. */
export function lanesRead({ swizzle, words }: Source, positions: number): number {
  let lanes = 0;
  if (!words) for (const position of laneLists[positions]) lanes |= 1 << swizzle[position];
  return lanes & ALL;
}

export function forEachRead(step: Step, visit: (register: Register, lanes: number) => void): void {
  const { destination, sources } = step;
  for (let index = 0; index < sources.length; index++) {
    const source = sources[index];
    const lanes = lanesRead(source, positionsRead(step, index));
    if (lanes) visit(source, lanes);
    if (source.partner && !source.partner.words) visit(source.partner, lanes);
    if (source.indirect) visit(source.indirect, 1 << source.indirect.lane);
  }
  if (destination?.indirect) visit(destination.indirect, 1 << destination.indirect.lane);
}

export function lanesReadOf(step: Step, key: number): number {
  let found = 0;
  forEachRead(step, (register, lanes) => {
    if (keyOf(register) === key) found |= lanes;
  });
  return found;
}

export const lanesWrittenOf = ({ destination }: Step, key: number): number =>
  destination && keyOf(destination) === key ? destination.mask : 0;

export function newStep(opcode: string, destination: Step['destination'], sources: Step['sources'], span: Span): Step {
  return {
    opcode,
    destination,
    sources,
    saturate: false,
    scale: 1,
    precise: false,
    target: undefined,
    span,
    paired: false,
    position: 0,
    block: 0,
  };
}

export const destinationIn = ({ file, index, indirect, array }: Register, mask: number): Destination => ({
  file,
  index,
  indirect,
  array,
  mask,
});

/** The same step, writing only the lanes in `mask`. */
export const masked = (step: Step, mask: number): Step => ({
  ...step,
  destination: step.destination && { ...step.destination, mask },
});

/** Rewrites each run of straight-line code, and leaves the control flow between the runs. */
export function mapBlocks(steps: readonly Step[], rewrite: (block: Step[]) => Step[]): Step[] {
  const pieces: Step[][] = [];
  let start = 0;
  steps.forEach((step, index) => {
    if (!isControl(step)) return;
    pieces.push(rewrite(steps.slice(start, index)), [step]);
    start = index + 1;
  });
  return [...pieces, rewrite(steps.slice(start))].flat();
}
