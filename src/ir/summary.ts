// What a module's code contains, found in one walk and kept for as long as the code lives. Most passes have nothing to
// do for most shaders, and they learn that here without a walk of their own.

import {
  type Block,
  isReference,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
} from './module.ts';
import { isIndexedAtRunTime } from './queries.ts';
import { type Type, voidType } from './types.ts';
import type { Variable } from './variable.ts';

/** Each list is in the order of the text, callees first. */
export interface Summary {
  readonly operations: readonly NodeOf<'operation'>[];
  readonly lookups: readonly NodeOf<'texture'>[];
  readonly intrinsics: readonly NodeOf<'intrinsic'>[];
  readonly calls: readonly NodeOf<'call'>[];
  readonly declarations: readonly NodeOf<'declare'>[];
  readonly stores: readonly NodeOf<'store'>[];
  /** The nodes that take a reference with an index that is not constant. */
  readonly indexers: readonly Node[];
  readonly loops: readonly NodeOf<'loop'>[];
  readonly switches: readonly NodeOf<'switch'>[];
  readonly discards: readonly Node[];
  /** The global variables that the code names, each with the first node that does. */
  readonly globals: ReadonlyMap<Variable, Node>;
  /** The types of the values, the constants and the locals. */
  readonly types: ReadonlySet<Type>;
  /** How many nodes each procedure would have with every call inlined, which is how drivers compile it. */
  readonly inlinedSizes: ReadonlyMap<Procedure, number>;
  /** The most blocks that lie inside one another in a procedure, not counting its body. */
  readonly depth: number;
  /** Above the id of every node, so that a Builder which starts here can add to the code. */
  readonly nextId: number;
}

class Survey implements Summary {
  readonly operations: NodeOf<'operation'>[] = [];
  readonly lookups: NodeOf<'texture'>[] = [];
  readonly intrinsics: NodeOf<'intrinsic'>[] = [];
  readonly calls: NodeOf<'call'>[] = [];
  readonly declarations: NodeOf<'declare'>[] = [];
  readonly stores: NodeOf<'store'>[] = [];
  readonly indexers: Node[] = [];
  readonly loops: NodeOf<'loop'>[] = [];
  readonly switches: NodeOf<'switch'>[] = [];
  readonly discards: Node[] = [];
  readonly globals = new Map<Variable, Node>();
  readonly types = new Set<Type>();
  readonly inlinedSizes = new Map<Procedure, number>();
  depth = 0;
  nextId = 0;

  constructor(procedures: readonly Procedure[]) {
    for (const procedure of procedures) this.inlinedSizes.set(procedure, this.#block(procedure.body, 0));
  }

  /** Gives the block's size with its calls inlined. */
  #block(block: Block, depth: number): number {
    const { types, globals } = this;
    let size = block.length;
    // Neighbouring nodes mostly have the same type, and a comparison is much cheaper than a set.
    let lastType: Type = voidType;
    if (depth > this.depth) this.depth = depth;
    for (let index = 0; index < block.length; index++) {
      const node = block[index];
      const { id, type, args } = node;
      // A node is made after its arguments, so its id is above theirs.
      if (id >= this.nextId) this.nextId = id + 1;
      if (type !== lastType && type !== voidType) {
        types.add(type);
        lastType = type;
      }
      for (let place = 0; place < args.length; place++) {
        const argument = args[place];
        if (argument.kind === 'constant') {
          if (argument.type !== lastType) types.add(argument.type);
        } else if (isReference(argument)) {
          if (argument.kind === 'access') {
            // A pass may give a node a new reference, and leave it its id.
            if (argument.id >= this.nextId) this.nextId = argument.id + 1;
            if (isIndexedAtRunTime(argument) && this.indexers.at(-1) !== node) this.indexers.push(node);
          }
          const variable = rootVariable(argument);
          const { storage } = variable;
          if (storage !== 'local' && storage !== 'parameter' && !globals.has(variable)) globals.set(variable, node);
        }
      }
      switch (node.kind) {
        case 'load':
        case 'swizzle':
          break;
        case 'store':
          this.stores.push(node);
          break;
        case 'operation':
          this.operations.push(node);
          break;
        case 'declare':
          this.declarations.push(node);
          types.add(node.data.type);
          break;
        case 'texture':
          this.lookups.push(node);
          break;
        case 'intrinsic':
          this.intrinsics.push(node);
          break;
        case 'call':
          this.calls.push(node);
          size += this.inlinedSizes.get(node.data) ?? 0;
          break;
        case 'discard':
          this.discards.push(node);
          break;
        case 'if':
          size += this.#block(node.data.accept, depth + 1) + this.#block(node.data.reject, depth + 1);
          break;
        case 'loop':
          this.loops.push(node);
          size += this.#block(node.data.body, depth + 1) + this.#block(node.data.step, depth + 1);
          break;
        case 'switch':
          this.switches.push(node);
          for (const { body } of node.data) size += this.#block(body, depth + 1);
      }
    }
    return size;
  }
}

const summaries = new WeakMap<readonly Procedure[], Summary>();

export function summaryOf({ procedures }: Pick<Module, 'procedures'>): Summary {
  let summary = summaries.get(procedures);
  if (!summary) {
    summary = new Survey(procedures);
    summaries.set(procedures, summary);
  }
  return summary;
}
