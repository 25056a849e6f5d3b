// The least that takes WGSL to WebGPU. Every module stays whole, so no pass for a single stage is needed.

import { wholeWgslBackEnd } from '../../back/wgsl/whole/index.ts';
import { generalRules } from '../../lower/rules/table.ts';
import type { Parts } from '../../pipeline/parts.ts';
import { webgpu } from '../../targets/webgpu.ts';
import { wholeWgslLanguage } from './whole-wgsl-language.ts';

export const wgslToWgslParts: Parts = {
  languages: [wholeWgslLanguage],
  targets: [{ profile: webgpu, backEnd: wholeWgslBackEnd, rules: generalRules }],
  linker: undefined,
};
