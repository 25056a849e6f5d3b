// Lifts one instruction that computes a value, in just the lanes that it writes.

import type { Builder } from '../../ir/builder.ts';
import type { OpcodeInfo, OperandShape } from '../../ir/instruction-set.ts';
import { opcodeInfo } from '../../ir/instruction-set.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import type { Instruction, Operand } from '../../ir/registers.ts';
import { isWide } from '../../ir/scalars.ts';
import { numericType, range } from '../../ir/types.ts';
import { isMask, type LaneValue, scalarOfLane, splitLanes } from './lane-values.ts';
import type { LiftContext } from './lift-context.ts';
import { interpolate, lookUp } from './lift-lookups.ts';
import { opcodeMeaning } from './meanings.ts';
import { lanesOfMask } from './register-values.ts';

const takesPairs = ({ scalar }: OperandShape): boolean => scalar !== undefined && isWide(scalar);
const pairs = (elements: readonly number[]): number[] => elements.flatMap((element) => [2 * element, 2 * element + 1]);

/** The lanes that an instruction writes, and for each operand those that it reads. */
function laneMap({ results: [result], operands }: OpcodeInfo, mask: number): [targets: number[], reads: number[][]] {
  let targets = lanesOfMask(mask);
  let elements = targets;
  const isWideInput = operands.some(takesPairs);
  if (takesPairs(result)) {
    elements = [0, 1].filter((element) => mask & (3 << (2 * element)));
    targets = pairs(elements);
  } else if (isWideInput && result.scalar === 'bool') elements = targets.map((lane) => lane >> 1);
  else if (isWideInput) {
    // A narrowing conversion sends its two results to the first two lanes of the mask.
    targets = targets.slice(0, 2);
    elements = range(targets.length);
  }
  const reads = operands.map((slot) => {
    const taken = slot.rows ? range(slot.rows) : elements;
    if (takesPairs(slot)) return pairs(taken);
    // A count or an exponent stands in the first lane of the pair that it goes with.
    return isWideInput ? taken.map((element) => 2 * element) : taken;
  });
  return [targets, reads];
}

/** Comparisons give masks, and logic on masks stays logic on bools, which every machine has some way to do. */
function onMasks(
  { b, registers }: LiftContext,
  name: string,
  { operation }: OpcodeInfo,
  lanes: LaneValue[][],
): LaneValue[] | undefined {
  if (!/^(AND|X?OR|NOT|USEQ|USNE)$/.test(name)) return undefined;
  const masks = lanes.filter((operand) => operand.every((lane) => isMask(b, lane)));
  if (!masks.flat().some((lane) => scalarOfLane(lane) === 'bool')) return undefined;
  const truths = masks.map((mask) => registers.value(mask, 'bool'));
  if (masks.length === lanes.length) return splitLanes(b.apply(operation as Operation, ...truths));
  if (name !== 'AND') return undefined;
  const other = lanes[1 - lanes.indexOf(masks[0])];
  return registers.select(truths[0], other, splitLanes(b.zero(numericType('float', other.length))));
}

/** The dot products with the rows of a matrix are the lanes of one product, for which no row needs gathering. */
function timesMatrix(
  { b, variables }: LiftContext,
  { opcode, sources }: Instruction,
  values: Node[],
): Node | undefined {
  const isPlain = ({ file, indirect, swizzle, negate, absolute }: Operand): boolean =>
    file === 'CONST' && !indirect && !negate && !absolute && swizzle.every((pick, lane) => pick === lane);
  for (const [place, source] of opcode === 'DP3' || opcode === 'DP4' ? sources.entries() : []) {
    const [matrix, row = 0] = (isPlain(source) && variables.builtIns.row(variables.binding(source).parts ?? '')) || [];
    const vector = values[1 - place];
    const { rows } = shapeOf(vector);
    if (!matrix || row >= rows) continue;
    const columns = range(rows).map((column) => b.swizzle(b.extract(matrix, column), range(rows)));
    const square = rows === 4 ? matrix : b.construct(numericType('float', rows, rows), columns);
    return b.extract(b.matrixTimesVector(square, vector), row);
  }
  return undefined;
}

/** The lanes of a result that go to `targets`. A scalar goes to them all. */
function spread(value: Node, { rows }: OperandShape, targets: readonly number[]): LaneValue[] {
  const lanes = splitLanes(value);
  return targets.map((target, place) => lanes[(rows ? target : place) % lanes.length]);
}

function saturated({ b, registers }: LiftContext, lanes: LaneValue[], { scalar }: OperandShape): LaneValue[] {
  if (scalar === 'double') return splitLanes(b.clamp(registers.value(lanes, scalar), 0, 1));
  const [first] = lanes;
  const isOne = lanes.every(({ value, index }) => value === first.value && index === first.index);
  const result = splitLanes(b.saturate(registers.value(isOne ? [first] : lanes, 'float')));
  return lanes.map((_, place) => result[isOne ? 0 : place]);
}

function apply(b: Builder, { operation, reversed }: OpcodeInfo, values: Node[]): Node {
  return b.apply(operation as Operation, ...(reversed ? values.toReversed() : values));
}

/** The lanes for each destination. */
function resultsOf(
  context: LiftContext,
  instruction: Instruction,
  opcode: OpcodeInfo,
  targets: number[][],
  reads: number[][],
): LaneValue[][] {
  const { b, registers, language } = context;
  const { opcode: name, sources } = instruction;
  if (opcode.samples || name.startsWith('INTERP')) {
    const lanes = (opcode.samples ? lookUp : interpolate)(context, instruction);
    return [targets[0].map((target) => lanes[target])];
  }
  const kinds = opcode.operands.map(({ scalar = 'float' }) => scalar);
  const lanes = sources.map((source, place) => registers.operand(source, reads[place], kinds[place]));
  if (name === 'MOV') return lanes;
  if (name === 'UCMP') return [registers.select(registers.value(lanes[0], 'bool'), lanes[1], lanes[2])];
  const masked = onMasks(context, name, opcode, lanes);
  if (masked) return [masked];
  const values = lanes.map((operand, place) => registers.value(operand, kinds[place]));
  const result =
    opcodeMeaning(name, language)?.(b, ...values) ??
    timesMatrix(context, instruction, values) ??
    apply(b, opcode, values);
  return [result].flat().map((value, place) => spread(value, opcode.results[place], targets[place]));
}

export function compute(context: LiftContext, instruction: Instruction): void {
  const { destinations, saturate } = instruction;
  const opcode = opcodeInfo(instruction.opcode);
  const [first, reads] = laneMap(opcode, destinations[0].mask);
  const targets = [first, ...destinations.slice(1).map(({ mask }) => lanesOfMask(mask))];
  if (first.length === 0) return;
  resultsOf(context, instruction, opcode, targets, reads).forEach((lanes, place) => {
    const final = saturate && place === 0 ? saturated(context, lanes, opcode.results[0]) : lanes;
    context.registers.write(destinations[place], final, targets[place]);
  });
}
