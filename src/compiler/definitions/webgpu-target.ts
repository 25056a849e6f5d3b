import { wgslBackEnd } from '../../back/wgsl/index.ts';
import { generalRules } from '../../lower/rules/table.ts';
import type { TargetDefinition } from '../../pipeline/parts.ts';
import { webgpu } from '../../targets/webgpu.ts';

export const webgpuTarget: TargetDefinition = { profile: webgpu, backEnd: wgslBackEnd, rules: generalRules };
