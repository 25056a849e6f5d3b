// The form that the passes after instruction selection work on, and which lanes each instruction reads and writes.
// A step is changed in place, but its operands never are, so a shallow copy of each step is a copy of the program.

import type { Span } from '../../../ir/diagnostics.ts';
import type { Flow, Opcode, OpcodeInfo } from '../../../ir/instruction-set.ts';
import { opcodeInfo } from '../../../ir/instruction-set.ts';
import type { Destination, Immediate, Operand, Register } from '../../../ir/registers.ts';
import { isWide } from '../../../ir/scalars.ts';

export interface StepSource extends Operand {
  /** A literal that has no register yet: the bits at each position. Its swizzle means nothing. */
  words?: readonly number[];
  type?: Immediate['type'];
  /** What is read in place of the register r: `1 - r`, `1 - 2r`, `r + partner` or `r - partner`. */
  presubtract?: 'invert' | 'bias' | 'add' | 'subtract';
  /** It has the same swizzle as this source. */
  partner?: StepSource;
}

export interface Step {
  opcode: Opcode;
  destination: Destination | undefined;
  /** A sampler's swizzle picks the lanes of the result. Texture offsets come after the sampler. */
  sources: readonly StepSource[];
  saturate: boolean;
  /** Multiplies the result, before it saturates. */
  scale: number;
  precise: boolean;
  /** The texture target. */
  target: string | undefined;
  /** For a loop, as in `Instruction`. */
  turns: number | undefined;
  span: Span;
  /** It is issued together with the step before. Neither depends on the other. */
  paired: boolean;
  /** Its issue slot and its run of straight-line code, as `Temporaries` last counted them. */
  position: number;
  block: number;
}

export const RGB = 7;
export const ALPHA = 8;
export const ALL = 15;
export const IDENTITY: readonly number[] = [0, 1, 2, 3];

const laneLists = Array.from({ length: 16 }, (_, mask) => IDENTITY.filter((lane) => (mask >> lane) & 1));

export const lanesIn = (mask: number): readonly number[] => laneLists[mask];

/** What the passes ask of an opcode, worked out once from its row in the table. */
interface Traits extends OpcodeInfo {
  isLanewise: boolean;
  isScalar: boolean;
  isWide: boolean;
  readsFloats: boolean;
}

const traitsByOpcode = new Map<Opcode, Traits>();

function deriveTraits(opcode: Opcode): Traits {
  const info = opcodeInfo(opcode);
  const { results, operands, samples, interpolates, lookup } = info;
  const shapes = [...results, ...operands];
  const hasWideShape = shapes.some(({ scalar }) => scalar && isWide(scalar));
  const isPlain = results.length === 1 && !samples && !interpolates && !hasWideShape;
  const takesFloats = operands.length > 0 && operands.every(({ scalar }) => scalar === 'float');
  const traits = {
    ...info,
    isLanewise: isPlain && shapes.every(({ rows }) => !rows),
    isScalar: isPlain && shapes.every(({ rows }) => rows === 1),
    isWide: hasWideShape,
    readsFloats: opcode === 'MOV' || lookup !== undefined || (takesFloats && !interpolates),
  };
  traitsByOpcode.set(opcode, traits);
  return traits;
}

export const traitsOfStep = ({ opcode }: Step): Traits => traitsByOpcode.get(opcode) ?? deriveTraits(opcode);

const COORDINATE_LANES = new Map([
  ['1D', 1],
  ['2D', 3],
  ['RECT', 3],
  ['3D', RGB],
  ['CUBE', RGB],
  ['SHADOW1D', 5],
  ['SHADOW2D', RGB],
  ['SHADOWRECT', RGB],
  ['1D_ARRAY', 3],
  ['2D_ARRAY', RGB],
]);

/** Each lane of the result comes from the same position of the operands. */
export const isLanewise = (step: Step): boolean => traitsOfStep(step).isLanewise;
/** It reads one lane of each operand, and gives the same result in every lane. */
export const isScalar = (step: Step): boolean => traitsOfStep(step).isScalar;
export const isDot = (step: Step): boolean => traitsOfStep(step).isDot === true;
export const isDerivative = (step: Step): boolean => traitsOfStep(step).isDerivative === true;
export const flowOf = (step: Step): Flow | undefined => traitsOfStep(step).flow;
export const isControl = (step: Step): boolean => flowOf(step) !== undefined;
/** It runs on the texture unit, where there is one. */
export const isFetch = (step: Step): boolean => step.target !== undefined || step.opcode === 'KILL_IF';
/** It has a 64-bit operand or result, whose pairs of lanes must stay as they are. */
export const pairsLanes = (step: Step): boolean => traitsOfStep(step).isWide;
/** Negate and absolute act on the sign bits of its operands. */
export const readsFloats = (step: Step): boolean => traitsOfStep(step).readsFloats;

/** One of the virtual temporaries, which the passes may rename. An indexed array is not among them. */
export const isTemporary = ({ file, array }: Register): boolean => file === 'TEMP' && !array;

const FILES = ['TEMP', 'IN', 'OUT', 'CONST', 'IMM', 'ADDR', 'SV', 'SAMP', 'SVIEW'];

/** Equal for registers that may be the same. Every register of an array that can be written has the array's key. */
export const keyOf = ({ file, index, array }: Register): number =>
  FILES.indexOf(file) + 16 * (array && (file === 'TEMP' || file === 'OUT') ? -array : index);

export const sameRegister = (a: Register, b: Register): boolean =>
  a.file === b.file &&
  a.index === b.index &&
  (a.buffer ?? 0) === (b.buffer ?? 0) &&
  a.indirect?.index === b.indirect?.index &&
  a.indirect?.lane === b.indirect?.lane;

export const writeMask = (step: Step): number => step.destination?.mask ?? 0;

/** The positions of a source's swizzle that matter. */
export function positionsRead(step: Step, index: number): number {
  const traits = traitsOfStep(step);
  if (traits.isLanewise) return writeMask(step);
  const { positions, lookup, operands } = traits;
  if (positions) return positions[index] ?? ALL;
  if (!lookup) return traits.isWide ? ALL : (1 << (operands[index]?.rows ?? 4)) - 1;
  const used = COORDINATE_LANES.get(step.target as string) ?? ALL;
  return index === 0 && lookup === 'coordinateAndW' ? used | ALPHA : used;
}

/** The lanes of its register that a source reads at these positions. */
export function lanesRead({ swizzle, words }: StepSource, positions: number): number {
  let lanes = 0;
  if (!words) for (const position of laneLists[positions]) lanes |= 1 << swizzle[position];
  return lanes & ALL;
}

export function forEachRead(step: Step, visit: (register: Register, lanes: number) => void): void {
  const { destination, sources } = step;
  for (let index = 0; index < sources.length; index++) {
    const source = sources[index];
    const lanes = lanesRead(source, positionsRead(step, index));
    if (lanes) visit(source, lanes);
    if (source.partner && !source.partner.words) visit(source.partner, lanes);
    if (source.indirect) visit(source.indirect, 1 << source.indirect.lane);
  }
  if (destination?.indirect) visit(destination.indirect, 1 << destination.indirect.lane);
}

export function lanesReadOf(step: Step, key: number): number {
  let found = 0;
  forEachRead(step, (register, lanes) => {
    if (keyOf(register) === key) found |= lanes;
  });
  return found;
}

export const lanesWrittenOf = ({ destination }: Step, key: number): number =>
  destination && keyOf(destination) === key ? destination.mask : 0;

export function newStep(opcode: Opcode, destination: Step['destination'], sources: Step['sources'], span: Span): Step {
  return {
    opcode,
    destination,
    sources,
    saturate: false,
    scale: 1,
    precise: false,
    target: undefined,
    turns: undefined,
    span,
    paired: false,
    position: 0,
    block: 0,
  };
}

export const destinationIn = ({ file, index, indirect, array }: Register, mask: number): Destination => ({
  file,
  index,
  indirect,
  array,
  mask,
});

/** The same step, writing only the lanes in `mask`. */
export const masked = (step: Step, mask: number): Step => ({
  ...step,
  destination: step.destination && { ...step.destination, mask },
});

/** Rewrites each run of straight-line code, and leaves the control flow between the runs. */
export function mapStraightRuns(steps: readonly Step[], rewrite: (block: Step[]) => Step[]): Step[] {
  const pieces: Step[][] = [];
  let start = 0;
  steps.forEach((step, index) => {
    if (!isControl(step)) return;
    pieces.push(rewrite(steps.slice(start, index)), [step]);
    start = index + 1;
  });
  return [...pieces, rewrite(steps.slice(start))].flat();
}
