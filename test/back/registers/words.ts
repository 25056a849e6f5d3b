// Holds a program's packets to its listings.

import { disassemble } from '../../../src/radeon/index.ts';

/** A listing without the lines that are for the host, and so are not in the packets. */
export const chipPart = (listing) => listing.replace(/(?<=^(VERT|FRAG)\n)[\s\S]*?(?=^DCL TEMP)/m, '');

/** The rules that a program compiled with `binary` breaks, and the stages that do not decode to their own listing. */
export function faultsOfWords(program) {
  const decoded = disassemble(program.binary.commands);
  const differing = ['vertex', 'fragment'].filter(
    (stage) => program[stage] && decoded[stage] !== chipPart(program[stage].code),
  );
  return [...decoded.problems, ...differing.map((stage) => `${program[stage].code}decodes to\n${decoded[stage]}`)];
}
