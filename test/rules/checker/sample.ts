// Runs an expansion on many operands, with undefined results poisoned, and holds each result to what is promised.

import { undefinedWhen } from '../../../src/execute/interpreter/poison.ts';
import { callable } from '../../../src/execute/run.ts';
import type { Module } from '../../../src/ir/module.ts';
import { evaluate, type Lane, type Overload } from '../../../src/ir/operation.ts';
import { type NumericType, range } from '../../../src/ir/types.ts';
import { moduleComputing } from '../../../src/lower/trial.ts';
import { edgeOperands, type Operands, operandSource, picker } from './inputs.ts';
import { type Allowance, describeFault, isAllowed, lanesBehind } from './promise.ts';

export interface Subject {
  readonly overload: Overload;
  readonly types: readonly NumericType[];
  readonly module: Module;
  /** The lanes of those operands that the module has as constants. */
  readonly constants?: readonly (readonly Lane[] | undefined)[];
  /** Undefined where nothing is promised. */
  allow(operands: Operands, right: Lane[]): Allowance[] | undefined;
  /** Between values and what the module takes and gives, where that is something else. */
  readonly storage?: { store(operands: Operands): Operands; fetch(result: Lane[]): Lane[] };
}

export interface Effort {
  /** How many random operand sets inside the domain. */
  readonly count: number;
  /** The most combinations of edge values. */
  readonly edges: number;
  readonly poolSize?: number;
}

const CHUNK = 4096;
/** A domain that fewer than one in this many operand sets meet is too narrow to check, and likely a mistake. */
const RAREST = 200;

export const withConstants = (operands: Operands, constants: NonNullable<Subject['constants']>): Operands =>
  operands.map((lanes, index) => (constants[index] ?? lanes) as Lane[]);

/** Whether GLSL gives the operation itself no result here, so that its expansion need give none either. */
function isUndefined(overload: Overload, operands: Operands): boolean {
  // lowbeam does promise the remainder of a negative operand.
  if (overload.key === 'remainder.int') return operands[1].includes(0);
  const test = undefinedWhen(overload);
  return test !== undefined && operands[0].some((_, lane) => test(...(lanesBehind(overload, operands, lane) as number[])));
}

/** Squares of four pixels on which each lane is a plane, so that fine and coarse derivatives agree. */
function planes({ rows }: NumericType, count: number): Operands[] {
  const pick = picker();
  return range(Math.ceil(count / 4)).flatMap(() => {
    const slopes = range(rows).map(() => range(3).map(() => pick(65) - 32));
    return range(4).map((pixel) => [slopes.map(([base, x, y]) => base + x * (pixel & 1) + y * (pixel >> 1))]);
  });
}

/** Gives the first broken promise, in words. */
export function findFault(subject: Subject, effort: Effort): string | undefined {
  const { overload, types, module, constants, storage } = subject;
  const inQuads = overload.operation.derivative === true;
  const runner = (poison: boolean) => {
    const { callEach } = callable(module, { poison, inQuads });
    return (calls: Operands[]) => (storage ? callEach(calls.map(storage.store)).map(storage.fetch) : callEach(calls));
  };
  const run = runner(true);
  let runForgiving: typeof run | undefined;
  const reference = inQuads && callable(moduleComputing('reference', types, (b, args) => b.operate(overload, args)), { inQuads });
  let checked = 0;

  function check(drawn: Operands[]): string | undefined {
    const all = constants ? drawn.map((operands) => withConstants(operands, constants)) : drawn;
    const rights = reference ? reference.callEach(all) : all.map((operands) => evaluate(overload, operands, types));
    const cases = all.flatMap((operands, index) => {
      const allowed = subject.allow(operands, rights[index]);
      return allowed ? { operands, allowed } : [];
    });
    checked += cases.length;
    const results = run(cases.map(({ operands }) => operands));
    for (const [index, { operands, allowed }] of cases.entries()) {
      const isRight = (result: Lane[]): boolean =>
        result.length === allowed.length && result.every((lane, at) => isAllowed(overload.result, lane, allowed[at]));
      if (isRight(results[index])) continue;
      runForgiving ??= runner(false);
      const isRightUnpoisoned = isRight(runForgiving([operands])[0]);
      if (isRightUnpoisoned && isUndefined(overload, operands)) continue;
      const fault = describeFault(overload, operands, results[index], allowed);
      return isRightUnpoisoned ? `${fault}, because it leans on a result that GLSL leaves undefined` : fault;
    }
    return undefined;
  }

  if (inQuads) return check(planes(types[0], effort.count));
  const edges = edgeOperands(types);
  const pick = picker();
  const fault = check(edges.length > effort.edges ? range(effort.edges).map(() => edges[pick(edges.length)]) : edges);
  if (fault) return fault;
  const next = operandSource(types, undefined, effort.poolSize);
  checked = 0;
  for (let drawn = 0; checked < effort.count; ) {
    if (drawn > RAREST * (checked + 10)) return `only ${checked} of ${drawn} operand sets are in the domain of ${overload.key}`;
    const count = Math.min(Math.max(effort.count - checked, 16), CHUNK);
    drawn += count;
    const found = check(range(count).map(next));
    if (found) return found;
  }
  return undefined;
}
