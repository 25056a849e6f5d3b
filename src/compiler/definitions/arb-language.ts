import { arbFrontEnd } from '../../front/arb/index.ts';
import { opcodeRules } from '../../lower/rules/opcodes.ts';
import type { Language } from '../../pipeline/parts.ts';

export const arbLanguage: Language = { ...arbFrontEnd, rules: opcodeRules };
