// Takes a linked module and gives one whose entry calls nothing, has no `return`, `switch` or `continue`, and stores
// each output once, at its end. It is the last layer of one copy that also forwards stores, flattens and unrolls,
// since each of those finds constants that the others need. The module may use no intrinsic that writes memory.

import type { Builder } from '../ir/builder.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Block, Loop, Module, Node, Procedure } from '../ir/module.ts';
import { isHandedBack } from '../ir/queries.ts';
import { summaryOf } from '../ir/summary.ts';
import { boolType, contains, isTexture } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import { removeDeadCode } from '../transform/remove-dead-code.ts';
import type { StoreCell } from './forward-stores.ts';
import { type Allowance, Unroller } from './unroll.ts';

/** The statements and values that one copy may visit. */
const MOST_STEPS = 500_000;

interface Call {
  readonly result: StoreCell;
  /** Set by a `return` inside a real loop, which has to `break` out of it first. */
  readonly returning: StoreCell;
}

class Inliner extends Unroller {
  readonly #module: Module;
  readonly #report: Report;
  readonly #calls: Call[] = [];
  /** The reference that each parameter with a sampler in it stands for. */
  readonly #aliases = new Map<Variable, Node>();
  #steps = 0;

  constructor(b: Builder, module: Module, allowance: Allowance, report: Report) {
    super(b, module, allowance);
    this.#module = module;
    this.#report = report;
  }

  protected override body(entry: Procedure): void {
    const { b } = this;
    const { variables } = this.#module;
    for (const variable of variables) {
      const { storage, initializer } = variable;
      if (storage === 'private' || storage === 'output') this.start(variable, initializer && b.adopt(initializer));
    }
    this.#run(entry);
    b.span = entry.span;
    for (const variable of variables) {
      const cell = variable.storage === 'output' && this.cellOf(variable);
      if (cell) this.flush(cell, b.reference(variable));
    }
  }

  override value(node: Node): Node {
    return (node.kind === 'variable' && this.#aliases.get(node.data)) || super.value(node);
  }

  protected override node(node: Node): Node | undefined {
    if (!this.alive) return undefined;
    if (++this.#steps > MOST_STEPS || this.b.nodeCount > MOST_STEPS) {
      const need = `inlining and unrolling make this shader longer than the limit of ${MOST_STEPS} steps`;
      this.#report.fail(node.span, `${need}; call large functions from fewer places, or loop less`);
    }
    if (node.kind === 'call') return this.#call(node.data, node.args);
    if (node.kind !== 'return') return super.node(node);
    if (node.args.length) this.write(this.#current.result, this.value(node.args[0]));
    this.#return();
    return undefined;
  }

  get #current(): Call {
    return this.#calls.at(-1) as Call;
  }

  #call(callee: Procedure, args: readonly Node[]): Node | undefined {
    const { parameters } = callee;
    parameters.forEach((parameter, index) => {
      const { type, direction } = parameter;
      if (contains(type, isTexture)) this.#aliases.set(parameter, this.value(args[index]));
      else if (direction === 'out') this.start(parameter);
      else this.start(parameter, direction === 'inout' ? this.load(args[index]) : this.value(args[index]));
    });
    const result = this.#run(callee);
    if (!this.alive) return undefined;
    parameters.forEach((parameter, index) => {
      if (isHandedBack(parameter)) this.store(args[index], this.loadVariable(parameter));
    });
    return callee.result.kind === 'void' ? undefined : this.read(result);
  }

  #run({ name, result, body }: Procedure): StoreCell {
    const call = { result: this.cell(name, result), returning: this.cell('returning', boolType) };
    this.#calls.push(call);
    this.catching('return', () => this.nodes(body));
    this.#calls.pop();
    return call.result;
  }

  #return(): void {
    if (this.regions[this.targetOf('return')].leave) this.write(this.#current.returning, this.b.literal(boolType, 1));
    this.jump('return');
  }

  protected override keepLoop(loop: Loop): Block {
    const { result, returning } = this.#current;
    const returns = this.summaries.of(loop).return;
    const body = super.keepLoop(loop, returns ? [result, returning] : []);
    if (returns) this.branch(this.read(returning), true, [() => this.#return()]);
    return body;
  }
}

export interface Inlined {
  readonly module: Module;
  /** By id, the turns of the loops that are known to end within those that the machine counts. */
  readonly brief: ReadonlyMap<number, number>;
}

/** `b` is a new Builder, which decides how much is simplified on the way. */
export function inline(module: Module, b: Builder, allowance: Allowance, report: Report): Inlined {
  const inliner = new Inliner(b, module, allowance, report);
  const variables = module.variables.filter(({ storage }) => storage !== 'private');
  const inlined = { ...inliner.module(module), variables };
  const loops = inliner.brief.size ? summaryOf(inlined).loops.filter(({ data }) => inliner.brief.has(data.body)) : [];
  return {
    module: removeDeadCode(inlined),
    brief: new Map(loops.map(({ id, data }) => [id, inliner.brief.get(data.body) as number])),
  };
}
