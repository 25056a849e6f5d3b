// The words of R500's fragment unit: six for each slot, of which the first says what the others mean.

import { HALF, ONE, ZERO } from '../../../../ir/registers.ts';
import { range } from '../../../../ir/types.ts';
import { IDENTITY } from '../../steps/step.ts';
import { halfOpcodeInfo, TEXTURE_OPCODES, type ZeroTest } from '../opcodes.ts';
import {
  type ArithmeticSlot,
  type FragmentCode,
  type FragmentSlot,
  type Half,
  type HalfName,
  type HalfOperand,
  idleSlot,
  isOutputSlot,
  lanesOfSide,
  resultsIn,
  SIDES,
  type SourceAddress,
  type TextureSlot,
  texelSwizzle,
  UNUSED,
} from '../slots.ts';
import { bitFields, pack, packList, refuseWords, unpack, unpackList } from './bit-fields.ts';
import {
  decodeHalf,
  decodeTextureOpcode,
  encodeFragmentControl,
  halfFields,
  inlineCode,
  inlineWord,
  modifierCode,
  modifiersOf,
  PRESUBTRACTIONS,
  settleHalves,
} from './fragment-fields.ts';
import { ADDRESS, type ChipState, type PacketWriter, WORDS_IN_R500_SLOT, wordsOfSlot } from './packets.ts';
import { checkJumps, decodeFlowSlot, encodeFlow } from './r500-flow.ts';

const [ARITHMETIC_KIND, OUTPUT_KIND, FLOW_KIND, TEXTURE_KIND] = [0, 1, 2, 3];

const COMMON = bitFields({
  kind: [0, 2],
  awaitsTextures: [2, 1],
  pauses: [9, 1],
  awaitsArithmetic: [10, 1],
  temporaryMask: [11, 4],
  colorMask: [15, 4],
  saturatesRgb: [19, 1],
  saturatesAlpha: [20, 1],
  testsAlpha: [21, 1],
  comparison: [23, 2],
});
type Common = Record<keyof typeof COMMON, number>;

const SOURCES = bitFields({ addresses: [0, 30], presubtraction: [30, 2] });
const R500_SOURCE = bitFields({ index: [0, 8], isConstant: [8, 1] });
const RGB_WORD = bitFields({ a: [0, 13], b: [13, 13], scale: [26, 3], target: [29, 2], setsTest: [31, 1] });
const ALPHA_WORD = bitFields({
  code: [0, 4],
  temporary: [4, 7],
  a: [12, 7],
  b: [19, 7],
  scale: [26, 3],
  target: [29, 2],
  depth: [31, 1],
});
const LAST_WORD = bitFields({ code: [0, 4], temporary: [4, 7], rgbC: [12, 13], alphaC: [25, 7] });
const R500_OPERANDS = {
  rgb: bitFields({ source: [0, 2], swizzle: [2, 9], modifier: [11, 2] }),
  alpha: bitFields({ source: [0, 2], swizzle: [2, 3], modifier: [5, 2] }),
};

const LOOKUP = bitFields({
  unit: [16, 4],
  code: [22, 3],
  signals: [25, 1],
  skipsUncovered: [26, 1],
  isUnnormalised: [27, 1],
});
/** A coordinate and the result, or two gradients. */
const TWO_TEMPORARIES = bitFields({ first: [0, 7], firstSwizzle: [8, 8], second: [16, 7], secondSwizzle: [24, 8] });

const CODE_ENDS = bitFields({ first: [0, 9], last: [16, 9] });

/** These two are in the order of their numbers. */
const PICKS = [0, 1, 2, 3, ZERO, HALF, ONE, UNUSED];
const TESTS: readonly ZeroTest[] = ['==', '<', '>=', '!='];

const PRESUBTRACTED_SOURCE = 3;
/** From this index on, an address that is not a constant's holds a number. */
const FIRST_NUMBER = 128;
const ZERO_TIMES_ANYTHING_IS_ZERO = 2;
const FULL_FLOW_CONTROL = 0x80000000;

function encodeSources(slot: ArithmeticSlot, side: HalfName): number {
  const addresses = range(3).map((number) => {
    const { file, index } = slot.addresses[side][number] ?? { file: 'NUMBER', index: inlineWord(0) };
    const field = file === 'NUMBER' ? FIRST_NUMBER + (inlineCode(index) as number) : index;
    return pack(R500_SOURCE, { index: field, isConstant: file === 'CONST' });
  });
  const presubtraction = PRESUBTRACTIONS.indexOf(slot.presubtractions[side] ?? 'bias');
  return pack(SOURCES, { addresses: packList(addresses, 10), presubtraction });
}

function decodeSource(bits: number, owner: string): SourceAddress {
  const { index, isConstant } = unpack(R500_SOURCE, bits, owner);
  if (isConstant) return { file: 'CONST', index };
  return index < FIRST_NUMBER ? { file: 'TEMP', index } : { file: 'NUMBER', index: inlineWord(index - FIRST_NUMBER) };
}

/** A, B and C. A derivative takes C from the same place as A. */
function encodeOperands(half: Half | undefined, side: HalfName): number[] {
  const [a, b, c] = (half?.operands ?? []).map((operand) => {
    const { source = 0, swizzle } = operand;
    return pack(R500_OPERANDS[side], {
      source: source === 'presubtracted' ? PRESUBTRACTED_SOURCE : source,
      swizzle: packList(
        swizzle.map((pick) => PICKS.indexOf(pick === UNUSED ? ZERO : pick)),
        3,
      ),
      modifier: modifierCode(operand),
    });
  });
  return [a, b, half && halfOpcodeInfo(half.opcode).kind === 'derivative' ? a : c];
}

function decodeOperand(bits: number, side: HalfName): HalfOperand {
  const { source, swizzle, modifier } = unpack(R500_OPERANDS[side], bits);
  return {
    source: source === PRESUBTRACTED_SOURCE ? 'presubtracted' : source,
    swizzle: unpackList(swizzle, 3, lanesOfSide(side).length).map((code) => PICKS[code]),
    ...modifiersOf(modifier),
  };
}

function encodeR500Arithmetic(slot: ArithmeticSlot, isOutput: boolean): number[] {
  const [rgb, alpha] = SIDES.map((side) => halfFields(slot.halves[side], side));
  const [[rgbA, rgbB, rgbC], [a, b, alphaC]] = SIDES.map((side) => encodeOperands(slot.halves[side], side));
  const test = resultsIn(slot).find((result) => result.file === 'TEST');
  const { code, temporary, scale, target, depth } = alpha;
  return [
    pack(COMMON, {
      kind: isOutput ? OUTPUT_KIND : ARITHMETIC_KIND,
      awaitsTextures: slot.awaitsTextures,
      pauses: slot.pauses,
      temporaryMask: rgb.temporaryMask | (alpha.temporaryMask << 3),
      colorMask: rgb.colorMask | (alpha.colorMask << 3),
      saturatesRgb: rgb.saturate,
      saturatesAlpha: alpha.saturate,
      testsAlpha: test && test.mask > 1,
      comparison: test && TESTS.indexOf(test.comparison),
    }),
    ...SIDES.map((side) => encodeSources(slot, side)),
    pack(RGB_WORD, { a: rgbA, b: rgbB, scale: rgb.scale, target: rgb.target, setsTest: test !== undefined }),
    pack(ALPHA_WORD, { code, temporary, a, b, scale, target, depth }),
    pack(LAST_WORD, { code: rgb.code, temporary: rgb.temporary, rgbC, alphaC }),
  ];
}

function decodeR500Arithmetic(common: Common, words: readonly number[], owner: string): ArithmeticSlot {
  const slot = { ...idleSlot(), pauses: common.pauses > 0, awaitsTextures: common.awaitsTextures > 0 };
  SIDES.forEach((side, index) => {
    const { addresses, presubtraction } = unpack(SOURCES, words[1 + index]);
    slot.addresses[side] = unpackList(addresses, 10, 3).map((bits) => decodeSource(bits, owner));
    slot.presubtractions[side] = PRESUBTRACTIONS[presubtraction];
  });
  const [rgb, alpha, last] = [
    unpack(RGB_WORD, words[3]),
    unpack(ALPHA_WORD, words[4], owner),
    unpack(LAST_WORD, words[5], owner),
  ];
  const { temporaryMask, colorMask } = common;
  if (common.kind !== OUTPUT_KIND && (colorMask || alpha.depth))
    refuseWords(`${owner} writes an output, and is not of the output kind`);
  const fields = {
    rgb: {
      ...rgb,
      ...last,
      saturate: common.saturatesRgb,
      temporaryMask: temporaryMask & 7,
      colorMask: colorMask & 7,
      depth: 0,
    },
    alpha: { ...alpha, saturate: common.saturatesAlpha, temporaryMask: temporaryMask >> 3, colorMask: colorMask >> 3 },
  };
  const operandBits = { rgb: [rgb.a, rgb.b, last.rgbC], alpha: [alpha.a, alpha.b, last.alphaC] };
  const [first, second] = SIDES.map((side): Half => {
    const half = decodeHalf(
      fields[side],
      operandBits[side].map((bits) => decodeOperand(bits, side)),
      side,
      owner,
    );
    // A derivative reads s0 as it lies, whatever its first operand says.
    if (halfOpcodeInfo(half.opcode).kind === 'derivative')
      half.operands = half.operands.with(0, { ...half.operands[0], source: 0, swizzle: lanesOfSide(side) });
    if (rgb.setsTest && side === SIDES[common.testsAlpha])
      half.results = [
        ...half.results,
        { file: 'TEST', comparison: TESTS[common.comparison], mask: 1 << lanesOfSide(side)[0] },
      ];
    return half;
  });
  return settleHalves(slot, first, second);
}

type Swizzled = TextureSlot['operands'][number];

function encodeTemporaries(first?: Swizzled, second?: Swizzled): number {
  const lanes = (each?: Swizzled): number =>
    packList(each?.swizzle.map((pick) => (pick === UNUSED ? 0 : pick)) ?? [], 2);
  return pack(TWO_TEMPORARIES, {
    first: first?.index,
    firstSwizzle: lanes(first),
    second: second?.index,
    secondSwizzle: lanes(second),
  });
}

function decodeTemporaries(word: number, owner: string): Swizzled[] {
  const { first, firstSwizzle, second, secondSwizzle } = unpack(TWO_TEMPORARIES, word, owner);
  return [
    { index: first, swizzle: unpackList(firstSwizzle, 2, 4) },
    { index: second, swizzle: unpackList(secondSwizzle, 2, 4) },
  ];
}

function encodeR500Read({ opcode, operands, lookup, signals, awaitsTextures }: TextureSlot): number[] {
  const [coordinate, ...gradients] = operands;
  return [
    pack(COMMON, { kind: TEXTURE_KIND, awaitsTextures, temporaryMask: lookup?.mask }),
    pack(LOOKUP, {
      unit: lookup?.unit,
      code: TEXTURE_OPCODES[opcode].code,
      signals,
      isUnnormalised: lookup?.isUnnormalised,
    }),
    encodeTemporaries(coordinate, lookup),
    encodeTemporaries(...gradients),
    0,
    0,
  ];
}

function decodeR500Read(
  { temporaryMask: mask, awaitsTextures }: Common,
  words: readonly number[],
  owner: string,
): TextureSlot {
  const { unit, code, signals, isUnnormalised } = unpack(LOOKUP, words[1], owner);
  const opcode = decodeTextureOpcode(code, owner);
  const [coordinate, result] = decodeTemporaries(words[2], owner);
  const slot = { kind: 'texture', opcode, signals: signals > 0, awaitsTextures: awaitsTextures > 0 } as const;
  if (opcode === 'KIL') return { ...slot, operands: [{ ...coordinate, swizzle: IDENTITY }] };
  const operands = [coordinate, ...decodeTemporaries(words[3], owner)].slice(0, TEXTURE_OPCODES[opcode].operands);
  const swizzle = texelSwizzle(result.swizzle, mask);
  return {
    ...slot,
    operands,
    lookup: { unit, index: result.index, mask, swizzle, isUnnormalised: isUnnormalised > 0 },
  };
}

export function encodeR500Fragment(code: FragmentCode, out: PacketWriter): void {
  const { slots } = code;
  const flow = encodeFlow(slots);
  const words = slots.flatMap((slot, at) => {
    if (slot.kind === 'arithmetic') return encodeR500Arithmetic(slot, isOutputSlot(slots, at));
    if (slot.kind === 'texture') return encodeR500Read(slot);
    const common = pack(COMMON, { kind: FLOW_KIND, awaitsTextures: slot.awaitsTextures, awaitsArithmetic: true });
    return [common, 0, ...(flow.words.get(at) as number[]), 0, 0];
  });
  const ends = pack(CODE_ENDS, { first: 0, last: slots.length - 1 });
  out.set(ADDRESS.fragmentConfiguration, code.isIeee ? 0 : ZERO_TIMES_ANYTHING_IS_ZERO);
  // The chip must be told of at least two temporaries.
  encodeFragmentControl(code, 2, out);
  out.set(ADDRESS.r500FlowControl, flow.needsFullFlow ? FULL_FLOW_CONTROL : 0);
  out.set(ADDRESS.r500CodeEnds, ends);
  out.set(ADDRESS.r500CodeRange, ends);
  out.set(ADDRESS.r500CodeOffset, 0);
  out.set(ADDRESS.r500LoopConstants, ...flow.loopConstants);
  out.set(ADDRESS.r500UploadPosition, 0);
  out.upload(ADDRESS.r500UploadPort, words);
}

export function decodeR500Fragment(state: ChipState): Pick<FragmentCode, 'slots' | 'nodes' | 'isIeee'> {
  const { first, last } = unpack(CODE_ENDS, state.read(ADDRESS.r500CodeEnds));
  if (first > last) refuseWords(`the fragment program runs from slot ${first} to slot ${last}`);
  if (state.read(ADDRESS.r500CodeOffset)) refuseWords('the fragment code has an offset, whose effect is not known');
  const wordsAt = (at: number): number[] =>
    wordsOfSlot(state.r500Code, first + at, WORDS_IN_R500_SLOT, `fragment slot ${at}`);
  const slots = range(last - first + 1).map((at): FragmentSlot => {
    const [owner, words] = [`fragment slot ${at}`, wordsAt(at)];
    const common = unpack(COMMON, words[0], owner);
    if (first + at === last && common.kind !== OUTPUT_KIND)
      refuseWords(`${owner} is the last, and is not of the output kind`);
    if (common.kind === TEXTURE_KIND) return decodeR500Read(common, words, owner);
    if (common.kind !== FLOW_KIND) return decodeR500Arithmetic(common, words, owner);
    return {
      kind: 'flow',
      ...decodeFlowSlot(state, words[2], words[3], owner),
      awaitsTextures: common.awaitsTextures > 0,
    };
  });
  checkJumps(slots, wordsAt, first);
  return { slots, nodes: [], isIeee: !(state.read(ADDRESS.fragmentConfiguration) & ZERO_TIMES_ANYTHING_IS_ZERO) };
}
