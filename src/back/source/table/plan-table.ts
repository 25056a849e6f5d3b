// Decides whether a module gets tables, which routines they call, and which loops stay inline. It goes by sizes and
// signatures, so a new routine needs no entry here. Sizes are in nodes, with every call inlined.

import { type Block, type Module, type Node, type Procedure, rootVariable, walk } from '../../../ir/module.ts';
import { sumCalls } from '../../../ir/queries.ts';
import { summaryOf } from '../../../ir/summary.ts';
import { isScalarOrVector, type Type } from '../../../ir/types.ts';
import { isOwnedByCall } from '../../../ir/variable.ts';
import { countTurns } from '../count-turns.ts';
import { findCollective, findHolders, type Holders } from './find-nodes.ts';

/** A routine of this size is worth a table by itself. A shorter one only joins a table that is there. */
const LONG = 100;
/** A procedure that consists mostly of callees of this size, as `mod` and `cos` do, is taken apart to share them. */
const KERNEL = 220;
/** Drivers compile this many nodes of inlined routines in about a second. docs/precision.md has the measurement. */
export const INLINE_BUDGET = 5000;
/** A loop that is sure to end within this many turns is not hot. */
const FEW_TURNS = 32;

export interface TablePlan {
  /** Pure functions of at most three registers. A call of one is one instruction. */
  readonly routines: ReadonlySet<Procedure>;
  /** The procedures that are long routines or lead to one. */
  readonly heavy: ReadonlySet<Procedure>;
  /** The loops that keep their calls. */
  readonly hot: ReadonlySet<Node>;
  readonly collective: Holders;
}

export const fitsRegister = (type: Type): boolean => isScalarOrVector(type) && type.rows <= 2;

/** A routine runs out of order with the code around it, so it may read no global that the code can write. */
function isImpure(node: Node, found: Holders): boolean {
  if (node.kind === 'call') return found.has(node.data);
  if (node.kind !== 'load' && node.kind !== 'store') return node.kind === 'intrinsic' || node.kind === 'discard';
  const variable = rootVariable(node.args[0]);
  const isFixed = variable.storage === 'uniform' || variable.initializer !== undefined;
  return !isOwnedByCall(variable) && (node.kind === 'store' || !isFixed);
}

/** Undefined if the module is better left as it is. */
export function planTable(module: Module, isForced: boolean): TablePlan | undefined {
  const { inlinedSizes, calls } = summaryOf(module);
  const sizeOf = (procedure: Procedure): number => inlinedSizes.get(procedure) as number;
  const collective = findCollective(module);
  const impure = findHolders(module, isImpure);

  // How often the user's own code calls each procedure.
  const sites = new Map<Procedure, number>();
  const loops: Node[] = [];
  for (const { synthetic, body } of module.procedures) {
    walk(synthetic ? [] : body, (node) => {
      if (node.kind === 'call') sites.set(node.data, (sites.get(node.data) ?? 0) + 1);
      if (node.kind === 'loop') loops.push(node);
    });
  }

  const routines = new Set<Procedure>();
  const inKernels = new Map<Procedure, number>();
  /** How much of each procedure is long routines. */
  const weights = new Map<Procedure, number>();
  const weigh = (block: Block): number => sumCalls(block, (callee) => weights.get(callee));
  for (const procedure of module.procedures) {
    const { synthetic, parameters, result, body } = procedure;
    const size = sizeOf(procedure);
    const ownSites = sites.get(procedure) ?? 0;
    const isLong = synthetic && (size >= LONG || size * ownSites > (isForced ? 0 : INLINE_BUDGET));
    const inside = sumCalls(body, (callee) => (sizeOf(callee) >= KERNEL ? sizeOf(callee) : inKernels.get(callee)));
    inKernels.set(procedure, inside);
    const isInstruction =
      (isLong || (synthetic && ownSites > 0)) &&
      inside * 2 < size &&
      !impure.has(procedure) &&
      !collective.has(procedure) &&
      parameters.length <= 3 &&
      parameters.every(({ type, direction }) => direction === 'in' && fitsRegister(type)) &&
      fitsRegister(result);
    if (isInstruction) routines.add(procedure);
    weights.set(procedure, isLong ? size : isInstruction ? 0 : weigh(body));
  }

  const hot = new Set<Node>();
  if (!isForced) {
    if (module.entries.every(({ body }) => weigh(body) <= INLINE_BUDGET)) return undefined;
    const short = loops.filter((loop) => weigh([loop]) > 0 && weigh([loop]) <= INLINE_BUDGET);
    const brief = countTurns(module, new Set(short), FEW_TURNS);
    let room = INLINE_BUDGET;
    for (const loop of short.sort((first, second) => weigh([first]) - weigh([second]))) {
      if (brief.has(loop) || weigh([loop]) > room) continue;
      room -= weigh([loop]);
      hot.add(loop);
    }
  }
  const heavy = new Set(calls.map(({ data }) => data).filter((callee) => weights.get(callee)));
  return { routines, heavy, hot, collective };
}
