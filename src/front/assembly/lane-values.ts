// What one lane of a register holds while a program is lifted: a lane of some value, which keeps its own type.
// A cast appears only where an opcode reads bits as another type than they were made with.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isWide } from '../../ir/scalars.ts';
import { intType, range } from '../../ir/types.ts';

/** A lane of a variable, or a choice between lanes, from which bits can reach another lane unchanged. */
export interface FlowCell {
  /** The variable's key. */
  readonly owner?: string;
  readonly sources: FlowCell[];
}

export interface LaneValue {
  /** A bool stands for all ones or 0. */
  readonly value: Node;
  readonly index: number;
  /** Which word of a 64-bit value: 0 for the low one. */
  readonly half?: number;
  readonly origin?: FlowCell;
}

export const scalarOfLane = ({ value }: LaneValue): ScalarKind => shapeOf(value).scalar;

export function splitLanes(value: Node): LaneValue[] {
  const { rows, scalar } = shapeOf(value);
  if (isWide(scalar)) return range(2 * rows).map((word) => ({ value, index: word >> 1, half: word & 1 }));
  return range(rows).map((index) => ({ value, index }));
}

function cast(b: Builder, value: Node, half: number | undefined, kind: ScalarKind): Node {
  const from = shapeOf(value).scalar;
  if (half !== undefined) return b.bitcast(kind, half ? b.high(value) : b.low(value));
  if (from === kind) return value;
  if (from === 'bool') return b.bitcast(kind, b.select(value, b.literal(intType, -1), 0));
  return kind === 'bool' ? b.notEqual(b.bitcast('int', value), 0) : b.bitcast(kind, value);
}

/** Neighbouring lanes of one value go through `convert` together. */
function inRuns(b: Builder, lanes: readonly LaneValue[], convert: (run: Node, half?: number) => Node): Node {
  const parts: Node[] = [];
  let indices: number[] = [];
  lanes.forEach(({ value, index, half }, place) => {
    const next = lanes[place + 1];
    indices.push(index);
    if (next?.value === value && next.half === half) return;
    parts.push(convert(b.swizzle(value, indices), half));
    indices = [];
  });
  return b.vector(...parts);
}

/** The bits of the lanes as a scalar or vector of one kind. As a bool, any bit set is true. */
export function joinLanes(b: Builder, lanes: readonly LaneValue[], kind: ScalarKind): Node {
  if (!isWide(kind)) return inRuns(b, lanes, (run, half) => cast(b, run, half, kind));
  const [lows, highs] = [0, 1].map((half) => lanes.filter((_, place) => place % 2 === half));
  const isWhole = ({ value, index, half }: LaneValue, place: number): boolean =>
    half === 0 && highs[place].half === 1 && highs[place].value === value && highs[place].index === index;
  return lows.every(isWhole)
    ? inRuns(b, lows, (run) => b.bitcast(kind, run))
    : b.join(kind, joinLanes(b, lows, 'uint'), joinLanes(b, highs, 'uint'));
}

/** The bits of a lane that is constant, as a signed word. */
function constantBits(b: Builder, lane: LaneValue): number | undefined {
  return lane.value.kind === 'constant' ? (joinLanes(b, [lane], 'int').data as number[])[0] : undefined;
}

/** Whether no bit is lost if the lane travels as a float: it was made as one, or is a constant normal number or zero. */
export function survivesAsFloat(b: Builder, lane: LaneValue): boolean {
  const bits = scalarOfLane(lane) === 'float' ? 0 : constantBits(b, lane);
  if (bits === undefined) return false;
  const magnitude = bits & 0x7fffffff;
  return magnitude === 0 || (magnitude >= 0x800000 && magnitude <= 0x7f800000);
}

/** Whether the lane is known to be all ones or 0. */
export function isMask(b: Builder, lane: LaneValue): boolean {
  const bits = scalarOfLane(lane) === 'bool' ? 0 : constantBits(b, lane);
  return bits === 0 || bits === -1;
}

/** Finds the variables whose bits can reach an opcode that does not read them as floats. */
export class BitFlow {
  /** Some variable is given bits that would not survive as a float. */
  storesBits = false;
  readonly #cells = new Map<string, FlowCell[]>();
  readonly #demanded = new Set<FlowCell>();

  cellsOf(owner: string): FlowCell[] {
    const cells = this.#cells.get(owner) ?? range(4).map((): FlowCell => ({ owner, sources: [] }));
    this.#cells.set(owner, cells);
    return cells;
  }

  demand(lanes: readonly Pick<LaneValue, 'origin'>[]): void {
    for (const { origin } of lanes) if (origin) this.#demanded.add(origin);
  }

  /** The keys of those variables. */
  settle(): Set<string> {
    const owners = new Set<string>();
    for (const { owner, sources } of this.#demanded) {
      if (owner) owners.add(owner);
      for (const source of sources) this.#demanded.add(source);
    }
    return owners;
  }
}
