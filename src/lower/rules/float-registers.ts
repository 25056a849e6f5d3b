// The table for register machines that have only floats.

import { registerSineRules } from './register-sines.ts';
import { tableWith } from './table.ts';
import { rulesWithoutIntegers } from './without-integers.ts';

export const floatRegisterRules = tableWith([...registerSineRules, ...rulesWithoutIntegers]);
