// The targets that go by a name.

import type { TargetProfile } from './profile.ts';
import { webgpu } from './webgpu.ts';

export const targets: readonly TargetProfile[] = [webgpu];
