// The passes that take a stage from WGSL into the forms that every back end has. WGSL's own back end needs none of them.

import type { Pass } from '../pipeline/pass.ts';
import { clampIndices } from './clamp-indices.ts';
import { combineSamplers } from './combine-samplers.ts';
import { lowerDemotion } from './lower-demotion.ts';
import { lowerWgslFunctions } from './lower-wgsl-functions.ts';
import { removeReferenceParameters } from './remove-reference-parameters.ts';
import { trimLibrary } from './trim-library.ts';
import { wrapBuffers } from './wrap-buffers.ts';
import { zeroSharedMemory } from './zero-shared-memory.ts';

export const wgslPasses: readonly Pass[] = [
  lowerWgslFunctions,
  trimLibrary,
  removeReferenceParameters,
  combineSamplers,
  wrapBuffers,
  clampIndices,
  lowerDemotion,
  zeroSharedMemory,
];
