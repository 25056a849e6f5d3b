import { registerBackEnd } from '../../back/registers/index.ts';
import { floatRegisterRules } from '../../lower/rules/float-registers.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { arb } from '../../targets/arb.ts';

export const arbTarget: TargetDefinition = { profile: arb, backEnd: registerBackEnd, rules: floatRegisterRules };
