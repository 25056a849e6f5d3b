import { wholeWgslBackEnd } from '../../back/wgsl/whole/index.ts';
import { wgslFrontEnd } from '../../front/wgsl/index.ts';
import { finishWgslReflection } from '../../interface/finish-wgsl-reflection.ts';
import { wgslRules } from '../../lower/rules/wgsl.ts';
import type { Language } from '../../pipeline/parts.ts';
import { foldOverrides } from '../../transform/fold-overrides.ts';
import { sliceEntryPoint } from '../../transform/slice-entry-point.ts';

/** WGSL without the passes that other back ends need. */
export const wholeWgslLanguage: Language = {
  ...wgslFrontEnd,
  sliceEntryPoint,
  foldOverrides,
  rules: wgslRules,
  ownBackEnd: wholeWgslBackEnd,
  finishReflection: finishWgslReflection,
};
