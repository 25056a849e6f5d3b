// Takes a linked module and gives one with only the operations and scalar kinds that its machine has.
// What cannot be lowered is a located error. Running it again on its own result changes nothing.

import type { Lowering } from '../api/options.ts';
import { Builder } from '../ir/builder.ts';
import { type Module, type Node, type Procedure, shapeOf } from '../ir/module.ts';
import type { Overload } from '../ir/operation.ts';
import { summaryOf } from '../ir/summary.ts';
import type { NumericType } from '../ir/types.ts';
import type { Compilation } from '../pipeline/compilation.ts';
import { type Pass, stagePass } from '../pipeline/pass.ts';
import type { IntegerChecks } from '../pipeline/rule.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import type { Capabilities } from './capabilities.ts';
import { Expander } from './expand.ts';
import { explainRefusal } from './explain-missing.ts';
import { type Candidate, costOf, type Plan, type PlanStep, planOf } from './plan.ts';
import { RepeatFinder, repeatsOperand } from './repeated-operands.ts';
import { convertSmallInputs, keepUniformsAsWords, lowerStorage } from './storage.ts';
import { procedureComputing } from './trial.ts';

/** An expansion that costs this much becomes a function of its own, so that a person can still read the caller. */
const OUTLINE_COST = 8;
/** Unless constant operands fold it below this share of its usual cost. */
const FOLDED_SHARE = 0.6;

/** Expands what the machine lacks as it is asked for, so the operations inside an expansion are expanded too. */
class LegalBuilder extends Builder {
  readonly added: Procedure[] = [];
  readonly #plan: Plan;
  readonly #compilation: Compilation;
  readonly #lowerings: Lowering[];
  readonly #expander: Expander;
  readonly #outlines = new Map<PlanStep, Procedure>();
  /** Those that take one operand for two. */
  readonly #repeatingOutlines = new Map<PlanStep, Procedure>();
  #depth = 0;

  constructor(plan: Plan, compilation: Compilation, lowerings: Lowering[]) {
    super();
    this.#plan = plan;
    this.#compilation = compilation;
    this.#lowerings = lowerings;
    this.#expander = new Expander(this, (routine) => this.added.push(routine));
  }

  protected override operation(overload: Overload, args: readonly Node[], type: NumericType): Node {
    const { capabilities } = this.#plan;
    if (capabilities.runs(overload, args)) return super.operation(overload, args, type);
    const step = this.#plan.step(overload, args.map(shapeOf));
    const choice = this.#plan.specialise(step, args);
    if (!choice) {
      const { report, profile } = this.#compilation;
      report.error(this.span, explainRefusal(step, this.span, profile.name, this.#plan));
      return this.zero(type);
    }
    const { warning } = choice.rule;
    if (warning) this.#compilation.report.warn(this.span, `${this.#compilation.profile.name} ${warning}`);
    if (this.#depth++ === 0) this.#record(overload, choice);
    const isRepeated = repeatsOperand(overload, args);
    const result = this.#isWorthOutlining(step, choice, isRepeated)
      ? this.call(this.#outline(step, choice, isRepeated), isRepeated ? [args[0]] : args)
      : this.#expander.expand(choice.rule, args);
    this.#depth--;
    return result;
  }

  #isWorthOutlining(step: PlanStep, choice: Candidate, isRepeated: boolean): boolean {
    const { rule, needs } = choice;
    if (!this.#plan.capabilities.machine.control.calls || (rule !== step.choice?.rule && !isRepeated)) return false;
    if (typeof rule.body !== 'function') return step.types[0].rows > 1;
    // A rule that only renames an operation is left to that operation's own function.
    const parts = needs.filter(({ cost }) => cost > 0).length;
    return parts > 2 && costOf(choice) >= Math.max(OUTLINE_COST, step.cost * FOLDED_SHARE);
  }

  #outline(step: PlanStep, { rule }: Candidate, isRepeated: boolean): Procedure {
    const outlines = isRepeated ? this.#repeatingOutlines : this.#outlines;
    let procedure = outlines.get(step);
    if (!procedure) {
      const { operation } = step.overload;
      const name = `${operation.name}${isRepeated ? 'Itself' : ''}_${step.types[operation.principal ?? 0].name}`;
      procedure = procedureComputing(this, name, isRepeated ? [step.types[0]] : step.types, (operands) =>
        this.#expander.expand(rule, isRepeated ? [operands[0], operands[0]] : operands),
      );
      outlines.set(step, procedure);
      this.added.push(procedure);
    }
    return procedure;
  }

  #record({ key }: Overload, choice: Candidate): void {
    const rule = choice.rule.name;
    const known = this.#lowerings.find((lowering) => lowering.operation === key && lowering.rule === rule);
    if (known) {
      known.uses++;
      known.cost += costOf(choice);
    } else this.#lowerings.push({ operation: key, rule, uses: 1, cost: costOf(choice) });
  }
}

function expandLacking(module: Module, plan: Plan, compilation: Compilation): Module {
  const b = new LegalBuilder(plan, compilation, compilation.lowerings[module.stage]);
  b.variables = module.variables;
  const copy = new RepeatFinder(b).module(module);
  compilation.report.throwIfFailed();
  return removeDeadCode({ ...copy, variables: b.variables, procedures: [...b.added, ...copy.procedures] });
}

function lacksOperations(module: Module, capabilities: Capabilities): boolean {
  const { operations } = summaryOf(module);
  for (let index = 0; index < operations.length; index++) {
    if (!capabilities.runs(operations[index].data, operations[index].args)) return true;
  }
  return false;
}

/** Undefined for a machine with true integers. */
function integerChecksFor({ span }: Module, plan: Plan, compilation: Compilation): IntegerChecks | undefined {
  if (plan.capabilities.representation('uint') !== 'float') return undefined;
  const { rules, report, profile } = compilation;
  const cause = `${profile.name} keeps integers in floats, and this compiler has no rules for that`;
  const checks = rules.find(({ integerChecks }) => integerChecks)?.integerChecks;
  return checks ?? report.fail(span, `${cause}; give createCompiler a target that does so too, such as webgl1`);
}

function lowerOperations(source: Module, compilation: Compilation): Module {
  const plan = planOf(source, compilation);
  const { capabilities } = plan;
  const module = convertSmallInputs(keepUniformsAsWords(source, capabilities), capabilities);
  const checks = integerChecksFor(module, plan, compilation);
  if (!checks && !lacksOperations(module, capabilities)) return module;
  const { report, profile } = compilation;
  // What never runs must not be refused.
  const live = removeDeadCode(module);
  checks?.before(live, report, profile.name);
  report.throwIfFailed();
  const lacking = summaryOf(live).operations.filter(({ data, args }) => !capabilities.runs(data, args));
  if (lacking.length === 0) return live;
  const legal = expandLacking(live, plan, compilation);
  // After lowering, so that what is refused gets no warning as well.
  checks?.after(live, lacking, report, profile.name);
  return legal;
}

const lowerTypes = (module: Module, compilation: Compilation): Module =>
  lowerStorage(module, planOf(module, compilation).capabilities);

/** They leave no dead code of their own making. A module with nothing to lower comes back as it is, dead code and all. */
export const legalisePasses: readonly Pass[] = [
  stagePass('lower-operations', lowerOperations),
  stagePass('lower-storage', lowerTypes),
];

/** Both passes, for a step that repeats them. The result has no dead code. */
export const legalise = (module: Module, compilation: Compilation): Module =>
  lowerTypes(lowerOperations(removeDeadCode(module), compilation), compilation);
