// The words of flow control in R500's fragment unit. A slot says only what it is: where it jumps, and how many
// branches it leaves, follow from how the slots nest.

import type { FlowOpcode } from '../opcodes.ts';
import type { FlowSlot, FragmentSlot } from '../slots.ts';
import { bitFields, hexWord, pack, refuseWords, unpack } from './bit-fields.ts';
import { ADDRESS, type ChipState } from './packets.ts';

/** The word that says how each jumps, and what it does to the count of the branches that a pixel sits out. */
const BEHAVIOURS: Record<FlowOpcode, number> = {
  IF: 0x12000f00,
  ELSE: 0x04000010,
  ENDIF: 0x01000020,
  BGNLOOP: 0x10000001,
  ENDLOOP: 0x1000ff22,
  BRK: 0x1400ff05,
  CONT: 0x1400ff07,
};

/** Set in an IF that has an ELSE: the count goes up also when it jumps. */
const HAS_ELSE = 0x08000000;
const POPS = bitFields({ pops: [16, 5] });
export const MOST_POPS = 31;
const JUMP = bitFields({ loopConstant: [8, 5], target: [16, 9] });
const LOOP_CONSTANT = bitFields({ turns: [0, 8] });

/** Without full flow control there are no loops, and branches nest only this deep. */
const SHALLOW_BRANCHES = 3;

export interface FlowWords {
  /** For each flow slot, its third and fourth words. */
  words: Map<number, [behaviour: number, jump: number]>;
  /** The turns in each loop constant. */
  loopConstants: number[];
  needsFullFlow: boolean;
}

/** The slots must nest properly. `base` is the address of the first. */
export function encodeFlow(slots: readonly FragmentSlot[], base = 0): FlowWords {
  const flow: FlowWords = { words: new Map(), loopConstants: [], needsFullFlow: false };
  const open: { at: number; opcode: FlowOpcode; loopConstant: number; exits: [at: number, pops: number][] }[] = [];
  const settle = (at: number, target: number, { pops = 0, loopConstant = 0, hasElse = false } = {}): void => {
    const behaviour = BEHAVIOURS[(slots[at] as FlowSlot).opcode] | pack(POPS, { pops }) | (hasElse ? HAS_ELSE : 0);
    flow.words.set(at, [behaviour, pack(JUMP, { loopConstant, target: base + target })]);
  };
  slots.forEach((slot, at) => {
    if (slot.kind !== 'flow') return;
    const { opcode, turns } = slot;
    if (opcode === 'BRK' || opcode === 'CONT') {
      const loop = open.findLastIndex((outer) => outer.opcode === 'BGNLOOP');
      open[loop].exits.push([at, open.length - 1 - loop]);
    } else if (opcode === 'ENDLOOP') {
      const [{ at: start, loopConstant, exits }] = open.splice(-1);
      settle(start, at, { loopConstant });
      settle(at, start + 1, { loopConstant });
      for (const [exit, pops] of exits) settle(exit, at + +((slots[exit] as FlowSlot).opcode === 'BRK'), { pops });
    } else if (opcode === 'ELSE' || opcode === 'ENDIF') {
      const [opener] = open.splice(-1);
      settle(opener.at, at + 1, { pops: +(opener.opcode === 'ELSE'), hasElse: opcode === 'ELSE' });
      if (opcode === 'ENDIF') settle(at, at + 1, { pops: 1 });
    }
    if (turns !== undefined && !flow.loopConstants.includes(turns)) flow.loopConstants.push(turns);
    if (opcode === 'IF' || opcode === 'ELSE' || opcode === 'BGNLOOP')
      open.push({ at, opcode, loopConstant: flow.loopConstants.indexOf(turns as number), exits: [] });
    flow.needsFullFlow ||= opcode === 'BGNLOOP' || open.length > SHALLOW_BRANCHES;
  });
  return flow;
}

export function decodeFlowSlot(
  state: ChipState,
  behaviour: number,
  jump: number,
  owner: string,
): Pick<FlowSlot, 'opcode' | 'turns'> {
  const plain = behaviour & ~HAS_ELSE & ~pack(POPS, unpack(POPS, behaviour));
  const opcode =
    (Object.keys(BEHAVIOURS) as FlowOpcode[]).find((each) => BEHAVIOURS[each] === plain) ??
    refuseWords(`${owner} has the unknown flow word ${hexWord(behaviour)}`);
  const { loopConstant } = unpack(JUMP, jump, owner);
  if (opcode !== 'BGNLOOP') return { opcode };
  return { opcode, turns: unpack(LOOP_CONSTANT, state.read(ADDRESS.r500LoopConstants, loopConstant)).turns };
}

/** A listing does not show jumps, so it would be false unless they go where the nesting says. */
export function checkJumps(
  slots: readonly FragmentSlot[],
  wordsAt: (at: number) => readonly number[],
  base: number,
): void {
  const open: FlowOpcode[] = [];
  slots.forEach((slot, at) => {
    if (slot.kind !== 'flow') return;
    const { opcode } = slot;
    const inner = open.at(-1);
    const follows = {
      IF: true,
      BGNLOOP: true,
      ELSE: inner === 'IF',
      ENDIF: inner === 'IF' || inner === 'ELSE',
      ENDLOOP: inner === 'BGNLOOP',
    };
    const isPlaced = opcode === 'BRK' || opcode === 'CONT' ? open.includes('BGNLOOP') : follows[opcode];
    if (!isPlaced) refuseWords(`fragment slot ${at} is ${opcode}, and nothing that it could belong to is open`);
    if ((opcode === 'BRK' || opcode === 'CONT') && open.length - 1 - open.lastIndexOf('BGNLOOP') > MOST_POPS)
      refuseWords(`fragment slot ${at} leaves more branches than its word can count`);
    if (opcode === 'ELSE' || opcode === 'ENDIF' || opcode === 'ENDLOOP') open.pop();
    if (opcode === 'IF' || opcode === 'ELSE' || opcode === 'BGNLOOP') open.push(opcode);
  });
  if (open.length) refuseWords(`the fragment program never closes its ${open.at(-1)}`);
  for (const [at, [behaviour, jump]] of encodeFlow(slots, base).words) {
    const [, , givenBehaviour, givenJump] = wordsAt(at);
    if (givenBehaviour !== behaviour || unpack(JUMP, givenJump).target !== unpack(JUMP, jump).target)
      refuseWords(`fragment slot ${at} does not jump as its place among the branches and loops asks`);
  }
}
