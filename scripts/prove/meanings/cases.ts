// Ways to split a claim that is too hard as a whole. Within one case the shifts are by a known distance, which leaves
// the solver little to guess. The prover adds a case for all that the list misses, so a list cannot make a proof wrong.

import type { Overload } from '../../../src/ir/operation.ts';
import { bitsOf, isReal } from '../../../src/ir/scalars.ts';
import { range } from '../../../src/ir/types.ts';
import type { Term } from '../terms.ts';
import { hasSignBit, t } from './lanes.ts';

type Split = (...operands: Term[]) => Term[];

const valuesOf = (x: Term, least: number, most: number): Term[] =>
  range(most - least + 1).map((step) => t.equal(x, least + step));

/** The exponent field of a double, less its bias. */
const exponentOf = (x: Term): Term => t.subtract(t.toInt(t.and(t.shiftRight(t.high(x), 20), 0x7ff)), 1023);

const bySign = (isNegative: Term, cases: Term[]): Term[] =>
  [isNegative, t.not(isNegative)].flatMap((sign) => cases.map((own) => t.and(sign, own)));

const byExponent: Split = (x) => (x.scalar === 'double' ? valuesOf(exponentOf(x), -2, 64) : []);

const byLeadingBit: Split = (x) =>
  isReal(x.scalar) || bitsOf(x.scalar) < 64 ? [] : bySign(t.less(x, 0), valuesOf(t.findMSB(x), 0, 63));

const byOffset = (x: Term, offset: Term): Term[] => valuesOf(offset, 0, bitsOf(x.scalar));

const SPLITS: Record<string, Split> = {
  'add.double': (x, y) =>
    bySign(t.xor(hasSignBit(x), hasSignBit(y)), valuesOf(t.subtract(exponentOf(x), exponentOf(y)), -57, 57)),
  // Where the result is subnormal, each exponent rounds at another bit.
  'ldexp.double': (x, power) => valuesOf(t.add(exponentOf(x), power), -1130, -960),
  floor: byExponent,
  toInt64: byExponent,
  toUint64: byExponent,
  toDouble: byLeadingBit,
  toFloat: byLeadingBit,
  bitfieldExtract: byOffset,
};

export const casesFor = ({ key, operation }: Overload, operands: readonly Term[]): Term[] =>
  (SPLITS[key] ?? SPLITS[operation.name])?.(...operands) ?? [];
