// The targets that go by a name.

import { arb } from './arb.ts';
import { essl310, glsl330, webgl1, webgl2 } from './glsl.ts';
import type { TargetProfile } from './profile.ts';
import { r300, r500 } from './radeon.ts';
import { tgsi } from './tgsi.ts';
import { webgpu } from './webgpu.ts';

export const targets: readonly TargetProfile[] = [webgl2, webgl1, glsl330, essl310, webgpu, tgsi, arb, r300, r500];
