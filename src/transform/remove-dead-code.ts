// Removes whatever cannot change what a shader outputs: values, stores, control flow, procedures and
// private variables. It assumes that everything is dead until an effect needs it, so a counter that only feeds itself goes.

import {
  type Block,
  blocksOf,
  type Module,
  type Node,
  type NodeOf,
  type Procedure,
  rootVariable,
} from '../ir/module.ts';
import { mayWriteArgument } from '../ir/queries.ts';
import type { Variable } from '../ir/variable.ts';
import { isOwnedByCall } from '../ir/variable.ts';
import { patchCode } from './patch.ts';

/** Whether something outside the module's code, or the caller, sees what is written to the variable. */
const isObserved = ({ storage, direction = 'in', refersTo }: Variable): boolean =>
  direction !== 'in' || refersTo !== undefined || storage === 'output' || storage === 'buffer' || storage === 'shared';

class Liveness {
  readonly called = new Set<Procedure>();
  readonly used = new Set<Variable>();
  /** By node id. */
  readonly live: Uint8Array;
  readonly #pending: Node[] = [];
  /** By node id: the statement around each node. */
  readonly #parents: (Node | undefined)[] = [];
  /** What becomes live with a loop or a switch (its jumps), a variable (its writes) or a procedure (its effects). */
  readonly #followers = new Map<Node | Variable | Procedure, Node[]>();
  /** The procedures that do more than give results. */
  readonly #impure = new Set<Procedure>();

  /** Callees must come before their callers. */
  constructor(procedures: readonly Procedure[]) {
    for (const procedure of procedures) this.#survey(procedure.body, procedure);
    this.live = new Uint8Array(this.#parents.length);
  }

  #survey(block: Block, procedure: Procedure, parent?: Node, breakable?: Node, loop?: Node): void {
    for (let index = 0; index < block.length; index++) {
      const node = block[index];
      // Filled in order, since an array with gaps becomes a slow dictionary.
      while (this.#parents.length <= node.id) this.#parents.push(undefined);
      this.#parents[node.id] = parent;
      switch (node.kind) {
        case 'if':
        case 'loop':
        case 'switch':
          for (const inner of blocksOf(node)) {
            this.#survey(
              inner,
              procedure,
              node,
              node.kind === 'if' ? breakable : node,
              node.kind === 'loop' ? node : loop,
            );
          }
          break;
        case 'break':
        case 'continue':
          this.#follow((node.kind === 'break' ? breakable : loop) as Node, node);
          break;
        case 'declare':
          this.#follow(node.data, node);
          break;
        case 'return':
          this.#follow(procedure, node);
          break;
        case 'store':
          this.#write(node.args[0], node, procedure);
          break;
        case 'call':
          this.#call(node, procedure);
          break;
        case 'intrinsic':
          if (node.data.hasEffect) this.#effect(node, procedure);
          break;
        case 'discard':
          this.#effect(node, procedure);
      }
    }
  }

  #call(node: NodeOf<'call'>, procedure: Procedure): void {
    node.data.parameters.forEach((parameter, index) => {
      if (mayWriteArgument(parameter)) this.#write(node.args[index], node, procedure);
    });
    if (this.#impure.has(node.data)) this.#effect(node, procedure);
  }

  #write(reference: Node, node: Node, procedure: Procedure): void {
    const variable = rootVariable(reference);
    this.#follow(isObserved(variable) ? procedure : variable, node);
    if (!isOwnedByCall(variable)) this.#impure.add(procedure);
  }

  #effect(node: Node, procedure: Procedure): void {
    this.#impure.add(procedure);
    this.#follow(procedure, node);
  }

  #follow(leader: Node | Variable | Procedure, node: Node): void {
    const followers = this.#followers.get(leader);
    if (followers) followers.push(node);
    else this.#followers.set(leader, [node]);
  }

  enter(procedure: Procedure): void {
    if (this.called.has(procedure)) return;
    this.called.add(procedure);
    this.#markAll(this.#followers.get(procedure));
  }

  propagate(): void {
    for (let node = this.#pending.pop(); node; node = this.#pending.pop()) {
      const parent = this.#parents[node.id];
      if (parent) this.#mark(parent);
      this.#markAll(node.args);
      if (node.kind === 'variable') this.#use(node.data);
      else if (node.kind === 'call') this.enter(node.data);
      else if (node.kind === 'loop' || node.kind === 'switch') this.#markAll(this.#followers.get(node));
    }
  }

  /** A store is live only once its variable is, so any live mention of a variable means that its value may matter. */
  #use(variable: Variable): void {
    this.used.add(variable);
    this.#markAll(this.#followers.get(variable));
  }

  #markAll(nodes: readonly Node[] | undefined): void {
    for (let index = 0; nodes && index < nodes.length; index++) this.#mark(nodes[index]);
  }

  #mark(node: Node): void {
    if (node.kind === 'constant' || this.live[node.id]) return;
    this.live[node.id] = 1;
    this.#pending.push(node);
  }
}

/** Code that has been cleaned, with the entries that it was cleaned for. */
const cleaned = new WeakMap<Module['procedures'], Module['entries']>();

/** For a change that cannot have made anything dead: spares `changed` a second search if `original` has had one. */
export function keepClean(original: Module, changed: Module): void {
  if (cleaned.get(original.procedures) === original.entries) cleaned.set(changed.procedures, changed.entries);
}

/** Gives `module` itself if nothing is dead. Variables of the interface stay, used or not. */
export function removeDeadCode(module: Module): Module {
  if (cleaned.get(module.procedures) === module.entries) return module;
  const liveness = new Liveness(module.procedures);
  for (const entry of module.entries) liveness.enter(entry);
  liveness.propagate();
  const { called, used, live } = liveness;
  const procedures = module.procedures.filter((procedure) => called.has(procedure));
  const variables = module.variables.filter((variable) => variable.storage !== 'private' || used.has(variable));
  const keepsAll = procedures.length === module.procedures.length && variables.length === module.variables.length;
  const result = patchCode(keepsAll ? module : { ...module, procedures, variables }, { kept: live });
  cleaned.set(result.procedures, result.entries);
  return result;
}
