// What the slots of a Radeon vertex unit do, with its predicate and its counted loops.

import { maskSuffix } from '../../back/registers/print/spelling.ts';
import type { Listing } from '../../back/registers/radeon/listing.ts';
import { type VertexOpcodeInfo, vertexOpcodeInfo } from '../../back/registers/radeon/opcodes.ts';
import type { VertexCode, VertexOperand, VertexSlot } from '../../back/registers/radeon/slots.ts';
import { IDENTITY } from '../../back/registers/steps/step.ts';
import type { TgsiWriter } from './tgsi-writer.ts';

/** A count that no number of closing branches brings back to zero. */
const CLEARED = 1e30;

/** Leaves the new count of skipped branches in every lane of `count`, and sets the predicate from it. */
function countBranches(
  out: TgsiWriter,
  { counts, comparison = '==' }: VertexOpcodeInfo,
  [a, b]: string[],
  count: string,
): void {
  const [test, other, one] = [out.scratch('test'), out.scratch('other'), out.number(1)];
  const old = `${a}.${counts === 'push' ? 'wwww' : 'xxxx'}`;
  if (counts === 'set') {
    out.compare(test, old, comparison);
    out.emit('ADD', count, one, `-${test}`);
  } else if (counts === 'push') {
    out.compare(test, `${b}.wwww`, comparison);
    out.compare(other, old, '==');
    out.emit('MAD', count, `-${test}`, other, one);
    out.emit('ADD', count, count, old);
  } else if (counts === 'invert') {
    // 0 and 1 change places.
    out.emit('ADD', other, one, `-${old}`);
    out.emit('CMP', count, other, old, other);
  } else if (counts === 'pop') {
    out.emit('ADD', count, old, `-${one}`);
    out.emit('MAX', count, count, out.number(0));
  } else out.emit('MOV', count, counts === 'clear' ? out.number(CLEARED) : old);
  out.compare(out.scratch('predicate'), count, '==');
}

function translateVertexSlot(out: TgsiWriter, slot: VertexSlot, { attributes, outputs, targets }: Listing): void {
  const { opcode, result, saturate } = slot;
  const registerOf = ({ file, index, isRelative }: VertexOperand): string =>
    file === 'ATTR' ? `IN[${attributes[index]}]` : `${file}[${isRelative ? 'ADDR[0].x+' : ''}${index}]`;
  const sources = slot.operands.map((operand, index) => {
    if (operand.file === 'SAMP') return `${registerOf(operand)}, ${targets.get(operand.index)}`;
    out.gather(out.scratch(`${index}`), IDENTITY, operand, () => registerOf(operand));
    return out.scratch(`${index}`);
  });
  const register = result?.file === 'RESULT' ? `OUT[${outputs[result.index]}]` : `${result?.file}[${result?.index}]`;
  const destination = result ? [register + maskSuffix(result.mask)] : [];
  const info = vertexOpcodeInfo(opcode);
  if (opcode === 'SIN' || opcode === 'COS') {
    // The angle is in radians, within half a turn of zero.
    out.emit('MIN', sources[0], sources[0], out.number(Math.PI));
    out.emit('MAX', sources[0], sources[0], out.number(-Math.PI));
  }
  if (info.counts) {
    countBranches(out, info, sources, out.scratch('result'));
    out.emit('MOV', ...destination, out.scratch('result'));
  } else if (opcode !== 'NOP')
    out.emit((opcode === 'MAD2' ? 'MAD' : opcode) + (saturate ? '_SAT' : ''), ...destination, ...sources);
}

export function translateVertexCode(out: TgsiWriter, { slots, loops }: VertexCode, listing: Listing): void {
  const predicate = (): string => `${out.scratch('predicate')}.xxxx`;
  /** Whether a TGSI branch is open for a run of predicated slots. */
  let isGuarded = false;
  const guard = (wanted: boolean): void => {
    if (wanted && !isGuarded) out.emit('IF', predicate());
    if (!wanted && isGuarded) out.emit('ENDIF');
    isGuarded = wanted;
  };
  slots.forEach((slot, at) => {
    for (const { turns } of loops.filter(({ first }) => first === at)) {
      guard(false);
      out.beginLoop(turns);
    }
    guard(slot.predicate === true);
    translateVertexSlot(out, slot, listing);
    if (vertexOpcodeInfo(slot.opcode).counts) guard(false);
    if (!loops.some(({ last }) => last === at)) return;
    guard(false);
    // The chip would go on, but after a break no turn writes anything.
    out.breakUnless(predicate());
    out.endLoop();
  });
  guard(false);
}
