// Makes operands out of others: by swizzling, by applying modifiers, and by taking some positions from each of two.

import { bitsToFloat, floatToBits } from '../../../ir/ieee.ts';
import { type Register, ZERO } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { ALL, IDENTITY, lanesIn, lanesRead, masked, type Step, type StepSource, sameRegister } from './step.ts';

export const SIGN_BIT = 0x80000000;

/** The bits of what a swizzle picks with ZERO, ONE and HALF. */
const CONSTANT_WORDS = [0, 0x3f800000, 0x3f000000];

/** Every source has every field, in one order, which makes copying and reading them several times faster. */
export const sourceIn = ({ file, index, buffer, indirect, array }: Register): StepSource => ({
  file,
  index,
  buffer,
  indirect,
  array,
  swizzle: IDENTITY,
  absolute: false,
  negate: 0,
  words: undefined,
  type: undefined,
  presubtract: undefined,
  partner: undefined,
});

export const literalSource = (words: readonly number[], type: StepSource['type'] = 'FLT32'): StepSource => ({
  ...sourceIn({ file: 'IMM', index: 0 }),
  words,
  type,
});

export const splatSource = (value: number): StepSource => literalSource(IDENTITY.map(() => floatToBits(value)));

/** The value of a literal that is the same at all these positions. */
export function uniformValue({ words }: StepSource, positions: number): number | undefined {
  const used = words && lanesIn(positions).map((position) => words[position]);
  return used?.every((word) => word === used[0]) ? bitsToFloat(used[0]) : undefined;
}

/** The swizzle entry that gives the magnitude of this word for free, if the unit has one. */
export function constantPick(word: number, unit: RegisterUnit): number | undefined {
  const magnitude = word & ~SIGN_BIT;
  return unit.swizzleConstants.includes(bitsToFloat(magnitude)) ? ZERO + CONSTANT_WORDS.indexOf(magnitude) : undefined;
}

/** Position i of the result is position `from[i]` of the source, or the constant that `from[i]` names. */
export function reswizzle(source: StepSource, from: readonly number[]): StepSource {
  const { words, swizzle, partner } = source;
  if (words) return { ...source, words: from.map((at) => words[at] ?? CONSTANT_WORDS[at - ZERO] ?? 0) };
  return {
    ...source,
    swizzle: from.map((at) => swizzle[at] ?? Math.max(at, 0)),
    negate: from.reduce((negate, at, position) => negate | (at < 0 ? 0 : ((source.negate >> at) & 1) << position), 0),
    partner: partner && reswizzle(partner, from),
  };
}

/** Applies float modifiers on top of those that the source has. */
export function modify(source: StepSource, absolute: boolean, negate: number): StepSource {
  if (!absolute && !negate) return source;
  const signed = (word: number, position: number): number =>
    ((absolute ? word & ~SIGN_BIT : word) ^ ((negate >> position) << 31)) >>> 0;
  if (source.words) return { ...source, words: source.words.map(signed) };
  return { ...source, absolute: absolute || source.absolute, negate: (absolute ? 0 : source.negate) ^ negate };
}

/** A source that picks only constants at these positions becomes a literal. */
export const settle = (source: StepSource, positions: number): StepSource =>
  source.words || lanesRead(source, positions)
    ? source
    : modify(reswizzle(splatSource(0), source.swizzle), false, source.negate);

/** The part of a lanewise step that writes these lanes. */
export const narrowed = (step: Step, mask: number): Step => ({
  ...masked(step, mask),
  sources: step.sources.map((source) => settle(source, mask)),
});

/** One operand that equals `a` at its positions and `b` at `others`, if one register and the unit's swizzles give it. */
export function blend(
  a: StepSource,
  own: number,
  b: StepSource,
  others: number,
  unit: RegisterUnit,
): StepSource | undefined {
  const choose = (first: readonly number[], second: readonly number[]): number[] =>
    first.map((entry, position) => ((others >> position) & 1 ? second[position] : entry));
  if (a.words && b.words) {
    if (a.negate !== b.negate || a.absolute !== b.absolute) return undefined;
    return { ...a, words: choose(a.words, b.words), type: a.type === b.type ? a.type : 'UINT32' };
  }
  if (a.words) return blend(b, others, a, own, unit);
  let { swizzle, negate } = b;
  if (b.words) {
    const picks = b.words.map((word) => constantPick(word, unit) ?? -1);
    if (lanesIn(others).some((position) => picks[position] < 0)) return undefined;
    swizzle = picks;
    // Zero takes the sign of the other lanes, since not every unit has a sign for each.
    const zeroSign = a.negate & own ? 1 : 0;
    negate = b.words.reduce((signs, word, at) => signs | ((picks[at] === ZERO ? zeroSign : word >>> 31) << at), 0);
  } else if (!sameRegister(a, b) || a.absolute !== b.absolute) return undefined;
  return { ...a, swizzle: choose(a.swizzle, swizzle), negate: (a.negate & (ALL ^ others)) | (negate & others) };
}
