// Removes a move by making whatever computes its source write its destination instead. The move's saturate, its
// negation, and a multiplication that the unit can do as an output scale go into those steps too.

import type { Flow } from '../../../ir/instruction-set.ts';
import { closesBlock, opensBlock } from '../../../ir/instruction-set.ts';
import { type Register, ZERO } from '../../../ir/registers.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { modify, narrowed, uniformValue } from '../steps/sources.ts';
import {
  ALL,
  flowOf,
  IDENTITY,
  isDerivative,
  isTemporary,
  keyOf,
  lanesIn,
  lanesRead,
  lanesReadOf,
  lanesWrittenOf,
  readsFloats,
  type Step,
  type StepSource,
  sameRegister,
  traitsOfStep,
  writeMask,
} from '../steps/step.ts';
import { Temporaries } from '../steps/temporaries.ts';
import { liveAtLoops } from './liveness.ts';

/** After one of these, the next step in the text need not be the next to run, even within one branch. */
const JUMPS: readonly (Flow | undefined)[] = ['loop', 'endLoop', 'break', 'continue'];

/** The source that a step copies, and the factor that it applies. */
function asMove(step: Step, unit: RegisterUnit): [StepSource, number] | undefined {
  const [first, second] = step.sources;
  if (step.opcode === 'MOV') return [first, 1];
  if (!unit.pairing) return undefined;
  const mask = writeMask(step);
  if (step.opcode === 'ADD') {
    const alike = lanesIn(mask).every((position) => first.swizzle[position] === second.swizzle[position]);
    return alike && sameRegister(first, second) && first.negate === second.negate && !second.absolute
      ? [first, 2]
      : undefined;
  }
  if (step.opcode !== 'MUL') return undefined;
  const [source, other] = first.words ? [second, first] : [first, second];
  const factor = uniformValue(other, mask);
  return factor ? [modify(source, false, factor < 0 ? ALL : 0), Math.abs(factor)] : undefined;
}

/** The lanes of a move that come from its source's register. The others are constants. */
const copiedLanes = (move: Step, { swizzle }: StepSource): number =>
  lanesIn(writeMask(move)).reduce((lanes, lane) => lanes | (+(swizzle[lane] < ZERO) << lane), 0);

/** The step sets one lane of its result to just what is in a lane of this register. */
export const copies = (
  { opcode, sources: [source], saturate, scale }: Step,
  lane: number,
  register: Register,
  from: number,
): boolean =>
  opcode === 'MOV' &&
  !saturate &&
  scale === 1 &&
  sameRegister(source, register) &&
  source.swizzle[lane] === from &&
  !source.absolute &&
  !((source.negate >> lane) & 1);

/** The writer, changed to give `factor` times its result and then to saturate, if it can. */
function absorb(writer: Step, factor: number, saturate: boolean, unit: RegisterUnit): Step | undefined {
  if (factor === 1 && !saturate) return writer;
  const { results, negatedBy } = traitsOfStep(writer);
  const givesFloats = (results[0].scalar ?? 'float') === 'float';
  if (!readsFloats(writer) || !givesFloats || (writer.saturate && factor !== 1)) return undefined;
  const scale = writer.scale * Math.abs(factor);
  if (scale !== 1 && (isDerivative(writer) || !unit.pairing?.outputScales.includes(scale))) return undefined;
  const negated = factor > 0 ? [] : negatedBy;
  const sources = writer.sources.map((source, index) => modify(source, false, negated?.includes(index) ? ALL : 0));
  return negated && { ...writer, sources, scale, saturate: saturate || writer.saturate };
}

export function coalesce(steps: readonly Step[], unit: RegisterUnit): Step[] {
  const temporaries = new Temporaries(steps, unit);
  const carried = new Set([...liveAtLoops(steps).values()].flatMap((live) => [...live.keys()]));
  let jumps = 0;
  const jumpsBefore = [0, ...steps.map((step) => (JUMPS.includes(flowOf(step)) ? jumps++ : jumps))];
  const scopeStarts = [0];
  let loopDepth = 0;

  const absorbs = (move: Step, source: StepSource, factor: number): boolean => {
    const { destination, position, block } = move;
    if (!destination || destination.indirect || destination.array) return false;
    const mask = copiedLanes(move, source);
    const map = IDENTITY.map((lane) => ((mask >> lane) & 1 ? source.swizzle[lane] : -1));
    const negate = source.negate & mask;
    if (!isTemporary(source) || source.absolute || (negate && negate !== mask)) return false;
    if (!mask) return false;
    const gain = factor * move.scale * (negate ? -1 : 1);
    const changes = gain !== 1 || move.saturate;
    const [from, to] = [keyOf(source), keyOf(destination)];
    if (from === to) return !changes && lanesIn(mask).every((lane) => map[lane] === lane);
    if (lanesRead(source, mask) !== temporaries.lanes(source) || carried.has(source.index)) return false;

    const others = temporaries.accesses(source).filter((step) => step !== move);
    if ((changes || !isTemporary(destination)) && others.some((step) => lanesReadOf(step, from))) return false;
    if (others.some((step) => step.position > position && lanesWrittenOf(step, from))) return false;
    const earliest = others.reduce((least, step) => Math.min(least, step.position), position);
    const latest = others.reduce((most, step) => Math.max(most, step.position), position);
    // Then every path that writes the source goes on to the move, and text order is the order of execution.
    const local = earliest > scopeStarts[scopeStarts.length - 1] && jumpsBefore[earliest] === jumpsBefore[latest];
    if (destination.file === 'ADDR' && others.some((step) => step.block !== block)) return false;
    if (!local && (isTemporary(destination) ? carried.has(destination.index) : loopDepth)) return false;
    const rivals = temporaries.accesses(destination).filter((step) => step !== move);
    const clashes = (lane: number): boolean => {
      const own = others.filter((step) => (lanesWrittenOf(step, from) | lanesReadOf(step, from)) & (1 << map[lane]));
      const last = own.reduce((most, step) => Math.max(most, step.position), position);
      const [first = move, second = move] = own
        .filter((step) => lanesWrittenOf(step, from) & (1 << map[lane]))
        .sort((a, b) => a.position - b.position);
      // Otherwise the destination must have no past.
      const start = local ? first.position : 0;
      // A source that starts as a copy of the destination equals it until its next write.
      const differsFrom = local && !changes && copies(first, map[lane], destination, lane) ? second.position : start;
      return rivals.some(
        (step) =>
          (lanesWrittenOf(step, to) & (1 << lane) && step.position >= start && step.position < last) ||
          (step.position > differsFrom && step.position < position && lanesReadOf(step, to) & (1 << lane)),
      );
    };
    if (lanesIn(mask).some(clashes)) return false;
    const adjust = (writer: Step): Step | undefined => absorb(writer, gain, move.saturate, unit);
    return temporaries.commit(temporaries.planMove(source, destination, map, move, adjust));
  };

  return steps.filter((step) => {
    loopDepth += +(step.opcode === 'BGNLOOP') - +(step.opcode === 'ENDLOOP');
    if (closesBlock(flowOf(step))) scopeStarts.pop();
    if (opensBlock(flowOf(step))) scopeStarts.push(step.position);
    const [source, factor] = asMove(step, unit) ?? [];
    if (!source || !factor) return true;
    const constants = writeMask(step) & ~copiedLanes(step, source);
    if (!absorbs(step, source, factor)) return true;
    if (constants) temporaries.replace(step, narrowed(step, constants));
    else temporaries.remove(step);
    return constants;
  });
}
