// What the words of both chips' fragment units have in common.

import {
  findOpcode,
  HALF_OPCODES,
  type HalfOpcode,
  halfOpcodeInfo,
  TEXTURE_OPCODES,
  type TextureOpcode,
} from '../opcodes.ts';
import {
  type ArithmeticSlot,
  type FragmentCode,
  type Half,
  type HalfName,
  type HalfOperand,
  type HalfResult,
  type Presubtraction,
  SIDE_LANES,
  temporariesIn,
  trimArithmeticSlot,
  writesFile,
} from '../slots.ts';
import { refuseWords } from './bit-fields.ts';
import { ADDRESS, type PacketWriter } from './packets.ts';

/** These two are in the order of their numbers. */
export const SCALES: readonly number[] = [1, 2, 4, 8, 0.5, 0.25, 0.125];
export const PRESUBTRACTIONS: readonly Presubtraction[] = ['bias', 'subtract', 'add', 'invert'];

/** The bits of the float that the inline literal 0 stands for: 2^-7. */
const FIRST_INLINE = 120 << 23;
const DROPPED_BITS = 20;

/** The 7 bits in which an R500 address holds a float, if it can. */
export function inlineCode(word: number): number | undefined {
  const code = (word - FIRST_INLINE) / 2 ** DROPPED_BITS;
  return Number.isInteger(code) && code >= 0 && code < 128 ? code : undefined;
}

export const inlineWord = (code: number): number => FIRST_INLINE + (code << DROPPED_BITS);

export const modifierCode = ({ negate, absolute }: HalfOperand): number => +negate + 2 * +absolute;

export const modifiersOf = (code: number): Pick<HalfOperand, 'negate' | 'absolute'> => ({
  negate: (code & 1) > 0,
  absolute: (code & 2) > 0,
});

/** The fields of a half that mean the same on both chips. A mask has only the bits of the half's own lanes. */
export interface HalfFields {
  code: number;
  scale: number;
  saturate: number;
  temporary: number;
  temporaryMask: number;
  target: number;
  colorMask: number;
  depth: number;
}

const firstLane = (side: HalfName): number => (side === 'rgb' ? 0 : 3);

export function halfFields(half: Half | undefined, side: HalfName): HalfFields {
  const written = (wanted: HalfResult['file']): [index: number, mask: number] => {
    const result = half?.results.find(({ file }) => file === wanted);
    return result && result.file !== 'TEST' ? [result.index, result.mask >> firstLane(side)] : [0, 0];
  };
  const [[temporary, temporaryMask], [target, colorMask], [, depth]] = [
    written('TEMP'),
    written('COLOR'),
    written('DEPTH'),
  ];
  const code = halfOpcodeInfo(half?.opcode ?? 'MAD').codes[side] as number;
  const [scale, saturate] = [SCALES.indexOf(half?.scale ?? 1), Number(half?.saturate ?? false)];
  return { code, scale, saturate, temporary, temporaryMask, target, colorMask, depth };
}

/** It still has all three operands, for `settleHalves` to cut short. */
export function decodeHalf(fields: HalfFields, operands: HalfOperand[], side: HalfName, owner: string): Half {
  const opcode: HalfOpcode =
    findOpcode(HALF_OPCODES, ({ codes }) => codes[side] === fields.code) ??
    refuseWords(`${owner} has the unknown ${side} opcode ${fields.code}`);
  const results: HalfResult[] = [
    { file: 'TEMP', index: fields.temporary, mask: fields.temporaryMask << firstLane(side) },
    { file: 'COLOR', index: fields.target, mask: fields.colorMask << firstLane(side) },
    { file: 'DEPTH', index: 0, mask: fields.depth && SIDE_LANES[side] },
  ];
  // The one code past the scales passes a result on unchanged.
  const scale = SCALES[fields.scale] ?? 1;
  return { opcode, operands, results: results.filter(({ mask }) => mask), scale, saturate: fields.saturate > 0 };
}

/** Gives the slot those of the two decoded halves that do something, each with just the operands that it reads. */
export function settleHalves(slot: ArithmeticSlot, rgb: Half, alpha: Half): ArithmeticSlot {
  const hasRgb = rgb.results.length > 0 || (alpha.opcode === 'DP' && alpha.results.length > 0);
  const isFourth = hasRgb && rgb.opcode === 'DP4';
  const hasAlpha = alpha.results.length > 0 || isFourth || (hasRgb && rgb.opcode === 'SOP');
  const cut = (half: Half, count = halfOpcodeInfo(half.opcode).operands): Half => ({
    ...half,
    operands: half.operands.slice(0, count),
    ...(half.results.length === 0 && { scale: 1, saturate: false }),
  });
  const halves = {
    ...(hasRgb && { rgb: cut(rgb) }),
    ...(hasAlpha && { alpha: isFourth && alpha.opcode === 'DP' ? cut(alpha, 2) : cut(alpha) }),
  };
  return trimArithmeticSlot({ ...slot, halves });
}

export const decodeTextureOpcode = (code: number, owner: string): TextureOpcode =>
  findOpcode(TEXTURE_OPCODES, (info) => info.code === code) ??
  refuseWords(`${owner} has the unknown texture opcode ${code}`);

export function encodeFragmentControl(code: FragmentCode, fewestTemporaries: number, out: PacketWriter): void {
  const writesDepth = +code.slots.some((slot) => writesFile(slot, 'DEPTH'));
  out.set(ADDRESS.highestTemporary, Math.max(temporariesIn(code), fewestTemporaries) - 1);
  out.set(ADDRESS.depthFormat, writesDepth);
  out.set(ADDRESS.depthSource, writesDepth);
}
