// One call of a built-in function, and the checks that every kind of function makes of it.

import type { Span } from '../../../ir/diagnostics.ts';
import type { Node } from '../../../ir/module.ts';
import type { Call, Context } from '../check/context.ts';
import { convert } from '../check/conversions.ts';
import { isScalarOrVector, numericType, type Type } from '../check/types.ts';
import type { Value } from '../check/value.ts';

export interface BuiltIn {
  check(call: BuiltInCall): Value;
  /** It has an effect, so a call may stand as a statement. */
  readonly isStatement?: boolean;
}

export type BuiltInTable = Map<string, BuiltIn>;

export class BuiltInCall {
  readonly context: Context;
  readonly syntax: Call;
  readonly args: readonly Value[];
  /** The type between the angle brackets of `bitcast`. */
  readonly template: Type | undefined;

  constructor(context: Context, syntax: Call, args: readonly Value[], template: Type | undefined) {
    this.context = context;
    this.syntax = syntax;
    this.args = args;
    this.template = template;
  }

  get name(): string {
    return `'${this.syntax.text}'`;
  }

  spanOf(index: number): Span {
    return this.syntax.second[index];
  }

  /** Says that no overload fits. `takes` completes "it takes …". */
  mismatch(takes: string): never {
    const given = this.args.map(({ type }) => type.name).join(', ');
    return this.context.reject(this.syntax, `${this.name} cannot take (${given}); it takes ${takes}`);
  }

  /** An argument as a value of the type. `role` is what messages call it. */
  converted(index: number, type: Type, role = 'argument'): Value {
    const value = this.args[index];
    if (value.type === type) return value;
    return convert(this.context, this.spanOf(index), value, type, `the ${role} of ${this.name}`);
  }

  node(index: number, type: Type, role?: string): Node {
    return this.context.nodeOf(this.converted(index, type, role));
  }

  /** An argument that may be signed or unsigned. */
  integers(index: number, rows: number, role: string): Value {
    const { type } = this.args[index];
    const isUnsigned = isScalarOrVector(type) && type.scalar === 'u32';
    return this.converted(index, numericType(isUnsigned ? 'u32' : 'i32', rows), role);
  }

  /** Every lane of an argument must lie in this range, if it is a constant. With `isRequired` it must be one. */
  limit(index: number, role: string, least: number, most: number, isRequired = false): void {
    const { lanes } = this.args[index];
    const span = this.spanOf(index);
    if (!lanes && isRequired)
      this.context.reject(span, `the ${role} of ${this.name} must be a constant; use a literal or a 'const'`);
    const outside = lanes?.find((lane) => lane < least || lane > most);
    if (outside === undefined) return;
    const range = least === -Infinity ? `at most ${most}` : `from ${least} to ${most}`;
    this.context.rejectEvaluation(span, `the ${role} of ${this.name} is ${outside}; it must be ${range}`);
  }
}
