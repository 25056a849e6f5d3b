// Finds where the invocations of a workgroup may part on their way to a barrier.
//
// A value varies if it may differ between the invocations that compute it together. Those that have jumped out of a
// variable's scope never read it again, so the counter of a loop after `if (id >= n) return;` does not vary. Memory that
// all invocations share gives each the same value, unless the shader has a data race.

import { type Block, blocksOf, isJump, type Module, type Node, type NodeOf, type Procedure } from '../../ir/module.ts';
import { isHandedBack } from '../../ir/queries.ts';
import { isOwnedByCall, type Variable } from '../../ir/variable.ts';
import { Fact } from './fact.ts';
import { lastUses } from './last-uses.ts';

export const isWorkgroupInput = ({ builtIn }: Variable): boolean =>
  builtIn === 'workgroupId' || builtIn === 'workgroupCount';

/** A stretch of code at whose end the invocations that parted in it meet again. */
interface Region {
  /** Absent for the body of a procedure. */
  readonly statement?: Node;
  /** The jump that goes to its end. */
  readonly endedBy?: Node['kind'];
  /** Whether some have parted from the others by the place that the analysis has reached. */
  parted: Fact;
  /** For the body of a loop: whether they part anywhere in it. */
  readonly everParted?: Fact;
}

/** A jump or a branch, with the statements around it, outermost first. */
interface Fork {
  readonly node: Node;
  readonly around: readonly Node[];
  readonly skipsBarrier: () => boolean;
}

export class Divergence {
  /** The barriers, and the calls, statements and procedures that lead to one. */
  readonly waiting = new Set<Node | Procedure>();
  /** The jumps and branches at which some invocations may skip a barrier that others reach. */
  readonly forks: Node[] = [];
  /** Those, and the statements that hold one. */
  readonly parting = new Set<Node>();
  /** The loop or the switch of each `break` and `continue`. */
  readonly targets = new Map<Node, Node>();
  readonly #candidates: Fork[] = [];
  readonly #facts = new Map<Node | Variable | Procedure, Fact>();
  /** Whether only some invocations make a call of the procedure. */
  readonly #starts = new Map<Procedure, Fact>();
  /** Whether its result varies in any call. */
  readonly #results = new Map<Procedure, Fact>();
  /** How many regions are open where a local is declared. */
  readonly #depths = new Map<Variable, number>();
  /** The last statement that uses each local, in the block that declares it. */
  readonly #lastUsers = new Map<Variable, Node>();
  readonly #lastBarriers = new Map<Procedure, number>();
  readonly #module: Module;
  #regions: Region[] = [];
  #procedure: Procedure;
  #barriers = 0;

  constructor(module: Module) {
    this.#module = module;
    this.#procedure = module.entries[0];
    for (const procedure of module.procedures) {
      this.#procedure = procedure;
      this.#starts.set(procedure, new Fact());
      this.#results.set(procedure, new Fact());
      this.#regions = [{ endedBy: 'return', parted: new Fact() }];
      for (const parameter of procedure.parameters) this.#depths.set(parameter, 1);
      this.#block(procedure.body);
      this.#lastBarriers.set(procedure, this.#barriers);
    }
    for (const { node, around, skipsBarrier } of this.#candidates) {
      if (!this.varies(node) || !skipsBarrier()) continue;
      this.forks.push(node);
      for (const statement of [...around, node]) this.parting.add(statement);
    }
  }

  /** For an `if` or a `switch`, whether its condition does. For a jump, whether only some invocations may take it. */
  varies(node: Node): boolean {
    return this.#fact(node).varies;
  }

  /** A procedure's fact covers all that it reads besides its arguments. */
  #fact(subject: Node | Variable | Procedure): Fact {
    const fact = this.#facts.get(subject) ?? new Fact();
    this.#facts.set(subject, fact);
    return fact;
  }

  #partedSince(depth: number): Fact[] {
    return this.#regions.slice(depth).map(({ parted }) => parted);
  }

  #partedAnywhere(): Fact[] {
    return [this.#starts.get(this.#procedure) as Fact, ...this.#partedSince(0)];
  }

  #read(node: Node): Fact {
    if (node.kind === 'access') return new Fact(...node.args.map((part) => this.#read(part)));
    if (node.kind !== 'variable') return this.#fact(node);
    const fact = this.#fact(node.data);
    if (node.data.storage === 'input' && !isWorkgroupInput(node.data)) fact.vary();
    if (!isOwnedByCall(node.data)) this.#fact(this.#procedure).dependOn(fact);
    return fact;
  }

  #write(reference: Node, value: Fact): void {
    if (reference.kind === 'access') this.#write(reference.args[0], new Fact(value, this.#read(reference.args[1])));
    if (reference.kind !== 'variable' || ['shared', 'buffer'].includes(reference.data.storage)) return;
    const depth = this.#depths.get(reference.data);
    // Those that break out of the last loop that uses a local never read it again.
    const endsInLoop =
      depth &&
      this.#regions[depth]?.statement?.kind === 'loop' &&
      this.#regions[depth].statement === this.#lastUsers.get(reference.data);
    const parted = depth ? this.#partedSince(depth + Number(endsInLoop)) : this.#partedAnywhere();
    this.#fact(reference.data).dependOn(value, ...parted);
  }

  #block(block: Block): void {
    const declared = new Set<Variable>();
    const uses = block.some(({ kind }) => kind === 'loop') ? lastUses(block) : undefined;
    for (const node of block) {
      const args = node.args.map((argument) => this.#read(argument));
      if (isJump(node)) this.#jump(node, args);
      else if (node.kind === 'call') this.#call(node, args);
      else if (node.kind === 'declare') {
        declared.add(node.data);
        this.#lastUsers.set(node.data, block[uses?.get(node.data) ?? -1]);
        this.#depths.set(node.data, this.#regions.length);
        this.#fact(node.data).dependOn(...args);
      } else if (node.kind === 'store') {
        const [target] = node.args;
        // Nothing after this sees the old value, so a counter that is used again starts afresh.
        if (target.kind === 'variable' && !node.data && declared.has(target.data)) this.#facts.delete(target.data);
        this.#write(target, args[1]);
      } else {
        if (!this.#isFixedLane(node)) this.#fact(node).dependOn(...args);
        if (node.kind === 'intrinsic') this.#intrinsic(node);
        else this.#statement(node);
      }
    }
  }

  /** Such as `gl_GlobalInvocationID.y`, where the workgroup is one invocation high. */
  #isFixedLane(node: Node): boolean {
    const source = node.kind === 'swizzle' && node.args[0].kind === 'load' ? node.args[0].args[0] : undefined;
    const builtIn = source?.kind === 'variable' && source.data.builtIn;
    if (builtIn !== 'localInvocationId' && builtIn !== 'globalInvocationId') return false;
    const { settings, variables } = this.#module;
    if (variables.some(({ storage }) => storage === 'override')) return false;
    return (node.data as number[]).every((lane) => settings.workgroupSize?.[lane] === 1);
  }

  #within(region: Region, visit: () => void): void {
    this.#regions.push(region);
    visit();
    this.#regions.pop();
  }

  #statement(statement: Node): void {
    if (statement.kind === 'loop') {
      this.#within({ statement, endedBy: 'break', parted: new Fact() }, () => {
        const body: Region = { statement, endedBy: 'continue', parted: new Fact(), everParted: new Fact() };
        this.#within(body, () => this.#block(statement.data.body));
        this.#block(statement.data.step);
      });
    } else if (statement.kind === 'if' || statement.kind === 'switch') {
      this.#addCandidate(statement, () => this.waiting.has(statement));
      const endedBy = statement.kind === 'switch' ? 'break' : undefined;
      this.#within({ statement, endedBy, parted: new Fact(this.#fact(statement)) }, () => {
        for (const block of blocksOf(statement)) this.#block(block);
      });
    }
  }

  #jump(node: Node, args: Fact[]): void {
    const depth = this.#regions.findLastIndex(({ endedBy }) => endedBy === node.kind);
    const region = this.#regions[depth];
    const left = this.#regions.slice(depth + 1);
    const fact = this.#fact(node);
    fact.dependOn(...this.#partedSince(depth + 1));
    const { statement } = region;
    if (statement) {
      this.targets.set(node, statement);
      this.#addCandidate(node, () => this.waiting.has(statement));
      // A `continue` parts them only for the rest of one turn.
      if (region.everParted) region.parted = new Fact(region.parted);
      region.parted.dependOn(fact);
      region.everParted?.dependOn(fact);
      return;
    }
    // WGSL does not count on their meeting again after a `continue`, so its later turns would spoil this `return`.
    fact.dependOn(...left.flatMap(({ everParted }) => everParted ?? []));
    const procedure = this.#procedure;
    this.#results.get(procedure)?.dependOn(fact, ...args);
    if (!this.#module.entries.includes(procedure)) region.parted.dependOn(fact);
    const passed = this.#barriers;
    const repeatsBarrier = ({ statement }: Region): boolean =>
      statement?.kind === 'loop' && this.waiting.has(statement);
    this.#addCandidate(node, () => passed !== this.#lastBarriers.get(procedure) || left.some(repeatsBarrier));
  }

  #addCandidate(node: Node, skipsBarrier: () => boolean): void {
    this.#candidates.push({ node, around: this.#regions.flatMap(({ statement }) => statement ?? []), skipsBarrier });
  }

  #intrinsic(node: NodeOf<'intrinsic'>): void {
    if (node.data.waits) this.#wait(node);
    else if (node.data.update) this.#fact(this.#procedure).dependOn(this.#fact(node).vary());
  }

  #call(node: NodeOf<'call'>, args: Fact[]): void {
    const callee = node.data;
    // What goes in clears a function of uniform arguments. What comes out clears a sum over the workgroup.
    const inputs = new Fact(this.#fact(callee), ...args);
    this.#fact(node).dependOn(Fact.both(inputs, this.#results.get(callee) as Fact));
    this.#fact(this.#procedure).dependOn(this.#fact(callee));
    this.#starts.get(callee)?.dependOn(...this.#partedAnywhere());
    callee.parameters.forEach((parameter, index) => {
      this.#fact(parameter).dependOn(args[index]);
      if (isHandedBack(parameter)) this.#write(node.args[index], inputs);
    });
    if (this.waiting.has(callee)) this.#wait(node);
  }

  #wait(node: Node): void {
    this.#barriers++;
    this.waiting.add(node);
    for (const { statement = this.#procedure } of this.#regions) this.waiting.add(statement);
  }
}
