// Runs a library routine on constants, so that the folder and the executor give the very bits that a GPU will.
// It knows only what such routines use: no matrices, no `switch`, no `continue`, and no run-time index in a store.

import { Builder } from '../ir/builder.ts';
import { type Block, type Node, type Procedure, shapeOf } from '../ir/module.ts';
import { evaluate, type Lane, type Overload } from '../ir/operation.ts';
import { routineEvaluators } from '../ir/routine-evaluators.ts';
import { isScalarOrVector } from '../ir/types.ts';
import type { Variable } from '../ir/variable.ts';
import type { Rule } from '../pipeline/rule.ts';
import { RoutineImporter } from './read-routines.ts';

/** The lanes of a scalar or a vector, or the members of anything else. A value never changes. */
type Value = readonly (Lane | Value)[];

/** No routine is recursive, so each value and each variable needs only one place. */
class RoutineEvaluator {
  readonly #b = new Builder();
  readonly #importer = new RoutineImporter(this.#b, () => {});
  readonly #values: Value[] = [];
  readonly #variables = new Map<Variable, Value>();
  #result: Value = [];

  evaluate({ body }: Rule, lanes: Lane[]): Lane {
    if (typeof body === 'function') throw new Error('only a routine can define an operation');
    const { parameters, body: code } = this.#importer.routine(body.library, body.name);
    for (const [index, parameter] of parameters.entries()) this.#variables.set(parameter, [lanes[index]]);
    this.#run(code);
    return this.#result[0] as Lane;
  }

  #read(node: Node): Value {
    const { kind, args } = node;
    if (kind === 'variable') return this.#variables.get(node.data) ?? this.#read(node.data.initializer as Node);
    if (kind === 'access') return this.#read(args[0])[this.#number(args[1])] as Value;
    if (kind !== 'constant') return this.#values[node.id];
    this.#values[node.id] ??= isScalarOrVector(node.type) ? node.data : args.map((member) => this.#read(member));
    return this.#values[node.id];
  }

  #number(node: Node): number {
    return this.#read(node)[0] as number;
  }

  #write(reference: Node, value: Value): void {
    if (reference.kind === 'variable') this.#variables.set(reference.data, value);
    else this.#writeMembers(reference.args[0], [this.#number(reference.args[1])], [value]);
  }

  #writeMembers(reference: Node, places: readonly number[], members: Value): void {
    this.#write(
      reference,
      this.#read(reference).map((member, place) => members[places.indexOf(place)] ?? member),
    );
  }

  #call({ parameters, body }: Procedure, args: readonly Node[]): Value {
    for (const [index, parameter] of parameters.entries()) this.#variables.set(parameter, this.#read(args[index]));
    this.#run(body);
    for (const [index, parameter] of parameters.entries())
      if (parameter.direction !== 'in') this.#write(args[index], this.#variables.get(parameter) as Value);
    return this.#result;
  }

  #compute(node: Node): Value {
    if (node.kind === 'call') return this.#call(node.data, node.args);
    const operands = node.args.map((operand) => this.#read(operand));
    const [first] = operands;
    switch (node.kind) {
      case 'operation':
        return evaluate(node.data, operands as Lane[][], node.args.map(shapeOf));
      case 'construct':
        return isScalarOrVector(node.type) ? operands.flat() : operands;
      case 'extract':
        return first[node.data] as Value;
      case 'swizzle':
        return node.data.map((lane) => first[lane]);
      case 'load':
        return first;
      default:
        throw new Error(`a routine that defines an operation cannot use '${node.kind}'`);
    }
  }

  /** Gives the jump that left the block, if one did. */
  #run(block: Block): 'break' | 'return' | undefined {
    for (const node of block) {
      const [first, second] = node.args;
      let jump: 'break' | 'return' | undefined;
      if (node.kind === 'if') jump = this.#run(this.#number(first) ? node.data.accept : node.data.reject);
      else if (node.kind === 'loop') {
        while (!jump) jump = this.#run(node.data.body) ?? this.#run(node.data.step);
        if (jump === 'break') continue;
      } else if (node.kind === 'break' || node.kind === 'return') {
        if (first) this.#result = this.#read(first);
        jump = node.kind;
      } else if (node.kind === 'declare') {
        // A Builder counts its work against a limit, so it is asked for each zero only once.
        if (!first) this.#values[node.id] ??= this.#read(this.#b.zero(node.data.type));
        this.#variables.set(node.data, this.#read(first ?? node));
      } else if (node.kind !== 'store') this.#values[node.id] = this.#compute(node);
      else if (node.data) this.#writeMembers(first, node.data, this.#read(second));
      else this.#write(first, this.#read(second));
      if (jump) return jump;
    }
    return undefined;
  }
}

let evaluator: RoutineEvaluator | undefined;

/** Makes each row's routine the evaluator of its overload. A routine is read when it is first run. */
export function supplyEvaluators(rules: readonly Rule[]): readonly Rule[] {
  for (const rule of rules) {
    const { key } = rule.operation.overloads.get(rule.scalars[0]) as Overload;
    routineEvaluators.set(key, (...lanes) => {
      evaluator ??= new RoutineEvaluator();
      return evaluator.evaluate(rule, lanes);
    });
  }
  return rules;
}
