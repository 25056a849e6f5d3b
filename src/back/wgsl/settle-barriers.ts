// WGSL accepts a barrier only where its own analysis proves that every invocation arrives, and that analysis trusts
// nothing read from a global variable, shared memory or a writable buffer. This pass finds each branch that a barrier
// depends on. If all invocations take it alike but WGSL cannot tell, its condition goes through `workgroupUniformLoad`.
// converge-at-barriers has mended those at which they may really part, so one that is left is an error.

import { Copier } from '../../ir/copy.ts';
import type { Report } from '../../ir/diagnostics.ts';
import { type Block, blocksOf, isJump, type Module, type Node, type Procedure, shapeOf } from '../../ir/module.ts';
import { isHandedBack } from '../../ir/queries.ts';
import { uintType } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { isOwnedByCall } from '../../ir/variable.ts';
import { workgroupUniformLoad } from '../../ir/wgsl-intrinsics.ts';
import { DIVERGENT_BARRIER, hasBarriers } from '../../lower/barriers/converge-at-barriers.ts';
import { Divergence, isWorkgroupInput } from '../../lower/barriers/divergence.ts';
import { Fact } from '../../lower/barriers/fact.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import { Edit } from '../../transform/edit.ts';

/** Whether a place is reached: that depends on earlier places, and on the branch that leads here. */
class Flow extends Fact {
  readonly earlier: Flow[] = [];

  follow(flow: Flow): this {
    this.earlier.push(flow);
    this.dependOn(flow);
    return this;
  }
}

interface Exit {
  kind: Node['kind'];
  flow: Flow;
}

/** WGSL's view of the code, in which a fact varies unless it is proved not to. */
class Uniformity {
  /** The places of the barriers, and of the calls that lead to one. */
  readonly barriers: Flow[] = [];
  /** By the place that it leads to, which does not yet depend on its condition. */
  readonly branches = new Map<Flow, { node: Node; condition: Fact }>();
  readonly #facts = new Map<Node | Variable | Procedure, Fact>();
  readonly #starts = new Map<Procedure, Flow>();
  readonly #waiting = new Set<Procedure>();
  readonly #homes = new Map<Variable, Block>();
  readonly #module: Module;
  #procedure: Procedure;

  constructor(module: Module) {
    this.#module = module;
    this.#procedure = module.entries[0];
    for (const procedure of module.procedures) {
      const start = new Flow();
      this.#procedure = procedure;
      this.#starts.set(procedure, start);
      this.#block(procedure.body, start, []);
    }
  }

  /** A procedure's fact covers all that it reads besides its arguments. */
  #fact(subject: Node | Variable | Procedure): Fact {
    const fact = this.#facts.get(subject) ?? new Fact();
    this.#facts.set(subject, fact);
    return fact;
  }

  #read(node: Node): Fact {
    if (node.kind === 'access') return new Fact(...node.args.map((part) => this.#read(part)));
    if (node.kind !== 'variable') return this.#fact(node);
    const { storage, qualifiers } = node.data;
    if (isOwnedByCall(node.data)) return this.#fact(node.data);
    const fact = new Fact(this.#fact(node.data));
    // Only the entry point has the built-ins as parameters. Other procedures read copies.
    const isParameter = isWorkgroupInput(node.data) && this.#module.entries.includes(this.#procedure);
    const isReadOnly = storage === 'uniform' || storage === 'override' || qualifiers.memory?.includes('readonly');
    if (!isParameter && !isReadOnly) fact.vary();
    this.#fact(this.#procedure).dependOn(fact);
    return fact;
  }

  /** All invocations see the same memory, whoever wrote it, so only their own variables take on what is written. */
  #write(reference: Node, sources: Fact[]): void {
    if (reference.kind === 'access') this.#write(reference.args[0], [...sources, this.#read(reference.args[1])]);
    else if (reference.kind === 'variable' && !['shared', 'buffer'].includes(reference.data.storage)) {
      this.#fact(reference.data).dependOn(...sources);
    }
  }

  #block(block: Block, start: Flow, exits: Exit[]): void {
    let flow = start;
    for (const node of block) {
      const args = node.args.map((argument) => this.#read(argument));
      const [target] = node.args;
      if (isJump(node)) exits.push({ kind: node.kind, flow });
      else if (blocksOf(node).length) flow = this.#statement(node, args, flow, exits);
      else if (node.kind === 'declare') {
        this.#homes.set(node.data, block);
        this.#fact(node.data).dependOn(...args);
      } else if (node.kind === 'store') {
        // Nothing after this sees the old value, so a counter that is used again starts afresh.
        const replaces = target.kind === 'variable' && !node.data && this.#homes.get(target.data) === block;
        if (replaces) this.#facts.delete(target.data);
        this.#write(target, [args[1], flow]);
      } else {
        this.#fact(node).dependOn(...args);
        if (node.kind === 'call') this.#call(node.data, node, args, flow);
        else if (node.kind === 'intrinsic' && node.data.waits) this.#wait(flow);
        else if (node.kind === 'intrinsic' || node.kind === 'texture') {
          this.#fact(this.#procedure).dependOn(this.#fact(node).vary());
        }
      }
    }
  }

  #statement(node: Node, args: Fact[], flow: Flow, exits: Exit[]): Flow {
    const inside = new Flow().follow(flow);
    if (args.length) this.branches.set(inside, { node, condition: args[0] });
    const taken: Exit[] = [];
    for (const block of blocksOf(node)) this.#block(block, inside, taken);
    const after = new Flow().follow(flow);
    for (const exit of taken) {
      const stays = node.kind === 'loop' ? exit.kind !== 'return' : node.kind === 'switch' && exit.kind === 'break';
      if (node.kind === 'loop') inside.follow(exit.flow);
      if (stays) continue;
      after.follow(exit.flow);
      exits.push(exit);
    }
    return after;
  }

  #call(callee: Procedure, node: Node, args: Fact[], flow: Flow): void {
    this.#fact(node).dependOn(this.#fact(callee));
    this.#fact(this.#procedure).dependOn(this.#fact(callee));
    this.#starts.get(callee)?.dependOn(flow);
    callee.parameters.forEach((parameter, index) => {
      this.#fact(parameter).dependOn(args[index]);
      if (isHandedBack(parameter)) this.#write(node.args[index], [this.#fact(node), flow]);
    });
    if (this.#waiting.has(callee)) this.#wait(flow);
  }

  #wait(flow: Flow): void {
    this.barriers.push(flow);
    this.#waiting.add(this.#procedure);
  }
}

function unprovenBranches(module: Module, report: Report): Set<Node> {
  const uniformity = new Uniformity(module);
  const flows = new Set(uniformity.barriers);
  for (const { earlier } of flows) for (const flow of earlier) flows.add(flow);
  // A branch on the way to a barrier ends up proved one way or the other, so it spoils nothing that is computed under it.
  for (const [flow, { condition }] of uniformity.branches) if (!flows.has(flow)) flow.dependOn(condition);
  const branches = new Set<Node>();
  for (const [flow, { node, condition }] of uniformity.branches)
    if (flows.has(flow) && condition.varies) branches.add(node);
  if (!branches.size) return branches;
  const divergence = new Divergence(module);
  for (const branch of branches) if (divergence.varies(branch)) report.fail(branch.span, DIVERGENT_BARRIER);
  return branches;
}

class Broadcaster extends Copier {
  readonly #branches: ReadonlySet<Node>;
  readonly #invocation: Variable;
  readonly #slot: Variable;

  constructor(branches: ReadonlySet<Node>, invocation: Variable, slot: Variable) {
    super();
    this.#branches = branches;
    this.#invocation = invocation;
    this.#slot = slot;
  }

  protected override node(node: Node): Node | undefined {
    if (!this.#branches.has(node)) return super.node(node);
    const { b } = this;
    const condition = this.value(node.args[0]);
    const slot = b.reference(this.#slot);
    b.if(b.equal(b.load(b.reference(this.#invocation)), 0), () => b.store(slot, b.convert('uint', condition)));
    const agreed = b.convert(shapeOf(condition).scalar, b.intrinsic(workgroupUniformLoad, uintType, [slot]));
    if (node.kind === 'if') b.branch(agreed, this.block(node.data.accept), this.block(node.data.reject));
    if (node.kind !== 'switch') return undefined;
    b.switch(
      agreed,
      node.data.map((branch) => ({ ...branch, body: this.block(branch.body) })),
    );
    return undefined;
  }
}

export function settleBarriers(module: Module, { report }: Compilation): Module {
  if (!hasBarriers(module)) return module;
  const branches = unprovenBranches(module, report);
  if (!branches.size) return module;
  const edit = new Edit(module);
  const invocation = edit.builtIn('localInvocationIndex', uintType, 'input');
  const slot = edit.ensure({ name: 'agreed condition', type: uintType, storage: 'shared', synthetic: true });
  return new Broadcaster(branches, invocation, slot).module(edit.finish());
}
