// Rewrites the code around barriers so that all invocations go through it together. One that would have jumped away
// clears its flag `running` instead, and is idle until control reaches the place that it would have jumped to. The code
// between two barriers goes under that flag, and a loop with a barrier ends when a vote finds nobody running in it.

import { Copier } from '../../ir/copy.ts';
import {
  type Block,
  type Case,
  type If,
  isJump,
  type Loop,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  type Switch,
} from '../../ir/module.ts';
import { isValue } from '../../ir/queries.ts';
import { boolType } from '../../ir/types.ts';
import { isOwnedByCall, type Variable } from '../../ir/variable.ts';
import { CommonCode } from './common-code.ts';
import type { Divergence } from './divergence.ts';
import { exitsOf } from './exits.ts';
import { lastUses } from './last-uses.ts';
import { Vote } from './vote.ts';

/** How many invocations are known to be running. `any` allows for none. */
type Presence = 'all' | 'some' | 'any';

/** The state of the copy of one procedure. Its nodes are references to locals. */
interface Frame {
  readonly running: Node;
  readonly result: Node | undefined;
  readonly common: CommonCode;
  /** Holds each value that outlives the `if (running)` in which it is computed. */
  readonly spills: Map<Node, Node>;
  /** The declarations that have moved out of such an `if`. */
  readonly hoisted: Set<Node>;
  /** For a loop or a switch, the flag that says that this invocation has jumped to its end, or to its next turn. */
  readonly flags: Record<'break' | 'continue', Map<Node, Node>>;
  presence: Presence;
  /** The jumps to replace in the statement being copied, and how many of its loops and switches are open. */
  replaced: readonly Node[];
  depth: number;
}

/** Whether an idle invocation may compute it, which spares a variable to carry it out of `if (running)`. */
const isHarmless = (node: Node): boolean =>
  node.kind === 'load' ? node.args[0].kind === 'variable' && isOwnedByCall(node.args[0].data) : isValue(node);

export class Predicator extends Copier {
  readonly #divergence: Divergence;
  /** For a procedure that idle invocations call too, a form that takes their flag as its last argument. */
  readonly #flagged = new Map<Procedure, Procedure>();
  readonly #flagParameters = new Set<Variable | undefined>();
  #frame: Frame | undefined;
  #vote: Vote | undefined;

  constructor(divergence: Divergence) {
    super();
    this.#divergence = divergence;
  }

  override module(module: Module): Module {
    const copy = super.module(module);
    return this.#vote?.addTo(copy) ?? copy;
  }

  /** For the methods that only run inside a procedure that is being rewritten. */
  get #state(): Frame {
    return this.#frame as Frame;
  }

  protected override signature(original: Procedure): Procedure {
    if (!this.#flagParameters.has(original.parameters.at(-1))) return super.signature(original);
    // An idle caller's variable must come back as it went in.
    const keep = (parameter: Variable): Variable =>
      this.local(parameter, parameter.direction === 'out' ? { direction: 'inout' } : undefined);
    return { ...original, parameters: original.parameters.map(keep) };
  }

  protected override body({ body, parameters, result, span }: Procedure): void {
    const { b } = this;
    const outer = this.#frame;
    const own = (parameter: Variable): Node => b.reference(this.variables.get(parameter) as Variable);
    const flag = parameters.find((parameter) => this.#flagParameters.has(parameter));
    this.#frame = undefined;
    if (flag || body.some((node) => this.#divergence.parting.has(node))) {
      b.span = span;
      const frame: Frame = {
        running: flag ? own(flag) : b.temporary('running', b.literal(boolType, true)),
        result: result.kind === 'void' ? undefined : b.temporary('result', result),
        common: new CommonCode(body, this.#divergence.waiting),
        spills: new Map(),
        hoisted: new Set(),
        flags: { break: new Map(), continue: new Map() },
        presence: flag ? 'any' : 'all',
        replaced: [],
        depth: 0,
      };
      this.#frame = frame;
      for (const parameter of parameters.filter(({ direction }) => flag && direction === 'out'))
        b.if(this.#running(), () => b.store(own(parameter), b.zero(parameter.type)));
      this.#together(body);
      if (frame.result) b.return(b.load(frame.result));
    } else this.nodes(body);
    this.#frame = outer;
  }

  override value(node: Node): Node {
    const spill = this.#frame?.spills.get(node);
    return spill ? this.b.load(spill) : super.value(node);
  }

  #running(): Node {
    return this.b.load(this.#state.running);
  }

  #setRunning(value: Node): void {
    this.b.store(this.#state.running, value);
    this.#state.presence = 'any';
  }

  #anyInvocation(yes: Node): Node {
    this.#vote ??= new Vote(this.b);
    return this.b.call(this.#vote.procedure, [yes]);
  }

  /** Copies a block that all invocations go through. `arrive` emits what must come before its first barrier. */
  #together(block: Block, arrive?: () => void): void {
    const frame = this.#state;
    const { waiting, parting } = this.#divergence;
    const uses = lastUses(block);
    let pending = arrive;
    for (let index = 0; index < block.length && this.b.reachable; ) {
      const node = block[index];
      if (frame.presence === 'all' && !parting.has(node)) {
        super.nodes([node]);
        index++;
      } else if (waiting.has(node)) {
        pending?.();
        pending = undefined;
        this.#wait(node);
        index++;
      } else {
        const start = index++;
        const ends = (last: Node): boolean => exitsOf(last).length > 0 && !frame.common.nodes.has(last);
        while (index < block.length && !ends(block[index - 1]) && !waiting.has(block[index])) index++;
        let end = index;
        while (end > start && isHarmless(block[end - 1])) end--;
        this.#stretch(block.slice(start, end), (subject) => (uses.get(subject) ?? 0) >= end);
        super.nodes(block.slice(end, index));
      }
    }
    pending?.();
  }

  /** Copies code without barriers for those that are running. Only its last node may jump out of it. */
  #stretch(stretch: Block, isUsedLater: (subject: Node | Variable) => boolean): void {
    const { b } = this;
    const frame = this.#state;
    super.nodes(stretch.filter((node) => frame.common.nodes.has(node)));
    const own = stretch.filter((node) => !frame.common.nodes.has(node));
    const spills = new Map<Node, Node>();
    for (const node of own) {
      this.locate(node);
      if (isUsedLater(node)) spills.set(node, b.temporary('kept', node.type));
      else if (node.kind === 'declare' && isUsedLater(node.data)) {
        b.declare(this.local(node.data));
        frame.hoisted.add(node);
      }
    }
    frame.replaced = own.slice(-1).flatMap(exitsOf);
    b.if(frame.presence === 'all' ? b.literal(boolType, true) : this.#running(), () => {
      super.nodes(own);
      for (const [node, spill] of spills) b.store(spill, this.value(node));
    });
    frame.replaced = [];
    for (const [node, spill] of spills) frame.spills.set(node, spill);
  }

  /** Inside a stretch, what follows a replaced jump must still be skipped. */
  override nodes(block: Block): void {
    const { b } = this;
    const frame = this.#frame;
    const leaves = (node: Node): boolean => exitsOf(node).some((jump) => frame?.replaced.includes(jump));
    const index = frame?.replaced.length ? block.findIndex(leaves) : -1;
    super.nodes(index < 0 ? block : block.slice(0, index + 1));
    if (index < 0) return;
    const rest = (): void => this.nodes(block.slice(index + 1));
    if (!frame?.depth) b.if(this.#running(), rest);
    else {
      if (block[index].kind !== 'if') b.if(b.not(this.#running()), () => b.jump('break'));
      rest();
    }
  }

  protected override node(node: Node): Node | undefined {
    const frame = this.#frame;
    if (!frame) return super.node(node);
    if (isJump(node) && frame.replaced.includes(node)) this.#leave(node);
    else if (node.kind === 'declare' && frame.hoisted.has(node)) {
      const local = this.b.reference(this.variables.get(node.data) as Variable);
      if (node.args.length) this.b.store(local, this.value(node.args[0]));
    } else if (node.kind === 'call' && frame.presence !== 'all' && this.#divergence.waiting.has(node)) {
      return this.#callWithFlag(node);
    } else {
      const isBreakable = Number(node.kind === 'loop' || node.kind === 'switch');
      frame.depth += isBreakable;
      const copy = super.node(node);
      frame.depth -= isBreakable;
      return copy;
    }
    return undefined;
  }

  #leave(jump: Node): void {
    const { b } = this;
    const { flags, result, depth } = this.#state;
    if (jump.kind === 'break' || jump.kind === 'continue') {
      const flag = flags[jump.kind].get(this.#divergence.targets.get(jump) as Node) as Node;
      b.store(flag, b.literal(boolType, true));
    } else if (result) b.store(result, this.value(jump.args[0]));
    this.#setRunning(b.literal(boolType, false));
    if (depth) b.jump('break');
  }

  #callWithFlag({ data: callee, args, span }: NodeOf<'call'>): Node {
    let flagged = this.#flagged.get(callee);
    if (!flagged) {
      const flag: Variable = {
        name: 'running',
        type: boolType,
        storage: 'parameter',
        qualifiers: {},
        span,
        synthetic: true,
      };
      this.#flagParameters.add(flag);
      flagged = { ...callee, parameters: [...callee.parameters, flag] };
      this.#flagged.set(callee, flagged);
    }
    return this.b.call(this.procedure(flagged), [...this.values(args), this.#running()]);
  }

  /** Copies a node that is a barrier or leads to one. */
  #wait(node: Node): void {
    const frame = this.#state;
    const { presence } = frame;
    this.locate(node);
    if (node.kind === 'if') this.#if(node);
    else if (node.kind === 'loop') this.#loop(node);
    else if (node.kind === 'switch') this.#switch(node);
    else super.nodes([node]);
    if (!exitsOf(node).length) frame.presence = presence;
  }

  #if(node: If): void {
    const { b } = this;
    const frame = this.#state;
    const { accept, reject } = node.data;
    const condition = this.value(node.args[0]);
    const { presence } = frame;
    if (frame.common.decided.has(node) || (presence === 'all' && !this.#divergence.varies(node))) {
      const [first, second] = [accept, reject].map((block) => {
        frame.presence = presence;
        return b.block(() => this.#together(block));
      });
      this.locate(node);
      b.branch(condition, first, second);
      frame.presence = 'any';
      return;
    }
    const running = this.#running();
    const rejected = b.and(running, b.not(condition));
    this.#setRunning(b.and(running, condition));
    this.#together(accept);
    const accepted = this.#running();
    if (reject.length) {
      this.#setRunning(rejected);
      this.#together(reject);
    }
    this.#setRunning(b.or(accepted, reject.length ? this.#running() : rejected));
  }

  #switch(node: Switch): void {
    const { b } = this;
    const selector = this.value(node.args[0]);
    const matches = (cases: readonly Case[]): Node =>
      cases
        .flatMap(({ values }) => values)
        .reduce((found: Node, value) => b.or(found, b.equal(selector, value)), b.literal(boolType, false));
    const entered = this.#running();
    const hasDefault = node.data.some(({ isDefault }) => isDefault);
    const unmatched = b.and(entered, b.not(matches(node.data)));
    const done = b.temporary('done', hasDefault ? boolType : unmatched);
    this.#state.flags.break.set(node, done);
    this.#setRunning(b.literal(boolType, false));
    for (const branch of node.data) {
      const picked = b.and(entered, matches([branch]));
      this.#setRunning(b.or(this.#running(), branch.isDefault ? b.or(picked, unmatched) : picked));
      this.#together(branch.body);
    }
    this.#setRunning(b.or(this.#running(), b.load(done)));
  }

  #loop(node: Loop): void {
    const { b } = this;
    const frame = this.#state;
    const { body, step } = node.data;
    const { parting } = this.#divergence;
    const losesNobody = (inner: Node): boolean => !parting.has(inner) || !exitsOf(inner).length;
    if (frame.presence === 'all' && body.every(losesNobody) && !step.some((inner) => parting.has(inner))) {
      this.#emitLoop(node, () => this.#together(body), step);
    } else if (frame.common.decided.has(node)) {
      // With nobody left, the count may be one that the shader was written to avoid, such as n - 1u for n = 0.
      const isSafe = frame.presence !== 'any' || frame.common.constant.has(node);
      b.if(isSafe ? b.literal(boolType, true) : this.#anyInvocation(this.#running()), () => {
        if (!frame.common.constant.has(node) || frame.presence === 'all') frame.presence = 'some';
        this.#emitLoop(node, () => this.#turn(node), step);
      });
    } else {
      const done = b.temporary('done', boolType);
      frame.flags.break.set(node, done);
      frame.presence = 'any';
      this.#emitLoop(node, () => {
        this.#turn(node, (present) => b.if(b.not(this.#anyInvocation(present)), () => b.jump('break')));
        this.#together(step);
      });
      this.#setRunning(b.load(done));
    }
  }

  #emitLoop(node: Loop, emitBody: () => void, step: Block = []): void {
    const body = this.b.block(emitBody);
    const copy = this.block(step);
    this.locate(node);
    this.b.loop(body, copy);
  }

  /** Emits the body of a loop. `poll` is given whether this invocation is still in the loop. */
  #turn(node: Loop, poll?: (present: Node) => void): void {
    const { b } = this;
    const frame = this.#state;
    const { body } = node.data;
    const continues = body.flatMap(exitsOf).some(({ kind }) => kind === 'continue');
    const skipping = continues ? b.temporary('skipping', boolType) : undefined;
    if (skipping) frame.flags.continue.set(node, skipping);
    const present = (): Node => (skipping ? b.or(this.#running(), b.load(skipping)) : this.#running());
    this.#together(body, () => {
      poll?.(present());
      if (poll && !skipping) frame.presence = 'some';
    });
    if (skipping) this.#setRunning(present());
  }
}
