// Runs one rule on given operands, in any Builder.

import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copy.ts';
import { type Module, type Node, type Procedure, shapeOf } from '../ir/module.ts';
import { type NumericType, numericType } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import type { LibraryLoader } from '../pipeline/compilation.ts';
import type { Rule } from '../pipeline/rule.ts';

/** Brings library routines into one Builder, each once. */
class Importer extends Copier {
  readonly #add: (procedure: Procedure) => void;

  constructor(b: Builder, add: (procedure: Procedure) => void) {
    super(b);
    this.#add = add;
  }

  override procedure(original: Procedure): Procedure {
    const isNew = !this.procedures.has(original);
    const copy = super.procedure(original);
    if (isNew) this.#add(copy);
    return copy;
  }

  protected override signature(original: Procedure): Procedure {
    return { ...super.signature(original), span: this.b.span, synthetic: true };
  }

  /** A message about a routine must point at the user's code that called for it. */
  protected override locate(): void {}

  protected override local(original: Variable): Variable {
    return Object.assign(super.local(original), { span: this.b.span });
  }
}

export class Expander {
  readonly #b: Builder;
  readonly #loadLibrary: LibraryLoader;
  readonly #add: (procedure: Procedure) => void;
  // One for each library, because each numbers its nodes from zero.
  readonly #importers = new Map<Module, Importer>();

  /** `add` is told of each routine that comes in, callees first. A library may have no global variables. */
  constructor(b: Builder, loadLibrary: LibraryLoader, add: (procedure: Procedure) => void) {
    this.#b = b;
    this.#loadLibrary = loadLibrary;
    this.#add = add;
  }

  expand({ body }: Rule, operands: readonly Node[]): Node {
    const b = this.#b;
    if (typeof body === 'function') return body(b, ...operands);
    const routine = this.#routine(body.library, body.name);
    const { rows } = shapeOf(operands[0]);
    if (rows === 1) return b.call(routine, operands);
    // Drivers inline every call, so one call in a loop compiles far faster than one for each lane.
    const vectors = operands.map((operand) => b.temporary('lanes', operand));
    const result = b.temporary('result', numericType((routine.result as NumericType).scalar, rows));
    b.repeat(rows, (lane) => {
      const scalars = vectors.map((vector) => b.load(b.access(vector, lane)));
      b.store(b.access(result, lane), b.call(routine, scalars));
    });
    return b.load(result);
  }

  #routine(source: string, name: string): Procedure {
    const library = this.#loadLibrary(source);
    const original = library.procedures.find((procedure) => procedure.name === name);
    if (!original) throw new Error(`the library has no routine ${name}`);
    const importer = this.#importers.get(library) ?? new Importer(this.#b, this.#add);
    this.#importers.set(library, importer);
    return importer.procedure(original);
  }
}
