import { registerBackEnd } from '../../back/registers/index.ts';
import { floatRegisterRules } from '../../lower/rules/float-registers.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { r500 } from '../../targets/radeon.ts';

export const r500Target: TargetDefinition = { profile: r500, backEnd: registerBackEnd, rules: floatRegisterRules };
