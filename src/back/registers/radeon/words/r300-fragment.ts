// The words of R300's fragment unit: one for each texture instruction, four for each arithmetic slot, and the nodes.

import { range } from '../../../../ir/types.ts';
import { SWIZZLE_LETTERS } from '../../steps/fits.ts';
import { ALL, IDENTITY } from '../../steps/step.ts';
import { TEXTURE_OPCODES } from '../opcodes.ts';
import {
  type ArithmeticSlot,
  type FragmentCode,
  type FragmentSlot,
  type Half,
  type HalfName,
  type HalfOperand,
  idleSlot,
  SIDES,
  type TextureSlot,
  UNUSED,
  writesFile,
} from '../slots.ts';
import { bitFields, pack, packList, refuseWords, unpack, unpackList } from './bit-fields.ts';
import {
  decodeHalf,
  decodeTextureOpcode,
  encodeFragmentControl,
  halfFields,
  modifierCode,
  modifiersOf,
  PRESUBTRACTIONS,
  settleHalves,
} from './fragment-fields.ts';
import { ADDRESS, type ChipState, type PacketWriter } from './packets.ts';

const CONFIGURATION = bitFields({ moreNodes: [0, 2], startsWithReads: [3, 1] });
const R300_CODE_RANGE = bitFields({ firstSlot: [0, 6], moreSlots: [6, 6], firstRead: [13, 5], moreReads: [18, 5] });
const NODE = bitFields({
  firstSlot: [0, 6],
  moreSlots: [6, 6],
  firstRead: [12, 5],
  moreReads: [17, 5],
  writesColor: [22, 1],
  writesDepth: [23, 1],
});
const READ = bitFields({ coordinate: [0, 5], result: [6, 5], unit: [11, 4], code: [15, 3] });

const RGB_REGISTERS = bitFields({
  sources: [0, 18],
  temporary: [18, 5],
  temporaryMask: [23, 3],
  colorMask: [26, 3],
  target: [29, 2],
});
const ALPHA_REGISTERS = bitFields({
  sources: [0, 18],
  temporary: [18, 5],
  temporaryMask: [23, 1],
  colorMask: [24, 1],
  target: [25, 2],
  depth: [27, 1],
});
const R300_OPERATION = bitFields({
  operands: [0, 21],
  presubtraction: [21, 2],
  code: [23, 4],
  scale: [27, 3],
  saturate: [30, 1],
  pauses: [31, 1],
});
const R300_OPERAND = bitFields({ selector: [0, 5], modifier: [5, 2] });
const R300_SOURCE = bitFields({ index: [0, 5], isConstant: [5, 1] });

/** For each side, where its registers and its operations go. */
const ARRAYS = {
  rgb: [ADDRESS.r300RgbAddresses, ADDRESS.r300RgbOperations],
  alpha: [ADDRESS.r300AlphaAddresses, ADDRESS.r300AlphaOperations],
};

const NODES = 4;

type Selection = Pick<HalfOperand, 'source' | 'swizzle'>;

const ADDRESSED = [0, 1, 2];
const PRESUBTRACTED = ['presubtracted'] as const;
const NO_SOURCE = [undefined];

const selections = (sources: readonly HalfOperand['source'][], ...swizzles: string[]): Selection[] =>
  sources.flatMap((source) =>
    swizzles.map((text) => ({ source, swizzle: [...text].map((letter) => SWIZZLE_LETTERS.indexOf(letter)) })),
  );

/** What each number in an operand's selector field stands for. */
const SELECTIONS: Record<HalfName, Selection[]> = {
  rgb: [
    ...selections(ADDRESSED, 'xyz', 'xxx', 'yyy', 'zzz'),
    ...selections(ADDRESSED, 'www'),
    ...selections(PRESUBTRACTED, 'xyz', 'xxx', 'yyy', 'zzz', 'www'),
    ...selections(NO_SOURCE, '000', '111', 'hhh'),
    ...['yzx', 'zxy', 'wzy'].flatMap((swizzle) => selections(ADDRESSED, swizzle)),
  ],
  alpha: [
    ...selections(ADDRESSED, 'x', 'y', 'z'),
    ...selections(ADDRESSED, 'w'),
    ...selections(PRESUBTRACTED, 'x', 'y', 'z', 'w'),
    ...selections(NO_SOURCE, '0', '1', 'h'),
  ],
};

/** -1 if the chip has none. */
export const selectorFor = ({ source, swizzle }: Selection, side: HalfName): number =>
  SELECTIONS[side].findIndex(
    (each) => each.source === source && swizzle.every((pick, at) => pick === UNUSED || pick === each.swizzle[at]),
  );

/** Gives the word of its registers, and the word of its operation. */
function encodeR300Half(slot: ArithmeticSlot, side: HalfName): [number, number] {
  const half = slot.halves[side];
  const { code, scale, saturate, depth, ...written } = halfFields(half, side);
  const addresses = Array.from(slot.addresses[side], (address) =>
    pack(R300_SOURCE, { index: address?.index, isConstant: address?.file === 'CONST' }),
  );
  const registers = { ...written, sources: packList(addresses, 6) };
  const operands = (half?.operands ?? []).map((operand) =>
    pack(R300_OPERAND, { selector: selectorFor(operand, side), modifier: modifierCode(operand) }),
  );
  const presubtraction = PRESUBTRACTIONS.indexOf(slot.presubtractions[side] ?? 'bias');
  const pauses = side === 'rgb' && slot.pauses;
  return [
    side === 'rgb' ? pack(RGB_REGISTERS, registers) : pack(ALPHA_REGISTERS, { ...registers, depth }),
    pack(R300_OPERATION, { operands: packList(operands, 7), presubtraction, code, scale, saturate, pauses }),
  ];
}

function decodeR300Arithmetic(state: ChipState, at: number): ArithmeticSlot {
  const owner = `fragment arithmetic instruction ${at}`;
  const slot = idleSlot();
  const [rgb, alpha] = SIDES.map((side): Half => {
    const [registerWord, operationWord] = ARRAYS[side].map((address) => state.read(address, at));
    const registers =
      side === 'rgb'
        ? { ...unpack(RGB_REGISTERS, registerWord, owner), depth: 0 }
        : unpack(ALPHA_REGISTERS, registerWord, owner);
    const operation = unpack(R300_OPERATION, operationWord);
    slot.addresses[side] = unpackList(registers.sources, 6, 3).map((bits) => {
      const { index, isConstant } = unpack(R300_SOURCE, bits);
      return { file: isConstant ? 'CONST' : 'TEMP', index };
    });
    slot.presubtractions[side] = PRESUBTRACTIONS[operation.presubtraction];
    if (side === 'rgb') slot.pauses = operation.pauses > 0;
    const operands = unpackList(operation.operands, 7, 3).map((bits) => {
      const { selector, modifier } = unpack(R300_OPERAND, bits);
      const selection =
        SELECTIONS[side][selector] ?? refuseWords(`${owner} has the unknown ${side} selector ${selector}`);
      return { ...selection, ...modifiersOf(modifier) };
    });
    return decodeHalf({ ...registers, ...operation }, operands, side, owner);
  });
  return settleHalves(slot, rgb, alpha);
}

const encodeR300Read = ({ opcode, operands, lookup }: TextureSlot): number =>
  pack(READ, {
    coordinate: operands[0].index,
    result: lookup?.index,
    unit: lookup?.unit,
    code: TEXTURE_OPCODES[opcode].code,
  });

function decodeR300Read(state: ChipState, at: number): TextureSlot {
  const owner = `fragment texture instruction ${at}`;
  const { coordinate, result, unit, code } = unpack(READ, state.read(ADDRESS.r300TextureCode, at), owner);
  const opcode = decodeTextureOpcode(code, owner);
  const lookup =
    opcode === 'KIL' ? undefined : { unit, index: result, mask: ALL, swizzle: IDENTITY, isUnnormalised: false };
  const operands = [{ index: coordinate, swizzle: IDENTITY }];
  return { kind: 'texture', opcode, operands, lookup, signals: false, awaitsTextures: false };
}

export function encodeR300Fragment(code: FragmentCode, out: PacketWriter): void {
  const reads: TextureSlot[] = [];
  const arithmetic: ArithmeticSlot[] = [];
  const nodeWords = code.nodes.map((start, number) => {
    const node = code.slots.slice(start, code.nodes[number + 1]);
    const [firstRead, firstSlot] = [reads.length, arithmetic.length];
    reads.push(...node.filter((slot) => slot.kind === 'texture'));
    arithmetic.push(...node.filter((slot) => slot.kind === 'arithmetic'));
    return pack(NODE, {
      firstSlot,
      moreSlots: arithmetic.length - firstSlot - 1,
      firstRead,
      moreReads: Math.max(reads.length - firstRead - 1, 0),
      writesColor: number === code.nodes.length - 1 || node.some((slot) => writesFile(slot, 'COLOR')),
      writesDepth: node.some((slot) => writesFile(slot, 'DEPTH')),
    });
  });
  const startsWithReads = code.slots[0].kind === 'texture';
  out.set(ADDRESS.fragmentConfiguration, pack(CONFIGURATION, { moreNodes: nodeWords.length - 1, startsWithReads }));
  encodeFragmentControl(code, 1, out);
  const sizes = { moreSlots: arithmetic.length - 1, moreReads: Math.max(reads.length - 1, 0) };
  out.set(ADDRESS.r300CodeRange, pack(R300_CODE_RANGE, sizes));
  // The last node always goes in the last register.
  out.set(ADDRESS.r300Nodes, ...range(NODES - nodeWords.length).map(() => 0), ...nodeWords);
  out.set(ADDRESS.r300TextureCode, ...reads.map(encodeR300Read));
  for (const side of SIDES) {
    const words = arithmetic.map((slot) => encodeR300Half(slot, side));
    for (const [which, address] of ARRAYS[side].entries()) out.set(address, ...words.map((pair) => pair[which]));
  }
}

export function decodeR300Fragment(state: ChipState): Pick<FragmentCode, 'slots' | 'nodes'> {
  const configuration = unpack(CONFIGURATION, state.read(ADDRESS.fragmentConfiguration), 'the fragment configuration');
  const whole = unpack(R300_CODE_RANGE, state.read(ADDRESS.r300CodeRange), 'the range of the fragment code');
  const slots: FragmentSlot[] = [];
  const nodes = range(configuration.moreNodes + 1).map((number) => {
    const owner = `fragment node ${number}`;
    const node = unpack(NODE, state.read(ADDRESS.r300Nodes, NODES - 1 - configuration.moreNodes + number), owner);
    const reads = range(number > 0 || configuration.startsWithReads ? node.moreReads + 1 : 0);
    const isInside =
      node.firstSlot + node.moreSlots <= whole.moreSlots && node.firstRead + reads.length <= whole.moreReads + 1;
    if (!isInside) refuseWords(`${owner} runs past the end of the code`);
    const start = slots.length;
    slots.push(...reads.map((at) => decodeR300Read(state, whole.firstRead + node.firstRead + at)));
    slots.push(
      ...range(node.moreSlots + 1).map((at) => decodeR300Arithmetic(state, whole.firstSlot + node.firstSlot + at)),
    );
    return start;
  });
  return { slots, nodes };
}
