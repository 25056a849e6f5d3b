// The IR's intrinsics go by the names of GLSL's functions.

import type { Intrinsic } from '../../../ir/intrinsic.ts';
import * as intrinsics from '../../../ir/intrinsics.ts';

const byName: Readonly<Record<string, Intrinsic>> = intrinsics;

export const intrinsicNamed = (name: string): Intrinsic => byName[name];
