// Where the dialect cannot take an index, the code searches for it instead: the node that uses it runs once, under an
// `if`, in a loop over the elements or else in a row of constant indices. An index out of range reads zero.
// A machine that may have no branches makes the same choice with selects, in `optimize/select-indexed.ts`.

import { Copier } from '../../ir/copy.ts';
import type { Report } from '../../ir/diagnostics.ts';
import { type Module, type Node, walkModule } from '../../ir/module.ts';
import { findRunTimeAccess } from '../../ir/queries.ts';
import { intType, memberCount } from '../../ir/types.ts';

/** What an `access` with a run-time index needs in its place, if anything. */
export type IndexDemand = (access: Node) => 'counter' | 'constant' | undefined;

/** Arrays of arrays of samplers multiply the copies. */
const MOST_COPIES = 20000;

class IndexSearcher extends Copier {
  readonly #demand: IndexDemand;
  readonly #report: Report;
  /** The index that stands for each access's own, in the copy being made. */
  readonly #chosen = new Map<Node, Node>();
  #copies = 0;

  constructor(demand: IndexDemand, report: Report) {
    super();
    this.#demand = demand;
    this.#report = report;
  }

  readonly #isOpen = (access: Node): boolean => !this.#chosen.has(access) && this.#demand(access) !== undefined;

  /** The step of a reference that still has to be searched for. */
  openStep(reference: Node): Node | undefined {
    return findRunTimeAccess(reference, this.#isOpen);
  }

  override value(node: Node): Node {
    const index = this.#chosen.get(node);
    return index ? this.b.access(this.value(node.args[0]), index) : super.value(node);
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const open = node.args.map((argument) => this.openStep(argument)).find(Boolean);
    if (!open) return super.node(node);
    const result = node.type.kind === 'void' ? undefined : b.temporary('chosen', node.type);
    const wanted = b.convert('int', this.value(open.args[1]));
    const attempt = (index: Node): void => {
      if (++this.#copies > MOST_COPIES) {
        this.#report.fail(
          b.span,
          `the target cannot take these indices, and trying each value passes the limit of ${MOST_COPIES} copies; use constant indices`,
        );
      }
      this.#chosen.set(open, index);
      b.if(b.equal(wanted, index), () => {
        const value = this.node(node);
        if (result) b.store(result, value as Node);
      });
      this.#chosen.delete(open);
    };
    const count = memberCount(open.args[0].type);
    if (this.#demand(open) === 'counter') b.repeat(count, attempt);
    else for (let index = 0; index < count; index++) attempt(b.literal(intType, index));
    return result && b.load(result);
  }
}

/** Gives `module` itself if it has no such index. */
export function searchIndices(module: Module, demand: IndexDemand, report: Report): Module {
  const searcher = new IndexSearcher(demand, report);
  let isNeeded = false;
  walkModule(module, ({ args }) => {
    for (const argument of args) isNeeded ||= searcher.openStep(argument) !== undefined;
  });
  return isNeeded ? searcher.module(module) : module;
}
