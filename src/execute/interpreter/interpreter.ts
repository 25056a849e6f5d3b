// Runs one entry of a linked module for a batch of invocations: set its variables, `run`, and read them.
// A variable's value is flat: all its scalars in order, a matrix column by column.

import type { Module, Procedure } from '../../ir/module.ts';
import { fit, type Lane } from '../../ir/operation.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { isLong } from '../../ir/scalars.ts';
import type { Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/variable.ts';
import { expandDefiningRoutines } from '../expand-defining-routines.ts';
import { withFastMath } from '../fast-math.ts';
import { type Action, Batch, type Slots } from './batch.ts';
import { Compiler, type Routine } from './compile.ts';
import { Frame } from './frame.ts';
import { scalarsOf } from './scalars.ts';

export interface InterpreterOptions {
  /** How many steps one batch may take before an ExecutionError ends it. A step is about one scalar operation. */
  stepLimit?: number;
  /** Gives noise wherever GLSL leaves an integer result undefined. */
  poison?: boolean;
  /** Reassociates and contracts float arithmetic first, as a driver with fast math may. */
  fastMath?: boolean;
}

/** A few seconds of work, and several times what a deep fractal needs in emulated doubles. */
const STEP_LIMIT = 50_000_000;

/** Wraps or rounds any value to a lane of the given kind. */
export const toLane = (scalar: ScalarKind, value: Lane | boolean): Lane =>
  fit[scalar](isLong(scalar) ? BigInt(value) : Number(value));

export class Interpreter {
  readonly module: Module;
  readonly batch: Batch;
  readonly #frame: Frame;
  readonly #compiler: Compiler;
  readonly #entry: Procedure;
  readonly #routine: Routine;
  readonly #resets: Action[] = [];
  readonly #scalars = new Map<Type, ScalarKind[]>();

  constructor(original: Module, width: number, options: InterpreterOptions = {}) {
    const module = expandDefiningRoutines(options.fastMath ? withFastMath(original) : original);
    const [entry] = module.entries;
    this.module = module;
    this.batch = new Batch(width);
    const frame = new Frame(this.batch, module.procedures);
    this.#frame = frame;
    this.#entry = entry;
    this.#compiler = new Compiler(frame, options.poison ?? false, options.stepLimit ?? STEP_LIMIT);
    this.#routine = this.#compiler.routine(entry);
    const initializers: Action[] = [];
    for (const variable of [...module.variables, ...entry.parameters]) {
      const { storage, initializer } = variable;
      if (storage === 'buffer' || storage === 'shared') continue;
      const reset = frame.copy(frame.variable(variable), initializer && frame.value(initializer));
      if (storage === 'private' || storage === 'output') this.#resets.push(reset);
      else if (initializer) initializers.push(reset);
    }
    frame.allocate();
    this.batch.count = width;
    for (const initialize of initializers) initialize();
  }

  /** Scalar operations executed so far, summed over the invocations. */
  get operations(): number {
    return this.#compiler.operations;
  }

  /** Runs the first `count` invocations. Private variables and outputs start afresh; all else is as it was set. */
  run(count: number): void {
    const { batch } = this;
    batch.count = count;
    batch.discarded.fill(0);
    batch.active.size = count;
    for (let invocation = 0; invocation < count; invocation++) batch.active.members[invocation] = invocation;
    for (const reset of this.#resets) reset();
    this.#compiler.steps = 0;
    this.#routine.run();
  }

  slots(variable: Variable): Slots {
    return this.#frame.variable(variable);
  }

  /** Sets one invocation's variable, from its scalar `first` on. */
  write(variable: Variable, invocation: number, lanes: ArrayLike<Lane | boolean>, first = 0): void {
    const slots = this.slots(variable);
    const scalars = this.#scalarsOf(variable.type);
    for (let index = first; index < Math.min(first + lanes.length, slots.length); index++) {
      this.batch.view(scalars[index])[slots[index] + invocation] = toLane(scalars[index], lanes[index - first]);
    }
  }

  /** Sets a variable of every invocation, as for a uniform. */
  writeAll(variable: Variable, lanes: ArrayLike<Lane | boolean>, first = 0): void {
    this.write(variable, 0, lanes, first);
    for (const slot of this.slots(variable).slice(first, first + lanes.length)) this.batch.spread(slot);
  }

  /** Sets a variable of every invocation to zero. */
  clear(variable: Variable): void {
    this.#frame.copy(this.slots(variable))();
  }

  read(variable: Variable, invocation: number): Lane[] {
    return this.#read(this.slots(variable), variable.type, invocation);
  }

  /** What the entry returned. */
  result(invocation: number): Lane[] {
    return this.#read(this.#routine.result, this.#entry.result, invocation);
  }

  #read(slots: Slots, type: Type, invocation: number): Lane[] {
    return this.#scalarsOf(type).map((scalar, index) => this.batch.view(scalar)[slots[index] + invocation]);
  }

  #scalarsOf(type: Type): ScalarKind[] {
    const scalars = this.#scalars.get(type) ?? scalarsOf(type);
    this.#scalars.set(type, scalars);
    return scalars;
  }
}
