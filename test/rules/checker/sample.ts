// Runs an expansion on many operands, with undefined results poisoned, and holds each result to what is promised.

import { undefinedWhen } from '../../../src/execute/interpreter/poison.ts';
import { type Callable, callable } from '../../../src/execute/run.ts';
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
  /** The module takes its first operand for its second too. */
  readonly repeats?: boolean;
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
  return (
    test !== undefined && operands[0].some((_, lane) => test(...(lanesBehind(overload, operands, lane) as number[])))
  );
}

/** Squares of four pixels on which each lane is a plane, so that fine and coarse derivatives agree. */
function planes({ rows }: NumericType, count: number): Operands[] {
  const pick = picker();
  return range(Math.ceil(count / 4)).flatMap(() => {
    const slopes = range(rows).map(() => range(3).map(() => pick(65) - 32));
    return range(4).map((pixel) => [slopes.map(([base, x, y]) => base + x * (pixel & 1) + y * (pixel >> 1))]);
  });
}

export class SubjectChecker {
  /** How many operand sets have been inside the domain. */
  checked = 0;
  readonly #subject: Subject;
  readonly #inQuads: boolean;
  readonly #poisoned: Callable;
  #plain: Callable | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.#inQuads = subject.overload.operation.derivative === true;
    this.#poisoned = callable(subject.module, { poison: true, inQuads: this.#inQuads });
  }

  /** Gives the first broken promise, in words. */
  check(drawn: Operands[]): string | undefined {
    const { overload, module, constants, repeats, allow } = this.#subject;
    const all = drawn.map((operands) =>
      repeats ? [operands[0], operands[0]] : constants ? withConstants(operands, constants) : operands,
    );
    const cases = this.#rightResults(all).flatMap((right, index) => {
      const allowed = allow(all[index], right);
      return allowed ? { operands: all[index], allowed } : [];
    });
    this.checked += cases.length;
    const results = this.#run(
      this.#poisoned,
      cases.map(({ operands }) => operands),
    );
    for (const [index, { operands, allowed }] of cases.entries()) {
      const isRight = (result: Lane[]): boolean =>
        result.length === allowed.length && result.every((lane, at) => isAllowed(overload.result, lane, allowed[at]));
      if (isRight(results[index])) continue;
      this.#plain ??= callable(module);
      const isRightUnpoisoned = !this.#inQuads && isRight(this.#run(this.#plain, [operands])[0]);
      if (isRightUnpoisoned && isUndefined(overload, operands)) continue;
      const fault = describeFault(overload, operands, results[index], allowed);
      return isRightUnpoisoned ? `${fault}, because it leans on a result that GLSL leaves undefined` : fault;
    }
    return undefined;
  }

  /** An evaluator knows no neighbours, so a derivative is what the executor makes of it. */
  #rightResults(all: Operands[]): Lane[][] {
    const { overload, types } = this.#subject;
    if (!this.#inQuads) return all.map((operands) => evaluate(overload, operands, types));
    const reference = moduleComputing('reference', types, (b, operands) => b.operate(overload, operands));
    return callable(reference, { inQuads: true }).callEach(all);
  }

  #run({ callEach }: Callable, calls: Operands[]): Lane[][] {
    const { storage } = this.#subject;
    return storage ? callEach(calls.map(storage.store)).map(storage.fetch) : callEach(calls);
  }
}

/** Gives the first broken promise, in words. */
export function findFault(subject: Subject, effort: Effort): string | undefined {
  const { overload, types } = subject;
  const checker = new SubjectChecker(subject);
  if (overload.operation.derivative) return checker.check(planes(types[0], effort.count));
  let fault = checker.check(edgeOperands(types, effort.edges));
  const next = operandSource(types, undefined, effort.poolSize);
  checker.checked = 0;
  for (let drawn = 0; !fault && checker.checked < effort.count; ) {
    const { checked } = checker;
    if (drawn > RAREST * (checked + 10))
      return `only ${checked} of ${drawn} operand sets are in the domain of ${overload.key}`;
    const count = Math.min(Math.max(effort.count - checked, 16), CHUNK);
    drawn += count;
    fault = checker.check(range(count).map(next));
  }
  return fault;
}
