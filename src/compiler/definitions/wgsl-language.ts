import { wholeWgslBackEnd } from '../../back/wgsl/whole/index.ts';
import { wgslFrontEnd } from '../../front/wgsl/index.ts';
import { finishWgslReflection } from '../../interface/finish-wgsl-reflection.ts';
import { wgslRules } from '../../lower/rules/wgsl.ts';
import type { Language } from '../../pipeline/parts.ts';
import { foldOverrides } from '../../transform/fold-overrides.ts';
import { sliceEntryPoint } from '../../transform/slice-entry-point.ts';
import { wgslPasses } from '../../transform/wgsl-passes.ts';

export const wgslLanguage: Language = {
  ...wgslFrontEnd,
  sliceEntryPoint,
  foldOverrides,
  passes: wgslPasses,
  rules: wgslRules,
  ownBackEnd: wholeWgslBackEnd,
  finishReflection: finishWgslReflection,
};
