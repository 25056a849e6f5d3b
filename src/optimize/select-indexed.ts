// Turns indexing by a run-time value into selects, where a machine cannot do it: a load reads every element and
// chooses one, and a store rewrites every element. An index out of range reads the nearest element and writes none.

import { Copier } from '../ir/copy.ts';
import type { Report } from '../ir/diagnostics.ts';
import { type Module, type Node, walkModule } from '../ir/module.ts';
import { findRunTimeAccess } from '../ir/queries.ts';
import { boolType, memberCount, range } from '../ir/types.ts';
import { choose } from '../transform/replace-lanes.ts';

/** The nodes that the copy may grow by. */
const MOST_NODES = 500_000;

/** Takes an `access` of the original whose index is not a constant. */
type CanIndex = (access: Node) => boolean;

class IndexSelector extends Copier {
  /** Whether an access still has to become selects. */
  readonly #isOpen: (access: Node) => boolean;
  readonly #report: Report;
  /** The constant that stands for each step's index in the case being built. */
  readonly #fixed = new Map<Node, number>();
  #grown = 0;

  constructor(canIndex: CanIndex, report: Report) {
    super();
    this.#isOpen = (access) => !this.#fixed.has(access) && !canIndex(access);
    this.#report = report;
  }

  override value(node: Node): Node {
    const index = this.#fixed.get(node);
    return index === undefined ? super.value(node) : this.b.access(this.value(node.args[0]), index);
  }

  protected override node(node: Node): Node | undefined {
    if (node.kind === 'call' || !findRunTimeAccess(node.args[0], this.#isOpen)) return super.node(node);
    if (node.kind !== 'store') return this.#read(node);
    this.#write(node, node.data, this.b.literal(boolType, true));
    return undefined;
  }

  #cases<Result>(step: Node, build: (index: number) => Result): Result[] {
    const results = range(memberCount(step.args[0].type)).map((index) => {
      const start = this.b.nodeCount;
      const grown = this.#grown;
      this.#fixed.set(step, index);
      const result = build(index);
      this.#grown = grown + this.b.nodeCount - start + 1;
      if (this.#grown <= MOST_NODES) return result;
      const need = `the target cannot index this array, and choosing among its elements passes the limit of ${MOST_NODES} steps`;
      return this.#report.fail(this.b.span, `${need}; use a shorter array, or a constant index`);
    });
    this.#fixed.delete(step);
    return results;
  }

  #read(node: Node): Node {
    const { b } = this;
    const step = findRunTimeAccess(node.args[0], this.#isOpen);
    if (!step) return super.node(node) as Node;
    const index = this.value(step.args[1]);
    const elements = this.#cases(step, () => this.#read(node));
    return elements.reduce((chosen, element, place) => choose(b, b.less(index, place), chosen, element));
  }

  #write(store: Node, lanes: readonly number[] | undefined, meant: Node): void {
    const { b } = this;
    const step = findRunTimeAccess(store.args[0], this.#isOpen);
    if (step) {
      const index = this.value(step.args[1]);
      this.#cases(step, (place) => this.#write(store, lanes, b.and(meant, b.equal(index, place))));
      return;
    }
    const [reference, value] = this.values(store.args);
    const old = b.load(reference);
    b.store(reference, choose(b, meant, value, lanes ? b.swizzle(old, lanes) : old), lanes);
  }
}

/** Gives `module` itself if it has no such indexing. An argument of a call stays as it is. */
export function selectIndexed(module: Module, canIndex: CanIndex, report: Report): Module {
  const cannotIndex = (access: Node): boolean => !canIndex(access);
  let needed = false;
  walkModule(module, (node) => {
    needed ||= findRunTimeAccess(node.args[0], cannotIndex) !== undefined;
  });
  return needed ? new IndexSelector(canIndex, report).module(module) : module;
}
