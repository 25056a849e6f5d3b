// Runs a rule of one 32-bit operand on every value of it, as straight-line JavaScript that the engine compiles.

import { poisoned, undefinedWhen } from '../../src/execute/interpreter/poison.ts';
import { hasError } from '../../src/explain/accuracy.ts';
import type { Lane, Overload } from '../../src/ir/operation.ts';
import type { ScalarKind } from '../../src/ir/scalars.ts';
import { isWide } from '../../src/ir/scalars.ts';
import { type NumericType, range } from '../../src/ir/types.ts';
import type { Rule } from '../../src/pipeline/rule.ts';
import { allowedError, isAllowed } from '../../test/rules/checker/promise.ts';
import { rowSubject, shapesOf } from '../../test/rules/checker/rows.ts';
import { SubjectChecker } from '../../test/rules/checker/sample.ts';
import { Inexpressible, type Language, unfold } from './unfold.ts';

/** Checks the operands whose bits are from `first` up to `end`, and gives the first broken promise. */
export type Sweep = (first: number, end: number) => string | undefined;

/** Written out, these run several times faster than through their evaluators. */
const INLINE: Record<string, (...terms: string[]) => string> = {
  'add.float': (x, y) => `Math.fround(${x} + ${y})`,
  'subtract.float': (x, y) => `Math.fround(${x} - ${y})`,
  'multiply.float': (x, y) => `Math.fround(${x} * ${y})`,
  'divide.float': (x, y) => `Math.fround(${x} / ${y})`,
  'multiplyAdd.float': (x, y, z) => `Math.fround(Math.fround(${x} * ${y}) + ${z})`,
  'negate.float': (x) => `-${x}`,
  'abs.float': (x) => `Math.abs(${x})`,
  'floor.float': (x) => `Math.floor(${x})`,
  'floorFinite.float': (x) => `(${x} - ${x} === 0 ? Math.floor(${x}) : NaN)`,
  'fract.float': (x) => `Math.fround(${x} - Math.floor(${x}))`,
  'selectNegative.float': (test, x, y) => `${test} < 0 ? ${x} : ${y}`,
};

const ARRAYS = { int: Int32Array, uint: Uint32Array, float: Float32Array };

class Program implements Language {
  readonly lines: string[] = [];
  /** What the lines call, each as `f` and its index. */
  readonly callees: unknown[] = [];
  poison = false;

  constant(_: ScalarKind, lane: Lane): string {
    return `(${Object.is(lane, -0) ? '-0' : lane}${typeof lane === 'bigint' ? 'n' : ''})`;
  }

  refer(callee: unknown): string {
    return `f${this.callees.push(callee) - 1}`;
  }

  operation(overload: Overload, operands: string[][], types: NumericType[]): string[] {
    const { whole, key, operation } = overload;
    if (whole) {
      const all = this.#define(
        `${this.refer(whole)}([${operands.map((lanes) => `[${lanes}]`)}], ${this.refer(types)})`,
      );
      const [rows, columns = 1] = operation.sizes?.result(...types) ?? [1];
      return range(rows * columns).map((lane) => `${all}[${lane}]`);
    }
    const isUndefined = this.poison && undefinedWhen(overload);
    const call = (...terms: string[]): string =>
      `${this.refer(isUndefined ? poisoned(overload, isUndefined) : overload.lane)}(${terms})`;
    return operands[0].map((_, lane) => this.#define((INLINE[key] ?? call)(...operands.map((lanes) => lanes[lane]))));
  }

  #define(expression: string): string {
    const name = `v${this.lines.length}`;
    this.lines.push(`const ${name} = ${expression};`);
    return name;
  }
}

/** Undefined unless the rule has one 32-bit scalar operand and can be written without loops. */
export function sweepOf(rule: Rule, overload: Overload): Sweep | undefined {
  const [types] = shapesOf(overload);
  const [{ scalar, kind }] = types;
  const isSmall = types.length === 1 && kind === 'scalar' && scalar !== 'bool' && !isWide(scalar);
  if (!isSmall || rule.when || overload.operation.derivative) return undefined;
  const { accuracy } = rule;
  const subject = rowSubject(rule, overload, types);
  const program = new Program();
  const right = program.operation(overload, [['x']], types);
  program.poison = true;
  let actual: string[];
  try {
    actual = unfold(subject.module, [['x']], program);
  } catch (error) {
    if (error instanceof Inexpressible) return undefined;
    throw error;
  }

  const eitherZero = accuracy.eitherZero === true || hasError(accuracy);
  const allows = program.refer((x: number, own: Lane, expected: Lane) => {
    const error = allowedError(accuracy, overload.result, Number(expected), Number.isFinite(x) ? Math.abs(x) : 0);
    return isAllowed(overload.result, own, { right: expected, error, eitherZero });
  });
  const skips = [
    accuracy.domain && `!${program.refer(accuracy.domain.test)}(x)`,
    undefinedWhen(overload) && `${program.refer(undefinedWhen(overload))}(x)`,
  ];
  const faults = right.map(
    (own, lane) => `!(Object.is(${actual[lane]}, ${own}) || ${allows}(x, ${actual[lane]}, ${own}))`,
  );
  const words = new Int32Array(1);
  const values = new ARRAYS[scalar as keyof typeof ARRAYS](words.buffer);
  const search = new Function(
    'callees',
    'words',
    'values',
    `const [${program.callees.map((_, index) => `f${index}`)}] = callees;
    return (first, end) => {
      for (let bits = first; bits < end; bits++) {
        words[0] = bits;
        const x = values[0];
        if (${skips.filter(Boolean).join(' || ') || false}) continue;
        ${program.lines.join('\n')}
        if (${faults.join(' || ')}) return x;
      }
    };`,
  )(program.callees, words, values);
  return (first, end) => {
    const found = search(first, end);
    if (found === undefined) return undefined;
    return new SubjectChecker(subject).check([[[found]]]) ?? `the generated code and the executor disagree on ${found}`;
  };
}
