// The rule table. Where two chains cost the same, the earlier row wins.

import type { Rule } from '../rule.ts';
import { floatRules } from './floats.ts';
import { heldRules } from './held.ts';
import { opcodeRules } from './opcodes.ts';
import { roundingRules } from './rounding.ts';
import { sineRules } from './sines.ts';
import { transcendentalRules } from './transcendentals.ts';

export const rules: readonly Rule[] = [
  ...floatRules,
  ...roundingRules,
  ...transcendentalRules,
  ...sineRules,
  ...opcodeRules,
  ...heldRules,
];
