// The instruction for a texture lookup, with its operands in the lanes where TGSI expects them.

import type { Opcode } from '../../../ir/instruction-set.ts';
import type { TextureAction, TextureOperands } from '../../../ir/module.ts';
import type { TextureType } from '../../../ir/types.ts';
import { targetWord } from '../../../lower/textures/rules.ts';
import { type IndexedRegister, type InstructionWriter, literalWord, type Word, type Words, wordsOf } from './writer.ts';

export type LookupWords = Partial<Record<keyof TextureOperands, Words>>;

const OPCODES: Partial<Record<TextureAction, Opcode>> = {
  fetch: 'TXF',
  gather: 'TG4',
  size: 'TXQ',
  levels: 'TXQ',
  samples: 'TXQS',
  queryLod: 'LODQ',
};

/** For a lookup whose coordinate leaves no lane for its reference, bias or level. */
const WITH_SECOND_OPERAND: Partial<Record<Opcode, Opcode>> = { TEX: 'TEX2', TXB: 'TXB2', TXL: 'TXL2' };

export const textureTarget = (type: TextureType): string =>
  targetWord(type).replace('2DMS', '2D_MSAA').replace('MSAA_ARRAY', 'ARRAY_MSAA');

/** A lookup has a projector only if it has no bias, level or gradient, since they need the same lane. */
export function selectLookup(
  writer: InstructionWriter,
  action: TextureAction,
  type: TextureType,
  sampler: IndexedRegister,
  given: LookupWords,
  lanes: readonly number[],
): Words {
  const { coordinate = [], shadowReference, projector, bias, lod, gradientX, gradientY = [], offset } = given;
  const first: (Word | undefined)[] = coordinate.filter(Boolean);
  const others: Words[] = gradientX ? [gradientX, gradientY] : [];
  let opcode: Opcode =
    action === 'sample' ? (projector ? 'TXP' : bias ? 'TXB' : lod ? 'TXL' : 'TEX') : (OPCODES[action] as Opcode);
  if (gradientX) opcode = 'TXD';
  const place = (lane: number, word: Word | undefined): void => {
    if (word && first[3]) others.push([word]);
    else if (word) first[lane] = word;
  };
  place(Math.max(2, first.length), shadowReference?.[0]);
  const level = (projector ?? bias ?? lod ?? given.sampleIndex)?.[0];
  if (opcode === 'TXQ') first[0] = level ?? literalWord(0);
  else place(3, level ?? (action === 'fetch' ? literalWord(0) : undefined));
  if (action === 'gather' && others.length === 0) others.push(given.component ?? [literalWord(0)]);
  else if (action === 'sample' && others.length === 1) opcode = WITH_SECOND_OPERAND[opcode] ?? opcode;

  const written = action === 'levels' ? [3] : lanes;
  const offsets = offset && [writer.operand(offset.every((word) => !word?.from) ? offset : writer.copy(offset), false)];
  const into = writer.temporary();
  const operands = [...(first.length ? [first] : []), ...others, wordsOf(sampler, [0, 1, 2, 3])];
  writer.emit(opcode, into, written, operands).texture = { target: textureTarget(type), ...(offsets && { offsets }) };
  return wordsOf(into, written).slice(action === 'levels' ? 3 : 0);
}
