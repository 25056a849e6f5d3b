// Makes a small change to a module's code without building it again. Only the nodes that change, and those that hold
// or use them, are made anew, with the ids that they had. The result shares all others with the original.

import { Builder } from '../ir/builder.ts';
import type { Block, Module, Node, Procedure } from '../ir/module.ts';
import { summaryOf } from '../ir/summary.ts';
import type { Variable } from '../ir/variable.ts';

export interface Patch {
  /** The code names each value in place of its key. The parts of the two that the code reaches have the same types. */
  readonly variables?: ReadonlyMap<Variable, Variable>;
  /** By id, the nodes to keep. No node that is kept may use one that is not. */
  readonly kept?: Uint8Array;
  /** See `rewriteNodes`. */
  readonly rewriting?: { readonly nodes: ReadonlySet<Node>; readonly b: Builder; readonly rewrite: Rewrite };
}

/** Emits what takes the node's place, and gives its value if it has one. The node's arguments and blocks are up to date. */
export type Rewrite<Kind extends Node = Node> = (b: Builder, node: Kind) => Node | undefined;

/** The same fields in the same order as the Builder's nodes. */
export const changedNode = ({ kind, id, type, span }: Node, args: readonly Node[], data: unknown): Node =>
  ({ kind, id, type, args, data, span }) as Node;

/** The statement with `change` applied to each of its blocks, or itself if that changes none. Any other node stays. */
export function mapBlocks(node: Node, change: (block: Block) => Block): Node {
  if (node.kind === 'if') {
    const accept = change(node.data.accept);
    const reject = change(node.data.reject);
    if (accept !== node.data.accept || reject !== node.data.reject)
      return changedNode(node, node.args, { accept, reject });
  } else if (node.kind === 'loop') {
    const body = change(node.data.body);
    const step = change(node.data.step);
    if (body !== node.data.body || step !== node.data.step) return changedNode(node, node.args, { body, step });
  } else if (node.kind === 'switch') {
    const cases = node.data.map((branch) => ({ ...branch, body: change(branch.body) }));
    if (cases.some(({ body }, index) => body !== node.data[index].body)) return changedNode(node, node.args, cases);
  }
  return node;
}

class Patcher {
  readonly procedures = new Map<Procedure, Procedure>();
  readonly #variables: Patch['variables'];
  readonly #kept: Patch['kept'];
  readonly #rewriting: Patch['rewriting'];
  /** What stands for each value that has changed. */
  readonly #values = new Map<Node, Node>();

  constructor({ variables, kept, rewriting }: Patch) {
    this.#rewriting = rewriting;
    this.#variables = variables;
    this.#kept = kept;
  }

  procedure(original: Procedure): Procedure {
    this.#values.clear();
    const body = this.#block(original.body);
    if (body === original.body) return original;
    const patched = { ...original, body };
    this.procedures.set(original, patched);
    return patched;
  }

  readonly #block = (block: Block): Block => {
    const kept = this.#kept;
    const rewritten = this.#rewriting?.nodes;
    let result: Node[] | undefined;
    for (let index = 0; index < block.length; index++) {
      const node = block[index];
      const patched = kept && !kept[node.id] ? undefined : this.#node(node);
      if (patched && rewritten?.has(node)) {
        result ??= block.slice(0, index);
        this.#rewrite(node, patched, result);
        continue;
      }
      if (patched !== node) result ??= block.slice(0, index);
      if (patched) result?.push(patched);
    }
    return result ?? block;
  };

  #rewrite(original: Node, patched: Node, result: Node[]): void {
    const { b, rewrite } = this.#rewriting as NonNullable<Patch['rewriting']>;
    b.span = original.span;
    const block = b.body(() => {
      const value = rewrite(b, patched);
      if (value) this.#values.set(original, value);
    });
    for (let index = 0; index < block.length; index++) result.push(block[index]);
  }

  #node(node: Node): Node {
    const args = this.#variables || this.#values.size ? this.#arguments(node.args) : node.args;
    const { kind } = node;
    if (kind === 'if' || kind === 'loop' || kind === 'switch') {
      const statement = mapBlocks(node, this.#block);
      return args === node.args ? statement : changedNode(node, args, statement.data);
    }
    const data = (kind === 'call' && this.procedures.get(node.data)) || node.data;
    if (args === node.args && data === node.data) return node;
    const patched = changedNode(node, args, data);
    this.#values.set(node, patched);
    return patched;
  }

  #arguments(args: readonly Node[]): readonly Node[] {
    let result: Node[] | undefined;
    for (let index = 0; index < args.length; index++) {
      const argument = args[index];
      const patched = this.#values.get(argument) ?? this.#reference(argument);
      if (patched === argument) continue;
      result ??= args.slice();
      result[index] = patched;
    }
    return result ?? args;
  }

  /** A reference stands in no block, so it is patched where it is first used. */
  #reference(node: Node): Node {
    let patched = node;
    if (node.kind === 'access') {
      const args = this.#arguments(node.args);
      if (args !== node.args) patched = changedNode(node, args, undefined);
    } else if (node.kind === 'variable') {
      const variable = this.#variables?.get(node.data);
      if (variable) patched = changedNode({ ...node, type: variable.type }, node.args, variable);
    }
    if (patched !== node) this.#values.set(node, patched);
    return patched;
  }
}

/** Changes the code alone: the caller gives the module its new list of variables. */
export function patchCode(module: Module, patch: Patch): Module {
  const patcher = new Patcher(patch);
  const procedures = module.procedures.map((procedure) => patcher.procedure(procedure));
  if (patcher.procedures.size === 0) return module;
  return { ...module, procedures, entries: module.entries.map((entry) => patcher.procedures.get(entry) ?? entry) };
}

/**
 * Builds some nodes of a module's code anew. Their users are not simplified again, and the values that only they used
 * stay behind.
 */
export function rewriteNodes<Kind extends Node>(
  module: Module,
  nodes: readonly Kind[],
  rewrite: Rewrite<Kind>,
): Module {
  if (nodes.length === 0) return module;
  const b = new Builder(summaryOf(module).nextId);
  return patchCode(module, { rewriting: { nodes: new Set(nodes), b, rewrite: rewrite as Rewrite } });
}

/** For a `Rewrite`: emits the node as it is, but for its arguments. */
export function emitWithArguments(b: Builder, node: Node, args: readonly Node[]): Node {
  const changed = changedNode(node, args, node.data);
  b.splice([changed]);
  return changed;
}
