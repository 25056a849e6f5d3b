// Every language and every target. `lowbeam` is a compiler of these, and so are the command and the executor.

import type { Parts } from '../pipeline/parts.ts';
import { linker } from './definitions/linker.ts';
import {
  arbLanguage,
  arbTarget,
  essl310Target,
  glsl330Target,
  r300Target,
  r500Target,
  tgsiLanguage,
  tgsiTarget,
  vulkanLanguage,
  webgl1Target,
  webgl2Target,
  webgpuTarget,
  wgslLanguage,
} from './definitions.ts';

export const everything: Parts = {
  languages: [vulkanLanguage, wgslLanguage, tgsiLanguage, arbLanguage],
  targets: [
    webgl2Target,
    webgl1Target,
    glsl330Target,
    essl310Target,
    webgpuTarget,
    tgsiTarget,
    arbTarget,
    r300Target,
    r500Target,
  ],
  linker,
};
