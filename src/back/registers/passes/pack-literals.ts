// Gives every literal a place: in the swizzle, in a source address, or in lanes of a register that it shares with
// others. The literals of one step go into one register where they can, since that takes one port or address.

import type { Immediate, Register } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { fits, sourceFits } from '../steps/fits.ts';
import { constantPick, SIGN_BIT, sourceIn } from '../steps/sources.ts';
import {
  ALL,
  IDENTITY,
  lanesIn,
  pairsLanes,
  positionsRead,
  readsFloats,
  type Step,
  type StepSource,
} from '../steps/step.ts';

/** A register that holds literals, or can. */
export interface Shelf extends Register {
  type: Immediate['type'];
  /** The lanes that hold nothing yet. */
  free: number;
  words: (number | undefined)[];
}

/** An inline literal is named by its bits, in the file IMM. It is the same in every lane. */
const inlineShelf = (word: number): Shelf => ({
  file: 'IMM',
  index: word,
  type: 'FLT32',
  free: 0,
  words: [word, word, word, word],
});

const isInline = (word: number): boolean => !(word & 0xfffff) && word >>> 23 >= 120 && word >>> 23 <= 135;

/** On a paired unit, a scalar in w leaves the RGB addresses to the vectors. */
const ALPHA_FIRST = [3, 2, 1, 0];

/** How many registers that hold one of its words, and how many with room, a literal tries. */
const TRIES = 6;

/** `shelves` starts as the registers of uniforms that have lanes to spare, and gains registers from `next` on. */
export function packLiterals(steps: readonly Step[], unit: RegisterUnit, shelves: Shelf[], next: Register): void {
  const spareCount = shelves.length;
  const holders = new Map<number, Shelf[]>();
  const spare = new Map(shelves.map((shelf) => [shelf.index, shelf]));
  let open = [...shelves];
  const signed = unit.negation !== 'operand';

  /** Puts one literal on a copy of a shelf, and gives the operand that reads it there. */
  const arrange = (step: Step, index: number, shelf: Shelf): StepSource | undefined => {
    const outer = step.sources[index];
    const { partner } = outer;
    const source = partner ?? outer;
    const words = source.words as number[];
    const positions = lanesIn(positionsRead(step, index));
    const swizzle = [...IDENTITY];
    const scalar = unit.pairing && positions.every((position) => words[position] === words[positions[0]]);
    const search = (next: number, negate: number): StepSource | undefined => {
      const position = positions[next];
      if (position === undefined) {
        const placed = { ...sourceIn(shelf), swizzle, absolute: source.absolute, negate: negate ^ source.negate };
        if (partner) return { ...outer, partner: placed };
        return sourceFits(step, index, unit, placed) ? placed : undefined;
      }
      const word = words[position];
      const attempt = (pick: number, flips: boolean): StepSource | undefined => {
        swizzle[position] = pick;
        return search(next + 1, negate | (+flips << position));
      };
      const forced = partner ? outer.swizzle[position] : pairsLanes(step) ? position : undefined;
      const pick = forced === undefined ? constantPick(word, unit) : undefined;
      let found =
        pick && (attempt(pick, word >= SIGN_BIT) ?? (word & ~SIGN_BIT ? undefined : attempt(pick, word < SIGN_BIT)));
      const lanes =
        forced === undefined ? (scalar ? ALPHA_FIRST : [position, ...IDENTITY.toSpliced(position, 1)]) : [forced];
      for (const lane of lanes) {
        const flips = signed && !partner && shelf.words[lane] === (word ^ SIGN_BIT) >>> 0;
        if (flips || shelf.words[lane] === word) found ||= attempt(lane, flips);
      }
      for (const lane of lanes) {
        if (found || !((shelf.free >> lane) & 1)) continue;
        shelf.words[lane] = word;
        shelf.free ^= 1 << lane;
        found = attempt(lane, false);
        if (found) break;
        shelf.words[lane] = undefined;
        shelf.free ^= 1 << lane;
      }
      return found || undefined;
    };
    return search(0, 0);
  };

  const wordsOf = (step: Step, index: number): number[] => {
    const { words } = step.sources[index].partner ?? step.sources[index];
    return words ? lanesIn(positionsRead(step, index)).map((position) => words[position]) : [];
  };

  const putOn = (step: Step, indices: readonly number[], shelf: Shelf): boolean => {
    const trial = { ...shelf, words: [...shelf.words] };
    let { sources } = step;
    for (const index of indices) {
      const placed = arrange(step, index, trial);
      if (!placed) return false;
      sources = sources.with(index, placed);
    }
    if (sources.some((source) => source.presubtract) && !fits({ ...step, sources }, unit)) return false;
    step.sources = sources;
    trial.words.forEach((word, lane) => {
      if (word === undefined || word === shelf.words[lane]) return;
      holders.set(word & ~SIGN_BIT, [shelf, ...(holders.get(word & ~SIGN_BIT) ?? [])].slice(0, TRIES));
    });
    Object.assign(shelf, trial);
    return true;
  };

  const store = (step: Step, indices: readonly number[]): boolean => {
    const type = readsFloats(step) && step.opcode !== 'MOV' ? 'FLT32' : (step.sources[indices[0]].type ?? 'FLT32');
    const beside = step.sources.flatMap(({ file, index, indirect }) =>
      file === 'CONST' && !indirect ? (spare.get(index) ?? []) : [],
    );
    const holding = indices.flatMap((index) =>
      wordsOf(step, index).flatMap((word) => holders.get(word & ~SIGN_BIT) ?? []),
    );
    // Where constants have one port, a uniform's spare lanes are kept for the steps that read it.
    const roomFor = open.filter((shelf) => unit.pairing || shelf.index >= next.index);
    const fresh: Shelf = { ...next, index: next.index + shelves.length - spareCount, type, free: ALL, words: [] };
    const candidates = new Set([...beside, ...holding, ...roomFor.slice(-TRIES * 4), fresh]);
    const shelf = [...candidates].find((each) => each.type === type && putOn(step, indices, each));
    if (shelf === fresh) {
      shelves.push(fresh);
      spare.set(fresh.index, fresh);
      open = [...open.filter(({ free }) => free).slice(-TRIES * 4), fresh];
    }
    return !!shelf;
  };

  const needy: [step: Step, indices: number[], words: number][] = [];
  for (const step of steps) {
    const indices = [...step.sources.keys()].filter((index) => {
      const words = wordsOf(step, index);
      if (!words.length) return false;
      const magnitude = (words.find((word) => !constantPick(word, unit)) ?? words[0]) & ~SIGN_BIT;
      const shelf = inlineShelf(magnitude);
      if (!unit.pairing?.inlineLiterals || !isInline(magnitude)) shelf.words = [];
      return !unit.swizzleConstants.length || !putOn(step, [index], shelf);
    });
    if (indices.length) needy.push([step, indices, new Set(indices.flatMap((index) => wordsOf(step, index))).size]);
  }
  // The widest go first, so that scalars fill the gaps or find their value already there.
  for (const [step, indices] of needy.sort((a, b) => b[2] - a[2])) {
    if (store(step, indices)) continue;
    for (const index of indices)
      if (!store(step, [index])) throw new Error(`No register suits ${step.opcode}'s literal`);
  }
}
