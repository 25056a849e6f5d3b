// The words of the vertex unit, which are alike on both chips: four for each slot, and the control registers.

import { HALF, ZERO } from '../../../../ir/registers.ts';
import { range } from '../../../../ir/types.ts';
import type { Chip } from '../chips.ts';
import { COORDINATE_SETS } from '../crossing.ts';
import { findOpcode, VERTEX_OPCODES, vertexOpcodeInfo } from '../opcodes.ts';
import {
  type Export,
  temporariesIn,
  trimVertexSlot,
  UNUSED,
  type VertexCode,
  type VertexLoop,
  type VertexOperand,
  type VertexSlot,
} from '../slots.ts';
import { bitFields, pack, packList, refuseWords, unpack, unpackList } from './bit-fields.ts';
import { ADDRESS, type ChipState, type PacketWriter, WORDS_IN_VERTEX_SLOT, wordsOfSlot } from './packets.ts';

const VERTEX_OPERATION = bitFields({
  code: [0, 6],
  engine: [6, 2],
  file: [8, 4],
  index: [13, 7],
  mask: [20, 4],
  saturatesVector: [24, 1],
  saturatesScalar: [25, 1],
  isPredicated: [26, 1],
  predicate: [27, 1],
});

const VERTEX_OPERAND = bitFields({
  file: [0, 2],
  absolute: [3, 1],
  isRelative: [4, 1],
  index: [5, 8],
  swizzle: [13, 12],
  negate: [25, 4],
});

const ENGINES = ['vector', 'scalar', 'macro'] as const;
const RESULT_FILES = ['TEMP', 'ADDR', 'RESULT'] as const;
const OPERAND_FILES: readonly VertexOperand['file'][] = ['TEMP', 'ATTR', 'CONST'];

const CONTROL = bitFields({
  vertices: [0, 4],
  controllers: [4, 4],
  units: [8, 4],
  fetchDepth: [18, 4],
  isR500: [23, 1],
});
const VERTEX_CODE_RANGE = bitFields({ first: [0, 10], positionDone: [10, 10], last: [20, 10] });
const OUTPUTS = bitFields({ position: [0, 1], color: [1, 2], backColor: [3, 2], pointSize: [16, 1] });
const ASSEMBLY = bitFields({ position: [0, 1], color: [2, 1], sets: [10, 8] });

const LOOP_ENTRY = 2;
/** The index starts at 0, and goes up by 1. */
const PLAIN_LOOP_INDEX = 0x100;
/** Every colour comes from the vertex unit, not from a register. */
const COLORS_FROM_VERTICES = 0x5555;

const [X, Y, W] = [0, 1, 3];

/** Position i of the result is position `from[i]` of the operand, or zero. */
function rearranged(operand: VertexOperand, from: readonly number[]): VertexOperand {
  const swizzle = from.map((position) => operand.swizzle[position] ?? ZERO);
  const signs = from.map((position) => (operand.negate >> position) & 1);
  return { ...operand, swizzle, negate: packList(signs, 1) };
}

const repeated = (operand: VertexOperand, position: number): VertexOperand =>
  rearranged(operand, [position, position, position, position]);

/** A, B and C as the words hold them. One that is not used repeats the first one's register, so as to take no port. */
function threeOperands({ opcode, operands }: VertexSlot): VertexOperand[] {
  const [a = { file: 'TEMP', index: 0, isRelative: false, swizzle: [], absolute: false, negate: 0 }, b] = operands;
  const spare = { ...repeated(a, ZERO), absolute: false };
  if (opcode === 'LIT')
    return [
      [X, W, ZERO, Y],
      [Y, W, ZERO, X],
      [Y, X, ZERO, W],
    ].map((from) => rearranged(a, from));
  if (vertexOpcodeInfo(opcode).engine === 'scalar') return [repeated(a, X), spare, b ? repeated(b, X) : spare];
  return range(3).map((index) => operands[index] ?? spare);
}

function encodeVertexSlot(slot: VertexSlot): number[] {
  const { opcode, result, saturate, predicate } = slot;
  if (!result) return [0, 0, 0, 0];
  const { code, engine } = vertexOpcodeInfo(opcode);
  const operation = pack(VERTEX_OPERATION, {
    ...result,
    code,
    engine: ENGINES.indexOf(engine),
    file: RESULT_FILES.indexOf(result.file),
    [engine === 'scalar' ? 'saturatesScalar' : 'saturatesVector']: saturate,
    isPredicated: predicate !== undefined,
    predicate,
  });
  const operands = threeOperands(slot).map((operand) =>
    pack(VERTEX_OPERAND, {
      ...operand,
      file: OPERAND_FILES.indexOf(operand.file),
      swizzle: packList(
        operand.swizzle.map((pick) => (pick === UNUSED ? ZERO : pick)),
        3,
      ),
    }),
  );
  return [operation, ...operands];
}

function decodeVertexOperand(word: number, owner: string): VertexOperand {
  const fields = unpack(VERTEX_OPERAND, word, owner);
  const swizzle = unpackList(fields.swizzle, 3, 4);
  if (swizzle.includes(HALF)) refuseWords(`${owner} has the unknown swizzle selector ${HALF}`);
  const file = OPERAND_FILES[fields.file] ?? refuseWords(`${owner} reads the unknown register file ${fields.file}`);
  return { ...fields, file, swizzle, absolute: fields.absolute > 0, isRelative: fields.isRelative > 0 };
}

function decodeVertexSlot([word, ...operandWords]: readonly number[], owner: string): VertexSlot {
  const fields = unpack(VERTEX_OPERATION, word, owner);
  const engine = ENGINES[fields.engine];
  const opcode =
    findOpcode(VERTEX_OPCODES, (info) => info.code === fields.code && info.engine === engine) ??
    refuseWords(`${owner} has the unknown ${engine ?? 'scalar macro'} opcode ${fields.code}`);
  if (opcode === 'NOP') return { opcode, operands: [], saturate: false };
  const [a, b, c] = operandWords.map((each) => decodeVertexOperand(each, owner));
  let operands = engine === 'scalar' ? [repeated(a, W), repeated(c, W)] : [a, b, c];
  if (opcode === 'LIT') operands = [rearranged(a, [X, W, ZERO, Y])];
  const file = RESULT_FILES[fields.file] ?? refuseWords(`${owner} writes the unknown register file ${fields.file}`);
  return trimVertexSlot({
    opcode,
    result: { file, index: fields.index, mask: fields.mask },
    operands: operands.slice(0, vertexOpcodeInfo(opcode).operands),
    saturate: (engine === 'scalar' ? fields.saturatesScalar : fields.saturatesVector) > 0,
    predicate: fields.isPredicated ? fields.predicate > 0 : undefined,
  });
}

function encodeLoops(loops: readonly VertexLoop[], { isR500 }: Chip, out: PacketWriter): void {
  // An entry names the slot after which its loop starts, and the one that it goes back to.
  const entries = loops.map(({ first, last, turns }) => [first - 1, turns, last, first]);
  out.set(
    ADDRESS.flowKinds,
    packList(
      loops.map(() => LOOP_ENTRY),
      2,
    ),
  );
  if (isR500) {
    const halves = (entry: number[]): number[] => [packList(entry.slice(0, 2), 16), packList(entry.slice(2), 16)];
    out.set(ADDRESS.r500FlowEntries, ...entries.flatMap(halves));
  } else out.set(ADDRESS.r300FlowEntries, ...entries.map((entry) => packList(entry, 8)));
  out.set(ADDRESS.loopIndices, ...loops.map(() => PLAIN_LOOP_INDEX));
}

function decodeLoops(state: ChipState, { isR500, vertex }: Chip, firstSlot: number): VertexLoop[] {
  const loops = unpackList(state.read(ADDRESS.flowKinds), 2, vertex.flowEntries).flatMap((kind, entry) => {
    if (kind === 0) return [];
    if (kind !== LOOP_ENTRY) refuseWords(`vertex flow entry ${entry} is a jump or a call, and only loops are known`);
    const [start, turns, last, back] = isR500
      ? [0, 1].flatMap((half) => unpackList(state.read(ADDRESS.r500FlowEntries, 2 * entry + half), 16, 2))
      : unpackList(state.read(ADDRESS.r300FlowEntries, entry), 8, 4);
    if (back !== start + 1) refuseWords(`vertex flow entry ${entry} goes back to slot ${back}, and not to its start`);
    return { first: back - firstSlot, last: last - firstSlot, turns };
  });
  return loops.sort((a, b) => a.first - b.first);
}

function encodeExports(exports: readonly Export[], out: PacketWriter): void {
  const present = (wanted: Export['kind']): number => 2 ** exports.filter(({ kind }) => kind === wanted).length - 1;
  const [color, backColor, pointSize] = [present('color'), present('backColor'), present('pointSize')];
  const lanes = exports.flatMap((each) => (each.kind === 'set' ? each.lanes : []));
  out.set(ADDRESS.outputsPresent, pack(OUTPUTS, { position: 1, color, backColor, pointSize }), packList(lanes, 3));
  const assembly = pack(ASSEMBLY, { position: 1, color: color > 0, sets: present('set') });
  out.set(ADDRESS.vertexStateControl, COLORS_FROM_VERTICES, assembly);
}

function decodeExports(state: ChipState): Export[] {
  const present = unpack(OUTPUTS, state.read(ADDRESS.outputsPresent), 'the register of vertex outputs');
  const sets = unpackList(state.read(ADDRESS.coordinateLanes), 3, COORDINATE_SETS).filter(Boolean);
  if (sets.some((lanes) => lanes > 4)) refuseWords('a coordinate set has more than four lanes');
  return [
    ...(['position', 'pointSize'] as const).filter((kind) => present[kind]).map((kind) => ({ kind })),
    ...(['color', 'backColor'] as const).flatMap((kind) =>
      [0, 1].filter((index) => (present[kind] >> index) & 1).map((index) => ({ kind, index })),
    ),
    ...sets.map((lanes) => ({ kind: 'set', lanes }) as const),
  ];
}

export function encodeVertexCode(code: VertexCode, chip: Chip, out: PacketWriter): void {
  const { slots, loops, exports } = code;
  const { memory, units } = chip.vertex;
  const attributes = slots
    .flatMap(({ operands }) => operands)
    .map(({ file, index }) => (file === 'ATTR' ? index + 1 : 0));
  const vertices = Math.min(10, Math.floor(memory / Math.max(exports.length, ...attributes)));
  const controllers = Math.min(5, Math.floor(memory / temporariesIn(code)));
  const last = slots.length - 1;
  // The unit must be done with the program before this one.
  out.set(ADDRESS.vertexFlush, 0);
  out.set(ADDRESS.vertexControl, pack(CONTROL, { vertices, controllers, units, fetchDepth: 12, isR500: chip.isR500 }));
  out.set(ADDRESS.vertexCodeRange, pack(VERTEX_CODE_RANGE, { first: 0, positionDone: last, last }));
  out.set(ADDRESS.lastAttributeRead, last);
  out.set(ADDRESS.vertexUploadPosition, 0);
  out.upload(ADDRESS.vertexUploadPort, slots.flatMap(encodeVertexSlot));
  encodeLoops(loops, chip, out);
  encodeExports(exports, out);
}

export const statesR500 = (control: number): boolean => unpack(CONTROL, control).isR500 > 0;

export function decodeVertexCode(state: ChipState, chip: Chip): VertexCode {
  const { first, last } = unpack(VERTEX_CODE_RANGE, state.read(ADDRESS.vertexCodeRange));
  if (first > last) refuseWords(`the vertex program runs from slot ${first} to slot ${last}`);
  const slots = range(last - first + 1).map((at) => {
    const owner = `vertex slot ${at}`;
    return decodeVertexSlot(wordsOfSlot(state.vertexMemory, first + at, WORDS_IN_VERTEX_SLOT, owner), owner);
  });
  return { stage: 'vertex', slots, loops: decodeLoops(state, chip, first), exports: decodeExports(state) };
}
