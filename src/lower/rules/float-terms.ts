// What the rows for floats share: a shorter way to write one, their usual domains, and a few terms.

import type { Builder } from '../../ir/builder.ts';
import type { Node } from '../../ir/module.ts';
import type { Operation } from '../../ir/operation.ts';
import { uniformLane } from '../../ir/simplify.ts';
import { type Accuracy, type Expansion, type Rule, rule } from '../../pipeline/rule.ts';

export const floatRule = (
  name: string,
  operation: Operation,
  accuracy: Accuracy,
  body: Expansion,
  when?: Rule['when'],
): Rule => rule(name, operation, ['float'], accuracy, body, when);

type Domain = NonNullable<Accuracy['domain']>;

/* @__NO_SIDE_EFFECTS__ */
export const everyOperand = (text: string, test: (lane: number) => boolean): Domain => ({
  text,
  test: (...lanes) => lanes.every(test),
});

export const finite = everyOperand('finite operands', Number.isFinite);
export const notNaN = everyOperand('no operand is NaN', (x) => !Number.isNaN(x));

/** Far enough from both ends of the range that a product or quotient of two such numbers is normal. */
export const isModerate = (x: number): boolean => x === 0 || (Math.abs(x) > 1e-18 && Math.abs(x) < 1e18);
export const moderate = everyOperand('zero, or magnitudes from 1e-18 to 1e18', isModerate);

/** The largest magnitude up to which a float holds every integer. */
export const EXACT_IN_FLOAT = 2 ** 24;

/** Whether a float can stand for the integer, on a machine that has no others. */
export const isHeld = (x: number): boolean => Math.abs(x) <= EXACT_IN_FLOAT;
export const whenHeld: Accuracy = { domain: everyOperand('magnitudes up to 2^24', isHeld) };

export const LARGEST_FLOAT = 3.4028234663852886e38;

/** Horner's rule, with the coefficient of the highest power first. */
export function polynomial(b: Builder, x: Node, [first, second, ...others]: readonly number[]): Node {
  return others.reduce((sum, coefficient) => b.multiplyAdd(sum, x, coefficient), b.multiplyAdd(x, first, second));
}

/** -1 for a negative x, and otherwise 1. */
export const signOrOne = (b: Builder, x: Node): Node => b.selectNegative(x, -1, 1);

/** Whether both are constants, and one multiply-add steps from the first to exactly the second. */
export function isExactStep(from: Node, to: Node): boolean {
  const [start, end] = [from, to].map((node) => Number(uniformLane(node)));
  return Number.isFinite(end) && Math.fround(Math.fround(end - start) + start) === end;
}
