// Gives a procedure one copy for each set of samplers that it is called with, in which it names them outright.
// Rules that depend on which sampler a lookup reads need this. A sampler chosen at run time stays a parameter.

import { Copier } from '../../ir/copy.ts';
import { constantPath } from '../../ir/leaves.ts';
import { isReference, type Module, type Node, type Procedure, rootVariable } from '../../ir/module.ts';
import type { Variable } from '../../ir/variable.ts';

/** Copies multiply along a chain of calls. Past this many, the samplers that are left stay parameters. */
const MOST_VARIANTS = 1000;

class SamplerBinder extends Copier {
  readonly #bound = new Map<Variable, Node>();
  readonly #variants = new Map<Procedure, Map<string, Procedure>>();
  #count = 0;

  override value(node: Node): Node {
    return (node.kind === 'variable' && this.#bound.get(node.data)) || super.value(node);
  }

  protected override node(node: Node): Node | undefined {
    if (node.kind !== 'call') return super.node(node);
    const { parameters } = node.data;
    const args = this.values(node.args);
    const isKnown = args.map(
      (argument) =>
        this.#count < MOST_VARIANTS &&
        isReference(argument) &&
        rootVariable(argument).storage === 'uniform' &&
        constantPath(argument),
    );
    // The Builder shares equal references, so their ids tell them apart.
    const key = args.map((argument, index) => (isKnown[index] ? argument.id : '')).join();
    const variants = this.#variants.get(node.data) ?? new Map<string, Procedure>();
    let variant = variants.get(key);
    if (!variant) {
      this.#count++;
      parameters.forEach((parameter, index) => {
        if (isKnown[index]) this.#bound.set(parameter, args[index]);
        else this.#bound.delete(parameter);
      });
      variant = this.procedure({ ...node.data, parameters: parameters.filter((_, index) => !isKnown[index]) });
      this.#variants.set(node.data, variants.set(key, variant));
    }
    return this.b.call(
      variant,
      args.filter((_, index) => !isKnown[index]),
    );
  }
}

export const bindSamplers = (module: Module): Module => new SamplerBinder().module(module);
