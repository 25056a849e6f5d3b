// Each target that goes by a name, and each language that brings rules. Every one has a file of its own, which imports
// only the back end and the rules that it needs, so that a bundler can leave the others out.

export { arbLanguage } from './definitions/arb-language.ts';
export { arbTarget } from './definitions/arb-target.ts';
export { essl310Target } from './definitions/essl310-target.ts';
export { glsl330Target } from './definitions/glsl330-target.ts';
export { r300Target } from './definitions/r300-target.ts';
export { r500Target } from './definitions/r500-target.ts';
export { tgsiLanguage } from './definitions/tgsi-language.ts';
export { tgsiTarget } from './definitions/tgsi-target.ts';
export { vulkanLanguage } from './definitions/vulkan-language.ts';
export { webgl1Target } from './definitions/webgl1-target.ts';
export { webgl2Target } from './definitions/webgl2-target.ts';
export { webgpuTarget } from './definitions/webgpu-target.ts';
export { wgslLanguage } from './definitions/wgsl-language.ts';
