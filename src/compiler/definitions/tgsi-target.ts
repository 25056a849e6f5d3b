import { registerBackEnd } from '../../back/registers/index.ts';
import { equalityRules } from '../../lower/rules/equalities.ts';
import { tableWith } from '../../lower/rules/table.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { tgsi } from '../../targets/tgsi.ts';

export const tgsiTarget: TargetDefinition = {
  profile: tgsi,
  backEnd: registerBackEnd,
  rules: tableWith(equalityRules),
};
