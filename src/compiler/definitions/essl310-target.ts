import { glslBackEnd } from '../../back/glsl/index.ts';
import { generalRules } from '../../lower/rules/table.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { essl310 } from '../../targets/glsl.ts';

export const essl310Target: TargetDefinition = { profile: essl310, backEnd: glslBackEnd, rules: generalRules };
