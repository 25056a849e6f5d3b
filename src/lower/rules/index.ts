// The rule table. Where two chains cost the same, the earlier row wins.

import type { Rule } from '../../pipeline/rule.ts';
import { bitRules } from './bits.ts';
import { derivativeRules } from './derivatives.ts';
import { divisionRules } from './division.ts';
import { doubleRules } from './doubles.ts';
import { floatBitRules } from './float-bits.ts';
import { floatRules } from './floats.ts';
import { geometryRules } from './geometry.ts';
import { heldRules } from './held.ts';
import { heldBitRules } from './held-bits.ts';
import { integerRules } from './integers.ts';
import { longRules } from './longs.ts';
import { matrixRules } from './matrices.ts';
import { opcodeRules } from './opcodes.ts';
import { packingRules } from './packing.ts';
import { pairConversionRules } from './pair-conversions.ts';
import { pairRules } from './pairs.ts';
import { roundingRules } from './rounding.ts';
import { sineRules } from './sines.ts';
import { softDoubleRules } from './soft-doubles.ts';
import { transcendentalRules } from './transcendentals.ts';
import { wideConversionRules } from './wide-conversions.ts';

export const rules: readonly Rule[] = [
  ...floatRules,
  ...roundingRules,
  ...transcendentalRules,
  ...derivativeRules,
  ...sineRules,
  ...opcodeRules,
  ...heldRules,
  ...heldBitRules,
  ...bitRules,
  ...floatBitRules,
  ...packingRules,
  ...integerRules,
  ...divisionRules,
  ...longRules,
  ...wideConversionRules,
  ...pairRules,
  ...pairConversionRules,
  ...softDoubleRules,
  ...doubleRules,
  ...geometryRules,
  ...matrixRules,
];
