// Adds code at the start of `main` and at each of its ends.

import type { Builder } from './builder.ts';
import { Copier } from './copy.ts';
import { type Module, type Node, type Procedure, rootVariable, type Variable, walkModule } from './module.ts';
import { memberCount, range } from './types.ts';

export type Snippet = (b: Builder) => void;

class Wrapper extends Copier {
  readonly #main: Procedure;
  readonly #before: readonly Snippet[];
  readonly #after: readonly Snippet[];
  #current: Procedure | undefined;

  constructor(main: Procedure, before: readonly Snippet[], after: readonly Snippet[]) {
    super();
    this.#main = main;
    this.#before = before;
    this.#after = after;
  }

  protected override body(original: Procedure): void {
    const caller = this.#current;
    this.#current = original;
    this.#run(this.#before);
    super.body(original);
    this.#run(this.#after);
    this.#current = caller;
  }

  protected override node(node: Node): Node | undefined {
    if (node.kind === 'return') this.#run(this.#after);
    return super.node(node);
  }

  #run(snippets: readonly Snippet[]): void {
    if (this.#current !== this.#main) return;
    this.b.span = this.#main.span;
    for (const snippet of snippets) snippet(this.b);
  }
}

export function aroundMain(module: Module, before: readonly Snippet[], after: readonly Snippet[] = []): Module {
  if (before.length + after.length === 0) return module;
  return new Wrapper(module.entries[0], before, after).module(module);
}

/**
 * Turns an input or an output into a private variable, which the module's code goes on using, and gives a new
 * variable that takes its place in the interface. The caller copies between the two with `aroundMain`.
 */
export function detach(module: Module, variable: Variable): Variable {
  const outer = { ...variable };
  module.variables = [...module.variables.map((other) => (other === variable ? outer : other)), variable];
  makePrivate(variable);
  return outer;
}

export function makePrivate(variable: Variable): void {
  const { precision } = variable.qualifiers;
  Object.assign(variable, { storage: 'private', qualifiers: { precision }, block: undefined, register: undefined });
  variable.name = variable.name.replace(/^gl_/, '');
}

/** The elements of an array variable that the code can reach, in order. */
export function usedElements(module: Module, variable: Variable): number[] {
  const used = new Set<number | undefined>();
  walkModule(module, ({ args }) => {
    for (let reference of args) {
      if ((reference.kind !== 'access' && reference.kind !== 'variable') || rootVariable(reference) !== variable)
        continue;
      while (reference.args[0]?.kind === 'access') reference = reference.args[0];
      const index = reference.args[1];
      used.add(index?.kind === 'constant' ? Number(index.data[0]) : undefined);
    }
  });
  return range(memberCount(variable.type)).filter((index) => used.has(index) || used.has(undefined));
}

/** The global of this name and storage, which is added to the module if it has none. */
export function ensureGlobal(
  module: Pick<Module, 'variables' | 'span'>,
  description: Pick<Variable, 'name' | 'type' | 'storage'> & Partial<Variable>,
): Variable {
  const known = module.variables.find(
    ({ name, storage, synthetic }) =>
      name === description.name && storage === description.storage && (synthetic || !description.synthetic),
  );
  if (known) return known;
  const variable = { qualifiers: {}, span: module.span, staticallyUsed: true, ...description };
  module.variables = [...module.variables, variable];
  return variable;
}
