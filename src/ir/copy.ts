// A pass is a subclass of Copier: it copies a module through a Builder, and overrides what it changes.

import type { Mutable } from '../support/mutable.ts';
import { Builder } from './builder.ts';
import { type Block, type Module, type Node, type Procedure, textureOperands } from './module.ts';
import type { Variable } from './variable.ts';

export class Copier<Target extends Builder = Builder> {
  readonly b: Target;
  /** Global variables to use in place of the originals. The others are shared between a module and its copy. */
  readonly variables = new Map<Variable, Variable>();
  protected readonly procedures = new Map<Procedure, Procedure>();
  /** The procedures of the copy so far, callees first. */
  protected finished: Procedure[] = [];
  readonly #values: (Node | undefined)[] = [];
  readonly #aggregates = new Map<Node, Node>();

  constructor(b = new Builder() as Target) {
    this.b = b;
  }

  /** Copies what the entries reach. */
  module(module: Module): Module {
    const entries = module.entries.map((entry) => this.procedure(entry));
    const variables = module.variables.map((variable) => this.variables.get(variable) ?? variable);
    return { ...module, variables, procedures: this.finished, entries };
  }

  /** The copy of a procedure, made when it is first asked for. */
  procedure(original: Procedure): Procedure {
    const known = this.procedures.get(original);
    if (known) return known;
    const { span } = this.b;
    const copy: Mutable<Procedure> = this.signature(original);
    this.procedures.set(original, copy);
    copy.body = this.b.body(() => this.body(original));
    this.finished.push(copy);
    this.b.span = span;
    return copy;
  }

  protected signature(original: Procedure): Procedure {
    return { ...original, parameters: original.parameters.map((parameter) => this.local(parameter)) };
  }

  protected body(original: Procedure): void {
    this.nodes(original.body);
  }

  /** Makes a new local or parameter, which stands for the original from here on. */
  protected local(original: Variable, changes?: Partial<Variable>): Variable {
    const copy = changes ? { ...original, ...changes } : { ...original };
    this.variables.set(original, copy);
    return copy;
  }

  /** Copies nodes into the open block. The same nodes can be copied again, as inlining and unrolling do. */
  nodes(block: Block): void {
    for (let index = 0; index < block.length && this.b.reachable; index++) {
      const node = block[index];
      this.locate(node);
      this.#values[node.id] = this.node(node);
    }
  }

  /** Gives what is emitted next the place of the node that it comes from. */
  protected locate(node: Node): void {
    this.b.span = node.span;
  }

  block(block: Block): Block {
    return this.b.block(() => this.nodes(block));
  }

  /** What an argument of the original is in the copy. */
  value(node: Node): Node {
    if (node.kind === 'variable') return this.b.reference(this.variables.get(node.data) ?? node.data);
    if (node.kind === 'access') return this.b.access(this.value(node.args[0]), this.value(node.args[1]));
    if (node.kind !== 'constant') return this.#values[node.id] as Node;
    if (node.args.length === 0) return this.b.adopt(node);
    const copy = this.#aggregates.get(node) ?? this.b.adopt(node);
    this.#aggregates.set(node, copy);
    return copy;
  }

  values(nodes: readonly Node[]): Node[] {
    const copies = nodes.slice();
    for (let index = 0; index < nodes.length; index++) copies[index] = this.value(nodes[index]);
    return copies;
  }

  /** Emits the copy of one node of a block, and gives its value if it has one. */
  protected node(node: Node): Node | undefined {
    const { b } = this;
    const args = this.values(node.args);
    switch (node.kind) {
      case 'operation':
        return b.operate(node.data, args);
      case 'load':
        return b.load(args[0]);
      case 'swizzle':
        return b.swizzle(args[0], node.data);
      case 'construct':
        return b.construct(node.type, args);
      case 'extract':
        return b.extract(args[0], node.data);
      case 'call':
        return b.call(this.procedure(node.data), args);
      case 'texture':
        return b.texture(node.data.action, node.type, textureOperands(node, args));
      case 'intrinsic':
        return b.intrinsic(node.data, node.type, args);
      case 'store':
        b.store(args[0], args[1], node.data);
        return undefined;
      case 'declare':
        b.declare(this.local(node.data), args[0]);
        return undefined;
      default:
        this.#control(node, args[0]);
        return undefined;
    }
  }

  #control(node: Node, first: Node): void {
    const { b } = this;
    // Copying the blocks inside a statement moves the Builder's span, which the statement itself must not follow.
    const inside = (block: Block): Block => {
      const copy = this.block(block);
      this.locate(node);
      return copy;
    };
    if (node.kind === 'return') b.return(first);
    else if (node.kind === 'break' || node.kind === 'continue' || node.kind === 'discard') b.jump(node.kind);
    else if (node.kind === 'loop') b.loop(inside(node.data.body), inside(node.data.step));
    else if (node.kind === 'switch') {
      const cases = node.data.map((branch) => ({ ...branch, body: inside(branch.body) }));
      b.switch(first, cases);
    } else if (node.kind === 'if') {
      const { accept, reject } = node.data;
      if (first.kind === 'constant') this.nodes(first.data[0] ? accept : reject);
      else b.branch(first, inside(accept), inside(reject));
    }
  }
}
