// Decides which values print inside their user's expression and which get a temporary, in two walks of each procedure.
// Whatever order a driver evaluates one printed expression in, the result is that of the IR:
// - a load is delayed or repeated only if nothing on the way can write what it reads;
// - calls, intrinsics, lookups and derivatives stay under their own control flow, and those that write keep their order;
// - no computation moves into a loop or is done twice, and no expression is deeper than browsers accept.

import * as intrinsics from '../../ir/intrinsics.ts';
import {
  type Block,
  blocksOf,
  hasBlocks,
  type Module,
  type Node,
  type Procedure,
  rootVariable,
} from '../../ir/module.ts';
import { isIndexedAtRunTime, writtenBy } from '../../ir/queries.ts';
import type { Variable } from '../../ir/variable.ts';
import { isOwnedByCall } from '../../ir/variable.ts';

const DEEPEST_EXPRESSION = 32;
/** Bounds the text of loads whose indices are themselves repeated loads. */
const MOST_INDEXED_REPEATS = 4;

/** A language's own demand: true to print the node in its users, however many, and false to give it a temporary. */
export type InlineRule = (node: Node) => boolean | undefined;

/** Positions count the nodes of a module in the order of the text. */
interface Facts {
  readonly position: number;
  /** How many loops are around the node. */
  readonly loops: number;
  /** The last position inside the node's blocks. */
  end: number;
  /** How often its text would be printed if it were inline. */
  uses: number;
  /** The last position at which that text could run. */
  latest: number;
  depth: number;
  entersLoop: boolean;
  /** It would stand where `&&`, `||` or `?:` may skip it. */
  isSkippable: boolean;
  isInline: boolean;
}

/** Other invocations write these too, and two buffers may be the same memory. */
const isShared = ({ storage }: Variable): boolean => storage === 'buffer' || storage === 'shared';

const maySkipOperands = (node: Node): boolean => node.kind === 'operation' && node.data.operands[0] === 'bool';

export class Placement {
  readonly #facts: (Facts | undefined)[] = [];
  readonly #rule: InlineRule | undefined;
  /** The procedures that write a global variable or discard. */
  readonly #writers = new Set<Procedure>();
  readonly #globals = new Map<Procedure, Set<Variable | Procedure>>();
  readonly #lastMentions = new Map<Variable, number>();
  #count = 0;

  // The second walk runs backward, and these hold the nearest position after it where each thing happens.
  readonly #nextWrites = new Map<Variable, number>();
  #nextGlobalWrite = Infinity;
  #nextWritingCall = Infinity;
  #nextMemoryUse = Infinity;
  #nextControl = Infinity;
  readonly #loopEnds: number[] = [];
  #mentioned = new Set<Variable | Procedure>();

  constructor({ procedures }: Module, rule?: InlineRule) {
    this.#rule = rule;
    for (const procedure of procedures) this.#number(procedure.body, procedure, 0);
    for (const procedure of procedures.toReversed()) {
      this.#mentioned = new Set();
      this.#globals.set(procedure, this.#mentioned);
      this.#decide(procedure.body);
    }
  }

  /** False for a statement, and for a value that has a temporary or that nothing uses. */
  isInline(node: Node): boolean {
    return this.#facts[node.id]?.isInline ?? true;
  }

  isUsed(node: Node): boolean {
    return this.#of(node).uses > 0;
  }

  /** Whether anything but its declaration writes the variable. */
  isWritten(variable: Variable): boolean {
    return this.#nextWrites.has(variable);
  }

  /** The global variables and the procedures that a procedure names. */
  globalsOf(procedure: Procedure): ReadonlySet<Variable | Procedure> {
    return this.#globals.get(procedure) as Set<Variable | Procedure>;
  }

  /** Whether nothing printed after the statement names the local. */
  endsWith(local: Variable, statement: Node): boolean {
    return (this.#lastMentions.get(local) ?? 0) <= this.#of(statement).end;
  }

  #of(node: Node): Facts {
    return this.#facts[node.id] as Facts;
  }

  #writesGlobals(node: Node): boolean {
    if (node.kind === 'store') return !isOwnedByCall(rootVariable(node.args[0]));
    if (node.kind === 'intrinsic') return node.data !== intrinsics.length;
    return node.kind === 'discard' || (node.kind === 'call' && this.#writers.has(node.data));
  }

  #number(block: Block, procedure: Procedure, loops: number): void {
    for (let index = 0; index < block.length; index++) {
      const node = block[index];
      const facts: Facts = {
        position: ++this.#count,
        loops,
        end: 0,
        uses: 0,
        latest: 0,
        depth: 0,
        entersLoop: false,
        isSkippable: false,
        isInline: false,
      };
      // Filled in order, since an array with gaps becomes a slow dictionary.
      while (this.#facts.length < node.id) this.#facts.push(undefined);
      this.#facts[node.id] = facts;
      if (this.#writesGlobals(node)) this.#writers.add(procedure);
      if (hasBlocks(node))
        for (const inner of blocksOf(node)) this.#number(inner, procedure, node.kind === 'loop' ? loops + 1 : loops);
      facts.end = this.#count;
    }
  }

  #decide(block: Block): void {
    for (let index = block.length - 1; index >= 0; index--) {
      const node = block[index];
      const facts = this.#of(node);
      if (hasBlocks(node)) this.#decideInside(node, facts);

      const written = writtenBy(node);
      const writesGlobals = this.#writesGlobals(node);
      const writes = writesGlobals || written.length > 0;
      facts.isInline = facts.uses > 0 && (this.#rule?.(node) ?? this.#canInline(node, facts, writes));
      // Nothing that touches memory lies between a writing call and its user, so its arguments keep their own time.
      if (!facts.isInline || writes) facts.latest = facts.position;
      if (!facts.isInline) {
        facts.depth = 0;
        facts.entersLoop = facts.isSkippable = false;
      }
      const maySkip = maySkipOperands(node);
      for (let place = 0; place < node.args.length; place++) this.#use(node.args[place], facts, maySkip && place > 0);

      if (node.kind === 'call') this.#mentioned.add(node.data);
      for (let place = 0; place < written.length; place++) this.#nextWrites.set(written[place], facts.position);
      if (writesGlobals) this.#nextGlobalWrite = facts.position;
      if (writesGlobals && node.kind !== 'store') this.#nextWritingCall = facts.position;
      const reads = node.kind === 'load' ? !isConstantStorage(rootVariable(node.args[0])) : node.kind === 'call';
      if (reads || writes || node.kind === 'intrinsic') this.#nextMemoryUse = facts.position;
    }
  }

  #decideInside(node: Node, facts: Facts): void {
    if (node.kind === 'loop') this.#loopEnds.push(facts.end + 1);
    for (const inner of blocksOf(node).toReversed()) this.#decide(inner);
    if (node.kind === 'loop') this.#loopEnds.pop();
    this.#nextControl = facts.position;
  }

  #canInline(node: Node, facts: Facts, writes: boolean): boolean {
    const { uses, latest } = facts;
    if (node.kind === 'swizzle' || node.kind === 'extract') return true;
    if (facts.depth > DEEPEST_EXPRESSION) return false;
    const runsOnce = uses === 1 && !facts.entersLoop;
    if (node.kind === 'load') {
      const variable = rootVariable(node.args[0]);
      if (isShared(variable)) return runsOnce && latest <= this.#nextGlobalWrite;
      if (uses > MOST_INDEXED_REPEATS && isIndexedAtRunTime(node.args[0])) return false;
      const isKept = isOwnedByCall(variable) || isConstantStorage(variable) || latest <= this.#nextWritingCall;
      return isKept && latest <= (this.#nextWrites.get(variable) ?? Infinity);
    }
    if (node.kind === 'construct' || (node.kind === 'operation' && !node.data.operation.derivative)) return runsOnce;
    if (!runsOnce || facts.isSkippable || latest > this.#nextControl) return false;
    return latest <= (writes ? this.#nextMemoryUse : this.#nextGlobalWrite);
  }

  /** Tells an argument of one more place where it is printed. An index is printed wherever its reference is. */
  #use(argument: Node, user: Facts, isSkippable: boolean): void {
    if (argument.kind === 'constant') return;
    if (argument.kind === 'access') {
      this.#use(argument.args[0], user, isSkippable);
      this.#use(argument.args[1], user, isSkippable);
    } else if (argument.kind === 'variable') {
      const { data } = argument;
      if (!isOwnedByCall(data)) this.#mentioned.add(data);
      else this.#lastMentions.set(data, Math.max(user.latest, this.#lastMentions.get(data) ?? 0));
    } else {
      const facts = this.#of(argument);
      const entersLoop = facts.loops < user.loops;
      facts.uses += user.isInline ? user.uses : 1;
      facts.latest = Math.max(facts.latest, entersLoop ? this.#loopEnds[facts.loops] : user.latest);
      facts.depth = Math.max(facts.depth, user.depth + 1);
      facts.entersLoop ||= entersLoop || user.entersLoop;
      facts.isSkippable ||= isSkippable || user.isSkippable;
    }
  }
}

const isConstantStorage = ({ storage }: Variable): boolean => storage === 'uniform' || storage === 'input';
