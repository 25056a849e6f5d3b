// The rule table. Where two chains cost the same, the earlier row wins.

import type { Rule } from '../rule.ts';
import { floatRules } from './floats.ts';

export const rules: readonly Rule[] = [...floatRules];
