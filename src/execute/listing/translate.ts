// Turns an r300 or r500 listing into TGSI that does what the chip would, slot by slot, so that the executor runs the
// final code. It takes the listing's word for its own legality. Literals come from the constant registers, as on a
// chip. The arithmetic is that of 32-bit floats: R300's narrower fragment format is not modelled.

import { translatePairedSlot } from './paired-slot.ts';
import { TgsiWriter } from './tgsi-writer.ts';

/** A chip's loop ends by itself when its counter runs out. */
const LOOP_TURNS = 255;

/** A vertex instruction or a texture instruction, whose operands all look like `|TEMP[0]|.x-y0_`. */
function translatePlain(out: TgsiWriter, line: string): void {
  const [, name, suffix = '', rest = ''] = /^([A-Z\d]+)(_SAT)? ?(.*)/.exec(line) as string[];
  const opcode = name === 'MAD2' ? 'MAD' : name === 'KIL' ? 'KILL_IF' : name;
  const operands = rest.split(', ');
  const destination = opcode === 'KILL_IF' || opcode === 'IF' ? [] : operands.splice(0, 1);
  const [sampler, target] = /^T[EX]/.test(opcode) ? operands.splice(-2) : [];
  const sources = operands.map((operand, index) => {
    const [, bar, register, swizzle] = /^(\|?)(.*\])\|?\.(.*)/.exec(operand) as string[];
    out.gather(out.scratch(`${index}`), 'xyzw', swizzle, () => register, { absolute: !!bar });
    return out.scratch(`${index}`);
  });
  if (opcode === 'SIN' || opcode === 'COS') {
    // The angle is in radians, within half a turn of zero.
    out.emit('MIN', sources[0], sources[0], out.number(Math.PI));
    out.emit('MAX', sources[0], sources[0], out.number(-Math.PI));
  }
  if (!sampler) {
    out.emit(opcode + suffix, ...destination, ...sources);
    return;
  }
  const [unit, swizzle] = sampler.split('.');
  const result = out.scratch('result');
  out.emit(opcode, result, ...sources, unit, target);
  out.emit('MOV', destination[0], `${result}.${swizzle.replaceAll('_', 'x')}`);
}

export function translateListing(listing: string): string {
  const [header, ...slots] = listing
    .replace(/END\s*$/, '')
    .replace(/^NODE\n/gm, '')
    .split(/^ *\d+: */m);
  const headerLines = header.split('\n');
  const out = new TgsiWriter(Number(/^DCL TEMP\[(?:0\.\.)?(\d+)/m.exec(header)?.[1]) + 1);
  const depth = /^DCL (OUT\[\d+\]), POSITION/m.exec(header)?.[1];
  for (const line of headerLines) if (line.startsWith('INPUT ')) out.emit('MOV', line.slice('INPUT '.length));
  let loops = 0;
  for (const slot of slots) {
    const lines = slot.trim().split(/\n */);
    const [first] = lines;
    if (/^(ALU|OUT)\b/.test(first)) translatePairedSlot(out, lines, depth);
    else if (first === 'IF') out.emit('IF', `${out.scratch('test')}.xxxx`);
    else if (first === 'BGNLOOP') {
      const turns = out.scratch(`turns ${++loops}`);
      out.emit('MOV', `${turns}.x`, out.number(LOOP_TURNS + 1));
      out.emit('BGNLOOP');
      out.emit('ADD', `${turns}.x`, turns, out.number(-1));
      out.emit('IF', `${turns}.xxxx`);
      for (const opcode of ['ELSE', 'BRK', 'ENDIF']) out.emit(opcode);
    } else if (first.includes(' ')) translatePlain(out, first);
    else {
      if (first === 'ENDLOOP') loops--;
      out.emit(first);
    }
  }
  return out.text(headerLines.filter((line) => /^(VERT|FRAG|PROPERTY|DCL)/.test(line)));
}
