// The targets that go by a name.

import { essl310, glsl330, webgl1, webgl2 } from './glsl.ts';
import type { TargetProfile } from './profile.ts';
import { webgpu } from './webgpu.ts';

export const targets: readonly TargetProfile[] = [webgl2, webgl1, glsl330, essl310, webgpu];
