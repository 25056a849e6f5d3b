// An operation that a routine defines has an evaluator which runs that routine for one lane at a time. Calling the
// routine from the module gives the same bits, and a whole batch then runs it at once, many times faster.

import { Copier } from '../ir/copy.ts';
import type { Module, Node } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import { Expander } from '../lower/expand.ts';
import { doubleFunctionRules } from '../lower/rules/double-functions.ts';

const ROWS = new Map(doubleFunctionRules.map((rule) => [rule.operation.overloads.get('double'), rule]));

const rowFor = (node: Node) => (node.kind === 'operation' ? ROWS.get(node.data) : undefined);

class RoutineExpander extends Copier {
  readonly #expander = new Expander(this.b, (routine) => this.finished.push(routine));

  protected override node(node: Node): Node | undefined {
    const rule = rowFor(node);
    return rule ? this.#expander.expand(rule, this.values(node.args)) : super.node(node);
  }
}

export function expandDefiningRoutines(module: Module): Module {
  if (!summaryOf(module).operations.some(rowFor)) return module;
  const expander = new RoutineExpander();
  const copy = expander.module(module);
  return { ...copy, variables: [...copy.variables, ...expander.b.variables] };
}
