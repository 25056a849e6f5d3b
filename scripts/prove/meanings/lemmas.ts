// What some routines of the library do, by the routine's name. Each lemma is proved of the routine's body, and only then
// stands in for it where it is called. So a wrong lemma loses a proof, and cannot make one.

import { type Term, TRUE } from '../terms.ts';
import { allOf, anyOf, convert, t } from './lanes.ts';
import { product, quotients } from './significands.ts';

/** The lanes of a routine's parameters and locals, by name. What it returns is under `result`. */
export type State = Readonly<Record<string, readonly Term[]>>;

export interface Lemma {
  requires(before: State): Term;
  ensures(before: State, after: State): Term;
  /** For a routine with one loop, which is then proved by induction and not unrolled. */
  readonly loop?: {
    invariant(before: State, now: State): Term;
    /** An unsigned integer that every turn lowers, so that the loop ends. */
    variant(now: State): Term;
  };
}

const areSignificands = (...all: Term[]): Term =>
  allOf(all.flatMap((x) => [t.lessEqual(2n ** 52n, x), t.less(x, 2n ** 53n)]));

/** Two words hold the product over 2^53. The lowest has the next two bits, and under them whether any more are set. */
function holdsProduct([fraction, low, high]: readonly Term[], x: Term, y: Term): Term {
  const whole = product.whole(x, y);
  return allOf([
    t.lessEqual(2n ** 53n, whole),
    t.less(whole, 2n ** 55n),
    t.equal(t.joinUint64(low, high), t.shiftRight(whole, 2)),
    t.equal(t.shiftRight(fraction, 30), t.and(t.low(whole), 3)),
    t.equal(t.toBool(t.and(fraction, 0x3fffffff)), t.toBool(product.rest(x, y))),
  ]);
}

const divides: Lemma['ensures'] = ({ rest: [dividend], divisor: [divisor] }, { result: [result], rest: [rest] }) =>
  t.and(t.equal(convert('uint64', result), t.divide(dividend, divisor)), t.equal(rest, t.remainder(dividend, divisor)));

export const LEMMAS: Record<string, Lemma> = {
  divideNarrow: {
    requires: ({ rest: [rest], divisor: [divisor] }) =>
      t.and(t.less(0, divisor), t.less(t.shiftRight(rest, 32), divisor)),
    ensures: divides,
    loop: {
      // The dividend is the quotient so far times the divisor, plus the rest, and nothing in that sum wraps.
      invariant: ({ rest: [dividend], divisor: [divisor] }, { rest: [rest], quotient: [found] }) =>
        allOf([
          t.lessEqual(rest, dividend),
          t.equal(t.multiplyHigh(t.toUint64(found), divisor), 0),
          t.equal(t.multiply(t.toUint64(found), divisor), t.subtract(dividend, rest)),
        ]),
      variant: ({ rest: [rest] }) => rest,
    },
  },

  divideLong: { requires: () => TRUE, ensures: divides },

  multiplySignificands: {
    requires: ({ first: [x], second: [y] }) => areSignificands(x, y),
    ensures: ({ first: [x], second: [y] }, { result }) => holdsProduct(result, x, y),
  },

  squareSignificand: {
    requires: ({ significand: [x] }) => areSignificands(x),
    ensures: ({ significand: [x] }, { result }) => holdsProduct(result, x, x),
  },

  divideSignificands: {
    requires: ({ rest: [x], divisor: [y] }) => areSignificands(x, y),
    ensures: ({ rest: [x], divisor: [y] }, { result: [result], inexact: [inexact] }) =>
      allOf([
        t.lessEqual(2n ** 55n, result),
        t.less(result, 2n ** 57n),
        t.equal(result, quotients[4].whole(x, y)),
        t.equal(inexact, t.toBool(quotients[4].rest(x, y))),
      ]),
    loop: {
      // The quotient so far is right, or is one too small and leaves a divisor more in the rest.
      invariant({ rest: [x], divisor: [y] }, { turn: [turn], quotient: [found], rest: [left] }) {
        const isShort = t.lessEqual(y, left);
        const [whole, rest] = [t.add(found, t.toUint64(isShort)), t.select(isShort, t.subtract(left, y), left)];
        const stages = quotients.map((own, digits) =>
          allOf([t.equal(turn, digits), t.equal(whole, own.whole(x, y)), t.equal(rest, own.rest(x, y))]),
        );
        return allOf([
          t.lessEqual(0, turn),
          t.lessEqual(turn, 4),
          t.less(found, 2n ** 57n),
          t.less(left, 2n ** 54n),
          anyOf(stages),
        ]);
      },
      variant: ({ turn: [turn] }) => t.toUint(t.subtract(4, turn)),
    },
  },
};
