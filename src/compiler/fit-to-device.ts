// Gives a WebGPU profile the limits and the features of one device.

import type { Device } from '../api/options.ts';
import { nowhere, type Report } from '../ir/diagnostics.ts';
import type { Feature } from '../ir/features.ts';
import { STAGES } from '../ir/module.ts';
import type { ScalarKind } from '../ir/scalars.ts';
import type { Limits, Machine, TargetProfile } from '../targets/profile.ts';

/** WebGPU's names for each of a machine's limits. Where there are several, the lowest holds. */
const LIMITS: { [Name in keyof Limits]: string } = {
  attributes: 'VertexAttributes',
  varyings: 'InterStageShaderVariables',
  colorOutputs: 'ColorAttachments',
  samplers: 'SamplersPerShaderStage SampledTexturesPerShaderStage',
  images: 'StorageTexturesPerShaderStage',
  uniformBuffers: 'UniformBuffersPerShaderStage',
  uniformBytes: 'UniformBufferBindingSize',
  storageBuffers: 'StorageBuffersPerShaderStage',
  bindGroups: 'BindGroups',
  sharedBytes: 'ComputeWorkgroupStorageSize',
  invocations: 'ComputeInvocationsPerWorkgroup',
  workgroupWidth: 'ComputeWorkgroupSizeX',
  workgroupHeight: 'ComputeWorkgroupSizeY',
  workgroupDepth: 'ComputeWorkgroupSizeZ',
};

/** WebGPU's names for the features that only some devices have. */
const FEATURES: { [Name in Feature]?: string } = { subgroups: 'subgroups' };

function limitsOf({ limits = {} }: Device, report: Report): Limits {
  const found: Record<string, number> = {};
  for (const [own, names] of Object.entries(LIMITS)) {
    for (const name of names.split(' ')) {
      // A browser's limits are getters of the prototype, so they must be asked for by name.
      const value = (limits as Record<string, unknown> | null)?.[`max${name}`];
      if (value === undefined) continue;
      if (!Number.isInteger(value) || Number(value) < 0)
        report.fail(nowhere, `\`device.limits.max${name}\` must be a whole number, 0 or more`);
      found[own] = Math.min(found[own] ?? Infinity, Number(value));
    }
  }
  return found;
}

function fitMachine(machine: Machine, limits: Limits, offered: readonly string[] | undefined): Machine {
  const fitted = { ...machine, limits: { ...machine.limits, ...limits } };
  if (!offered) return fitted;
  const optional = Object.keys(FEATURES) as Feature[];
  const features = [
    ...machine.features.filter((feature) => !optional.includes(feature)),
    ...optional.filter((feature) => offered.includes(FEATURES[feature] as string)),
  ];
  const scalars: ScalarKind[] = machine.scalars.filter((scalar) => scalar !== 'float16');
  if (!offered.includes('shader-f16')) return { ...fitted, features, scalars };
  return { ...fitted, features, scalars: [...scalars, 'float16'], costs: { toFloat16: 1, ...machine.costs } };
}

// Plans are kept for each machine object, so devices that are alike get the same profile.
const fittedProfiles = new WeakMap<TargetProfile, Map<string, TargetProfile>>();

/** A profile for another kind of output comes back as it is, so one set of options serves WebGPU and its fallback. */
export function fitToDevice(profile: TargetProfile, device: Device | undefined, report: Report): TargetProfile {
  if (device === undefined || profile.output !== 'wgsl') return profile;
  const { features } = device ?? {};
  const isList = typeof features === 'object' && features && Symbol.iterator in features;
  if (features === undefined ? !device?.limits : !isList)
    report.fail(nowhere, '`device` must be a GPUDevice, a GPUAdapter, or an object with their `limits` or `features`');
  const limits = limitsOf(device, report);
  const offered = features && [...features].sort();
  const known = fittedProfiles.get(profile) ?? new Map<string, TargetProfile>();
  const key = JSON.stringify([limits, offered]);
  let fitted = known.get(key);
  if (!fitted) {
    fitted = { ...profile };
    for (const stage of STAGES) fitted[stage] &&= fitMachine(fitted[stage], limits, offered);
    fittedProfiles.set(profile, known.set(key, fitted));
  }
  return fitted;
}
