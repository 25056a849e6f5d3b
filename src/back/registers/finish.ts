// Takes a register program with unlimited temporaries and no regard for ports, addresses or native swizzles, and gives
// the text of one that its unit can run, or an error that names the limit which it passes.

import type { Compilation, Emitted } from '../../compilation.ts';
import type { RegisterProgram } from '../../ir/registers.ts';
import type { Machine } from '../../targets/profile.ts';
import type { RegisterUnit } from '../../targets/register-unit.ts';
import { declaredConstants, firstLiteralRegister, recordLiterals, spareLanes } from './constants.ts';
import { type Finished, type Measure, measure, refuseUnencodable } from './finished.ts';
import { allocate } from './passes/allocate.ts';
import { coalesce } from './passes/coalesce.ts';
import { conform, separatePorts } from './passes/conform.ts';
import { closeProgram, homeScalars, setConditions, splitHalves } from './passes/halves.ts';
import { removeDeadLanes } from './passes/liveness.ts';
import { merge } from './passes/merge.ts';
import { packLiterals, type Shelf } from './passes/pack-literals.ts';
import { presubtract } from './passes/presubtract.ts';
import { propagateCopies } from './passes/propagate-copies.ts';
import { type Scheduling, schedule } from './passes/schedule.ts';
import { prepare } from './prepare.ts';
import { printArb } from './print/arb.ts';
import { printListing } from './print/listing.ts';
import { printTgsi } from './print/tgsi.ts';
import { isControl, isLanewise, lanesIn, type Step, sameRegister } from './steps.ts';

/** The choices that help one program and harm another. */
interface Tactics extends Scheduling {
  merges: 'all' | 'vectors' | 'none';
  /** Presubtract takes sums and differences too. */
  sums: boolean;
  splitsHalves: boolean;
  /** Constant registers may be spent to save instructions. */
  roomy: boolean;
}

const USUAL: Tactics = { merges: 'all', sums: true, splitsHalves: true, roomy: false, reach: 256, scalarWeight: 1 };

/** On a paired unit, each of these changes is tried on top of the best so far. */
const FOR_PAIRING: Partial<Tactics>[] = [
  { merges: 'vectors' },
  { sums: false },
  { roomy: true },
  { splitsHalves: false },
  { scalarWeight: 2 },
];

/** These are tried, each on top of the last, while a program is over a limit. They need fewer registers. */
const FOR_FITTING: Partial<Tactics>[] = [
  { sums: false, roomy: false },
  { reach: 32 },
  { reach: 12, merges: 'none' },
  { reach: 1 },
];

/** What is worth doing on any tactics. */
function tidy(program: RegisterProgram, unit: RegisterUnit): Step[] {
  let steps = conform(prepare(program, unit), unit, (step) => !isLanewise(step) && !(unit.pairing && isControl(step)));
  propagateCopies(steps, unit);
  if (unit.pairing) steps = setConditions(steps, unit);
  return coalesce(removeDeadLanes(steps, unit), unit);
}

/** Allocation can give a move's two ends the same lanes. */
function movesNothing({ opcode, destination, sources: [source], saturate }: Step): boolean {
  if (opcode !== 'MOV' || !destination || saturate || source.negate || source.absolute) return false;
  return sameRegister(destination, source) && lanesIn(destination.mask).every((lane) => source.swizzle[lane] === lane);
}

function attempt(
  tidied: readonly Step[],
  program: RegisterProgram,
  machine: Machine,
  spare: readonly Shelf[],
  tactics: Tactics,
): Finished {
  const unit = machine.registers as RegisterUnit;
  let steps = tidied.map((step) => ({ ...step }));
  if (tactics.merges !== 'none') {
    steps = merge(steps, unit, false, tactics.merges === 'all');
    // Where registers hold integers too, a move is not a multiplication by 1.
    if (!machine.scalars.includes('int')) steps = merge(steps, unit, true, tactics.merges === 'all');
    steps = coalesce(steps, unit);
  }
  steps = conform(steps, unit, () => true);
  if (unit.pairing) {
    if (tactics.splitsHalves) steps = splitHalves(steps);
    homeScalars(steps, unit);
    if (unit.pairing.presubtract) steps = presubtract(steps, unit, tactics.sums);
  }
  const shelves = structuredClone(spare) as Shelf[];
  const first = firstLiteralRegister(program, unit.syntax === 'listing');
  packLiterals(steps, unit, shelves, first, tactics.roomy);
  if (unit.singlePort) steps = separatePorts(steps, unit);
  if (unit.pairing || machine.limits.indirections) steps = schedule(steps, machine, unit, tactics);
  if (unit.pairing) closeProgram(steps, machine, program.span);
  const literals = unit.syntax === 'tgsi' ? 0 : shelves.length - spare.length;
  const allocation = allocate(steps, unit, program.declarations);
  return {
    program,
    unit,
    steps: unit.syntax === 'tgsi' ? steps.filter((step) => !movesNothing(step)) : steps,
    shelves,
    constants: declaredConstants(program) + literals,
    ...allocation,
  };
}

export function finish(program: RegisterProgram, machine: Machine, compilation: Compilation): Emitted {
  const { profile, reflection, report } = compilation;
  const unit = machine.registers as RegisterUnit;
  const tidied = tidy(program, unit);
  refuseUnencodable(tidied, program, unit, compilation);
  const spare = unit.syntax === 'listing' ? spareLanes(program, reflection) : [];
  const run = (tactics: Tactics): Finished & Measure & { tactics: Tactics } => {
    const finished = attempt(tidied, program, machine, spare, tactics);
    return { ...finished, ...measure(finished, machine.limits), tactics };
  };
  let best = run(USUAL);
  const overrun = ({ excess }: Measure): number => (excess ? excess.need / excess.limit : 1);
  const consider = (tactics: Tactics): void => {
    // No tactics halve a program.
    if (best.needs.instructions > 2 * (machine.limits.instructions ?? 2 * (machine.limits.arithmetic ?? Infinity)))
      return;
    const other = run(tactics);
    if ((overrun(other) - overrun(best) || other.needs.instructions - best.needs.instructions) < 0) best = other;
  };
  for (const change of unit.pairing ? FOR_PAIRING : []) consider({ ...best.tactics, ...change });
  let { tactics } = best;
  for (const change of FOR_FITTING) {
    tactics = { ...tactics, ...change };
    if (best.excess) consider(tactics);
  }

  const { excess, needs, shelves } = best;
  if (excess) {
    const need = `the ${program.stage} shader needs ${excess.need} ${excess.name}`;
    report.fail(
      excess.span,
      `${need}, and the limit of ${profile.name} is ${excess.limit}; simplify it, or split it into passes`,
    );
  }
  const stats = { instructions: needs.instructions, temporaries: needs.temporaries, constants: needs.constants };
  if (unit.syntax === 'tgsi') return { code: printTgsi(best), stats };
  if (unit.syntax === 'arb') return { code: printArb(best, report), stats };
  recordLiterals(shelves, program, reflection);
  return { code: printListing(best, machine, compilation), stats };
}
