// Runs one rule on given operands, in any Builder.

import type { Builder } from '../ir/builder.ts';
import { type Node, type Procedure, shapeOf } from '../ir/module.ts';
import { type NumericType, numericType } from '../ir/types.ts';
import type { Rule } from '../pipeline/rule.ts';
import { RoutineImporter } from './read-routines.ts';

export class Expander {
  readonly #b: Builder;
  readonly #importer: RoutineImporter;

  /** `add` is told of each routine that comes in, callees first. */
  constructor(b: Builder, add: (procedure: Procedure) => void) {
    this.#b = b;
    this.#importer = new RoutineImporter(b, add);
  }

  expand({ body }: Rule, given: readonly Node[]): Node {
    const b = this.#b;
    if (typeof body === 'function') return body(b, ...given);
    const routine = this.#importer.routine(body.library, body.name);
    const operands = given.slice(0, routine.parameters.length);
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
}
