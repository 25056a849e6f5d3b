// A rule's guard, `when`, is a JavaScript function too. This says which operands each one lets through, and every proof
// first holds that to the real guard at its edges. A rule that is not listed is proved only if it needs no guard.

import { ldexp } from '../../../src/ir/ieee.ts';
import type { Lane, Overload } from '../../../src/ir/operation.ts';
import { bitsOf } from '../../../src/ir/scalars.ts';
import { range } from '../../../src/ir/types.ts';
import type { Term } from '../terms.ts';
import { allOf, isFiniteReal, t } from './lanes.ts';

/** A value for each operand that is a constant. */
export type Constants = readonly (Lane | undefined)[];

export type GuardModel =
  /** The guard accepts few constants, and the expansion for each is proved by itself. */
  | { readonly list: (overload: Overload) => Constants[] }
  /** The expansion is the same for every constant, so it is proved once, for a symbolic one that meets the condition. */
  | { readonly condition: (...operands: Term[]) => Term };

const _ = undefined;

const only = (...list: Constants[]): GuardModel => ({ list: () => list });
const first = (values: Lane[]): Constants[] => values.map((value) => [value, _]);
const second = (values: Lane[]): Constants[] => values.map((value) => [_, value]);

const powersOfTwo = (least: number, most: number): number[] =>
  range(most - least + 1).map((index) => ldexp(1, least + index));

const byWholePowers: GuardModel = { list: ({ scalar }) => second(powersOfTwo(0, bitsOf(scalar) - 1)) };
const doublePowers = powersOfTwo(-1074, 1023);

export const GUARDS: Record<string, GuardModel> = {
  'clamp-by-saturating': only([_, 0, 1], [_, -0, 1]),
  'divide-by-digits': { condition: (_x, y) => allOf([t.less(0, y), t.less(y, 0x10000)]) },
  'divide-by-power-of-two': only(...second(doublePowers)),
  'divide-by-shifting': byWholePowers,
  'ldexp-by-one-in-integers': only([_, 1]),
  'mix-from-zero': only([0, _, _], [-0, _, _]),
  'mix-to-zero': only([_, 0, _], [_, -0, _]),
  'mod-by-power-of-two': only(...second(powersOfTwo(-59, 59).flatMap((power) => [power, -power]))),
  'multiply-by-power-of-two': only(...second(doublePowers)),
  'multiply-power-of-two': only(...first(doublePowers)),
  'pow-by-squaring': only([_, 2]),
  'remainder-by-masking': byWholePowers,
  'selectNegative-of-constants': {
    condition: (_test, x, y) => t.and(isFiniteReal(x), t.equal(t.add(t.subtract(x, y), y), x)),
  },
  'setLess-from-zero': only(...first([0, -0])),
  'shiftLeft-of-held': only(...second(range(17))),
  'shiftRight-of-held': only(...second(range(32))),
  'smoothstep-with-rising-edges': { condition: (start, end) => t.less(start, end) },
};
