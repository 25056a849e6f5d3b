// Each target that goes by a name: its profile, with the back end and the rules that it needs.

import { glslBackEnd } from '../back/glsl/index.ts';
import { registerBackEnd } from '../back/registers/index.ts';
import { wgslBackEnd } from '../back/wgsl/index.ts';
import { rules } from '../lower/rules/index.ts';
import type { TargetDefinition } from '../pipeline/parts.ts';
import * as arbProfiles from '../targets/arb.ts';
import * as glslProfiles from '../targets/glsl.ts';
import * as radeonProfiles from '../targets/radeon.ts';
import * as tgsiProfiles from '../targets/tgsi.ts';
import * as wgslProfiles from '../targets/webgpu.ts';

export const webgl2Target: TargetDefinition = { profile: glslProfiles.webgl2, backEnd: glslBackEnd, rules };
export const webgl1Target: TargetDefinition = { profile: glslProfiles.webgl1, backEnd: glslBackEnd, rules };
export const glsl330Target: TargetDefinition = { profile: glslProfiles.glsl330, backEnd: glslBackEnd, rules };
export const essl310Target: TargetDefinition = { profile: glslProfiles.essl310, backEnd: glslBackEnd, rules };
export const webgpuTarget: TargetDefinition = { profile: wgslProfiles.webgpu, backEnd: wgslBackEnd, rules };
export const tgsiTarget: TargetDefinition = { profile: tgsiProfiles.tgsi, backEnd: registerBackEnd, rules };
export const arbTarget: TargetDefinition = { profile: arbProfiles.arb, backEnd: registerBackEnd, rules };
export const r300Target: TargetDefinition = { profile: radeonProfiles.r300, backEnd: registerBackEnd, rules };
export const r500Target: TargetDefinition = { profile: radeonProfiles.r500, backEnd: registerBackEnd, rules };
