// Checks what the legaliser really emits for an operation on a machine, storage included, against what the rows of
// its chain promise together.
//
// A chain of exact rows with no domain must be exact everywhere. For any other, the promise is worked out for each
// input. It holds where every row meets operands inside its own domain. Its error is the top row's, plus how far that
// row's expansion moves when each operation in it errs as much as its own chain may. No step of this looks at a row's
// real error, and a chain must be tight on most ordinary operands, so the bound cannot grow to fit a fault.

import type { Options } from '../../../src/api/options.ts';
import { startCompilation } from '../../../src/compiler/build-program.ts';
import { everything } from '../../../src/compiler/everything.ts';
import { toWords } from '../../../src/execute/host/bindings.ts';
import { callable } from '../../../src/execute/run.ts';
import { hasError } from '../../../src/explain/accuracy.ts';
import { describeChain, operandTypes, rulesIn } from '../../../src/explain/chain.ts';
import { bitsToDouble } from '../../../src/ir/ieee.ts';
import { type Node, type Stage, shapeOf, walkModule } from '../../../src/ir/module.ts';
import { evaluate, fit, type Lane, type Overload } from '../../../src/ir/operation.ts';
import * as op from '../../../src/ir/operations.ts';
import type { ScalarKind } from '../../../src/ir/scalars.ts';
import { isReal } from '../../../src/ir/scalars.ts';
import { type NumericType, range } from '../../../src/ir/types.ts';
import type { Capabilities } from '../../../src/lower/capabilities.ts';
import { legalise } from '../../../src/lower/legalise.ts';
import { type Plan, type PlanStep, planFor } from '../../../src/lower/plan.ts';
import { rules } from '../../../src/lower/rules/index.ts';
import { pairFunctionRules } from '../../../src/lower/rules/pair-functions.ts';
import { wgslRules } from '../../../src/lower/rules/wgsl.ts';
import { moduleComputing, ruleModule } from '../../../src/lower/trial.ts';
import type { Rule } from '../../../src/pipeline/rule.ts';
import type { Machine, TargetProfile } from '../../../src/targets/profile.ts';
import { type Operands, operandSource, picker } from './inputs.ts';
import { type Allowance, allowances, distance, isInDomain, lastPlace } from './promise.ts';
import { findFault, type Subject } from './sample.ts';

export interface Setting {
  readonly name: string;
  readonly stage: Stage;
  readonly options: Options;
  readonly plan: Plan;
}

/** All but those that only take a value apart or put it together. */
const overloads: Overload[] = [...new Set([...Object.values(op), ...wgslRules.map(({ operation }) => operation)])]
  .filter(({ isPart, parts }) => !isPart && !parts)
  .flatMap((operation) => [...operation.overloads.values()]);

/** Each stage of a target, with exact and with fast doubles. */
export function settingsOf(target: TargetProfile): Setting[] {
  const stages = (['vertex', 'fragment', 'compute'] as const).filter((stage) => target[stage]);
  return stages.flatMap((stage) =>
    (['exact', 'fast'] as const).map((doubles) => ({
      name: `${target.name} ${stage}${doubles === 'fast' ? ' with fast doubles' : ''}`,
      stage,
      options: { target, doubles },
      plan: planFor(target[stage] as Machine, { doubles }, rules),
    })),
  );
}

/** The steps that the machine lowers: each overload as a scalar and as a vector, or in a few sizes. */
export function loweredSteps({ plan }: Setting): PlanStep[] {
  const steps = overloads.flatMap((overload) => {
    const sizes = overload.operation.sizes ? [[2, 3, 2], [3]] : [[1], [2]];
    return sizes.map(([n, m, k]) => plan.step(overload, operandTypes(overload, n, m, k)));
  });
  return [...new Set(steps)].filter(({ choice }) => choice);
}

const isPerfect = ({ accuracy }: Rule): boolean => !accuracy.domain && !accuracy.eitherZero && !hasError(accuracy);

/** Gives a result as a chain may, by its promises alone, or undefined outside its domain. */
type Model = (operands: Operands) => Allowance[] | undefined;

/** A copy that the executor does not recognise, so that it cannot take a short cut past the evaluator. */
export const withEvaluator = (overload: Overload, whole): Overload => ({
  ...overload,
  operation: { ...overload.operation },
  key: 'replaced',
  whole,
});

/** The first two push every error the same way. */
const TRIALS = 8;
/** Errors that a few trials do not line up can still line up in a real run. */
const MARGIN = 4;

function modelOf(plan: Plan, step: PlanStep, args?: readonly Node[]): Model | undefined {
  const { overload, types } = step;
  const choice = args ? plan.specialise(step, args) : step.choice;
  if (!choice) return undefined;
  const { rule } = choice;
  const module = ruleModule(rule, types, args);
  let trial = 0;
  /** What each inexact operation may give, in the order in which the plain run met them. */
  let met: (Allowance[] | undefined)[] = [];
  let calls = 0;
  let isDisturbed = false;
  const pick = picker();

  function disturbed({ right, error, eitherZero }: Allowance, scalar: ScalarKind): Lane {
    const direction = trial > 2 ? pick(3) - 1 : [0, 1, -1][trial];
    if (typeof right === 'bigint' || direction === 0) return right;
    if (right === 0 && error === 0 && eitherZero && isReal(scalar)) return direction * 0;
    return error > 0 ? fit[scalar](right + direction * error) : right;
  }

  walkModule(module, (node) => {
    // The promise of a function on pairs already counts the errors of all the pair arithmetic inside it.
    if (node.kind !== 'operation' || pairFunctionRules.includes(rule)) return;
    const own = node.data;
    const ownTypes = node.args.map(shapeOf);
    const need = plan.step(own, ownTypes);
    const mayErr =
      !rulesIn(need).every(isPerfect) || (need.choice && node.args.some(({ kind }) => kind === 'constant'));
    const model = mayErr && modelOf(plan, need, node.args);
    if (!model) return;
    isDisturbed = true;
    const whole = (operands: Operands): Lane[] => {
      const right = evaluate(own, operands, ownTypes);
      // A disturbed run takes the errors that the plain one found, since finding them again would nest exponentially.
      if (trial === 0) met.push(model(operands));
      const allowed = met[calls++];
      return right.map((lane, index) =>
        disturbed({ error: 0, eitherZero: false, ...allowed?.[index], right: lane }, own.result),
      );
    };
    Object.assign(node, { data: withEvaluator(own, whole) });
  });
  if (!isDisturbed && isPerfect(rule)) return undefined;

  const expansion = isDisturbed ? callable(module) : undefined;
  return (operands) => {
    if (!isInDomain(rule.accuracy, overload, operands)) return undefined;
    const own = allowances(rule.accuracy, overload, operands, evaluate(overload, operands, types));
    if (!expansion) return own;
    met = [];
    const runs: Lane[][] = [];
    for (trial = 0; trial <= TRIALS; trial++) {
      calls = 0;
      runs.push(expansion.call(...operands));
      if (met.includes(undefined)) return undefined;
    }
    // An integer or a bool is right or it is not, whatever floats it was computed in.
    if (!isReal(overload.result)) return own;
    return own.map(({ right, error, eitherZero }, lane) => {
      const [plain, ...others] = runs.map((result) => result[lane]);
      const moves = others.filter((other) => !Object.is(other, plain));
      const spread = Math.max(0, ...moves.map((other) => distance(overload.result, Number(other), Number(plain))));
      const rounding = spread && lastPlace(overload.result, Number(right));
      // Beside a pole, an error that may pass the result itself may be anything.
      const isSwamped = MARGIN * spread > Math.max(Math.abs(Number(right)), 1);
      return {
        right,
        error: isSwamped ? Infinity : error + MARGIN * spread + rounding,
        eitherZero: eitherZero || moves.length > 0,
      };
    });
  };
}

function storageOf(capabilities: Capabilities, { operands, result }: Overload): Subject['storage'] {
  const store = (scalar: ScalarKind, lane: Lane): Lane[] => {
    const kept = capabilities.representation(scalar);
    if (kept === 'words') return toWords(scalar, lane);
    return kept === 'pair'
      ? [op.head, op.tail].flatMap((part) => evaluate(part.overloads.get(scalar), [[lane]], []))
      : [lane];
  };
  const join = (first: Lane, second: Lane): Lane => {
    if (capabilities.representation(result) === 'pair') return second === 0 ? first : Number(first) + Number(second);
    const bits = (BigInt(second) << 32n) | BigInt(first);
    return result === 'double' ? bitsToDouble(bits) : fit[result](bits);
  };
  const isSplit = ['words', 'pair'].includes(capabilities.representation(result));
  return {
    store: (all) => all.map((lanes, index) => lanes.flatMap((lane) => store(operands[index], lane))),
    fetch: (lanes) => (isSplit ? range(lanes.length / 2).map((at) => join(lanes[2 * at], lanes[2 * at + 1])) : lanes),
  };
}

export function chainSubject({ stage, options, plan }: Setting, step: PlanStep): Subject & { isExact: boolean } {
  const { overload, types } = step;
  const source = moduleComputing('chain', types, (b, operands) => b.operate(overload, operands));
  const model = modelOf(plan, step);
  const storage = storageOf(plan.capabilities, overload) as NonNullable<Subject['storage']>;
  const isStorable = (scalar: ScalarKind, lane: Lane): boolean => {
    const kept = plan.capabilities.representation(scalar);
    if (kept === 'float') return Math.abs(Number(lane)) <= 2 ** 24;
    const head = Math.fround(Number(lane));
    return kept !== 'pair' || Object.is(head, lane) || head + Math.fround(Number(lane) - head) === lane;
  };
  return {
    overload,
    types,
    module: legalise({ ...source, stage }, startCompilation(everything, options)),
    storage,
    isExact: !model,
    allow(operands, right) {
      if (!operands.every((lanes, index) => lanes.every((lane) => isStorable(types[index].scalar, lane))))
        return undefined;
      return model && !overload.operation.derivative ? model(operands) : allowances({}, overload, operands, right);
    },
  };
}

/** The share of everyday operands, among those in the domain, on which a result must be right to two decimals. */
function tightness({ overload, types, allow }: Subject): number {
  const next = operandSource(types as NumericType[], ['unit']);
  const promised = range(8)
    .map(() => next().map((lanes, index) => (types[index].scalar === 'double' ? lanes.map(Math.fround) : lanes)))
    .map((operands) => allow(operands, evaluate(overload, operands, types)))
    .filter((allowed) => allowed !== undefined);
  const isTight = ({ right, error }: Allowance): boolean => error <= 0.01 * (Math.max(Math.abs(Number(right)), 1) || 1);
  return promised.length ? promised.filter((allowed) => allowed.every(isTight)).length / promised.length : 1;
}

/** Two steps with the same signature are legalised alike, whatever their machines. */
export function signatureOf({ plan }: Setting, step: PlanStep): string {
  const { key, operands, result } = step.overload;
  const kept = [...operands, result].map((scalar) => plan.capabilities.representation(scalar));
  const { calls } = plan.capabilities.machine.control;
  return [key, ...[...step.types, ...rulesIn(step)].map(({ name }) => name), ...kept, calls].join();
}

/** Gives the first broken promise. */
export function checkChain(setting: Setting, step: PlanStep): string | undefined {
  const subject = chainSubject(setting, step);
  // Working out the promise of an inexact chain costs some hundred times what running it does.
  const count = Math.ceil((subject.isExact ? 128 : 32) / (step.cost > 200 ? 4 : 1));
  const fault = findFault(subject, { count, edges: count });
  const isLoose = !fault && !subject.isExact && tightness(subject) < 0.5;
  const complaint = isLoose ? `the rows of ${step.overload.key} promise too little to check` : fault;
  return complaint && `${complaint}, in this chain:\n${describeChain(step)}`;
}
