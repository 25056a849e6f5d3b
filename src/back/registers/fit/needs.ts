// A program whose steps fit its unit and have their registers, and what it needs of its machine.

import type { Span } from '../../../ir/diagnostics.ts';
import type { Declaration, Register, RegisterProgram } from '../../../ir/registers.ts';
import type { Limits } from '../../../targets/profile.ts';
import type { RegisterUnit } from '../../../targets/register-unit.ts';
import type { Allocation } from '../passes/allocate.ts';
import type { Shelf } from '../passes/pack-literals.ts';
import type { ChipCode } from '../radeon/slots.ts';
import { temporariesIn } from '../radeon/slots.ts';
import { forEachRead, isFetch, isTemporary, type Step } from '../steps/step.ts';

export interface Fitted extends Allocation {
  /** Gives the stage, the properties and the declarations. */
  program: RegisterProgram;
  unit: RegisterUnit;
  steps: Step[];
  /** The registers that hold literals. */
  shelves: Shelf[];
  /** The constant registers, literals included. */
  constants: number;
}

/** How a message names each limit. */
export const LIMIT_NAMES = {
  instructions: 'instructions',
  arithmetic: 'arithmetic instructions',
  texture: 'texture instructions',
  indirections: 'texture indirections',
  temporaries: 'temporaries',
  constants: 'constant registers',
  branchDepth: 'levels of nested branches',
  loopDepth: 'levels of nested loops',
  flowEntries: 'loops',
};

export type Needs = Record<keyof typeof LIMIT_NAMES, number>;

/** A texture unit of its own starts a node with each run of reads. ARB's count goes by which registers a read touches. */
function indirectionCounter(unit: RegisterUnit): (step: Step, previous: Step | undefined) => boolean {
  if (unit.textureUnit) return (step, previous) => isFetch(step) && !!previous && !isFetch(previous);
  const written = new Set<number>();
  const computedWith = new Set<number>();
  return (step) => {
    const result = step.destination && isTemporary(step.destination) ? step.destination.index : undefined;
    const read: number[] = [];
    forEachRead(step, (register) => isTemporary(register) && read.push(register.index));
    const opens = isFetch(step) && (read.some((index) => written.has(index)) || computedWith.has(result ?? -1));
    if (opens) for (const set of [written, computedWith]) set.clear();
    if (result !== undefined) written.add(result);
    if (!isFetch(step)) for (const index of result === undefined ? read : [...read, result]) computedWith.add(index);
    return opens;
  };
}

export interface Measure {
  needs: Needs;
  /** The first limit that it passes, and the step at which it does. */
  excess?: { key: keyof Needs; need: number; limit: number; span: Span };
}

export type Measured = Pick<Fitted, 'steps' | 'unit' | 'temporaries' | 'constants' | 'program'>;

/** With `code`, it counts the instructions and temporaries that the chip's own flow control and waits add. */
export function measureNeeds(
  { steps, unit, temporaries, constants, program }: Measured,
  limits: Limits,
  code?: ChipCode,
): Measure {
  const needs: Needs = {
    instructions: 0,
    arithmetic: 0,
    texture: 0,
    indirections: 1,
    temporaries,
    constants,
    branchDepth: 0,
    loopDepth: 0,
    flowEntries: 0,
  };
  const keys = Object.keys(LIMIT_NAMES) as (keyof Needs)[];
  const opensIndirection = limits.indirections ? indirectionCounter(unit) : undefined;
  const firstOver = new Map<keyof Needs, Span>();
  const raise = (key: keyof Needs, need: number, { span }: Step): void => {
    needs[key] = Math.max(needs[key], need);
    if (need > (limits[key] ?? need) && !firstOver.has(key)) firstOver.set(key, span);
  };
  const count = (key: keyof Needs, step: Step): void => raise(key, needs[key] + 1, step);
  let branches = 0;
  let loops = 0;
  steps.forEach((step, at) => {
    const { opcode } = step;
    if (step.paired) return;
    count('instructions', step);
    count(isFetch(step) ? 'texture' : 'arithmetic', step);
    if (opensIndirection?.(step, steps[at - 1])) count('indirections', step);
    if (opcode === 'IF' || opcode === 'UIF') raise('branchDepth', ++branches, step);
    if (opcode === 'BGNLOOP') raise('loopDepth', ++loops, step);
    if (opcode === 'BGNLOOP') count('flowEntries', step);
    if (opcode === 'ENDIF') branches--;
    if (opcode === 'ENDLOOP') loops--;
  });
  if (code) {
    needs.instructions = code.slots.length;
    needs.temporaries = Math.max(temporaries, temporariesIn(code));
    firstOver.set('instructions', code.slots[limits.instructions ?? 0]?.span ?? program.span);
  }
  const key = keys.find((each) => needs[each] > (limits[each] ?? needs[each]));
  const span = (key && firstOver.get(key)) ?? program.span;
  return { needs, excess: key && { key, need: needs[key], limit: limits[key] as number, span } };
}

/** The declaration that an indexed read stays inside. */
export const arrayAround = ({ file, index, array }: Register, declarations: readonly Declaration[]): Declaration =>
  declarations.find(
    (each) => each.file === file && (array ? each.array === array : each.first <= index && index <= each.last),
  ) as Declaration;
