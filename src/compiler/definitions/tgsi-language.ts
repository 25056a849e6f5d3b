import { tgsiFrontEnd } from '../../front/tgsi/index.ts';
import { opcodeRules } from '../../lower/rules/opcodes.ts';
import type { Language } from '../../pipeline/parts.ts';

export const tgsiLanguage: Language = { ...tgsiFrontEnd, rules: opcodeRules };
