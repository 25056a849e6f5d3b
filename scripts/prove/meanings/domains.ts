// A rule's domain is a JavaScript function, which no solver can read. These are the same conditions as terms, by
// their text. Every proof first holds its model to the real function, at the bounds that the model names.

import type { Overload } from '../../../src/ir/operation.ts';
import * as op from '../../../src/ir/operations.ts';
import { bitsOf, isReal, isSigned } from '../../../src/ir/scalars.ts';
import { constant, type Term, TRUE } from '../terms.ts';
import { allOf, convert, isFiniteReal, isSame, laneMeaning, t } from './lanes.ts';

/** Takes what the domain's `test` does. */
type Condition = (lanes: Term[], overload: Overload) => Term;

const everyLane =
  (test: (x: Term) => Term): Condition =>
  (lanes) =>
    allOf(lanes.map(test));

/** JavaScript compares a float with a bound such as 1e18 as a double, so the bound is rounded to the right side. */
function isBelow(x: Term, bound: number, orEqual = false): Term {
  const nearest = constant(x.scalar, bound);
  const value = Number(nearest.value);
  return value < bound || (orEqual && value === bound) ? t.lessEqual(x, nearest) : t.less(x, nearest);
}

const isAbove = (x: Term, bound: number, orEqual = false): Term => isBelow(t.negate(x), -bound, orEqual);

function isAtMost(x: Term, most: number): Term {
  if (x.scalar === 'bool' || (!isReal(x.scalar) && most >= 2 ** bitsOf(x.scalar))) return TRUE;
  if (isReal(x.scalar)) return isBelow(t.abs(x), most, true);
  return t.and(t.lessEqual(x, most), isSigned(x.scalar) ? t.lessEqual(-most, x) : TRUE);
}

const isHeld = (x: Term): Term => isAtMost(x, 2 ** 24);
const areHeld = everyLane(isHeld);

const isBetween = (x: Term, least: number, most: number, orEqual = false): Term =>
  t.and(isAbove(t.abs(x), least, orEqual), isBelow(t.abs(x), most, orEqual));

const isModerate = (x: Term): Term => t.or(t.equal(x, 0), isBetween(x, 1e-18, 1e18));
const areModerate = everyLane(isModerate);

/** Every word is the sum of two floats. */
function isPair(x: Term): Term {
  if (x.scalar !== 'double') return TRUE;
  const rest = t.subtract(x, t.toDouble(t.head(x)));
  const isInRange = t.or(t.equal(x, 0), isBetween(x, 2 ** -70, 2 ** 110, true));
  return t.and(isInRange, t.equal(t.toDouble(t.toFloat(rest)), rest));
}

/** The result of words that are held, where nothing wraps. JavaScript's bit operators give signed words. */
function unwrappedResult(lanes: Term[], { operation }: Overload): Term {
  const isLogic = operation === op.and || operation === op.or || operation === op.xor;
  const scalar = isLogic ? 'int' : 'int64';
  const overload = operation.overloads.get(scalar) as Overload;
  return laneMeaning(
    overload,
    lanes.map((lane, index) => convert(overload.operands[index], lane)),
  );
}

const dividingUpTo =
  (most: number): Condition =>
  ([x, y]) =>
    allOf([isAtMost(x, most), isAtMost(y, most), t.notEqual(y, 0)]);

const MODERATE = 'zero, or magnitudes from 1e-18 to 1e18';

const DOMAINS: Record<string, Condition> = {
  'no operand is NaN': everyLane((x) => (isReal(x.scalar) ? t.not(t.isNan(x)) : TRUE)),
  'finite operands': everyLane((x) => (isReal(x.scalar) ? isFiniteReal(x) : TRUE)),
  'the chosen operand is not NaN': (lanes) => t.not(t.isNan(t.selectNegative(...lanes))),
  'x is not subnormal': ([x]) => t.not(isBetween(x, 0, 2 ** -126)),
  'a count up to 2^24': ([, count]) => isHeld(count),
  'magnitudes below 65520, from which a half is infinite': everyLane((x) => isBelow(t.abs(x), 65520)),
  'x from 1e-18 to 1e18': ([x]) => t.and(isAbove(x, 1e-18), isBelow(x, 1e18)),
  'zero, or magnitudes from 1e-12 to 1e12': everyLane((x) => t.or(t.equal(x, 0), isBetween(x, 1e-12, 1e12))),
  'x is not negative': ([x]) => t.lessEqual(0, x),
  'x is not -0': ([x]) => t.not(isSame(x, constant(x.scalar, -0))),
  'x from 1 to 1e18': ([x]) => t.and(t.lessEqual(1, x), isBelow(x, 1e18)),
  'magnitudes from 1e-37 to 1e37': everyLane((x) => isBetween(x, 1e-37, 1e37)),
  [MODERATE]: areModerate,
  [`${MODERATE}, and edges that differ`]: (lanes, overload) =>
    t.and(areModerate(lanes, overload), t.notEqual(lanes[0], lanes[1])),
  [`${MODERATE}, and no negative power of 0`]: (lanes, overload) =>
    t.and(areModerate(lanes, overload), t.or(t.less(0, lanes[1]), t.lessEqual(0, lanes[3]))),
  'x is zero or has a magnitude from 1e-18 to 1e18, and the power is from -64 to 64': ([x, power]) =>
    t.and(isModerate(x), isAtMost(power, 64)),
  'magnitudes up to 2^20, and a divisor that is not 0': dividingUpTo(2 ** 20),
  'magnitudes up to 2^16, and a divisor that is not 0': dividingUpTo(2 ** 16),
  'magnitudes up to 2^24, and x is at least y': ([x, y]) => allOf([isHeld(x), isHeld(y), t.lessEqual(y, x)]),
  'magnitudes up to 2^24, and x is not negative': ([x]) => t.and(isHeld(x), t.lessEqual(0, x)),
  'the operands and the result have magnitudes up to 2^24': (lanes, overload) =>
    areHeld([...lanes, unwrappedResult(lanes, overload)], overload),
  'the operands are sums of two floats, and are zero or have magnitudes from 2^-70 to 2^110': everyLane(isPair),
  'sums of two floats, with magnitudes up to 2^24': ([x]) => t.and(isPair(x), isHeld(x)),
};

const parseBound = (text: string): number => (text.startsWith('2^') ? 2 ** Number(text.slice(2)) : Number(text));

/** Undefined for a domain with no model. Its rule is then proved only if it is right outside the domain too. */
export function domainModel(text: string): Condition | undefined {
  const [, relation, bound] = /^magnitudes (up to|below) ([\d.e^]+)$/.exec(text) ?? [];
  if (!relation) return DOMAINS[text];
  return everyLane((x) =>
    relation === 'below' ? isBelow(t.abs(x), parseBound(bound)) : isAtMost(x, parseBound(bound)),
  );
}
