// The predeclared names that only a WGSL source can bring into the output. Blocks lose their braces on the way, so a
// local of such a name could hide more than it did in the source.

import { texelFormats } from '../../../ir/texel-formats.ts';
import { expandBraces, isReservedInWgsl } from '../spelling.ts';

const NAMES = `smoothstep ldexp frexp modf quantizeToF16 count{Leading,Trailing}Zeros dot4{I,U}8Packed atomicSub
  {,un}pack{2x16float,2x16snorm,2x16unorm,4x8snorm,4x8unorm,4xI8,4xU8} pack4x{I,U}8Clamp textureSampleBaseClampToEdge
  texture_external texture_depth_multisampled_2d subgroupBroadcast`;

let names: Set<string> | undefined;

export function isPredeclared(name: string): boolean {
  names ??= new Set([
    ...NAMES.split(/\s+/).flatMap(expandBraces),
    ...texelFormats().map(({ webGpuName }) => webGpuName),
  ]);
  return isReservedInWgsl(name) || names.has(name);
}
