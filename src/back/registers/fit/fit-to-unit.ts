// Takes a register program with unlimited temporaries and no regard for ports, addresses or native swizzles, and gives
// the steps of one that its unit can run, or an error that names the limit which it passes.

import type { RegisterProgram } from '../../../ir/registers.ts';
import type { Compilation } from '../../../pipeline/compilation.ts';
import type { Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { allocate } from '../passes/allocate.ts';
import { coalesce, copies } from '../passes/coalesce.ts';
import { conform } from '../passes/conform.ts';
import { deferOutputs } from '../passes/defer-outputs.ts';
import { closeProgram, homeScalars, setConditions, splitHalves } from '../passes/halves.ts';
import { removeDeadLanes } from '../passes/liveness.ts';
import { merge } from '../passes/merge.ts';
import { packLiterals, type Shelf } from '../passes/pack-literals.ts';
import { presubtract } from '../passes/presubtract.ts';
import { dropRepeatedAddresses, propagateCopies } from '../passes/propagate-copies.ts';
import { recompute } from '../passes/recompute.ts';
import { type Scheduling, schedule } from '../passes/schedule.ts';
import { separatePorts } from '../passes/separate-ports.ts';
import type { ChipCode } from '../radeon/slots.ts';
import { stepsFromInstructions } from '../steps/from-instructions.ts';
import { isControl, isLanewise, isTemporary, lanesIn, type Step } from '../steps/step.ts';
import { declaredConstants, firstLiteralRegister, parametersRead, spareLanes } from './constants.ts';
import { type Fitted, LIMIT_NAMES, type Measure, measureNeeds, type Needs } from './needs.ts';
import { type Room, roomFor } from './original.ts';
import { refuseUnencodable } from './refuse.ts';

/** The choices that help most programs and harm some. */
interface Tactics extends Scheduling {
  merges: boolean;
  /** Presubtract takes sums and differences too. */
  sums: boolean;
  splitsHalves: boolean;
}

const USUAL: Tactics = { merges: true, sums: true, splitsHalves: true, reach: 256, scalarWeight: 1 };

/**
 * While a program is over a limit, each of these is tried on top of the best so far. The first may save a slot or two,
 * and the later ones need fewer registers.
 */
const LAST_RESORTS: Partial<Tactics>[] = [
  { splitsHalves: false },
  { scalarWeight: 0.5 },
  { sums: false },
  { reach: 32 },
  { reach: 12, merges: false },
  { reach: 1, merges: false, sums: false },
];

const LENGTHS: readonly (keyof Needs)[] = ['instructions', 'arithmetic', 'texture'];

const movesToTemporary = ({ opcode, destination }: Step): boolean => opcode === 'MOV' && destination?.file === 'TEMP';

/** Coalescing and merging bring lanes together in one register, and then one operand can read through more moves. */
function readThroughMoves(steps: Step[], unit: RegisterUnit): Step[] {
  propagateCopies(steps, unit);
  return coalesce(removeDeadLanes(steps, unit), unit);
}

/** What is worth doing on any tactics. */
function tidy(program: RegisterProgram, machine: Machine): Step[] {
  const unit = machine.registers as RegisterUnit;
  let steps = conform(
    stepsFromInstructions(program, machine),
    unit,
    (step) => !isLanewise(step) && !(unit.pairing && isControl(step)),
  );
  propagateCopies(steps, unit);
  steps = unit.pairing ? setConditions(steps, unit) : dropRepeatedAddresses(steps);
  steps = coalesce(removeDeadLanes(steps, unit), unit);
  if (steps.some(movesToTemporary)) steps = readThroughMoves(steps, unit);
  const movesToOutputs = steps.filter(
    ({ opcode, destination, sources }) => opcode === 'MOV' && destination?.file === 'OUT' && isTemporary(sources[0]),
  );
  return !unit.pairing && movesToOutputs.length > 1 ? recompute(steps, unit) : steps;
}

/** Allocation can give a move's two ends the same lanes. */
function movesNothing(step: Step): boolean {
  const { destination } = step;
  return !!destination && lanesIn(destination.mask).every((lane) => copies(step, lane, destination, lane));
}

function attempt(
  tidied: readonly Step[],
  program: RegisterProgram,
  machine: Machine,
  spare: readonly Shelf[],
  tactics: Tactics,
  isKept: boolean,
): Fitted {
  const unit = machine.registers as RegisterUnit;
  let steps = tidied.map((step) => ({ ...step }));
  if (tactics.merges) {
    steps = merge(steps, unit, false);
    // Where registers hold integers too, a move is not a multiplication by 1.
    if (!machine.scalars.includes('int')) steps = merge(steps, unit, true);
    steps = coalesce(steps, unit);
    if (!unit.pairing && steps.some(movesToTemporary)) steps = readThroughMoves(steps, unit);
  }
  steps = conform(steps, unit, () => true);
  if (unit.pairing) {
    if (tactics.splitsHalves) steps = splitHalves(steps);
    homeScalars(steps, unit);
    if (unit.pairing.presubtract) steps = presubtract(steps, unit, tactics.sums, machine.floatFormat !== undefined);
  }
  if (unit.outputsLast) steps = deferOutputs(steps);
  const shelves = spare.map((shelf) => ({ ...shelf }));
  const first = firstLiteralRegister(program, unit.syntax === 'listing');
  packLiterals(steps, unit, shelves, first);
  if (unit.singlePort) steps = separatePorts(steps, unit);
  if (unit.pairing || machine.limits.indirections) steps = schedule(steps, machine, unit, tactics);
  if (unit.pairing) closeProgram(steps, machine, program.span);
  const literals = unit.syntax === 'tgsi' ? 0 : shelves.length - spare.length;
  const allocation = allocate(steps, unit, program.declarations);
  return {
    program,
    unit,
    steps: unit.pairing ? steps : steps.filter((step) => !movesNothing(step)),
    shelves,
    constants:
      (isKept && unit.syntax === 'arb' ? parametersRead(steps, program) : declaredConstants(program)) + literals,
    ...allocation,
  };
}

function checkNeeds({ excess, needs, program }: Fitted & Measure, { exempt }: Room, compilation: Compilation): void {
  const { profile, report } = compilation;
  const describe = (key: keyof Needs): string => `the ${program.stage} shader needs ${needs[key]} ${LIMIT_NAMES[key]}`;
  if (excess) {
    const { key, limit, span } = excess;
    const before = exempt[key] ?? 0;
    const added = before ? `, of which lowering adds ${needs[key] - before}` : '';
    const cause = `${describe(key)}${added}, and the limit of ${profile.name} is ${limit - before}`;
    report.fail(span, `${cause}; simplify it, or split it into passes`);
  }
  for (const [key, before] of Object.entries(exempt) as [keyof Needs, number][]) {
    if (needs[key] <= before) continue;
    const cause = `${describe(key)}, where its source had ${before}, already more than ${profile.name} promises`;
    report.warn(program.span, `${cause}; make sure that the driver has room`);
  }
}

interface Extras {
  /** The source, if that is assembly in the machine's own language. */
  original?: RegisterProgram;
  /** For a listing: makes the slots, which may be more than the steps. */
  toSlots?(fitted: Fitted): ChipCode;
}

export function fitToUnit(
  program: RegisterProgram,
  machine: Machine,
  compilation: Compilation,
  { original, toSlots }: Extras,
): Fitted & Measure & { code?: ChipCode } {
  const { reflection, profile } = compilation;
  const unit = machine.registers as RegisterUnit;
  const tidied = tidy(program, machine);
  refuseUnencodable(tidied, program, unit, compilation, original);
  const room = roomFor(machine, original);
  const spare = unit.syntax === 'listing' ? spareLanes(program, reflection) : [];
  const run = (tactics: Tactics): Fitted & Measure & { tactics: Tactics; code?: ChipCode } => {
    const fitted = attempt(tidied, program, machine, spare, tactics, original !== undefined);
    const code = toSlots?.(fitted);
    return { ...fitted, ...measureNeeds(fitted, room.limits, profile.encoding && code), tactics, code };
  };
  let best = run(USUAL);
  const overrun = ({ excess }: Measure): number => (excess ? excess.need / excess.limit : 1);
  for (const change of LAST_RESORTS) {
    // No tactics take a third off a program's length.
    if (!best.excess || (LENGTHS.includes(best.excess.key) && overrun(best) > 1.5)) break;
    const other = run({ ...best.tactics, ...change });
    if (overrun(other) < overrun(best)) best = other;
  }

  checkNeeds(best, room, compilation);
  return best;
}
