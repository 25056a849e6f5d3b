// The targets that go by a name.

import type { TargetProfile } from './profile.ts';

export const targets: readonly TargetProfile[] = [];
