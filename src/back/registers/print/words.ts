// The spellings that the three printers share.

import { bitsToFloat } from '../../../ir/ieee.ts';
import type { Declaration, Register } from '../../../ir/registers.ts';
import { floatText } from '../../../support/float-text.ts';
import { SWIZZLE_LETTERS } from '../encoding.ts';
import { ALL, IDENTITY, lanesIn, type Source } from '../steps.ts';

export const letters = (picks: readonly number[]): string => picks.map((pick) => SWIZZLE_LETTERS[pick]).join('');

export const maskSuffix = (mask = ALL): string => (mask === ALL ? '' : `.${letters(lanesIn(mask))}`);

/** The four entries of a swizzle. Where one does not matter it repeats one that does, which is sure to be defined. */
export const filledSwizzle = ({ swizzle }: Source, positions: number): number[] =>
  IDENTITY.map((position) => swizzle[lanesIn(positions).findLast((used) => used <= position) ?? lanesIn(positions)[0]]);

export const withModifiers = (text: string, absolute: boolean, negate: number): string =>
  (negate ? '-' : '') + (absolute ? `|${text}|` : text);

/** Takes the bits of a finite float. */
export const decimal = (word: number): string => floatText(bitsToFloat(word));

export const hexadecimal = (word: number): string => `0x${word.toString(16).padStart(8, '0')}`;

export const isFinite32 = (word: number): boolean => Number.isFinite(bitsToFloat(word));

/** As TGSI has it. A constant names its buffer only if `buffers` is set. */
export function registerName({ file, index, buffer = 0, indirect, array }: Register, buffers = false): string {
  const stem = file === 'CONST' && buffers ? `CONST[${buffer}]` : file;
  if (!indirect) return `${stem}[${index}]`;
  const offset = index ? (index > 0 ? '+' : '') + index : '';
  const inside = array && file !== 'CONST' ? `(${array})` : '';
  return `${stem}[${indirect.file}[${indirect.index}].${letters([indirect.lane])}${offset}]${inside}`;
}

export function declarationLine(
  { file, first, last, buffer = 0, mask, array, semantic, words = [] }: Omit<Declaration, 'span'>,
  buffers = false,
): string {
  const stem = file === 'CONST' && buffers ? `CONST[${buffer}]` : file;
  const numbered = semantic && (semantic.index || /GENERIC|TEXCOORD/.test(semantic.name));
  return [
    `DCL ${stem}[${first}${last > first ? `..${last}` : ''}]${maskSuffix(mask)}`,
    ...(array && file !== 'CONST' ? [`ARRAY(${array})`] : []),
    ...(semantic && file !== 'CONST' ? [semantic.name + (numbered ? `[${semantic.index}]` : '')] : []),
    ...words,
  ].join(', ');
}

export const numbered = (position: number, text: string): string => `${String(position).padStart(3)}: ${text}`;

/** Gives the indentation of each instruction in turn. */
export function indenter(): (opcode: string) => string {
  let depth = 0;
  return (opcode) => {
    if (/^(ELSE|END.)/.test(opcode)) depth--;
    // The depth that shows is bounded, so that the text stays linear in the program.
    const blanks = '  '.repeat(Math.min(depth, 16));
    if (/^(U?IF|ELSE|BGNLOOP)$/.test(opcode)) depth++;
    return blanks;
  };
}
