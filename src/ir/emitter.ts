// The lowest layer of building: makes nodes, appends them to the open block, and shares equal values.

import { nowhere, Report, type Span } from './diagnostics.ts';
import { limits } from './limits.ts';
import { type Block, isJump, type Node, type NodeOf } from './module.ts';
import type { Type } from './types.ts';
import { voidType } from './types.ts';

interface Scope {
  readonly block: Node[];
  /** Tells the procedures apart. */
  readonly body: number;
  open: boolean;
  reachable: boolean;
  /** How many entries of the sharing table are its own. */
  entries: number;
}

interface Shared {
  readonly node: Node;
  /** Absent for a node that stands in no block. */
  readonly scope: Scope | undefined;
  readonly next: Shared | undefined;
}

/** Whether control never runs off the end of the block. */
export function endsInJump(block: Block): boolean {
  if (block.length === 0) return false;
  const last = block[block.length - 1];
  return last.kind === 'if' ? endsInJump(last.data.accept) && endsInJump(last.data.reject) : isJump(last);
}

const HASH_FACTOR = 0x01000193;
/** Keeps a hash among the integers that the engine stores without boxing. */
const HASH_MASK = 0x3fffffff;

export const mixHash = (hash: number, value: number): number => (Math.imul(hash, HASH_FACTOR) + value) & HASH_MASK;

/** `Object.is`, because 0 and -0 are different constants and NaN is one. */
function sameItems(first: readonly unknown[], second: readonly unknown[]): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (!Object.is(first[index], second[index])) return false;
  return true;
}

/** A table with fewer stale entries than this is not worth cleaning. */
const MOST_STALE = 4096;

export class Emitter {
  /** The place in the source that new nodes get. */
  span: Span = nowhere;
  #count: number;
  #work = 0;
  #bodies = 0;
  #scope: Scope = { block: [], body: 0, open: true, reachable: true, entries: 0 };
  #shared = new Map<number, Shared>();
  /** How many entries of that table belong to scopes that have closed. */
  #stale = 0;

  /** To add to existing code, start above its ids. */
  constructor(firstId = 0) {
    this.#count = firstId;
  }

  /** One more than the highest id so far. */
  get nodeCount(): number {
    return this.#count;
  }

  /** False after a jump. What is emitted then is dropped. */
  get reachable(): boolean {
    return this.#scope.reachable;
  }

  /** Collects what `emit` emits in a new block, which sees the values of the enclosing ones. */
  block(emit: () => void): Block {
    return this.#collect(emit, this.#scope.body);
  }

  /** As `block`, for the body of a procedure: it shares no value with the enclosing blocks. */
  body(emit: () => void): Block {
    return this.#collect(emit, ++this.#bodies);
  }

  /** Appends the nodes of a finished block to the open one. */
  splice(block: Block): void {
    for (const node of block) this.#append(node);
  }

  protected create<Kind extends Node['kind']>(
    kind: Kind,
    type: Type,
    args: readonly Node[],
    data: unknown,
  ): NodeOf<Kind> {
    this.#work += 1 + args.length;
    if (this.#work > limits.passWork) this.spend(0);
    return { kind, id: this.#count++, type, args, data, span: this.span } as NodeOf<Kind>;
  }

  /** Appends a node that has an effect, or whose value depends on when it runs. */
  protected emit(kind: Node['kind'], type: Type, args: readonly Node[], data?: unknown): Node {
    const node = this.create(kind, type, args, data);
    // Only a node without a value can be a jump, or hold one.
    if (type === voidType) this.#append(node);
    else if (this.#scope.reachable) this.#scope.block.push(node);
    return node;
  }

  /** Gives the visible node with these contents, and makes it if there is none. `seed` is a hash of `data`. */
  protected share(kind: Node['kind'], type: Type, args: readonly Node[], data: unknown, seed: number): Node {
    let hash = seed;
    for (let index = 0; index < args.length; index++)
      hash = (Math.imul(hash, HASH_FACTOR) + args[index].id) & HASH_MASK;
    let first = this.#shared.get(hash);
    if (first) {
      while (first?.scope?.open === false) first = first.next;
      const known = this.#find(first, kind, type, args, data);
      if (known) return known;
    }
    const node = this.create(kind, type, args, data);
    const scope = kind === 'constant' || kind === 'access' ? undefined : this.#scope;
    if (scope) {
      scope.entries++;
      if (scope.reachable) scope.block.push(node);
    }
    this.#shared.set(hash, { node, scope, next: first });
    return node;
  }

  #find(
    first: Shared | undefined,
    kind: Node['kind'],
    type: Type,
    args: readonly Node[],
    data: unknown,
  ): Node | undefined {
    this.spend(1 + args.length);
    for (let entry = first; entry; entry = entry.next) {
      const { node, scope } = entry;
      if (node.kind !== kind || node.type !== type || !sameItems(node.args, args)) continue;
      if (scope && (!scope.open || scope.body !== this.#scope.body)) continue;
      if (node.data === data || (Array.isArray(data) && sameItems(node.data as unknown[], data))) return node;
    }
    return undefined;
  }

  /** A long shader's table would otherwise take as much memory as its code. */
  #dropStaleEntries(): void {
    const kept = new Map<number, Shared>();
    for (const [hash, first] of this.#shared) {
      const open: Shared[] = [];
      for (let entry: Shared | undefined = first; entry; entry = entry.next)
        if (entry.scope?.open !== false) open.push(entry);
      for (const { node, scope } of open.reverse()) kept.set(hash, { node, scope, next: kept.get(hash) });
    }
    this.#shared = kept;
    this.#stale = 0;
  }

  /** Every pass builds through here, so this one bound stops whatever makes far more code than it was given. */
  protected spend(steps: number): void {
    this.#work += steps;
    if (this.#work <= limits.passWork) return;
    const cause = `compiling this takes more than the limit of ${limits.passWork} steps`;
    new Report().fail(this.span, `${cause}; use smaller arrays, or copy whole ones less often`);
  }

  #collect(emit: () => void, body: number): Block {
    const outer = this.#scope;
    const block: Node[] = [];
    const scope: Scope = { block, body, open: true, reachable: true, entries: 0 };
    this.#scope = scope;
    try {
      emit();
    } finally {
      scope.open = false;
      this.#scope = outer;
    }
    this.#stale += scope.entries;
    if (this.#stale > MOST_STALE && this.#stale * 2 > this.#shared.size) this.#dropStaleEntries();
    return block;
  }

  #append(node: Node): void {
    const scope = this.#scope;
    if (!scope.reachable) return;
    scope.block.push(node);
    if (node.kind === 'if' ? endsInJump(scope.block) : isJump(node)) scope.reachable = false;
  }
}
