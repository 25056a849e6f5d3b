// Where the dialect cannot take an index, the code searches for it instead: the node that uses it runs once, under an
// `if`, in a loop over the elements or else in a row of constant indices. An index out of range reads zero.
// A machine that may have no branches makes the same choice with selects, in `optimize/select-indexed.ts`.

import { Copier } from '../../ir/copy.ts';
import type { Report } from '../../ir/diagnostics.ts';
import { type Module, type Node, rootVariable, walkModule } from '../../ir/module.ts';
import { findRunTimeAccess } from '../../ir/queries.ts';
import { contains, intType, isTexture, memberCount } from '../../ir/types.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { GlslDialect } from '../../targets/glsl.ts';
import { countersOf, indexExpression } from './counters.ts';
import { dialectOf, has } from './dialect.ts';

/** What an `access` with a run-time index needs in its place, if anything. */
type IndexDemand = (access: Node) => 'counter' | 'constant' | undefined;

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

function indexDemand(module: Module, dialect: GlslDialect): IndexDemand {
  const counters = has(dialect, 'anyIndex') ? undefined : countersOf(module);
  return ({ args: [base, index] }) => {
    const isResource = contains(base.type, isTexture) || (base.kind === 'variable' && base.data.block);
    if (isResource) return has(dialect, 'indexedResources') ? undefined : 'constant';
    if (module.stage === 'fragment' && rootVariable(base).storage === 'output') return 'constant';
    // Section 5 of GLSL ES 1.00's Appendix A lets a vertex shader index its uniforms freely.
    const isFree = module.stage === 'vertex' && base.kind === 'variable' && base.data.storage === 'uniform';
    return !counters || isFree || indexExpression(index, counters) ? undefined : 'counter';
  };
}

export function searchIndices(module: Module, compilation: Compilation): Module {
  const searcher = new IndexSearcher(indexDemand(module, dialectOf(compilation)), compilation.report);
  let isNeeded = false;
  walkModule(module, ({ args }) => {
    for (let place = 0; place < args.length; place++) {
      if (args[place].kind === 'access' && searcher.openStep(args[place])) isNeeded = true;
    }
  });
  return isNeeded ? searcher.module(module) : module;
}
