import { glslBackEnd } from '../../back/glsl/index.ts';
import { generalRules } from '../../lower/rules/table.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { webgl2 } from '../../targets/glsl.ts';

export const webgl2Target: TargetDefinition = { profile: webgl2, backEnd: glslBackEnd, rules: generalRules };
