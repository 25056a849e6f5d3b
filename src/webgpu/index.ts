// `lowbeam/webgpu`: gives a running WebGPU application the types that its device lacks, with no build step.

import type { Options } from '../api/options.ts';
import { compilerOf } from '../compiler/create-compiler.ts';
import { wgslToWgslParts } from '../compiler/definitions/wgsl-to-wgsl.ts';
import { surveyWgsl } from '../front/wgsl/survey.ts';
import { CompileError, type Diagnostic, formatDiagnostic } from '../ir/diagnostics.ts';
import { failingSource, messageOf, placeInSource, withMessages } from './messages.ts';

export type WrapOptions = Pick<Options, 'routines'>;

type CreateModule = (descriptor: GPUShaderModuleDescriptor) => GPUShaderModule;

const { compile } = compilerOf(wgslToWgslParts);

/** Each wrapped device's own `createShaderModule`, so that wrapping it again only changes the options. */
const originals = new WeakMap<GPUDevice, CreateModule>();

function needsLowering(code: unknown, { features }: GPUDevice): boolean {
  if (typeof code !== 'string') return false;
  const { wideTypes, halves } = surveyWgsl(code);
  return wideTypes || (halves && !features.has('shader-f16'));
}

function createLowered(create: CreateModule, descriptor: GPUShaderModuleDescriptor, options: Options): GPUShaderModule {
  const { code: source, label } = descriptor;
  const settings = { ...options, language: 'wgsl', fileName: label || undefined } as const;
  const ownMessages = (diagnostics: readonly Diagnostic[]): GPUCompilationMessage[] =>
    diagnostics.map((diagnostic) => messageOf(diagnostic, source));
  try {
    const { code, warnings } = compile(source, settings);
    // A browser logs its own warnings too, since few applications ask for them.
    for (const warning of warnings) console.warn(formatDiagnostic(warning));
    return withMessages(create({ ...descriptor, code }), (fromBrowser) => {
      const map = fromBrowser.length ? compile(source, { ...settings, sourceMap: true }).map : undefined;
      return [...ownMessages(warnings), ...fromBrowser.map((message) => placeInSource(message, map, source))];
    });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { diagnostics } = error;
    return withMessages(create({ ...descriptor, code: failingSource(diagnostics) }), () => ownMessages(diagnostics));
  }
}

/**
 * Makes the device's `createShaderModule` take `f64`, `i64` and `u64`, and `f16` without the feature `shader-f16`. Every
 * other module reaches the browser untouched. Gives the same device back, since WebGPU accepts no proxy for one.
 */
export function wrapDevice(device: GPUDevice, { routines }: WrapOptions = {}): GPUDevice {
  const create = originals.get(device) ?? device.createShaderModule.bind(device);
  originals.set(device, create);
  device.createShaderModule = (descriptor) =>
    needsLowering(descriptor?.code, device)
      ? createLowered(create, descriptor, { target: 'webgpu', device, routines })
      : create(descriptor);
  return device;
}
