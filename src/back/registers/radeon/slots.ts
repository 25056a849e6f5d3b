// The last form of a Radeon program: one typed slot for each instruction that the chip issues, with nothing left to
// decide. The listing's printer, the checker, the encoder and the executor all read it, and the decoder makes it again
// from words. So it holds just what the words do.

import type { Span } from '../../../ir/diagnostics.ts';
import { ZERO } from '../../../ir/registers.ts';
import { ALPHA, lanesIn, RGB } from '../steps/step.ts';
import type { FlowOpcode, HalfOpcode, TextureOpcode, VertexOpcode, ZeroTest } from './opcodes.ts';
import { halfOpcodeInfo, vertexOpcodeInfo } from './opcodes.ts';

/** What a swizzle has at a position whose value is not used. Its other entries are a lane, ZERO, ONE or HALF. */
export const UNUSED = 7;

interface Located {
  /** Absent in decoded code. */
  span?: Span;
}

export interface VertexOperand {
  /** No Radeon has a `SAMP` here, but a user's profile may claim textures. */
  file: 'TEMP' | 'ATTR' | 'CONST' | 'SAMP';
  index: number;
  /** The address register's x is added to the index. */
  isRelative: boolean;
  swizzle: readonly number[];
  absolute: boolean;
  /** A bit for each position. */
  negate: number;
}

export interface VertexSlot extends Located {
  opcode: VertexOpcode;
  /** Absent if it writes nothing. */
  result?: { file: 'TEMP' | 'ADDR' | 'RESULT'; index: number; mask: number };
  operands: readonly VertexOperand[];
  saturate: boolean;
  /** If set, it writes only while the predicate has this value. */
  predicate?: boolean;
}

/** The slots from `first` to `last` run `turns` times. Nothing ends them sooner. */
export interface VertexLoop {
  first: number;
  last: number;
  turns: number;
}

/** What the rasteriser takes one result of the vertex unit for. */
export type Export =
  { kind: 'position' | 'pointSize' } | { kind: 'color' | 'backColor'; index: number } | { kind: 'set'; lanes: number };

export interface VertexCode {
  stage: 'vertex';
  slots: VertexSlot[];
  /** In the order in which they start. */
  loops: VertexLoop[];
  /** One for each result, in the order that the chip fixes: position, point size, colours, back colours, sets. */
  exports: Export[];
}

export type HalfName = 'rgb' | 'alpha';

export const SIDES: readonly HalfName[] = ['rgb', 'alpha'];
export const SIDE_LANES: Record<HalfName, number> = { rgb: RGB, alpha: ALPHA };

/** A `NUMBER` is a literal in the address itself, and its index is the bits of that float. */
export interface SourceAddress {
  file: 'TEMP' | 'CONST' | 'NUMBER';
  index: number;
}

export type Presubtraction = 'invert' | 'bias' | 'add' | 'subtract';

export interface HalfOperand {
  /** The number of the addresses that it reads through, or the presubtracted source. Absent if it picks only constants. */
  source?: number | 'presubtracted';
  /** Three entries in the RGB half, and one in the alpha half. */
  swizzle: readonly number[];
  absolute: boolean;
  negate: boolean;
}

/** The mask is over xyzw in both halves. A `TEST` sets the bit that the next IF reads. */
export type HalfResult =
  | { file: 'TEMP' | 'COLOR' | 'DEPTH'; index: number; mask: number }
  | { file: 'TEST'; comparison: ZeroTest; mask: number };

export interface Half {
  opcode: HalfOpcode;
  operands: readonly HalfOperand[];
  /** None if it only serves the other half. */
  results: readonly HalfResult[];
  scale: number;
  saturate: boolean;
}

interface Waiting extends Located {
  /** It starts only when the texture reads that have signalled are done. */
  awaitsTextures: boolean;
}

export interface ArithmeticSlot extends Waiting {
  kind: 'arithmetic';
  /** A read of x, y or z goes through an RGB address, and a read of w through an alpha address, whichever half reads. */
  addresses: Record<HalfName, (SourceAddress | undefined)[]>;
  presubtractions: Partial<Record<HalfName, Presubtraction>>;
  halves: Partial<Record<HalfName, Half>>;
  /** The next slot starts a clock later. */
  pauses: boolean;
}

export interface TextureSlot extends Waiting {
  kind: 'texture';
  opcode: TextureOpcode;
  /** The coordinate and then any gradients, each in a temporary. */
  operands: readonly { index: number; swizzle: readonly number[] }[];
  /** Absent for KIL. The swizzle picks the lanes of the texel. */
  lookup?: { unit: number; index: number; mask: number; swizzle: readonly number[]; isUnnormalised: boolean };
  /** It takes the semaphore, so that a later slot can wait for it and for the reads before it. */
  signals: boolean;
}

export interface FlowSlot extends Waiting {
  kind: 'flow';
  opcode: FlowOpcode;
  /** For BGNLOOP: after how many turns it ends by itself. */
  turns?: number;
}

export type FragmentSlot = ArithmeticSlot | TextureSlot | FlowSlot;

/** What the rasteriser puts in a temporary. The lanes of the coordinate sets are numbered on from one set to the next. */
export type Route = { temporary: number } & (
  | { kind: 'coordinate'; lanes: readonly (number | 'zero' | 'one')[] }
  | { kind: 'color'; index: number; format: string }
  | { kind: 'facing' }
);

export interface FragmentCode {
  stage: 'fragment';
  slots: FragmentSlot[];
  /** The first slot of each node, on a chip that has them. */
  nodes: number[];
  /** In the order of their temporaries. Empty without a vertex stage. */
  routes: Route[];
  /** On R500: zero times infinity is NaN. Otherwise zero times anything is zero. */
  isIeee?: boolean;
}

export type ChipCode = VertexCode | FragmentCode;

/** A set of lanes of one temporary. */
export type Cells = readonly [temporary: number, lanes: number];

export const overlap = (some: readonly Cells[], others: readonly Cells[]): boolean =>
  some.some(([index, lanes]) => others.some((other) => other[0] === index && other[1] & lanes));

export const lanesPicked = (swizzle: readonly number[]): number =>
  swizzle.reduce((lanes, pick) => (pick < ZERO ? lanes | (1 << pick) : lanes), 0);

const onlyAt = (swizzle: readonly number[], positions: number): number[] =>
  swizzle.map((pick, position) => ((positions >> position) & 1 ? pick : UNUSED));

/** The slot with UNUSED wherever a value is not used, so that slots which do the same are equal. */
export function trimVertexSlot(slot: VertexSlot): VertexSlot {
  const { positions } = vertexOpcodeInfo(slot.opcode);
  const operands = slot.operands.map((operand, index) => {
    const used = positions?.[index] ?? slot.result?.mask ?? 0;
    return { ...operand, swizzle: onlyAt(operand.swizzle, used), negate: operand.negate & used };
  });
  return { ...slot, operands };
}

function trimHalf(half: Half, side: HalfName): Half {
  const written = half.results.reduce((lanes, { mask }) => lanes | mask, 0);
  const operands = half.operands.map((operand, index) => {
    const used = side === 'alpha' ? 1 : (halfOpcodeInfo(half.opcode).positions?.[index] ?? written);
    const swizzle = onlyAt(operand.swizzle, used);
    return { ...operand, swizzle, source: lanesPicked(swizzle) ? operand.source : undefined };
  });
  return { ...half, operands };
}

export const halvesOf = ({ halves }: ArithmeticSlot): Half[] => SIDES.flatMap((side) => halves[side] ?? []);

const operandsIn = (slot: ArithmeticSlot): HalfOperand[] => halvesOf(slot).flatMap(({ operands }) => operands);

/** The lanes that the operands pick from one source. */
const lanesFrom = (slot: ArithmeticSlot, wanted: HalfOperand['source']): number =>
  operandsIn(slot).reduce(
    (lanes, { source, swizzle }) => (source === wanted ? lanes | lanesPicked(swizzle) : lanes),
    0,
  );

/** The lanes that the presubtraction of one side reads through one of its addresses. */
function lanesPresubtracted(slot: ArithmeticSlot, side: HalfName, address: number): number {
  const kind = slot.presubtractions[side];
  const inputs = !kind ? 0 : kind === 'add' || kind === 'subtract' ? 2 : 1;
  return address < inputs ? lanesFrom(slot, 'presubtracted') & SIDE_LANES[side] : 0;
}

export const lanesThrough = (slot: ArithmeticSlot, side: HalfName, address: number): number =>
  (lanesFrom(slot, address) & SIDE_LANES[side]) | lanesPresubtracted(slot, side, address);

/** As `trimVertexSlot`, and without the addresses and presubtractions that nothing reads. */
export function trimArithmeticSlot(slot: ArithmeticSlot): ArithmeticSlot {
  const trimmed: ArithmeticSlot = { ...slot, halves: {}, presubtractions: {}, addresses: { rgb: [], alpha: [] } };
  for (const side of SIDES) {
    const half = slot.halves[side];
    if (half) trimmed.halves[side] = trimHalf(half, side);
  }
  for (const side of SIDES) {
    if (lanesFrom(trimmed, 'presubtracted') & SIDE_LANES[side])
      trimmed.presubtractions[side] = slot.presubtractions[side];
    slot.addresses[side].forEach((address, number) => {
      if (lanesThrough(trimmed, side, number)) trimmed.addresses[side][number] = address;
    });
  }
  return trimmed;
}

export const idleSlot = (span?: Span): ArithmeticSlot => ({
  kind: 'arithmetic',
  addresses: { rgb: [], alpha: [] },
  presubtractions: {},
  halves: {},
  pauses: false,
  awaitsTextures: false,
  span,
});

export const resultsIn = (slot: FragmentSlot): HalfResult[] =>
  slot.kind === 'arithmetic' ? halvesOf(slot).flatMap(({ results }) => results) : [];

export const writesFile = (slot: FragmentSlot, wanted: HalfResult['file']): boolean =>
  resultsIn(slot).some(({ file }) => file === wanted);

/** R500 has a kind of instruction for those that write an output, and a program ends in one. */
export const isOutputSlot = (slots: readonly FragmentSlot[], at: number): boolean =>
  at === slots.length - 1 || writesFile(slots[at], 'COLOR') || writesFile(slots[at], 'DEPTH');

export const takesDerivative = (slot: FragmentSlot): boolean =>
  slot.kind === 'arithmetic' && halvesOf(slot).some(({ opcode }) => halfOpcodeInfo(opcode).kind === 'derivative');

const cellsBehind = (slot: ArithmeticSlot, lanesOf: typeof lanesThrough): Cells[] =>
  SIDES.flatMap((side) =>
    slot.addresses[side].flatMap((address, number): Cells[] =>
      address?.file === 'TEMP' ? [[address.index, lanesOf(slot, side, number)]] : [],
    ),
  );

export const cellsPresubtracted = (slot: FragmentSlot): Cells[] =>
  slot.kind === 'arithmetic' ? cellsBehind(slot, lanesPresubtracted) : [];

export function cellsRead(slot: FragmentSlot): Cells[] {
  if (slot.kind === 'arithmetic') return cellsBehind(slot, lanesThrough);
  return slot.kind === 'flow' ? [] : slot.operands.map(({ index, swizzle }) => [index, lanesPicked(swizzle)]);
}

export function cellsWritten(slot: FragmentSlot): Cells[] {
  if (slot.kind === 'texture') return slot.lookup ? [[slot.lookup.index, slot.lookup.mask]] : [];
  return resultsIn(slot).flatMap((result): Cells[] => (result.file === 'TEMP' ? [[result.index, result.mask]] : []));
}

/** The texel's swizzle, with UNUSED in the lanes that are not written. */
export const texelSwizzle = (swizzle: readonly number[], mask: number): number[] => onlyAt(swizzle, mask);

/** One more than the highest temporary that the code names, and never none. */
export function temporariesIn(code: ChipCode): number {
  const indices =
    code.stage === 'vertex'
      ? code.slots
          .flatMap(({ result, operands }) => [result, ...operands])
          .map((register) => (register?.file === 'TEMP' ? register.index : 0))
      : [
          ...code.slots.flatMap((slot) => [...cellsRead(slot), ...cellsWritten(slot)]).map(([index]) => index),
          ...code.routes.map(({ temporary }) => temporary),
        ];
  return indices.reduce((highest, index) => Math.max(highest, index), 0) + 1;
}

export const lanesOfSide = (side: HalfName): readonly number[] => lanesIn(SIDE_LANES[side]);
