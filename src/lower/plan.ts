// Chooses, for each operation that a machine lacks, the cheapest admissible chain of rules down to what it has.

import type { Options } from '../api/options.ts';
import type { Node } from '../ir/module.ts';
import type { Overload } from '../ir/operation.ts';
import type { NumericType } from '../ir/types.ts';
import type { LibraryLoader } from '../pipeline/compilation.ts';
import type { Rule } from '../pipeline/rule.ts';
import type { Machine } from '../targets/profile.ts';
import { Capabilities } from './capabilities.ts';
import { rules } from './rules/index.ts';
import { type Trial, tryRule, type Use } from './trial.ts';

/** An operation on operands of given sizes. Its cost counts the code as written: a loop's body counts once. */
export interface Step extends Use {
  /** Infinite if no chain exists. */
  cost: number;
  /** Absent if the machine has the operation, or if no chain exists. */
  choice?: Candidate;
  readonly candidates: Candidate[];
}

export interface Candidate {
  readonly rule: Rule;
  /** One for each operation in the expansion. */
  readonly needs: readonly Step[];
  readonly overhead: number;
}

export const costOf = ({ needs, overhead }: Candidate): number => needs.reduce((sum, { cost }) => sum + cost, overhead);

export class Plan {
  readonly capabilities: Capabilities;
  readonly #loadLibrary: LibraryLoader;
  readonly #table: readonly Rule[];
  readonly #admitted = new Map<Overload, Rule[]>();
  readonly #steps = new Map<string, Step>();

  constructor(capabilities: Capabilities, loadLibrary: LibraryLoader, table = rules) {
    this.capabilities = capabilities;
    this.#loadLibrary = loadLibrary;
    this.#table = table;
  }

  /** The plan for any operands of these types. */
  step(overload: Overload, types: readonly NumericType[]): Step {
    const found: Step[] = [];
    const step = this.#discover({ overload, types }, found);
    settle(found);
    return step;
  }

  /** The cheapest rule for these very operands, with the cost that is left once their constants have folded. */
  specialise(step: Step, operands: readonly Node[]): Candidate | undefined {
    if (!operands.some((operand) => operand.kind === 'constant')) return step.choice;
    const guarded = this.#rulesFor(step.overload).filter(({ when }) => when?.(...operands));
    const found: Step[] = [];
    // Constants do not fold into a routine, and its cost leaves out the turns of its loops, so it comes last.
    const folding = typeof step.choice?.rule.body === 'function' ? [step.choice.rule] : [];
    const candidates = [...guarded, ...folding].map((rule) =>
      this.#candidate(rule, tryRule(rule, step.types, this.#loadLibrary, operands), found),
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

  #candidate(rule: Rule, { uses, overhead }: Trial, found: Step[]): Candidate {
    return { rule, overhead, needs: uses.map((use) => this.#discover(use, found)) };
  }

  /** Finds every step that this one could lead to, and adds the new ones to `found`. */
  #discover({ overload, types }: Use, found: Step[]): Step {
    const key = types.reduce((text, { name }) => text + name, overload.key);
    const known = this.#steps.get(key);
    if (known) return known;
    const cost = this.capabilities.cost(overload, types);
    const step: Step = { overload, types, cost: cost ?? Infinity, candidates: [] };
    this.#steps.set(key, step);
    if (cost !== undefined || !this.capabilities.canKeep(overload.scalar)) return step;
    for (const rule of this.#rulesFor(overload)) {
      if (!rule.when) step.candidates.push(this.#candidate(rule, tryRule(rule, types, this.#loadLibrary), found));
    }
    found.push(step);
    return step;
  }
}

/** Lowers costs until none moves. A choice changes only for a strictly cheaper one, so no chain can be circular. */
function settle(steps: readonly Step[]): void {
  for (let moved = true; moved; ) {
    moved = false;
    for (const step of steps) {
      for (const candidate of step.candidates) {
        const cost = costOf(candidate);
        if (cost >= step.cost) continue;
        step.cost = cost;
        step.choice = candidate;
        moved = true;
      }
    }
  }
}

const plans = new WeakMap<Machine, Map<string, Plan>>();

/** A plan depends on nothing but the machine and two options, so it serves every compile that has the same. */
export function planFor(machine: Machine, options: Pick<Options, 'doubles' | 'lower'>, load: LibraryLoader): Plan {
  const byOptions = plans.get(machine) ?? new Map<string, Plan>();
  const key = `${options.doubles === 'fast'} ${options.lower ?? ''}`;
  const plan = byOptions.get(key) ?? new Plan(new Capabilities(machine, options), load);
  plans.set(machine, byOptions.set(key, plan));
  return plan;
}
