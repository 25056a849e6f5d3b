// Chooses, for each operation that a machine lacks, the cheapest admissible chain of rules down to what it has.
// Of rules that cost the same, the earlier row wins. No answer depends on what was asked before.

import type { Module, Node, Stage } from '../ir/module.ts';
import type { Overload } from '../ir/operation.ts';
import { lanesOf } from '../ir/simplify.ts';
import type { NumericType } from '../ir/types.ts';
import { type Compilation, machineFor } from '../pipeline/compilation.ts';
import { sideTable } from '../pipeline/pass.ts';
import type { Rule } from '../pipeline/rule.ts';
import type { Machine } from '../targets/profile.ts';
import { Capabilities, type PlanOptions } from './capabilities.ts';
import { repeatsOperand } from './repeated-operands.ts';
import { type Trial, tryRule, type Use } from './trial.ts';

/** An operation on operands of given sizes. Its cost counts the code as written: a loop's body counts once. */
export interface PlanStep extends Use {
  /** Infinite if no chain exists. */
  cost: number;
  /** The fewest levels of rules that a chain of that cost can have. */
  height: number;
  /** Absent if the machine has the operation, or if no chain exists. */
  choice?: Candidate;
  readonly candidates: Candidate[];
}

export interface Candidate {
  readonly rule: Rule;
  /** One for each operation in the expansion. */
  readonly needs: readonly PlanStep[];
  readonly overhead: number;
}

export const costOf = ({ needs, overhead }: Candidate): number => needs.reduce((sum, { cost }) => sum + cost, overhead);

const keyOf = ({ overload, types }: Use): string => types.reduce((text, { name }) => text + name, overload.key);

/** Constants come from shaders, so a process that compiles many must not remember them all. */
const MOST_SPECIALISED = 1000;

export class Plan {
  readonly capabilities: Capabilities;
  readonly #table: readonly Rule[];
  readonly #admitted = new Map<Overload, Rule[]>();
  readonly #steps = new Map<string, PlanStep>();
  readonly #specialised = new Map<string, Candidate | undefined>();

  constructor(capabilities: Capabilities, table: readonly Rule[]) {
    this.capabilities = capabilities;
    this.#table = table;
  }

  /** The plan for any operands of these types. */
  step(overload: Overload, types: readonly NumericType[]): PlanStep {
    const found: PlanStep[] = [];
    const step = this.#discover({ overload, types }, found);
    if (found.length) settle(found);
    return step;
  }

  /** The cheapest rule for these very operands, with the cost that is left once their constants have folded. */
  specialise(step: PlanStep, operands: readonly Node[]): Candidate | undefined {
    const isSpecial = repeatsOperand(step.overload, operands) || operands.some(({ kind }) => kind === 'constant');
    if (!isSpecial) return step.choice;
    const key = `${keyOf(step)} ${describeConstants(operands)}`;
    if (!this.#specialised.has(key)) {
      if (this.#specialised.size === MOST_SPECIALISED) this.#specialised.clear();
      this.#specialised.set(key, this.#cheapestFor(step, operands));
    }
    return this.#specialised.get(key);
  }

  /** A row for particular constants wins a tie with the usual choice. */
  #cheapestFor(step: PlanStep, operands: readonly Node[]): Candidate | undefined {
    const guarded = this.#rulesFor(step.overload).filter(({ when }) => when?.(...operands));
    const found: PlanStep[] = [];
    // Constants do not fold into a routine, and its cost leaves out the turns of its loops, so it comes last.
    const folding = typeof step.choice?.rule.body === 'function' ? [step.choice.rule] : [];
    const candidates = [...guarded, ...folding].map((rule) =>
      this.#candidate(rule, tryRule(rule, step.types, operands), found),
    );
    settle(found);
    const [best] = candidates.sort((first, second) => costOf(first) - costOf(second));
    return best && costOf(best) < Infinity ? best : step.choice;
  }

  /** Whether some rule serves the operation for certain constant operands. */
  hasRuleForConstants(overload: Overload): boolean {
    return this.#rulesFor(overload).some(({ when }) => when);
  }

  #rulesFor(overload: Overload): Rule[] {
    const { operation, scalar } = overload;
    const admitted =
      this.#admitted.get(overload) ??
      this.#table.filter(
        (rule) => rule.operation === operation && rule.scalars.includes(scalar) && this.capabilities.admits(rule),
      );
    this.#admitted.set(overload, admitted);
    return admitted;
  }

  #candidate(rule: Rule, { uses, overhead }: Trial, found: PlanStep[]): Candidate {
    return { rule, overhead, needs: uses.map((use) => this.#discover(use, found)) };
  }

  /** Finds every step that this one could lead to, and adds the new ones to `found`. */
  #discover(use: Use, found: PlanStep[]): PlanStep {
    const { overload, types } = use;
    const key = keyOf(use);
    const known = this.#steps.get(key);
    if (known) return known;
    const cost = this.capabilities.cost(overload, types);
    const step: PlanStep = {
      overload,
      types,
      cost: cost ?? Infinity,
      height: cost === undefined ? Infinity : 0,
      candidates: [],
    };
    this.#steps.set(key, step);
    if (cost !== undefined || !this.capabilities.canKeep(overload.scalar)) return step;
    for (const rule of this.#rulesFor(overload)) {
      if (!rule.when) step.candidates.push(this.#candidate(rule, tryRule(rule, types), found));
    }
    found.push(step);
    return step;
  }
}

/** Gives the new steps their costs and their choices. Neither depends on the order of the steps, or on which are new. */
function settle(steps: readonly PlanStep[]): void {
  lowerUntilStill(steps, 'cost', ({ candidates }) => Math.min(...candidates.map(costOf)));
  lowerUntilStill(steps, 'height', (step) => Math.min(...cheapestOf(step).map(heightOf)));
  // Rows that add no cost can tie in a circle. Within one, a step may only lean on a lower step, which breaks it.
  for (const step of steps) {
    const isSafe = (need: PlanStep): boolean => need.height < step.height || !mayLeadTo(need, step);
    step.choice = cheapestOf(step).find(({ needs }) => needs.every(isSafe));
  }
}

function lowerUntilStill(
  steps: readonly PlanStep[],
  measure: 'cost' | 'height',
  best: (step: PlanStep) => number,
): void {
  for (let moved = true; moved; ) {
    moved = false;
    for (const step of steps) {
      const value = best(step);
      if (value >= step[measure]) continue;
      step[measure] = value;
      moved = true;
    }
  }
}

/** In the order of the table. */
const cheapestOf = ({ candidates, cost }: PlanStep): Candidate[] =>
  cost < Infinity ? candidates.filter((candidate) => costOf(candidate) === cost) : [];

const heightOf = ({ needs }: Candidate): number => needs.reduce((most, { height }) => Math.max(most, height), 0) + 1;

/** Whether any of the cheapest chains from `start` passes through `goal`. */
function mayLeadTo(start: PlanStep, goal: PlanStep): boolean {
  const reached = new Set([start]);
  for (const step of reached) {
    if (step.cost < goal.cost) continue;
    for (const { needs } of cheapestOf(step)) for (const need of needs) reached.add(need);
  }
  return reached.has(goal);
}

/** Tells apart the lists of operands that a rule can tell apart. */
const describeConstants = (operands: readonly Node[]): string =>
  operands
    .map(
      (operand) => operand.kind === 'constant' && lanesOf(operand).map((lane) => (Object.is(lane, -0) ? '-0' : lane)),
    )
    .join(' ');

const plans = new WeakMap<readonly Rule[], WeakMap<Machine, Map<string, Plan>>>();

/** A plan depends on nothing but the machine, three options and the table, so it serves every compile that has the same. */
export function planFor(machine: Machine, options: PlanOptions, table: readonly Rule[]): Plan {
  const byMachine = plans.get(table) ?? new WeakMap<Machine, Map<string, Plan>>();
  const byOptions = byMachine.get(machine) ?? new Map<string, Plan>();
  const key = `${options.doubles === 'fast'} ${!options.exports} ${options.lower ?? ''}`;
  let plan = byOptions.get(key);
  if (!plan) {
    plan = new Plan(new Capabilities(machine, options), table);
    plans.set(table, byMachine.set(machine, byOptions.set(key, plan)));
  }
  return plan;
}

const stagePlans = sideTable((): Partial<Record<Stage, Plan>> => ({}));

/** The plan for the module's stage. */
export function planOf(module: Module, compilation: Compilation): Plan {
  const known = stagePlans(compilation);
  known[module.stage] ??= planFor(machineFor(module, compilation), compilation.options, compilation.rules);
  return known[module.stage] as Plan;
}
