// The spellings that the three printers share.

import { bitsToFloat } from '../../../ir/ieee.ts';
import type { Flow } from '../../../ir/instruction-set.ts';
import { closesBlock, opensBlock } from '../../../ir/instruction-set.ts';
import type { Declaration, Register } from '../../../ir/registers.ts';
import { floatText } from '../../../support/float-text.ts';
import { SWIZZLE_LETTERS } from '../steps/fits.ts';
import { ALL, IDENTITY, lanesIn, type StepSource } from '../steps/step.ts';

export const letters = (picks: readonly number[]): string => picks.map((pick) => SWIZZLE_LETTERS[pick]).join('');

export const maskSuffix = (mask = ALL): string => (mask === ALL ? '' : `.${letters(lanesIn(mask))}`);

/** The four entries of a swizzle. Where one does not matter it repeats one that does, which is sure to be defined. */
export const filledSwizzle = ({ swizzle }: StepSource, positions: number): number[] =>
  IDENTITY.map((position) => swizzle[lanesIn(positions).findLast((used) => used <= position) ?? lanesIn(positions)[0]]);

export const withModifiers = (text: string, absolute: boolean, negate: number): string =>
  (negate ? '-' : '') + (absolute ? `|${text}|` : text);

/** Takes the bits of a finite float. */
export const decimal = (word: number): string => floatText(bitsToFloat(word));

export const hexadecimal = (word: number): string => `0x${word.toString(16).padStart(8, '0')}`;

export const isFinite32 = (word: number): boolean => Number.isFinite(bitsToFloat(word));

/** As TGSI has it. A constant names its buffer only if `buffers` is set. */
export function registerText({ file, index, buffer = 0, indirect, array }: Register, buffers = false): string {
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
export function indenter(): (flow: Flow | undefined) => string {
  let depth = 0;
  return (flow) => {
    if (closesBlock(flow)) depth--;
    // The depth that shows is bounded, so that the text stays linear in the program.
    const blanks = '  '.repeat(Math.min(depth, 16));
    if (opensBlock(flow)) depth++;
    return blanks;
  };
}
