// Turns a command stream back into listings.

import { checkSlots } from '../back/registers/radeon/check-slots.ts';
import { listingText, literalLine } from '../back/registers/radeon/print-listing.ts';
import { refuseWords } from '../back/registers/radeon/words/bit-fields.ts';
import { decodeConstantRegisters } from '../back/registers/radeon/words/constants.ts';
import { ChipState } from '../back/registers/radeon/words/packets.ts';
import { chipLoaded, decodeProgram } from '../back/registers/radeon/words/program.ts';
import { range } from '../ir/types.ts';
import type { Encoding } from '../targets/profile.ts';
import { chipNamed } from './encode-constants.ts';

export interface Disassembly {
  /** The listing of each stage that the stream loads. */
  vertex?: string;
  fragment?: string;
  /** The chip's rules that the program breaks. */
  problems: string[];
}

const literalLines = (words: readonly (number | undefined)[]): string[] =>
  range(words.length / 4).flatMap((index) => {
    const own = words.slice(4 * index, 4 * index + 4);
    return own.some((word) => word !== undefined) ? literalLine(index, own) : [];
  });

/**
 * Lists the program that a chip holds after the stream, with any constants that are loaded. Draws and other state are
 * passed over. The stream tells which chip it is for, and `chipName` insists on one. Throws a DecodeError.
 */
export function disassemble(stream: ArrayLike<number>, chipName?: Encoding): Disassembly {
  const state = new ChipState(stream);
  const chip = chipLoaded(state);
  const program = decodeProgram(state, chip);
  if (!program.vertex && !program.fragment) refuseWords('the packets load no vertex program and no fragment program');
  if (chipName !== undefined && chipNamed(chipName) !== chip)
    refuseWords(`the packets are for ${chip.name}, not ${chipName}`);
  const constants = decodeConstantRegisters(state, chip);
  const result: Disassembly = {
    problems: checkSlots(chip, program.vertex, program.fragment).map(({ message }) => message),
  };
  for (const stage of ['vertex', 'fragment'] as const) {
    const code = program[stage];
    if (code) result[stage] = listingText(chip.name, stage, code, literalLines(constants[stage]));
  }
  return result;
}
