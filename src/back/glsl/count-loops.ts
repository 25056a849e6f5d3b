// Gives every loop the one form that GLSL ES 1.00 guarantees: `for (T i = constant; i < constant; i += constant)`, with
// a counter that the body does not write. A loop of another form counts up to the most turns that it can take.
// If those are known only at run time, it gets a cap and a warning.
// The module must have no `switch`, since a step with its `break` is copied to each `continue`.

import { Copier } from '../../ir/copy.ts';
import { nowhere } from '../../ir/diagnostics.ts';
import { type Block, blocksOf, type Loop, type Module, type Node, type NodeOf } from '../../ir/module.ts';
import { summaryOf } from '../../ir/summary.ts';
import { intType, type NumericType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { machineFor } from '../../pipeline/compilation.ts';
import { removeDeadCode } from '../../transform/remove-dead-code.ts';
import { countTurns } from '../source/count-turns.ts';
import { type Counter, findCounter } from './counters.ts';

const DEFAULT_LOOP_LIMIT = 1024;

class LoopCounter extends Copier {
  readonly #compilation: Compilation;
  readonly #counters = new Map<Node, Counter | undefined>();
  /** For the loops whose counter has no bound. */
  readonly #turns: ReadonlyMap<Node, number>;
  /**
   * The new counter that holds each source variable's value. The source's own increment stays, for code after the
   * loop that reads the variable; without such code it is dead.
   */
  readonly #standIns = new Map<Variable, Node>();
  readonly #open: { loop: Loop; counter: Counter | undefined }[] = [];

  constructor(module: Module, compilation: Compilation) {
    super();
    this.#compilation = compilation;
    for (const { body } of module.procedures) this.#findCounters(body);
    const unbounded = [...this.#counters].flatMap(([loop, counter]) => (counter?.bound ? [] : [loop]));
    this.#turns = countTurns(module, new Set(unbounded));
  }

  #findCounters(block: Block): void {
    block.forEach((node, position) => {
      if (node.kind === 'loop') this.#counters.set(node, findCounter(block, position));
      for (const inner of blocksOf(node)) this.#findCounters(inner);
    });
  }

  protected override node(node: Node): Node | undefined {
    const { b } = this;
    const { loop, counter } = this.#open.at(-1) ?? {};
    const [source] = node.args;
    const standIn = node.kind === 'load' && source.kind === 'variable' && this.#standIns.get(source.data);
    if (standIn) return b.load(standIn);
    if (node === counter?.exit) return undefined;
    if (node === counter?.increment) this.#standIns.delete(counter.variable);
    if (node.kind === 'continue') this.#step(loop as Loop, counter);
    if (node.kind !== 'loop') return super.node(node);
    this.#loop(node, this.#counters.get(node));
    return undefined;
  }

  #step({ data }: Loop, counter: Counter | undefined): void {
    const standIn = counter && this.#standIns.get(counter.variable);
    this.nodes(data.step);
    if (standIn) this.#standIns.set(counter.variable, standIn);
  }

  #loop(loop: Loop, found: Counter | undefined): void {
    const { b } = this;
    const counter = found?.bound || found?.variable.type === intType ? found : undefined;
    const { start = 0, stride = 1, variable } = counter ?? {};
    const type = (variable?.type ?? intType) as NumericType;
    const own: Variable = { name: 'turn', type, storage: 'local', qualifiers: {}, span: loop.span, synthetic: true };
    const reference = b.declare(
      variable ? { ...variable, storage: 'local', direction: undefined } : own,
      b.literal(type, start),
    );
    const body = b.block(() => {
      const now = b.load(reference);
      const test = counter?.bound
        ? this.#bound(counter.bound as NodeOf<'operation'>, now)
        : this.#cap(loop, now, start, stride);
      b.if(b.not(test), () => b.jump('break'));
      if (variable) this.#standIns.set(variable, reference);
      this.#open.push({ loop, counter });
      this.nodes(loop.data.body);
      this.#step(loop, counter);
      this.#open.pop();
      if (variable) this.#standIns.delete(variable);
    });
    this.locate(loop);
    const advance = (now: Node): Node => (stride > 0 ? b.add(now, stride) : b.subtract(now, -stride));
    b.loop(
      body,
      b.block(() => b.store(reference, advance(b.load(reference)))),
    );
  }

  #bound({ data, args }: NodeOf<'operation'>, now: Node): Node {
    const sides = args.map((side) => (side.kind === 'constant' ? this.value(side) : now));
    return this.b.operate(data, data.operation.commutative && sides[1] === now ? sides.reverse() : sides);
  }

  #cap(loop: Loop, now: Node, start: number, stride: number): Node {
    const { options, report, profile } = this.#compilation;
    const turns = this.#turns.get(loop) ?? options.loopLimit ?? DEFAULT_LOOP_LIMIT;
    if (!this.#turns.has(loop)) {
      const cause = `${profile.name} needs a constant bound for every loop, so this one stops after ${turns} turns`;
      report.warn(loop.span, `${cause}; count up to a constant, or set the \`loopLimit\` option`);
    }
    const end = Math.max(-0x7fffffff, Math.min(start + stride * turns, 0x7fffffff));
    return stride > 0 ? this.b.less(now, end) : this.b.less(end, now);
  }
}

export function countLoops(module: Module, compilation: Compilation): Module {
  if (machineFor(module, compilation).control.loops !== 'counted') return module;
  const { loopLimit = DEFAULT_LOOP_LIMIT } = compilation.options;
  if (!Number.isInteger(loopLimit) || loopLimit < 1) {
    compilation.report.fail(nowhere, `\`loopLimit\` cannot be ${loopLimit}; give a whole number, 1 or more`);
  }
  if (summaryOf(module).loops.length === 0) return module;
  return removeDeadCode(new LoopCounter(module, compilation).module(module));
}
