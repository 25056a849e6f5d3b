// Bools and integers on a machine that has only floats. A bool is held as 0 or 1, and an integer as its own value.
// What depends on wrapping at 32 bits has no row here, so it is refused: most bit operations, and whatever could take
// a uint below zero.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { type Operation, words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { uniformLane } from '../../ir/simplify.ts';
import type { ScalarKind } from '../../ir/types.ts';
import { type Accuracy, type Expansion, exact, type Rule, rule } from '../rule.ts';
import { kindOf } from './common.ts';
import { isHeld, notNaN, whenHeld } from './float-terms.ts';

const whenResultHeld = (result: (x: number, y: number) => number): Accuracy => ({
  domain: {
    text: 'the operands and the result have magnitudes up to 2^24',
    test: (x, y = 0) => [x, y, result(x, y)].every(isHeld),
  },
});

const dividing: Accuracy = {
  domain: {
    text: 'magnitudes up to 2^20, and a divisor that is not 0',
    test: (x, y) => Math.max(Math.abs(x), Math.abs(y)) <= 2 ** 20 && y !== 0,
  },
};

const holdable = ['bool', ...words] as const;

/** `body` takes the floats that hold the operands, and gives the float that holds the result. */
function onFloats(
  name: string,
  operation: Operation,
  scalars: readonly ScalarKind[],
  accuracy: Accuracy,
  body: Expansion = (b, ...floats) => b.apply(operation, ...floats),
  when?: Rule['when'],
): Rule {
  const expand: Expansion = (b, ...operands) => {
    const { result } = operation.overloads.get(kindOf(operands[0])) ?? { result: 'float' };
    const value = body(b, ...operands.map((operand) => (kindOf(operand) === 'float' ? operand : b.held(operand))));
    return result === 'float' || kindOf(value) !== 'float' ? value : b.hold(result, value);
  };
  return rule(`${operation.name}-${name}`, operation, scalars, accuracy, expand, when);
}

/** x where a held bool is true, and y elsewhere. */
const ifHeld = (b: Builder, condition: Node, x: Node | number, y: Node | number): Node =>
  b.selectNegative(b.negate(condition), x, y);

/** `different`, which is 0 or 1, where x and y differ, and the other of the two elsewhere. */
const ifDifferent = (b: Builder, x: Node, y: Node, different: number): Node =>
  ifHeld(b, b.abs(b.subtract(x, y)), different, 1 - different);

const bySign: Accuracy = { domain: notNaN, note: 'GLSL does not ask that a comparison recognise NaN' };

const comparisons = [
  onFloats('as-float', op.less, ['float'], exact, (b, x, y) => b.setLess(x, y)),
  onFloats('as-float', op.lessEqual, ['float'], exact, (b, x, y) => b.setGreaterEqual(y, x)),
  onFloats('as-float', op.equal, ['float'], exact, (b, x, y) => b.setEqual(x, y)),
  onFloats('as-float', op.notEqual, ['float'], exact, (b, x, y) => b.setNotEqual(x, y)),
  onFloats('by-sign', op.lessEqual, ['float'], bySign, (b, x, y) => b.selectNegative(b.subtract(y, x), 0, 1)),
  onFloats('by-sign', op.equal, ['float'], bySign, (b, x, y) => ifDifferent(b, x, y, 0)),
  onFloats('by-sign', op.notEqual, ['float'], bySign, (b, x, y) => ifDifferent(b, x, y, 1)),
  ...[op.less, op.lessEqual].map((operation) => onFloats('of-held', operation, words, whenHeld)),
  ...[op.equal, op.notEqual].map((operation) => onFloats('of-held', operation, holdable, whenHeld)),
];

// The forms that select come first, because a select on the result of another folds into one.
const logic = [
  onFloats('by-selecting', op.not, ['bool'], exact, (b, x) => ifHeld(b, x, 0, 1)),
  onFloats('by-selecting', op.and, ['bool'], exact, (b, x, y) => ifHeld(b, x, y, 0)),
  onFloats('by-selecting', op.or, ['bool'], exact, (b, x, y) => ifHeld(b, x, 1, y)),
  onFloats('by-subtracting', op.not, ['bool'], exact, (b, x) => b.subtract(1, x)),
  onFloats('by-multiplying', op.and, ['bool'], exact, (b, x, y) => b.multiply(x, y)),
  onFloats('by-max', op.or, ['bool'], exact, (b, x, y) => b.max(x, y)),
  onFloats('by-subtracting', op.xor, ['bool'], exact, (b, x, y) => b.abs(b.subtract(x, y))),
  rule('any-by-lanes', op.any, ['bool'], exact, (b, x) => b.members(x).reduce((found, lane) => b.or(found, lane))),
  rule('all-by-lanes', op.all, ['bool'], exact, (b, x) => b.members(x).reduce((found, lane) => b.and(found, lane))),
  onFloats('by-counting', op.any, ['bool'], exact, (b, x) => b.less(0, b.dot(x, x))),
  onFloats('by-counting', op.all, ['bool'], exact, (b, x) => b.less(shapeOf(x).rows - 0.5, b.dot(x, x))),
  rule('select-by-sign', op.select, ['float'], exact, (b, condition, x, y) => ifHeld(b, b.held(condition), x, y)),
  rule('select-of-held', op.select, holdable, whenHeld, (b, condition, x, y) =>
    b.hold(kindOf(x), b.select(condition, b.held(x), b.held(y))),
  ),
  // Held values are finite, so interpolating between them is exact.
  rule('select-by-interpolating', op.select, holdable, whenHeld, (b, condition, x, y) =>
    b.hold(kindOf(x), b.mix(b.held(y), b.held(x), b.held(condition))),
  ),
];

const same: Expansion = (_, x) => x;

const conversions = [
  onFloats('of-held', op.toFloat, holdable, whenHeld, same),
  onFloats('of-held', op.toInt, ['bool', 'uint'], whenHeld, same),
  onFloats('of-held', op.toUint, ['bool'], exact, same),
  onFloats('by-truncating', op.toInt, ['float'], whenHeld, (b, x) => b.trunc(x)),
  onFloats('by-flooring', op.toUint, ['float'], whenHeld, (b, x) => b.floor(b.max(x, 0))),
];

/** Half a unit keeps an exact multiple from falling just short, as 41 * (1 / 41) does. */
const quotient = (b: Builder, x: Node, y: Node): Node => b.floor(b.multiply(b.add(x, 0.5), b.reciprocal(y)));

const magnitudeQuotient = (b: Builder, x: Node, y: Node): Node => quotient(b, b.abs(x), b.abs(y));

/** Whether it is a constant one less than a power of two. */
const isLowMask = (node: Node): boolean => Number.isInteger(Math.log2(Number(uniformLane(node)) + 1));

const lowBits = (b: Builder, x: Node, mask: Node): Node => {
  const modulus = b.add(mask, 1);
  return b.multiplyAdd(b.floor(b.multiply(x, b.reciprocal(modulus))), b.negate(modulus), x);
};

/** Whether it is a constant that `sharedBits` can take apart. */
const isMask = (node: Node): boolean => Number(uniformLane(node)) >= 0 && isHeld(Number(uniformLane(node)) * 2);

/** `x & y` when either is a constant: the low bits up to the end of each run of ones, less those up to its start. */
function sharedBits(b: Builder, x: Node, y: Node): Node {
  const [value, mask] = isMask(y) ? [x, Number(uniformLane(y))] : [y, Number(uniformLane(x))];
  let sum: Node | undefined;
  for (let place = 32 - Math.clz32(mask); place > 0; place--) {
    const edge = ((mask >> (place - 1)) & 1) - ((mask >> place) & 1);
    if (!edge) continue;
    const part = lowBits(b, value, b.literal(shapeOf(value), 2 ** place - 1));
    sum = sum ? b.apply(edge > 0 ? op.add : op.subtract, sum, part) : part;
  }
  return sum ?? b.zero(value.type);
}

const hasMask = (x: Node, y: Node): boolean => isMask(x) || isMask(y);

const arithmetic = [
  onFloats(
    'of-held',
    op.add,
    words,
    whenResultHeld((x, y) => x + y),
  ),
  onFloats(
    'of-held',
    op.multiply,
    words,
    whenResultHeld((x, y) => x * y),
  ),
  onFloats(
    'of-held',
    op.subtract,
    ['int'],
    whenResultHeld((x, y) => x - y),
  ),
  ...[op.negate, op.abs, op.sign].map((operation) => onFloats('of-held', operation, ['int'], whenHeld)),
  ...[op.min, op.max, op.clamp].map((operation) => onFloats('of-held', operation, words, whenHeld)),
  onFloats('of-held', op.divide, ['uint'], dividing, quotient),
  onFloats('by-selecting', op.divide, ['int'], dividing, (b, x, y) => {
    const magnitude = magnitudeQuotient(b, x, y);
    return b.selectNegative(b.multiply(x, y), b.negate(magnitude), magnitude);
  }),
  onFloats('by-sign', op.divide, ['int'], dividing, (b, x, y) =>
    b.multiply(magnitudeQuotient(b, x, y), b.selectNegative(b.multiply(x, y), -1, 1)),
  ),
  rule('remainder-of-held', op.remainder, words, dividing, (b, x, y) =>
    b.hold(kindOf(x), b.multiplyAdd(b.held(b.divide(x, y)), b.negate(b.held(y)), b.held(x))),
  ),
  onFloats(
    'of-held',
    op.not,
    ['int'],
    whenResultHeld((x) => -1 - x),
    (b, x) => b.subtract(-1, x),
  ),
  onFloats('of-held', op.and, words, whenHeld, lowBits, (_, mask) => isLowMask(mask)),
  onFloats('with-held-constant', op.and, words, whenHeld, sharedBits, hasMask),
  onFloats(
    'with-held-constant',
    op.or,
    words,
    whenResultHeld((x, y) => x | y),
    (b, x, y) => b.add(b.subtract(x, sharedBits(b, x, y)), y),
    hasMask,
  ),
  onFloats(
    'with-held-constant',
    op.xor,
    words,
    whenResultHeld((x, y) => x ^ y),
    (b, x, y) => b.add(b.subtract(x, sharedBits(b, x, y)), b.subtract(y, sharedBits(b, x, y))),
    hasMask,
  ),
  // A longer shift is there to push bits out at the top.
  onFloats(
    'of-held',
    op.shiftLeft,
    words,
    whenResultHeld((x, count) => x * 2 ** count),
    (b, x, count) => b.multiply(x, b.exp2(count)),
    (_, count) => Number(uniformLane(count)) <= 16,
  ),
  onFloats(
    'of-held',
    op.shiftRight,
    words,
    whenHeld,
    (b, x, count) => b.floor(b.multiply(x, b.exp2(b.negate(count)))),
    (_, count) => Number(uniformLane(count)) < 32,
  ),
];

export const heldRules: Rule[] = [...comparisons, ...logic, ...conversions, ...arithmetic];
