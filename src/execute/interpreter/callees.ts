// Finds the compiled form of the procedure that a call runs. Where a reference leads is settled while compiling, so a
// procedure with reference parameters is compiled once for each set of variables and fields that it is given.

import { limits } from '../../ir/limits.ts';
import { type Node, type NodeOf, type Procedure, rootVariable } from '../../ir/module.ts';
import { stepsOf } from '../../ir/queries.ts';
import type { Variable } from '../../ir/variable.ts';
import { ExecutionError } from '../error.ts';
import type { Action, Slots } from './batch.ts';
import type { Frame } from './frame.ts';

interface Variant<Routine> {
  readonly routine: Routine;
  /** Where a caller puts the indices of its references. */
  readonly indices: readonly Slots[];
}

/** Any step but one to a field can differ from call to call. */
const isIndexed = ({ args: [base] }: Node): boolean => base.type.kind !== 'struct';

export class Callees<Routine> {
  readonly #frame: Frame;
  readonly #compile: (procedure: Procedure) => Routine;
  readonly #variants = new Map<Procedure, Map<string, Variant<Routine>>>();
  readonly #rootNumbers = new Map<Variable, number>();
  #furtherVariants = 0;

  constructor(frame: Frame, compile: (procedure: Procedure) => Routine) {
    this.#frame = frame;
    this.#compile = compile;
  }

  /** Gives the routine to run, and adds the actions that pass it the indices of its references. */
  prepare({ data: callee, args, span }: NodeOf<'call'>, actions: Action[]): Routine {
    const frame = this.#frame;
    const references = args
      .filter((_, index) => callee.parameters[index].refersTo)
      .map((argument) => frame.resolve(argument));
    const key = references.map((reference) => this.#pathOf(reference)).join();
    const variants = this.#variants.get(callee) ?? new Map<string, Variant<Routine>>();
    let variant = variants.get(key);
    if (!variant) {
      if (variants.size > 0 && ++this.#furtherVariants > limits.specialisedCopies) {
        const { fileName = 'shader', line } = span.file.locate(span.offset);
        const cause = `functions are given over ${limits.specialisedCopies} different sets of references`;
        throw new ExecutionError(`${fileName}:${line}: ${cause}; pass values, or elements of one array`);
      }
      variant = this.#compileFor(callee, references);
      this.#variants.set(callee, variants.set(key, variant));
    }
    const { routine, indices } = variant;
    const steps = references.flatMap(stepsOf).filter(isIndexed);
    actions.push(...steps.map((step, place) => frame.copy(indices[place], frame.value(step.args[1]))));
    return routine;
  }

  #pathOf(reference: Node): string {
    const root = rootVariable(reference);
    if (!this.#rootNumbers.has(root)) this.#rootNumbers.set(root, this.#rootNumbers.size);
    const steps = stepsOf(reference).map((step) => (isIndexed(step) ? '[]' : step.args[1].data));
    return [this.#rootNumbers.get(root), ...steps].join('.');
  }

  #compileFor(callee: Procedure, references: readonly Node[]): Variant<Routine> {
    const frame = this.#frame;
    const indices: Slots[] = [];
    const withOwnIndices = (reference: Node): Node => {
      if (reference.kind !== 'access') return reference;
      const base = withOwnIndices(reference.args[0]);
      let index = reference.args[1];
      if (isIndexed(reference)) {
        // This stands in no block. It only names the slot that the caller fills.
        index = { ...index, kind: 'load', args: [], data: undefined };
        indices.push(frame.result(index));
      }
      return { ...reference, args: [base, index] };
    };
    const parameters = callee.parameters.filter(({ refersTo }) => refersTo);
    for (const [place, parameter] of parameters.entries())
      frame.referents.set(parameter, withOwnIndices(references[place]));
    return { routine: this.#compile(callee), indices };
  }
}
