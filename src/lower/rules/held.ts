// Bools and integers on a machine that has only floats. A bool is held as 0 or 1, and an integer as its own value.
// Nothing wraps at 32 bits. A uint that goes below zero is held as the negative number, so that a later sum, product,
// mask or conversion to int still comes out right. `held-integers.ts` warns of the rest.

import type { Builder } from '../../ir/builder.ts';
import { type Node, shapeOf } from '../../ir/module.ts';
import { words } from '../../ir/operation.ts';
import * as op from '../../ir/operations.ts';
import { type Accuracy, type Expansion, exact, type Rule, rule } from '../../pipeline/rule.ts';
import { scalarOf } from './common.ts';
import { isHeld, LARGEST_FLOAT, notNaN, whenHeld } from './float-terms.ts';
import { onFloats, whenResultHeld } from './held-terms.ts';

const dividing: Accuracy = {
  domain: {
    text: 'magnitudes up to 2^20, and a divisor that is not 0',
    test: (x, y) => Math.max(Math.abs(x), Math.abs(y)) <= 2 ** 20 && y !== 0,
  },
};

const dividingNarrow: Accuracy = {
  domain: {
    text: 'magnitudes up to 2^16, and a divisor that is not 0',
    test: (x, y) => Math.max(Math.abs(x), Math.abs(y)) <= 2 ** 16 && y !== 0,
  },
  note: 'for floats of 24 bits',
};

const whenUnwrapped = (text: string, result: (x: number, y: number) => number): Accuracy => ({
  domain: {
    text: `magnitudes up to 2^24, and ${text}`,
    test: (x, y = 0) => isHeld(x) && isHeld(y) && result(x, y) >= 0,
  },
});

const holdable = ['bool', ...words] as const;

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

// A Radeon's select may take NaN for negative, so no comparison tells it there. Saturating makes it 0.
const classifications = [
  onFloats('by-saturating', op.isNan, ['float'], exact, (b, x) => b.subtract(1, b.saturate(b.add(b.abs(x), 1)))),
  onFloats('by-saturating', op.isInf, ['float'], exact, (b, x) => b.saturate(b.subtract(b.abs(x), LARGEST_FLOAT))),
].map((row): Rule => ({ ...row, suits: ({ registers }) => registers?.pairing !== undefined }));

// The forms that select come first, because a select on the result of another folds into one.
const logic = [
  onFloats('by-selecting', op.not, ['bool'], exact, (b, x) => ifHeld(b, x, 0, 1)),
  onFloats('by-selecting', op.and, ['bool'], exact, (b, x, y) => ifHeld(b, x, y, 0)),
  onFloats('by-selecting', op.or, ['bool'], exact, (b, x, y) => ifHeld(b, x, 1, y)),
  onFloats('by-subtracting', op.not, ['bool'], exact, (b, x) => b.subtract(1, x)),
  onFloats('by-multiplying', op.and, ['bool'], exact, (b, x, y) => b.multiply(x, y)),
  onFloats('by-max', op.or, ['bool'], exact, (b, x, y) => b.max(x, y)),
  onFloats('by-subtracting', op.xor, ['bool'], exact, (b, x, y) => b.abs(b.subtract(x, y))),
  onFloats('by-counting', op.any, ['bool'], exact, (b, x) => b.less(0, b.dot(x, x))),
  onFloats('by-counting', op.all, ['bool'], exact, (b, x) => b.less(shapeOf(x).rows - 0.5, b.dot(x, x))),
  rule('select-by-sign', op.select, ['float'], exact, (b, condition, x, y) => ifHeld(b, b.held(condition), x, y)),
  rule('select-of-held', op.select, holdable, whenHeld, (b, condition, x, y) =>
    b.hold(scalarOf(x), b.select(condition, b.held(x), b.held(y))),
  ),
  // Held values are finite, so interpolating between them is exact.
  rule('select-by-interpolating', op.select, holdable, whenHeld, (b, condition, x, y) =>
    b.hold(scalarOf(x), b.mix(b.held(y), b.held(x), b.held(condition))),
  ),
];

const same: Expansion = (_, x) => x;

const conversions = [
  onFloats('of-held', op.toFloat, holdable, whenHeld, same),
  onFloats('of-held', op.toInt, ['bool', 'uint'], whenHeld, same),
  onFloats('of-held', op.toUint, ['bool'], exact, same),
  onFloats(
    'of-held-int',
    op.toUint,
    ['int'],
    whenUnwrapped('x is not negative', (x) => x),
    same,
  ),
  // It ends in a floor, which an address register takes for free.
  onFloats('by-raising-first', op.toInt, ['float'], whenHeld, (b, x) =>
    b.floorFinite(b.multiplyAdd(b.setLess(x, 0), b.fract(b.negate(x)), x)),
  ),
  // Shorter than `trunc` where that pays a step to keep an infinity, which no integer needs.
  onFloats('by-raising', op.toInt, ['float'], whenHeld, (b, x) => {
    const below = b.floorFinite(x);
    return b.add(below, b.setLess(below, b.min(x, 0)));
  }),
  onFloats('by-truncating', op.toInt, ['float'], whenHeld, (b, x) => b.trunc(x)),
  onFloats('by-flooring', op.toUint, ['float'], whenHeld, (b, x) => b.floorFinite(b.max(x, 0))),
];

/** Half a unit keeps an exact multiple from falling just short, as 41 * (1 / 41) does. */
const quotient = (b: Builder, x: Node, y: Node): Node => b.floorFinite(b.multiply(b.add(x, 0.5), b.reciprocal(y)));

/** With 17 bits the estimate may be one off either way, which the remainder shows. */
function correctedQuotient(b: Builder, x: Node, y: Node): Node {
  const estimate = b.floorFinite(b.multiply(x, b.reciprocal(y)));
  const rest = b.multiplyAdd(estimate, b.negate(y), x);
  return b.add(estimate, b.selectNegative(rest, -1, b.selectNegative(b.subtract(rest, y), 0, 1)));
}

/** The rows that divide by way of `unsigned`, for machines with narrow floats or for the others. */
function divisions(suffix: string, accuracy: Accuracy, unsigned: typeof quotient, isNarrow: boolean): Rule[] {
  const ofMagnitudes = (b: Builder, x: Node, y: Node): Node => unsigned(b, b.abs(x), b.abs(y));
  const rows = [
    onFloats(`of-held${suffix}`, op.divide, ['uint'], accuracy, unsigned),
    onFloats(`by-selecting${suffix}`, op.divide, ['int'], accuracy, (b, x, y) => {
      const magnitude = ofMagnitudes(b, x, y);
      return b.selectNegative(b.multiply(x, y), b.negate(magnitude), magnitude);
    }),
    onFloats(`by-sign${suffix}`, op.divide, ['int'], accuracy, (b, x, y) =>
      b.multiply(ofMagnitudes(b, x, y), b.selectNegative(b.multiply(x, y), -1, 1)),
    ),
  ];
  return rows.map((row) => ({ ...row, suits: ({ floatFormat }) => (floatFormat !== undefined) === isNarrow }));
}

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
  onFloats(
    'of-held-uints',
    op.subtract,
    ['uint'],
    whenUnwrapped('x is at least y', (x, y) => x - y),
  ),
  ...[op.negate, op.abs, op.sign].map((operation) => onFloats('of-held', operation, ['int'], whenHeld)),
  ...[op.min, op.max, op.clamp].map((operation) => onFloats('of-held', operation, words, whenHeld)),
  ...divisions('', dividing, quotient, false),
  ...divisions('-corrected', dividingNarrow, correctedQuotient, true),
  rule('remainder-of-held', op.remainder, words, dividing, (b, x, y) =>
    b.hold(scalarOf(x), b.multiplyAdd(b.held(b.divide(x, y)), b.negate(b.held(y)), b.held(x))),
  ),
];

export const heldRules: Rule[] = [...comparisons, ...classifications, ...logic, ...conversions, ...arithmetic];
