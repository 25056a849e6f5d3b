// Decides which values print inside their user's expression and which get a temporary, in one backward walk of each
// procedure. Whatever order a driver evaluates one printed expression in, the result is that of the IR:
// - a load is delayed or repeated only if nothing on the way can write what it reads;
// - calls, intrinsics, lookups and derivatives stay under their own control flow, and those that write keep their order;
// - no computation moves into a loop or is done twice, and no expression is deeper than browsers accept.
// A value that nothing uses is not printed, so a pass that leaves one behind need not remove dead code again.

import { type Block, blocksOf, type Module, type Node, type Procedure, rootVariable } from '../../ir/module.ts';
import { isIndexedAtRunTime, writtenBy } from '../../ir/queries.ts';
import { summaryOf } from '../../ir/summary.ts';
import { isOwnedByCall, type Variable } from '../../ir/variable.ts';

const DEEPEST_EXPRESSION = 32;
/** Bounds the text of loads whose indices are themselves repeated loads. */
const MOST_INDEXED_REPEATS = 4;

/** Positions grow in the order of a procedure's text, and this one comes after them all. */
const NEVER = 2 ** 30 - 1;

// How a node is printed, if not inside its users.
const UNUSED = 1;
const TEMPORARY = 2;
const STATEMENT = 3;

/** A language's own demand: true to print the node in its users, however many, and false to give it a temporary. */
export type InlineRule = (node: Node) => boolean | undefined;

/** The loops around a place in the code, innermost first. */
interface LoopNest {
  readonly depth: number;
  /** The position that follows the innermost loop. */
  readonly after: number;
  readonly outer?: LoopNest;
}

/** What would become of a value's text if it were inline. It is kept only from the last use back to the value. */
class Uses {
  /** How often the text would be printed. */
  count = 0;
  /** The last position at which it could run. */
  latest = 0;
  /** How many expressions would be around it. */
  depth = 0;
  /** The most loops around any user. */
  loopDepth = 0;
  entersLoop = false;
  /** It would stand where `&&`, `||` or `?:` may skip it. */
  isSkippable = false;
  /** The loops around the last user. */
  readonly lastLoops: LoopNest;

  constructor(lastLoops: LoopNest) {
    this.lastLoops = lastLoops;
  }
}

const isConstantStorage = ({ storage }: Variable): boolean =>
  storage === 'uniform' || storage === 'input' || storage === 'override';

/** False for a global, and for a parameter that refers to one. */
const staysInCall = (variable: Variable): boolean =>
  variable.refersTo ? variable.refersTo.storage === 'local' : isOwnedByCall(variable);

export class Placement {
  readonly #rule: InlineRule | undefined;
  // Both by node id.
  readonly #forms: Uint8Array;
  readonly #uses: (Uses | undefined)[];
  /** The procedures that write a global variable or discard. */
  readonly #writers = new Set<Procedure>();
  readonly #globals = new Map<Procedure, Set<Variable | Procedure>>();
  /** Only a loop's counter is asked about, so a module with no loop has no such table. */
  readonly #lastMentions: Map<Variable, number> | undefined;
  readonly #afterLoops = new Map<Node, number>();

  // Where the walk is.
  #position = NEVER;
  #loops: LoopNest = { depth: 0, after: NEVER };
  #mentioned = new Set<Variable | Procedure>();
  /** Stands for the uses of each node that is printed where it is. */
  readonly #inPlace = new Uses(this.#loops);

  // The nearest position after it where each thing happens.
  readonly #nextWrites = new Map<Variable, number>();
  #nextGlobalWrite = NEVER;
  #nextWritingCall = NEVER;
  #nextMemoryUse = NEVER;
  #nextControl = NEVER;

  constructor(module: Module, rule?: InlineRule) {
    const { nextId, loops } = summaryOf(module);
    this.#rule = rule;
    this.#forms = new Uint8Array(nextId);
    this.#uses = new Array(nextId);
    this.#lastMentions = loops.length ? new Map() : undefined;
    this.#inPlace.count = 1;
    for (const procedure of module.procedures) {
      const end = this.#position;
      this.#mentioned = new Set();
      this.#globals.set(procedure, this.#mentioned);
      this.#block(procedure.body);
      if (this.#nextGlobalWrite < end) this.#writers.add(procedure);
    }
  }

  /** False for a statement, and for a value that has a temporary. */
  isInline(node: Node): boolean {
    return this.#forms[node.id] < TEMPORARY;
  }

  isPrinted(node: Node): boolean {
    return this.#forms[node.id] !== UNUSED;
  }

  hasTemporary(node: Node): boolean {
    return this.#forms[node.id] === TEMPORARY;
  }

  /** Whether anything but its declaration writes the variable. */
  isWritten(variable: Variable): boolean {
    return this.#nextWrites.has(variable);
  }

  /** The global variables and the procedures that a procedure names. */
  globalsOf(procedure: Procedure): ReadonlySet<Variable | Procedure> {
    return this.#globals.get(procedure) as Set<Variable | Procedure>;
  }

  /** Whether nothing printed after the loop names the local. */
  endsWith(local: Variable, loop: Node): boolean {
    return (this.#lastMentions?.get(local) ?? 0) < (this.#afterLoops.get(loop) as number);
  }

  #block(block: Block): void {
    for (let index = block.length - 1; index >= 0; index--) {
      const node = block[index];
      const { kind, id, args } = node;
      // Whether it writes anything, and whether more than the variables of its own call.
      let writes = false;
      let writesGlobals = false;
      switch (kind) {
        case 'load':
        case 'operation':
        case 'swizzle':
        case 'construct':
        case 'extract':
        case 'texture':
          break;
        case 'store':
          writes = true;
          writesGlobals = !staysInCall(rootVariable(args[0]));
          break;
        case 'call':
          writesGlobals = this.#writers.has(node.data);
          writes = writesGlobals || writtenBy(node).length > 0;
          break;
        case 'intrinsic':
          writes = writesGlobals = node.data.hasEffect;
          break;
        case 'discard':
          writes = writesGlobals = true;
          break;
        case 'if':
        case 'loop':
        case 'switch':
          this.#inside(node);
      }
      const position = --this.#position;
      const uses = this.#uses[id];
      if (!uses && kind !== 'call' && !writes && node.type.kind !== 'void') {
        this.#forms[id] = UNUSED;
        continue;
      }

      let user = this.#inPlace;
      if (!uses) this.#forms[id] = STATEMENT;
      else if (this.#decide(node, uses, writes)) user = uses;
      else this.#forms[id] = TEMPORARY;
      // Nothing that touches memory lies between a writing call and its user, so its arguments keep their own time.
      if (user !== uses || writes) user.latest = position;
      const maySkip = kind === 'operation' && node.data.operands[0] === 'bool';
      for (let place = 0; place < args.length; place++) this.#use(args[place], user, maySkip && place > 0);

      if (kind === 'store') this.#nextWrites.set(rootVariable(args[0]), position);
      else if (kind === 'call') {
        this.#mentioned.add(node.data);
        if (writes) for (const variable of writtenBy(node)) this.#nextWrites.set(variable, position);
      }
      if (writesGlobals) this.#nextGlobalWrite = position;
      if (writesGlobals && kind !== 'store') this.#nextWritingCall = position;
      const reads =
        kind === 'load' ? !isConstantStorage(rootVariable(args[0])) : kind === 'call' || kind === 'intrinsic';
      if (reads || writes) this.#nextMemoryUse = position;
    }
  }

  #inside(statement: Node): void {
    const outer = this.#loops;
    if (statement.kind === 'loop') {
      this.#loops = { depth: outer.depth + 1, after: this.#position, outer };
      this.#afterLoops.set(statement, this.#position);
    }
    const blocks = blocksOf(statement);
    for (let index = blocks.length - 1; index >= 0; index--) this.#block(blocks[index]);
    this.#loops = outer;
    this.#nextControl = this.#position - 1;
  }

  /** Takes a value whose uses are now all known, and gives whether it is inline. */
  #decide(node: Node, uses: Uses, writes: boolean): boolean {
    const { depth } = this.#loops;
    this.#uses[node.id] = undefined;
    if (uses.loopDepth > depth) {
      uses.entersLoop = true;
      // Text in a loop can run again at any time until the loop is over.
      for (let loop = uses.lastLoops; loop.depth > depth; loop = loop.outer as LoopNest)
        uses.latest = Math.max(uses.latest, loop.after);
    }
    const demanded = this.#rule?.(node);
    if (demanded !== undefined) return demanded;

    const { kind } = node;
    const { count, latest } = uses;
    if (kind === 'swizzle' || kind === 'extract') return true;
    if (uses.depth > DEEPEST_EXPRESSION) return false;
    const runsOnce = count === 1 && !uses.entersLoop;
    if (kind === 'load') {
      const variable = rootVariable(node.args[0]);
      // Other invocations write these too, and two buffers may be the same memory.
      const storage = variable.refersTo?.storage ?? variable.storage;
      if (storage === 'buffer' || storage === 'shared') return runsOnce && latest <= this.#nextGlobalWrite;
      if (count > MOST_INDEXED_REPEATS && isIndexedAtRunTime(node.args[0])) return false;
      if (isConstantStorage(variable)) return true;
      const isKept = latest <= this.#nextWritingCall || staysInCall(variable);
      return isKept && latest <= (this.#nextWrites.get(variable) ?? NEVER);
    }
    if (kind === 'construct' || (kind === 'operation' && !node.data.operation.derivative)) return runsOnce;
    if (!runsOnce || uses.isSkippable || latest > this.#nextControl) return false;
    return latest <= (writes ? this.#nextMemoryUse : this.#nextGlobalWrite);
  }

  /** Tells an argument of one more place where it is printed. An index is printed wherever its reference is. */
  #use(argument: Node, user: Uses, isSkippable: boolean): void {
    const { kind } = argument;
    if (kind === 'variable') {
      const { data } = argument;
      const mentions = this.#lastMentions;
      if (!isOwnedByCall(data)) this.#mentioned.add(data);
      else if (mentions && user.latest > (mentions.get(data) ?? 0)) mentions.set(data, user.latest);
    } else if (kind === 'access') {
      this.#use(argument.args[0], user, isSkippable);
      this.#use(argument.args[1], user, isSkippable);
    } else if (kind !== 'constant') {
      const loops = this.#loops;
      const uses = this.#uses[argument.id] ?? new Uses(loops);
      this.#uses[argument.id] = uses;
      uses.count += user.count;
      if (user.latest > uses.latest) uses.latest = user.latest;
      if (user.depth >= uses.depth) uses.depth = user.depth + 1;
      if (loops.depth > uses.loopDepth) uses.loopDepth = loops.depth;
      if (user.entersLoop) uses.entersLoop = true;
      if (isSkippable || user.isSkippable) uses.isSkippable = true;
    }
  }
}
