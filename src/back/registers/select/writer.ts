// Writes instructions whose operands are lists of words. A word says where 32 bits lie and how they are modified, so
// swizzling, negating and building vectors cost nothing until an instruction needs words that no one operand can give.

import type { Span } from '../../../ir/diagnostics.ts';
import { floatToBits } from '../../../ir/ieee.ts';
import type { Opcode } from '../../../ir/instruction-set.ts';
import { opcodeInfo } from '../../../ir/instruction-set.ts';
import {
  HALF,
  type Immediate,
  type Instruction,
  ONE,
  type Operand,
  type Register,
  ZERO,
} from '../../../ir/registers.ts';
import { isReal } from '../../../ir/scalars.ts';
import { range } from '../../../ir/types.ts';
import { maskOf } from '../../../optimize/demand.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { SIGN_BIT } from '../steps/sources.ts';

export interface IndexedRegister extends Register {
  /** The run-time number that is added to `index`. It is put in the address register when an instruction needs it. */
  readonly plus?: Word;
}

export interface Word {
  /** Absent for a literal. */
  readonly from?: IndexedRegister;
  readonly lane: number;
  /** A literal's value. */
  readonly bits?: number;
  readonly absolute?: boolean;
  readonly negate?: boolean;
  /** For a bool: another word, which is zero exactly when it is false. */
  readonly truth?: Word;
  /** For an index: it is a float, which the address register must floor. */
  readonly floors?: boolean;
}

/** By lane. One that nothing needs is absent. */
export type Words = readonly (Word | undefined)[];

export const literalWord = (bits: number): Word => ({ lane: 0, bits: bits >>> 0 });
export const floatWord = (value: number): Word => literalWord(floatToBits(value));

export const lanesPresent = (words: Words): number[] => range(words.length).filter((lane) => words[lane]);
const only = (words: Words, lanes: readonly number[]): Words =>
  range(4).map((lane) => (lanes.includes(lane) ? words[lane] : undefined));

const sameSource = (x: IndexedRegister, y: IndexedRegister): boolean =>
  x.file === y.file && x.index === y.index && x.buffer === y.buffer && x.plus === y.plus;

/** Chooses the type of an immediate, whose bits are the same either way. */
const takesFloatLiterals = (opcode: Opcode): boolean => isReal(opcodeInfo(opcode).operands[0].scalar ?? 'float');

const SELECTORS = new Map([
  [0, ZERO],
  [1, ONE],
  [0.5, HALF],
]);

export class InstructionWriter {
  readonly instructions: Instruction[] = [];
  readonly immediates: Immediate[] = [];
  readonly unit: RegisterUnit;
  span: Span;
  temporaries = 0;
  usesAddress = false;
  readonly hasIntegers: boolean;
  /** What the address register holds. */
  #address: Word | undefined;
  /** The copies made in this stretch of straight-line code, by the words that they hold. */
  readonly #gathered = new Map<string, Words>();

  constructor(unit: RegisterUnit, hasIntegers: boolean, span: Span) {
    this.unit = unit;
    this.hasIntegers = hasIntegers;
    this.span = span;
  }

  /** The first of `count` new temporaries. */
  temporary(count = 1): IndexedRegister {
    this.temporaries += count;
    return { file: 'TEMP', index: this.temporaries - count };
  }

  /** One instruction, which writes `lanes` of `into`. An operand whose words lie apart is gathered first. */
  emit(
    opcode: Opcode,
    into: IndexedRegister | undefined,
    lanes: readonly number[],
    operands: readonly Words[],
  ): Instruction {
    const isMove = opcode === 'MOV';
    let address = into?.plus;
    const gathered = operands.map((words) => {
      const plus = words.find((word) => word?.from)?.from?.plus;
      const fits = this.#groups(words, isMove).length === 1 && (!plus || plus === (address ?? plus));
      if (fits) address ??= plus;
      return fits ? words : this.#gather(words);
    });
    if (address && address !== this.#address) {
      this.emit(this.hasIntegers && !address.floors ? 'UARL' : 'ARL', { file: 'ADDR', index: 0 }, [0], [[address]]);
      this.#address = address;
      this.usesAddress = true;
    }
    const instruction: Instruction = {
      opcode,
      destinations: into ? [{ ...registerOf(into), mask: maskOf(lanes) }] : [],
      sources: gathered.map((words) => this.operand(words, takesFloatLiterals(opcode))),
      saturate: false,
      span: this.span,
    };
    this.instructions.push(instruction);
    return instruction;
  }

  /** An instruction that starts or ends a stretch of control flow. */
  control(opcode: Opcode, ...operands: Words[]): void {
    this.emit(opcode, undefined, [], operands);
    this.#address = undefined;
    this.#gathered.clear();
  }

  /** One instruction into a new temporary, whose words it gives. */
  compute(opcode: Opcode, lanes: readonly number[], operands: readonly Words[], into = this.temporary()): Words {
    this.emit(opcode, into, lanes, operands);
    return wordsOf(into, lanes);
  }

  /** An opcode that works lane by lane, as several instructions where that is shorter than gathering its operands. */
  lanewise(opcode: Opcode, operands: readonly Words[]): Words {
    const lanes = lanesPresent(operands[0]);
    let parts = [lanes];
    let moves = 0;
    for (const words of operands) {
      const groups = this.#groups(words, false);
      parts = parts
        .flatMap((part) => groups.map((group) => part.filter((lane) => group.includes(lane))))
        .filter((part) => part.length);
      // What a temporary holds can usually be computed in place instead.
      const isMoved = ([lane]: number[]): boolean => words[lane]?.from?.file !== 'TEMP' || isModified(words[lane]);
      if (groups.length > 1 && !this.#gathered.has(keyOfWords(words))) moves += groups.filter(isMoved).length;
    }
    const into = this.temporary();
    for (const part of parts.length - 1 > moves ? [lanes] : parts) {
      const narrowed = operands.map((words) => only(words, part));
      this.emit(opcode, into, part, narrowed);
    }
    return wordsOf(into, lanes);
  }

  /** Word i goes to lane i. */
  move(into: IndexedRegister, words: Words): void {
    for (const lanes of this.#groups(words, true)) this.emit('MOV', into, lanes, [only(words, lanes)]);
  }

  copy(words: Words): Words {
    const into = this.temporary();
    this.move(into, words);
    return wordsOf(into, lanesPresent(words));
  }

  /** As `copy`, but once for all that need these words. One that is indexed may be written in between. */
  #gather(words: Words): Words {
    const key = keyOfWords(words);
    const copy = this.#gathered.get(key) ?? this.copy(words);
    if (!words.some((word) => word?.from?.plus || word?.from?.array)) this.#gathered.set(key, copy);
    return copy;
  }

  /** The same bits with no modifier, for an opcode that does not take them as floats. */
  plain(words: Words): Words {
    return words.some(isModified) ? this.#gather(words) : words;
  }

  /** Takes words that one operand can give. */
  operand(words: Words, isFloat: boolean): Operand {
    const present = words.filter((word) => word !== undefined);
    const lead = present.find((word) => word.from);
    if (!lead) {
      const bits = range(4).map((lane) => (words[lane] ?? present[0]).bits as number);
      const index = this.immediates.push({ type: isFloat ? 'FLT32' : 'UINT32', words: bits }) - 1;
      const swizzle = range(4).map((lane) => (words[lane] ? lane : words.indexOf(present[0])));
      return { file: 'IMM', index, swizzle, absolute: false, negate: 0 };
    }
    const all = range(4).map((lane) => words[lane] ?? lead);
    return {
      ...registerOf(lead.from as IndexedRegister),
      swizzle: all.map(({ from, lane, bits }) =>
        from ? lane : (this.#selector(bits as number, [0, 1, 0.5]) as number),
      ),
      absolute: Boolean(lead.absolute),
      negate: maskOf(range(4).filter((lane) => isNegative(all[lane], lead))),
    };
  }

  /** How a swizzle picks the magnitude of this literal, if it is one of `constants`. */
  #selector(bits: number, constants: readonly number[]): number | undefined {
    return SELECTORS.get(constants.find((constant) => floatToBits(constant) === (bits & ~SIGN_BIT)) as number);
  }

  /** Splits the lanes into as few sets as possible that one operand can each give. */
  #groups(words: Words, isMove: boolean): number[][] {
    const { negation, swizzleConstants, extendedMove } = this.unit;
    const isExtended = isMove && extendedMove;
    const constants = isExtended ? [0, 1] : swizzleConstants;
    const joins = (word: Word, lead: Word): boolean => {
      if (!lead.from) return !word.from;
      if (!isExtended && negation !== 'lanes' && isNegative(word, lead) !== Boolean(lead.negate)) return false;
      if (!word.from) return this.#selector(word.bits as number, constants) !== undefined;
      return sameSource(word.from, lead.from) && !word.absolute === !lead.absolute;
    };
    const groups: number[][] = [];
    // Literals come last, since they may join any register.
    for (const lane of lanesPresent(words).sort((x, y) => Number(!words[x]?.from) - Number(!words[y]?.from))) {
      const group = groups.findLast(([first]) => joins(words[lane] as Word, words[first] as Word));
      if (group) group.push(lane);
      else groups.push([lane]);
    }
    return groups;
  }
}

const keyOfWords = (words: Words): string =>
  lanesPresent(words)
    .map((lane) => {
      const { from, lane: own, bits, absolute = false, negate = false } = words[lane] as Word;
      return [lane, from?.file, from?.buffer, from?.index, !from?.plus, own, bits, absolute, negate];
    })
    .join();

const isModified = (word: Word | undefined): boolean => Boolean(word?.negate || word?.absolute);

/** A zero takes the sign of the register that it is read with. */
const isNegative = ({ from, negate, bits = 0 }: Word, lead: Word): boolean =>
  from ? Boolean(negate) : bits & ~SIGN_BIT ? bits >= SIGN_BIT : Boolean(lead.negate);

export const wordsOf = (from: IndexedRegister, lanes: readonly number[]): Words =>
  range(4).map((lane) => (lanes.includes(lane) ? { from, lane } : undefined));

const registerOf = ({ plus, ...register }: IndexedRegister): Register =>
  plus ? { ...register, indirect: { file: 'ADDR', index: 0, lane: 0 } } : register;
