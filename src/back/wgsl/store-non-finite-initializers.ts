// WGSL can make an infinity or a NaN only while it runs, so each entry stores an initializer that holds one.

import { Copier } from '../../ir/copy.ts';
import type { Module, Node, Procedure } from '../../ir/module.ts';
import { derive, type Variable } from '../../ir/variable.ts';

const hasNonFinite = (constant: Node): boolean =>
  constant.kind === 'constant' && (!constant.data.every(Number.isFinite) || constant.args.some(hasNonFinite));

const startsNonFinite = ({ storage, initializer }: Variable): boolean =>
  storage === 'private' && initializer !== undefined && hasNonFinite(initializer);

class InitializerMover extends Copier {
  readonly #entries: readonly Procedure[];
  readonly #globals: readonly Variable[];

  constructor({ entries, variables }: Module) {
    super();
    this.#entries = entries;
    this.#globals = variables.filter(startsNonFinite);
    for (const global of this.#globals) this.variables.set(global, derive(global, { initializer: undefined }));
  }

  protected override body(original: Procedure): void {
    const { b } = this;
    b.span = original.span;
    for (const global of this.#entries.includes(original) ? this.#globals : [])
      b.store(b.reference(this.variables.get(global) as Variable), b.adopt(global.initializer as Node));
    super.body(original);
  }
}

export const storeNonFiniteInitializers = (module: Module): Module =>
  module.variables.some(startsNonFinite) ? new InitializerMover(module).module(module) : module;
