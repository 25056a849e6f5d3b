// What a pass must know of a statement before it copies it. Each statement and procedure is looked at once.

import { type Block, blocksOf, type Node, type Procedure } from '../ir/module.ts';
import { isIndexedAtRunTime, writtenBy } from '../ir/queries.ts';
import type { Variable } from '../ir/variable.ts';

export interface Summary {
  /** The operations that run if every branch is taken. Infinity if it loops, calls, or has an effect of its own. */
  weight: number;
  /** Whether it indexes by a run-time value, or calls something that might. */
  indexes: boolean;
  /** Whether it can jump out of itself in each way. */
  break: boolean;
  continue: boolean;
  return: boolean;
}

const UNBOUNDED: readonly Node['kind'][] = ['loop', 'call', 'intrinsic'];

export class Summaries {
  readonly #statements = new Map<Node, Summary>();
  readonly #globalsWritten = new Map<Procedure, Variable[]>();

  /** Callees must come before their callers. */
  constructor(procedures: readonly Procedure[]) {
    for (const procedure of procedures) {
      const globals = [...this.written(procedure.body)].filter(({ storage }) => storage !== 'parameter');
      this.#globalsWritten.set(procedure, globals);
    }
  }

  /** Takes an `if`, a `loop` or a `switch`. */
  of(statement: Node): Summary {
    let summary = this.#statements.get(statement);
    if (!summary) {
      summary = this.ofBlock(blocksOf(statement).flat());
      summary.break &&= statement.kind === 'if';
      summary.continue &&= statement.kind !== 'loop';
      this.#statements.set(statement, summary);
    }
    return summary;
  }

  ofBlock(block: Block): Summary {
    const summary: Summary = { weight: 0, indexes: false, break: false, continue: false, return: false };
    for (const node of block) {
      const { kind } = node;
      if (kind === 'operation' || kind === 'texture') summary.weight++;
      else if (kind === 'break' || kind === 'continue' || kind === 'return') summary[kind] = true;
      else if (UNBOUNDED.includes(kind)) summary.weight = Infinity;
      summary.indexes ||= kind === 'call' || node.args.some(isIndexedAtRunTime);
      if (blocksOf(node).length === 0) continue;
      const inner = this.of(node);
      summary.weight += inner.weight;
      summary.indexes ||= inner.indexes;
      summary.break ||= inner.break;
      summary.continue ||= inner.continue;
      summary.return ||= inner.return;
    }
    return summary;
  }

  /** The variables, declared outside the block, that it or anything it calls may write. */
  written(block: Block, found = new Set<Variable>()): Set<Variable> {
    for (const node of block) {
      for (const inner of blocksOf(node)) this.written(inner, found);
      if (node.kind === 'call') for (const variable of this.#globalsWritten.get(node.data) ?? []) found.add(variable);
      for (const variable of writtenBy(node)) found.add(variable);
    }
    for (const node of block) if (node.kind === 'declare') found.delete(node.data);
    return found;
  }
}
