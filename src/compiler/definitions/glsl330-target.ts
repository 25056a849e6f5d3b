import { glslBackEnd } from '../../back/glsl/index.ts';
import { generalRules } from '../../lower/rules/table.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { glsl330 } from '../../targets/glsl.ts';

export const glsl330Target: TargetDefinition = { profile: glsl330, backEnd: glslBackEnd, rules: generalRules };
