import { glslBackEnd } from '../../back/glsl/index.ts';
import { tableWith } from '../../lower/rules/table.ts';
import { rulesWithoutIntegers } from '../../lower/rules/without-integers.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { webgl1 } from '../../targets/glsl.ts';

export const webgl1Target: TargetDefinition = {
  profile: webgl1,
  backEnd: glslBackEnd,
  rules: tableWith(rulesWithoutIntegers),
};
