// WGSL's names for the types of textures and samplers, which for an image depend on its variable's qualifiers.

import { texelFormats } from '../../../ir/texel-formats.ts';
import type { Qualifiers, TextureType } from '../../../ir/types.ts';
import { spellTexture } from '../spelling.ts';

export function spellHandle(type: TextureType, { format, memory = [] }: Qualifiers): string {
  if (type.kind === 'separateSampler') return type.shadow ? 'sampler_comparison' : 'sampler';
  if (type.kind !== 'image') return type.external ? 'texture_external' : spellTexture(type);
  const access = memory.includes('readonly') ? 'read' : memory.includes('writeonly') ? 'write' : 'read_write';
  return spellTexture(type, `${texelFormats().find(({ name }) => name === format)?.webGpuName}, ${access}`);
}
