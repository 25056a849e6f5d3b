// What the rows for integers that are held in floats share.

import type { Operation, Overload } from '../../ir/operation.ts';
import type { ScalarKind } from '../../ir/scalars.ts';
import { type Accuracy, type Expansion, type Rule, rule } from '../../pipeline/rule.ts';
import { scalarOf } from './common.ts';
import { isHeld } from './float-terms.ts';

export const whenResultHeld = (result: (x: number, y: number) => number): Accuracy => ({
  domain: {
    text: 'the operands and the result have magnitudes up to 2^24',
    test: (x, y = 0) => [x, y, result(x, y)].every(isHeld),
  },
});

/** `body` takes the floats that hold the operands, and gives the float that holds the result. */
export function onFloats(
  name: string,
  operation: Operation,
  scalars: readonly ScalarKind[],
  accuracy: Accuracy,
  body: Expansion = (b, ...floats) => b.apply(operation, ...floats),
  when?: Rule['when'],
): Rule {
  const expand: Expansion = (b, ...operands) => {
    const { result } = operation.overloads.get(scalarOf(operands[0])) as Overload;
    const value = body(b, ...operands.map((operand) => (scalarOf(operand) === 'float' ? operand : b.held(operand))));
    return result === 'float' || scalarOf(value) !== 'float' ? value : b.hold(result, value);
  };
  return rule(`${operation.name}-${name}`, operation, scalars, accuracy, expand, when);
}
