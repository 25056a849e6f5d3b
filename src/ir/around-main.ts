// Adds code at the start of `main` and at each of its ends.

import type { Builder } from './builder.ts';
import { Copier } from './copy.ts';
import type { Module, Node, Procedure } from './module.ts';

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
