// Says which of a chip's rules some slots break. It knows the chip and not the profile, so it also catches a profile
// that claims too much, and words from elsewhere.

import { opcodeInfo } from '../../../ir/instruction-set.ts';
import { HALF, ONE } from '../../../ir/registers.ts';
import { IDENTITY } from '../steps/step.ts';
import type { Chip } from './chips.ts';
import { COORDINATE_SETS, lanesBefore } from './crossing.ts';
import { halfOpcodeInfo, NO_CODE, TEXTURE_OPCODES, vertexOpcodeInfo } from './opcodes.ts';
import {
  type ArithmeticSlot,
  type Cells,
  cellsRead,
  cellsWritten,
  type FlowSlot,
  type FragmentCode,
  type FragmentSlot,
  type Half,
  type HalfName,
  isOutputSlot,
  lanesOfSide,
  lanesThrough,
  overlap,
  resultsIn,
  SIDES,
  type TextureSlot,
  temporariesIn,
  UNUSED,
  type VertexCode,
  type VertexOperand,
  type VertexSlot,
  writesFile,
} from './slots.ts';
import { needsPause } from './waits.ts';
import { inlineCode, SCALES } from './words/fragment-fields.ts';
import { selectorFor } from './words/r300-fragment.ts';
import { MOST_POPS } from './words/r500-flow.ts';

/** Notes a complaint unless the condition holds. */
type Insist = (holds: unknown, complaint: string) => void;

const MOST_TURNS = 255;
const ADDRESSES = 3;

const atMost = (insist: Insist, need: number, limit: number, what: string): void =>
  insist(need <= limit, `needs ${need} ${what}, and the chip has ${limit}`);

const liesInPlace = (swizzle: readonly number[], lanes = IDENTITY): boolean =>
  swizzle.every((pick, position) => pick === UNUSED || pick === lanes[position]);

function checkVertexSlot(slot: VertexSlot, results: number, { isR500, vertex }: Chip, insist: Insist): void {
  const { opcode, result, operands } = slot;
  const info = vertexOpcodeInfo(opcode);
  insist(info.code !== NO_CODE && (isR500 || !info.needsR500), `has ${opcode}, which the chip lacks`);
  const isModified = slot.saturate || slot.predicate !== undefined || operands.some(({ absolute }) => absolute);
  insist(isR500 || !isModified, 'saturates, is predicated or takes a magnitude, which the chip cannot');
  insist((result?.file === 'ADDR') === (opcode === 'ARL' || opcode === 'ARR'), 'writes the wrong register file');
  const sizes = { TEMP: Infinity, ATTR: vertex.attributes, CONST: vertex.constants, ADDR: 1, SAMP: 0, RESULT: results };
  for (const { file, index } of result ? [result, ...operands] : operands)
    insist(index >= 0 && index < sizes[file], `names ${file}[${index}], which does not exist`);
  insist(!operands.some(({ swizzle }) => swizzle.includes(HALF)), 'picks a half, which only the fragment unit can');
  insist(!operands.some(({ file, isRelative }) => isRelative && file !== 'CONST'), 'indexes what is not a constant');
  const different = (wanted: VertexOperand['file']): number =>
    new Set(operands.filter(({ file }) => file === wanted).map(({ index, isRelative }) => `${index} ${isRelative}`))
      .size;
  insist(different('CONST') < 2, 'reads two constants through one port');
  insist(different('ATTR') < 2, 'reads two attributes through one port');
  insist(different('TEMP') < 3 || opcode === 'MAD2', 'reads three temporaries without the two-clock MAD');
}

function checkVertex(code: VertexCode, chip: Chip, insistAt: (slot?: number) => Insist): void {
  const { slots, loops, exports } = code;
  const { vertex } = chip;
  const insist = insistAt();
  atMost(insist, slots.length, vertex.slots, 'instructions');
  atMost(insist, temporariesIn(code), vertex.temporaries, 'temporaries');
  atMost(insist, loops.length, vertex.flowEntries, 'flow entries');
  atMost(insist, exports.filter(({ kind }) => kind === 'set').length, COORDINATE_SETS, 'coordinate sets');
  for (const [at, slot] of slots.entries()) checkVertexSlot(slot, exports.length, chip, insistAt(at));
  for (const loop of loops) {
    const { first, last, turns } = loop;
    const own = insistAt(first);
    const around = loops.filter((other) => other !== loop && other.first <= first && first <= other.last + 1);
    own(turns >= 1 && turns <= MOST_TURNS, `starts a loop of ${turns} turns`);
    own(first > 0 && first <= last && last < slots.length, 'starts a loop that does not lie inside the code');
    own(
      around.every((other) => other.first < first && last < other.last),
      'starts a loop that crosses or touches another',
    );
    atMost(own, around.length + 1, vertex.loopDepth, 'levels of nested loops');
  }
}

function checkHalf({ opcode, operands, results, scale }: Half, side: HalfName, { isR500 }: Chip, insist: Insist): void {
  const info = halfOpcodeInfo(opcode);
  insist(info.codes[side] !== undefined && (isR500 || !info.needsR500), `has ${opcode}, which its ${side} half lacks`);
  insist(SCALES.includes(scale), `scales by ${scale}`);
  insist(isR500 || operands.every((operand) => selectorFor(operand, side) >= 0), 'has a swizzle that the chip lacks');
  for (const result of results) {
    insist(result.file !== 'DEPTH' || side === 'alpha', 'writes the depth from the RGB half');
    insist(result.file !== 'COLOR' || result.index < 4, 'writes a colour past the fourth');
    insist(result.file !== 'TEST' || isR500, 'sets a test, which the chip lacks');
  }
  if (info.kind !== 'derivative') return;
  const [value, factor] = operands;
  insist(value.source === 0 && liesInPlace(value.swizzle, lanesOfSide(side)), 'takes a derivative of other than s0');
  insist(factor.negate && liesInPlace(factor.swizzle, [ONE, ONE, ONE]), 'multiplies a derivative by other than -1');
  insist(scale === 1, 'scales a derivative');
}

function checkArithmetic(slot: ArithmeticSlot, chip: Chip, insist: Insist): void {
  for (const side of SIDES) {
    const half = slot.halves[side];
    if (half) checkHalf(half, side, chip, insist);
    const addresses = slot.addresses[side];
    atMost(insist, addresses.length, ADDRESSES, `${side} addresses`);
    for (let number = 0; number < ADDRESSES; number++) {
      const { file, index = 0 } = addresses[number] ?? {};
      insist(file || !lanesThrough(slot, side, number), `reads through the empty address s${number}.${side}`);
      insist(file !== 'CONST' || index < chip.fragment.constants, `names CONST[${index}], which does not exist`);
      insist(
        file !== 'NUMBER' || (chip.isR500 && inlineCode(index) !== undefined),
        'has a number that no address holds',
      );
    }
  }
  const { rgb, alpha } = slot.halves;
  insist(
    rgb?.opcode !== 'SOP' || (alpha && halfOpcodeInfo(alpha.opcode).kind === 'scalar'),
    'has no scalar result for SOP',
  );
  insist(alpha?.opcode !== 'DP' || (rgb && halfOpcodeInfo(rgb.opcode).kind === 'dot'), 'has no dot product for DP');
  insist(rgb?.opcode !== 'DP4' || alpha?.opcode === 'DP', 'has DP4 without DP in its alpha half');
  insist(resultsIn(slot).filter(({ file }) => file === 'TEST').length < 2, 'sets the test twice');
}

function checkTexture({ opcode, operands, lookup }: TextureSlot, { isR500 }: Chip, insist: Insist): void {
  const info = TEXTURE_OPCODES[opcode];
  insist(info && (isR500 || !info.needsR500), `has ${opcode}, which the chip lacks`);
  insist((isR500 && lookup) || operands.every(({ swizzle }) => liesInPlace(swizzle)), 'swizzles its operand');
  if (!lookup) return;
  insist(lookup.unit < 16, `names SAMP[${lookup.unit}], which does not exist`);
  const isPlain = lookup.mask === 0b1111 && liesInPlace(lookup.swizzle) && !lookup.isUnnormalised;
  insist(isR500 || isPlain, 'masks or swizzles a texel, or reads a rectangle texture');
}

function checkNodes({ slots, nodes }: FragmentCode, { fragment }: Chip, insistAt: (slot?: number) => Insist): void {
  const reads = slots.filter(({ kind }) => kind === 'texture').length;
  atMost(insistAt(), nodes.length, fragment.nodes, 'nodes');
  atMost(insistAt(), reads, fragment.textureSlots, 'texture instructions');
  atMost(insistAt(), slots.length - reads, fragment.slots, 'arithmetic instructions');
  insistAt()(nodes[0] === 0, 'does not start with a node');
  nodes.forEach((start, number) => {
    const node = slots.slice(start, nodes[number + 1]);
    const firstArithmetic = node.findIndex(({ kind }) => kind !== 'texture');
    const isOrdered = node.slice(firstArithmetic).every(({ kind }) => kind === 'arithmetic');
    insistAt(start)(
      isOrdered && firstArithmetic >= +(number > 0),
      'starts a node that is not reads and then arithmetic',
    );
    node.slice(0, Math.max(firstArithmetic, 0)).forEach((read, at) => {
      // The words do not say how many lanes a coordinate has, and each has x.
      const coordinates = cellsRead(read).map(([index]): Cells => [index, 1]);
      const isEarly = overlap(coordinates, node.slice(0, at).flatMap(cellsWritten));
      insistAt(start + at)(!isEarly, 'needs a texel of its own node');
    });
  });
}

function checkFlow(slots: readonly FragmentSlot[], { fragment }: Chip, insistAt: (slot?: number) => Insist): void {
  const open: FlowSlot['opcode'][] = [];
  let hasTest = false;
  slots.forEach((slot, at) => {
    const insist = insistAt(at);
    insist(!writesFile(slot, 'TEST') || !isOutputSlot(slots, at), 'both sets the test and writes an output');
    hasTest ||= writesFile(slot, 'TEST');
    if (slot.kind !== 'flow') return;
    const { opcode, turns = 0 } = slot;
    const { flow } = opcodeInfo(opcode);
    insist(flow !== 'if' || hasTest, 'is an IF whose test no slot sets');
    insist(flow !== 'loop' || (turns >= 1 && turns <= MOST_TURNS), `starts a loop of ${turns} turns`);
    if (flow === 'break' || flow === 'continue') insist(open.includes('BGNLOOP'), 'is in no loop');
    if (flow === 'break' || flow === 'continue')
      atMost(insist, open.length - 1 - open.lastIndexOf('BGNLOOP'), MOST_POPS, 'branches left at once');
    if (flow === 'else') insist(open.pop() === 'IF', 'has no IF');
    if (flow === 'endIf') insist((open.pop() ?? 'BGNLOOP') !== 'BGNLOOP', 'has no IF');
    if (flow === 'endLoop') insist(open.pop() === 'BGNLOOP', 'has no BGNLOOP');
    if (flow === 'if' || flow === 'else' || flow === 'loop') open.push(opcode);
    atMost(insist, open.filter((each) => each !== 'BGNLOOP').length, fragment.branchDepth, 'levels of nested branches');
    hasTest = false;
  });
  insistAt()(open.length === 0, `never closes its ${open.at(-1)}`);
}

/** Follows the text, and so misses a fault that shows only on a path which jumps. */
function checkTextureWaits(slots: readonly FragmentSlot[], insistAt: (slot?: number) => Insist): void {
  let unsignalled: Cells[] = [];
  let signalled: Cells[] = [];
  slots.forEach((slot, at) => {
    if (slot.awaitsTextures) signalled = [];
    // A coordinate's later lanes may be unused, and the words do not say.
    const read =
      slot.kind === 'texture'
        ? slot.operands.map(({ index, swizzle }): Cells => [index, 1 << swizzle[0]])
        : cellsRead(slot);
    insistAt(at)(!overlap(read, [...unsignalled, ...signalled]), 'reads a texel without waiting for it');
    if (slot.kind !== 'texture') return;
    unsignalled.push(...cellsWritten(slot));
    if (!slot.signals) return;
    insistAt(at)(slot.awaitsTextures, 'takes the semaphore without waiting for it');
    [unsignalled, signalled] = [[], unsignalled];
  });
  const last = slots.at(-1);
  insistAt()(last?.kind === 'arithmetic' && last.awaitsTextures, 'does not end in an output slot that waits');
}

function checkFragment(code: FragmentCode, chip: Chip, insistAt: (slot?: number) => Insist): void {
  const { slots } = code;
  atMost(insistAt(), temporariesIn(code), chip.fragment.temporaries, 'temporaries');
  slots.forEach((slot, at) => {
    const insist = insistAt(at);
    if (slot.kind === 'arithmetic') checkArithmetic(slot, chip, insist);
    if (slot.kind === 'texture') checkTexture(slot, chip, insist);
    const before = slots[at - 1];
    if (before && needsPause(before, slot))
      insist(before.kind === 'arithmetic' && before.pauses, 'needs a nop before it');
  });
  if (chip.isR500) {
    atMost(insistAt(), slots.length, chip.fragment.slots, 'instructions');
    checkFlow(slots, chip, insistAt);
    checkTextureWaits(slots, insistAt);
  } else checkNodes(code, chip, insistAt);
}

function checkRoutes({ exports }: VertexCode, { routes }: FragmentCode, { isR500 }: Chip, insist: Insist): void {
  const lanes = lanesBefore(exports, exports.length);
  const colors = exports.filter(({ kind }) => kind === 'color').length;
  atMost(insist, routes.filter(({ kind }) => kind === 'coordinate').length, COORDINATE_SETS, 'routes');
  insist(new Set(routes.map(({ temporary }) => temporary)).size === routes.length, 'has two routes into one temporary');
  for (const route of routes) {
    if (route.kind === 'coordinate') {
      insist(
        route.lanes.every((lane) => typeof lane !== 'number' || lane < lanes),
        'routes a lane that is not exported',
      );
    } else if (route.kind === 'color') {
      insist(route.format !== 'rgba' || route.index < colors, 'routes a colour that is not exported');
    } else {
      insist(isR500, 'routes the facing, which the chip lacks');
      insist(!exports.some(({ kind }) => kind === 'backColor'), 'routes the facing together with back colours');
    }
  }
}

export interface BrokenRule {
  stage: 'vertex' | 'fragment';
  /** Absent if the fault is of the program as a whole. */
  slot?: number;
  message: string;
}

export function checkSlots(
  chip: Chip,
  vertex: VertexCode | undefined,
  fragment: FragmentCode | undefined,
): BrokenRule[] {
  const broken: BrokenRule[] = [];
  const insistingIn =
    (stage: BrokenRule['stage']) =>
    (slot?: number): Insist =>
    (holds, complaint) => {
      if (!holds)
        broken.push({
          stage,
          slot,
          message: `${slot === undefined ? `the ${stage} program` : `${stage} slot ${slot}`} ${complaint}`,
        });
    };
  if (vertex) checkVertex(vertex, chip, insistingIn('vertex'));
  if (fragment) checkFragment(fragment, chip, insistingIn('fragment'));
  if (vertex && fragment) checkRoutes(vertex, fragment, chip, insistingIn('fragment')());
  return broken;
}
