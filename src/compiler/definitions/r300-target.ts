import { registerBackEnd } from '../../back/registers/index.ts';
import { floatRegisterRules } from '../../lower/rules/float-registers.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { r300 } from '../../targets/radeon.ts';

export const r300Target: TargetDefinition = { profile: r300, backEnd: registerBackEnd, rules: floatRegisterRules };
