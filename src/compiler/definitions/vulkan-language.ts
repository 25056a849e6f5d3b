import { glslLanguage } from '../../front/glsl/index.ts';
import { readVulkanGlsl } from '../../front/glsl/vulkan/index.ts';
import { bindVulkanResources } from '../../interface/bind-vulkan-resources.ts';
import { finishVulkanReflection } from '../../interface/finish-vulkan-reflection.ts';
import { separateVulkanBlocks } from '../../link/separate-vulkan-blocks.ts';
import type { Compilation } from '../../pipeline/compilation.ts';
import type { Language } from '../../pipeline/parts.ts';
import { programPass } from '../../pipeline/pass.ts';
import { warnOfUnknownKeys } from '../../transform/fold-overrides.ts';
import { foldSpecialization } from '../../transform/fold-specialization.ts';
import { lowerDemotion } from '../../transform/lower-demotion.ts';
import { zeroSharedMemory } from '../../transform/zero-shared-memory.ts';

const isVulkan = ({ options }: Compilation): boolean => options.preset === 'vulkan';

/** GLSL, for OpenGL and for Vulkan. */
export const vulkanLanguage: Language = {
  ...glslLanguage,
  supersedes: glslLanguage,
  read: (source, options, report, around) =>
    (options.preset === 'vulkan' ? readVulkanGlsl : glslLanguage.read)(source, options, report, around),
  prepareToLink(modules, { preset, overrides }, report) {
    if (preset !== 'vulkan') return modules;
    if (overrides) warnOfUnknownKeys(modules, overrides, report);
    return separateVulkanBlocks(modules);
  },
  passes: [
    programPass('fold-specialization', foldSpecialization, isVulkan),
    programPass('bind-vulkan-resources', bindVulkanResources, isVulkan),
    { ...lowerDemotion, applies: isVulkan },
    // WebGPU starts all shared memory at zero.
    programPass(
      zeroSharedMemory.name,
      (modules, compilation) =>
        modules[0].settings.zeroesShared ? zeroSharedMemory.run(modules, compilation) : modules,
      (compilation) => isVulkan(compilation) && compilation.profile.output !== 'wgsl',
    ),
  ],
  finishReflection: finishVulkanReflection,
};
