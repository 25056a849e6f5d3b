// The rows that any machine can need. Where two chains cost the same, the earlier row wins.

import type { Rule } from '../../pipeline/rule.ts';
import { supplyEvaluators } from '../evaluate-routines.ts';
import { bitRules } from './bits.ts';
import { comparisonRules } from './comparisons.ts';
import { derivativeRules } from './derivatives.ts';
import { divisionRules } from './division.ts';
import { doubleFunctionRules } from './double-functions.ts';
import { doubleRules } from './doubles.ts';
import { floatBitRules } from './float-bits.ts';
import { floatRules } from './floats.ts';
import { geometryRules } from './geometry.ts';
import { integerRules } from './integers.ts';
import { longRules } from './longs.ts';
import { matrixRules } from './matrices.ts';
import { packingRules } from './packing.ts';
import { pairConversionRules } from './pair-conversions.ts';
import { pairFunctionRules } from './pair-functions.ts';
import { pairRules } from './pairs.ts';
import { roundingRules } from './rounding.ts';
import { sineRules } from './sines.ts';
import { smallKindRules } from './small-kinds.ts';
import { softDoubleRules } from './soft-doubles.ts';
import { transcendentalRules } from './transcendentals.ts';
import { wideConversionRules } from './wide-conversions.ts';

/** `own` are rows that only some machines can use. They always take the same place, so that ties go the same way. */
export const tableWith = (own: readonly Rule[]): readonly Rule[] => [
  ...floatRules,
  ...roundingRules,
  ...transcendentalRules,
  ...derivativeRules,
  ...comparisonRules,
  ...own,
  ...sineRules,
  ...bitRules,
  ...floatBitRules,
  ...packingRules,
  ...integerRules,
  ...divisionRules,
  ...longRules,
  ...wideConversionRules,
  ...pairRules,
  ...pairConversionRules,
  ...pairFunctionRules,
  ...softDoubleRules,
  ...doubleRules,
  ...supplyEvaluators(doubleFunctionRules),
  ...smallKindRules,
  ...geometryRules,
  ...matrixRules,
];

export const generalRules = tableWith([]);
