// Turns the scheduled and allocated steps of a fragment stage into slots: the chip's own opcodes, its source
// addresses, and its nodes.

import { type Declaration, type Destination, ONE, ZERO } from '../../../ir/registers.ts';
import type { Limits } from '../../../targets/profile.ts';
import type { Pairing } from '../../../targets/register-unit.ts';
import { COMPARISONS } from '../passes/halves.ts';
import { type Addresses, assignAddresses, halvesUsed, positionsInHalf } from '../steps/addresses.ts';
import {
  IDENTITY,
  isControl,
  isDerivative,
  isDot,
  isFetch,
  isScalar,
  lanesIn,
  positionsRead,
  type Step,
  type StepSource,
} from '../steps/step.ts';
import type { FlowOpcode, HalfOpcode, TextureOpcode } from './opcodes.ts';
import {
  type ArithmeticSlot,
  type FragmentCode,
  type FragmentSlot,
  type Half,
  type HalfName,
  type HalfOperand,
  type HalfResult,
  idleSlot,
  lanesOfSide,
  SIDE_LANES,
  SIDES,
  type SourceAddress,
  type TextureSlot,
  texelSwizzle,
  trimArithmeticSlot,
} from './slots.ts';
import { addPauses, addTextureWaits } from './waits.ts';

/** Where the chip sends one of the stage's outputs. */
export const outputRegister = ({ semantic }: Declaration): { file: 'COLOR' | 'DEPTH'; index: number } =>
  semantic?.name === 'POSITION' ? { file: 'DEPTH', index: 0 } : { file: 'COLOR', index: semantic?.index ?? 0 };

/** The chip's opcode for one half of a step, with its operands. */
function nativeOperation(
  step: Step,
  side: HalfName,
  operands: HalfOperand[],
  pairing: Pairing,
): [HalfOpcode, ...HalfOperand[]] {
  const { opcode } = step;
  const [a, b, c] = operands;
  const constant = (pick: number, negate = false): HalfOperand => ({
    swizzle: lanesOfSide(side).map(() => pick),
    absolute: false,
    negate,
  });
  const padded = (operand: HalfOperand): HalfOperand => ({ ...operand, swizzle: operand.swizzle.with(2, ZERO) });
  if (isScalar(step) && side === 'rgb') return ['SOP'];
  if (isDot(step) && side === 'alpha') return opcode === 'DP4' ? ['DP', a, b] : ['DP'];
  if (opcode === 'DP2') return pairing.swizzles ? ['D2A', a, b, constant(ZERO)] : ['DP3', padded(a), padded(b)];
  if (opcode === 'MOV') return ['MAD', a, constant(ONE), constant(ZERO)];
  if (opcode === 'ADD') return ['MAD', a, constant(ONE), b];
  if (opcode === 'MUL') return ['MAD', a, b, constant(ZERO)];
  if (opcode === 'CMP') return ['CMP', c, b, a];
  // The chip computes A * B + C, with A and C from neighbouring pixels.
  return isDerivative(step) ? [opcode, a, constant(ONE, true)] : [opcode, ...operands];
}

function resultOf({ file, index }: Destination, mask: number, declarations: readonly Declaration[]): HalfResult {
  if (file === 'ADDR') return { file: 'TEST', comparison: COMPARISONS[index], mask };
  const output = declarations.find((each) => each.file === file && each.first === index);
  return file === 'OUT' ? { ...outputRegister(output as Declaration), mask } : { file: 'TEMP', index, mask };
}

function halfOf(
  step: Step,
  side: HalfName,
  { reads }: Addresses,
  pairing: Pairing,
  declarations: readonly Declaration[],
): Half {
  const half = SIDE_LANES[side];
  const positions = positionsInHalf(step, half);
  const shown = side === 'rgb' ? lanesOfSide(side) : lanesIn(positions);
  const given = step.sources.map((source): HalfOperand => {
    const read = reads.find((each) => each.source === source && each.step === step && each.half === half);
    return {
      source: source.presubtract ? 'presubtracted' : read?.address,
      swizzle: shown.map((position) => source.swizzle[position]),
      absolute: source.absolute,
      negate: (source.negate & positions) !== 0,
    };
  });
  const [opcode, ...operands] = nativeOperation(step, side, given, pairing);
  const destination = step.destination as Destination;
  const mask = destination.mask & half;
  if (!mask) return { opcode, operands, results: [], scale: 1, saturate: false };
  const results = [resultOf(destination, mask, declarations)];
  return { opcode, operands, results, scale: step.scale, saturate: step.saturate };
}

const addressOf = ({ file, index }: StepSource): SourceAddress => ({
  file: file === 'IMM' ? 'NUMBER' : file === 'CONST' ? 'CONST' : 'TEMP',
  index,
});

function arithmeticSlot(
  issued: readonly Step[],
  pairing: Pairing,
  declarations: readonly Declaration[],
): ArithmeticSlot {
  const steps = issued.filter(({ destination }) => destination);
  const addresses = assignAddresses(steps, pairing) as Addresses;
  const slot = idleSlot(issued[0].span);
  SIDES.forEach((side, index) => {
    slot.addresses[side] = addresses.held[index].map((source) => source && addressOf(source));
    slot.presubtractions[side] = addresses.presubtracted[index]?.presubtract;
    const step = steps.find((each) => halvesUsed(each) & SIDE_LANES[side]);
    if (step) slot.halves[side] = halfOf(step, side, addresses, pairing, declarations);
  });
  return trimArithmeticSlot(slot);
}

function textureSlot(step: Step, swizzles: boolean): TextureSlot {
  const { destination, sources, target, span } = step;
  const sampler = sources.find(({ file }) => file === 'SAMP');
  const operands = sources
    .filter((source) => source !== sampler)
    .map(({ index, swizzle }, at) => {
      // The words have no way to leave a lane out, so one that is not used repeats the first.
      const isUsed = (position: number): boolean => ((positionsRead(step, at) >> position) & 1) === 1;
      const filled = swizzle.map((pick, position) => (isUsed(position) ? pick : swizzle[0]));
      return { index, swizzle: swizzles && sampler ? filled : IDENTITY };
    });
  const common = { kind: 'texture', operands, signals: false, awaitsTextures: false, span } as const;
  if (!sampler || !destination) return { ...common, opcode: 'KIL' };
  const { index, mask } = destination;
  const swizzle = texelSwizzle(sampler.swizzle, mask);
  const lookup = { unit: sampler.index, index, mask, swizzle, isUnnormalised: target === 'RECT' };
  return { ...common, opcode: step.opcode as TextureOpcode, lookup };
}

export function fragmentSlots(
  steps: readonly Step[],
  declarations: readonly Declaration[],
  pairing: Pairing,
  swizzlesTextures: boolean,
  { indirections, loopTurns }: Limits,
): FragmentCode {
  const issues: Step[][] = [];
  for (const step of steps) {
    if (step.paired) issues[issues.length - 1].push(step);
    else issues.push([step]);
  }
  const slots = addPauses(
    issues.map((issued): FragmentSlot => {
      const [step] = issued;
      if (isFetch(step)) return textureSlot(step, swizzlesTextures);
      if (!isControl(step)) return arithmeticSlot(issued, pairing, declarations);
      const turns = step.opcode === 'BGNLOOP' ? loopTurns : undefined;
      return { kind: 'flow', opcode: step.opcode as FlowOpcode, turns, awaitsTextures: false, span: step.span };
    }),
  );
  // A node's arithmetic starts when its reads are done, so only a chip without nodes has to be told to wait.
  if (!indirections) addTextureWaits(slots);
  const startsNode = (at: number): boolean => !at || (slots[at].kind === 'texture' && slots[at - 1].kind !== 'texture');
  return { stage: 'fragment', slots, nodes: indirections ? [...slots.keys()].filter(startsNode) : [], routes: [] };
}
