// Every row, for the tools that list and check them. A compile uses `compilation.rules`.

import type { Rule } from '../../pipeline/rule.ts';
import { floatRegisterRules } from './float-registers.ts';
import { opcodeRules } from './opcodes.ts';
import { wgslRules } from './wgsl.ts';

export const rules: readonly Rule[] = [...new Set([...wgslRules, ...opcodeRules, ...floatRegisterRules])];
