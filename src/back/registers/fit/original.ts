// Assembly that is compiled to its own language takes the place of a program that its driver has already accepted.
// Where that original is over a limit of the profile, the limit is held only against what the compiler adds.

import type { Declaration, RegisterProgram } from '../../../ir/registers.ts';
import type { Limits, Machine } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import { newStep } from '../steps/step.ts';
import { declaredConstants } from './constants.ts';
import { type Measured, measureNeeds, type Needs } from './needs.ts';

/** ARB counts a binding once, however many names it has, but each literal in an indexed array by itself. */
function parameterCount({ declarations, immediates }: RegisterProgram): number {
  const parameters = declarations.filter(({ file }) => file === 'CONST');
  const keyOf = (parameter: Declaration): string | Declaration => {
    const name = parameter.semantic?.name as string;
    return name.startsWith('{') ? parameter : name;
  };
  return new Set(parameters.map(keyOf)).size + immediates.length;
}

function asWritten(program: RegisterProgram, unit: RegisterUnit): Measured {
  const steps = program.instructions.map(({ opcode, destinations, sources, texture, span }) => ({
    ...newStep(opcode, destinations[0], sources, span),
    target: texture?.target,
  }));
  const temporaries = program.declarations.reduce(
    (count, { file, last }) => (file === 'TEMP' ? Math.max(count, last + 1) : count),
    0,
  );
  const constants = unit.syntax === 'arb' ? parameterCount(program) : declaredConstants(program);
  return { program, unit, steps, temporaries, constants };
}

export interface Room {
  /** The machine's limits, each raised by the original's need where that is over it. */
  limits: Limits;
  /** The original's needs that are over the machine's limits. */
  exempt: Partial<Needs>;
}

export function roomFor(machine: Machine, original: RegisterProgram | undefined): Room {
  if (!original) return { limits: machine.limits, exempt: {} };
  const room: Room = { limits: { ...machine.limits }, exempt: {} };
  const { needs } = measureNeeds(asWritten(original, machine.registers as RegisterUnit), machine.limits);
  for (const key of Object.keys(needs) as (keyof Needs)[]) {
    const limit = machine.limits[key] ?? Infinity;
    if (needs[key] <= limit) continue;
    room.exempt[key] = needs[key];
    room.limits[key] = needs[key] + limit;
  }
  return room;
}
