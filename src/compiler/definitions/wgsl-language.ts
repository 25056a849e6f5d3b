import type { Language } from '../../pipeline/parts.ts';
import { wgslPasses } from '../../transform/wgsl-passes.ts';
import { wholeWgslLanguage } from './whole-wgsl-language.ts';

export const wgslLanguage: Language = { ...wholeWgslLanguage, passes: wgslPasses };
