// The instruction for a texture lookup, with its operands in the lanes where TGSI expects them.

import type { TextureAction, TextureOperands } from '../../../ir/module.ts';
import type { TextureType } from '../../../ir/types.ts';
import { targetWord } from '../../../lower/textures/rules.ts';
import { literal, type Source, type Word, type Words, type Writer, wordsOf } from './writer.ts';

export type LookupWords = Partial<Record<keyof TextureOperands, Words>>;

const OPCODES: Partial<Record<TextureAction, string>> = {
  fetch: 'TXF',
  gather: 'TG4',
  size: 'TXQ',
  levels: 'TXQ',
  samples: 'TXQS',
  queryLod: 'LODQ',
};

export const textureTarget = (type: TextureType): string =>
  targetWord(type).replace('2DMS', '2D_MSAA').replace('MSAA_ARRAY', 'ARRAY_MSAA');

/** A lookup has a projector only if it has no bias, level or gradient, since they need the same lane. */
export function selectLookup(
  writer: Writer,
  action: TextureAction,
  type: TextureType,
  sampler: Source,
  given: LookupWords,
  lanes: readonly number[],
): Words {
  const { coordinate = [], shadowReference, projector, bias, lod, gradientX, gradientY = [], offset } = given;
  const first: (Word | undefined)[] = coordinate.filter(Boolean);
  const others: Words[] = gradientX ? [gradientX, gradientY] : [];
  let opcode =
    action === 'sample' ? (projector ? 'TXP' : bias ? 'TXB' : lod ? 'TXL' : 'TEX') : (OPCODES[action] as string);
  if (gradientX) opcode = 'TXD';
  const place = (lane: number, word: Word | undefined): void => {
    if (word && first[3]) others.push([word]);
    else if (word) first[lane] = word;
  };
  place(Math.max(2, first.length), shadowReference?.[0]);
  const level = (projector ?? bias ?? lod ?? given.sampleIndex)?.[0];
  if (opcode === 'TXQ') first[0] = level ?? literal(0);
  else place(3, level ?? (action === 'fetch' ? literal(0) : undefined));
  if (action === 'gather' && others.length === 0) others.push(given.component ?? [literal(0)]);
  else if (action === 'sample' && others.length === 1) opcode += '2';

  const written = action === 'levels' ? [3] : lanes;
  const offsets = offset && [writer.operand(offset.every((word) => !word?.from) ? offset : writer.copy(offset), false)];
  const into = writer.temporary();
  const operands = [...(first.length ? [first] : []), ...others, wordsOf(sampler, [0, 1, 2, 3])];
  writer.emit(opcode, into, written, operands).texture = { target: textureTarget(type), ...(offsets && { offsets }) };
  return wordsOf(into, written).slice(action === 'levels' ? 3 : 0);
}
