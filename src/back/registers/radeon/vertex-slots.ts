// Turns the allocated steps of a vertex stage into slots.
//
// The unit cannot jump. A branch switches writes off through one predicate bit, and a temporary counts in w how many
// open branches are being skipped; the predicate is true while that count is zero. A loop runs all its turns, and a
// break sets the count so high that it stays off. So each loop inside other flow control counts in a temporary of its
// own, and the outer count comes back after it.

import type { Span } from '../../../ir/diagnostics.ts';
import { ZERO } from '../../../ir/registers.ts';
import { registersRead } from '../steps/fits.ts';
import { ALPHA, flowOf, IDENTITY, isDot, lanesRead, positionsRead, type Step } from '../steps/step.ts';
import type { Results } from './crossing.ts';
import type { VertexOpcode } from './opcodes.ts';
import { trimVertexSlot, type VertexCode, type VertexLoop, type VertexOperand, type VertexSlot } from './slots.ts';

const W = 3;

const temporaryOperand = (index: number, pick: number): VertexOperand => ({
  file: 'TEMP',
  index,
  isRelative: false,
  swizzle: IDENTITY.map(() => pick),
  absolute: false,
  negate: 0,
});

/** The inputs that the steps read, in the order in which the chip numbers them. */
export function attributesRead(steps: readonly Step[]): number[] {
  const read = new Set(steps.flatMap((step) => registersRead(step, 'IN').map(({ index }) => index)));
  return [...read].sort((a, b) => a - b);
}

/** An operand of constants alone still names a temporary. One that is read anyway costs no clock. */
const fillerFor = (step: Step): VertexOperand => temporaryOperand(registersRead(step, 'TEMP')[0]?.index ?? 0, ZERO);

function operandsOfStep(step: Step, attributes: readonly number[]): VertexOperand[] {
  return step.sources.map((source, at) => {
    const { file, index, indirect, absolute } = source;
    const positions = positionsRead(step, at);
    if (file === 'SAMP') return { ...temporaryOperand(index, ZERO), file };
    // Nothing supplies a system value, which the user has been warned of.
    const isSupplied = (position: number): boolean => file !== 'SV' || source.swizzle[position] >= ZERO;
    const swizzle = source.swizzle.map((pick, position) =>
      (positions >> position) & 1 && isSupplied(position) ? pick : ZERO,
    );
    const modified = { swizzle, absolute, negate: source.negate & positions };
    if (file === 'SV' || !lanesRead(source, positions)) return { ...fillerFor(step), ...modified };
    if (file === 'IN') return { file: 'ATTR', index: attributes.indexOf(index), isRelative: false, ...modified };
    return { file: file === 'CONST' ? 'CONST' : 'TEMP', index, isRelative: indirect !== undefined, ...modified };
  });
}

function arithmeticOf(step: Step, attributes: readonly number[], results: Results): VertexSlot {
  const { destination, span } = step;
  const operands = operandsOfStep(step, attributes);
  let opcode: VertexOpcode = step.opcode;
  if (isDot(step)) opcode = 'DP4';
  else if (opcode === 'MAD' && registersRead(step, 'TEMP').length > 2) opcode = 'MAD2';
  else if (step.opcode === 'MOV') {
    opcode = 'ADD';
    operands.push(fillerFor(step));
  }
  if (!destination) return { opcode, operands, saturate: false, span };
  const { file, index, mask } = destination;
  if (file !== 'OUT') {
    const result = { file: file === 'ADDR' ? 'ADDR' : 'TEMP', index, mask } as const;
    return { opcode, result, operands, saturate: step.saturate, span };
  }
  const result = { file: 'RESULT', index: results.outputs.indexOf(index), mask } as const;
  return { opcode, result, operands, saturate: step.saturate || results.clamped.includes(index), span };
}

/** `firstCounter` is the first temporary that the steps leave free. A loop that states no turns takes `mostTurns`. */
export function vertexSlots(
  steps: readonly Step[],
  results: Results,
  firstCounter: number,
  mostTurns: number,
): VertexCode {
  const attributes = attributesRead(steps);
  const slots: VertexSlot[] = [];
  const loops: VertexLoop[] = [];
  const openLoops: VertexLoop[] = [];
  let counter = firstCounter;
  let depth = 0;

  const count = (): VertexOperand => temporaryOperand(counter, W);
  const setCount = (opcode: VertexOpcode, operands: VertexOperand[], span: Span, predicate?: boolean): unknown =>
    slots.push({
      opcode,
      result: { file: 'TEMP', index: counter, mask: ALPHA },
      operands,
      saturate: false,
      predicate,
      span,
    });
  const idle = (span?: Span): unknown => slots.push({ opcode: 'NOP', operands: [], saturate: false, span });

  for (const step of steps) {
    const { span } = step;
    switch (flowOf(step)) {
      case 'if': {
        const [{ swizzle, negate, ...register }] = operandsOfStep(step, attributes);
        const condition = { ...register, swizzle: IDENTITY.map(() => swizzle[0]), negate: negate && 0b1111 };
        if (depth++) setCount('PUSH_NE', [count(), condition], span);
        else setCount('SET_NE', [condition], span);
        break;
      }
      case 'else':
        setCount('INVERT', [count()], span);
        break;
      case 'endIf':
        // Outside all flow control nothing is predicated, so the count no longer matters.
        if (--depth) setCount('POP', [count()], span);
        break;
      case 'loop': {
        const outer = count();
        if (depth++) {
          counter++;
          setCount('ADD', [outer, temporaryOperand(outer.index, ZERO)], span);
        } else setCount('SET_EQ', [temporaryOperand(counter, ZERO)], span);
        const loop = { first: slots.length, last: 0, turns: step.turns ?? mostTurns };
        loops.push(loop);
        openLoops.push(loop);
        break;
      }
      case 'break':
        setCount('CLEAR', [], span, true);
        break;
      case 'endLoop': {
        const loop = openLoops.pop() as VertexLoop;
        if (slots.length === loop.first) idle(span);
        loop.last = slots.length - 1;
        if (!--depth) break;
        setCount('RESTORE', [temporaryOperand(counter - 1, W)], span);
        counter--;
        break;
      }
      default:
        slots.push({ ...arithmeticOf(step, attributes, results), predicate: depth ? true : undefined });
    }
  }
  if (slots.length === 0) idle();
  return { stage: 'vertex', slots: slots.map(trimVertexSlot), loops, exports: results.exports };
}
