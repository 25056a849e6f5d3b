// What the pass combine-samplers tells the reflection. It stands apart so that reading it does not bundle that pass.

import type { SamplerInfo } from '../api/reflection.ts';
import { sideTable } from '../pipeline/pass.ts';

/** By the name of each combined sampler that the pass made, or of each element: what the source's host binds to it. */
export const samplerOrigins = sideTable(() => new Map<string, Partial<SamplerInfo>>());
