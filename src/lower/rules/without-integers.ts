// The rows for machines that hold bools or integers in floats.

import type { Rule } from '../../pipeline/rule.ts';
import { integerChecks } from '../held-integers.ts';
import { equalityRules } from './equalities.ts';
import { heldRules } from './held.ts';
import { heldBitRules } from './held-bits.ts';
import { heldExponentRules } from './held-exponents.ts';
import { heldSmallKindRules } from './held-small-kinds.ts';

export const rulesWithoutIntegers: readonly Rule[] = [
  ...equalityRules,
  ...heldSmallKindRules,
  ...[...heldRules, ...heldBitRules, ...heldExponentRules].map((row) => ({ ...row, integerChecks })),
];
