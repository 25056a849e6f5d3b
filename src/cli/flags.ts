// The flags that several commands share, and the library options that they stand for.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Device, Options, Source, Target } from '../api/options.ts';
import { CHOICES, checkOptions } from '../compiler/check-options.ts';
import { everything } from '../compiler/everything.ts';
import { fitToDevice } from '../compiler/fit-to-device.ts';
import { profileFor } from '../compiler/resolve-target.ts';
import { identityOf } from '../files/identity.ts';
import { hasExtension, includeFrom, readText } from '../files/read.ts';
import { parseScalar } from '../files/scalars.ts';
import { CompileError, Report } from '../ir/diagnostics.ts';
import type { Stage } from '../ir/module.ts';
import { STAGES } from '../ir/module.ts';
import type { Scalar } from '../runtime/encode-lanes.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { webgpu } from '../targets/webgpu.ts';
import { UsageError } from './terminal.ts';

export interface Flags extends Omit<Partial<Options>, 'target' | 'device' | 'include'> {
  target?: string;
  device?: string;
  stage?: Stage;
  language?: Source['language'];
  entryPoint?: string[];
  override?: string[];
  define?: string[];
  include?: string[];
  clamp?: Options['clampCoords'];
}

/** Reads a flag that may be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const collectList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').filter(Boolean),
];

/** Splits `name=value` at its first equals sign. */
export function splitSetting(setting: string): [name: string, value: string | undefined] {
  const equals = setting.indexOf('=');
  return equals < 0 ? [setting, undefined] : [setting.slice(0, equals), setting.slice(equals + 1)];
}

/** The `name=value` arguments of one flag, by name. */
export function settings<Value>(
  flag: string,
  given: readonly string[] = [],
  parse: (text: string, name: string) => Value,
): Record<string, Value> {
  return Object.fromEntries(
    given.map(splitSetting).map(([name, text]) => {
      if (!text?.trim()) throw new UsageError(`${flag} ${name} has no value; write ${name}=VALUE`);
      return [name, parse(text, name)];
    }),
  );
}

/** `subject` is the flag and the name that the value is for. */
export function scalarOf(word: string, subject: string): Scalar {
  const value = parseScalar(word);
  if (value === undefined) throw new UsageError(`${subject}: '${word}' is not a number`);
  return value;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

function parseClamp(text: string, earlier: Options['clampCoords'] = {}): Options['clampCoords'] {
  const [, axes, units] = /^([str]+)=(\d+(?:,\d+)*)$/.exec(text) ?? [];
  if (!axes) throw new InvalidArgumentError('Write the coordinates and then the units, as in st=0,2.');
  const merged = { ...earlier };
  for (const axis of axes as Iterable<'s' | 't' | 'r'>)
    merged[axis] = [...(merged[axis] ?? []), ...units.split(',').map(Number)];
  return merged;
}

export const targetFlag = (): Option =>
  new Option('-t, --target <name>', 'a name from `lowbeam targets`, or a profile in a .json file');

export function addLoweringFlags(command: Command): Command {
  return command
    .option('--lower <names>', 'treat these operations as missing too, as in LRP,DP3,findMSB', collectList)
    .addOption(
      new Option('--doubles <how>', 'IEEE 754 in integers (the default), or pairs of floats').choices(CHOICES.doubles),
    );
}

export function addSourceFlags(command: Command): Command {
  return addLoweringFlags(command)
    .addOption(new Option('--stage <stage>', "if the file's name does not say").choices(STAGES))
    .addOption(
      new Option('--language <name>', "if the file's name or header does not say").choices([
        'glsl',
        'wgsl',
        'tgsi',
        'arb',
      ]),
    )
    .option('-e, --entry-point <names>', 'WGSL: the entry points to take, one for each stage, as in vs,fs', collectList)
    .option('--override <name=value>', 'fix the value of an override, by its name or id', collect)
    .option('-D, --define <name=value>', 'define a macro; the value is 1 if left out', collect)
    .option('-I, --include <folder>', 'look here too for #include', collect)
    .option('--default-version <version>', 'the GLSL version of files without #version, as in 100 or 330')
    .option('--lenient', 'accept, with a warning, what desktop drivers let through')
    .addOption(new Option('--preset <host>', 'the shader is written for this host').choices(CHOICES.preset))
    .addOption(
      new Option('--routines <form>', 'call long routines in place, or from a table that compiles faster').choices(
        CHOICES.routines,
      ),
    )
    .option('--keep-alpha', "Shadertoy: keep mainImage's alpha, as a buffer pass does")
    .option('--device <file>', "WebGPU: a .json file with a device's limits and features")
    .option('--loop-limit <turns>', 'WebGL 1: the cap on a loop with a run-time bound', parseCount)
    .option('--two-sided-color', 'read the back colour on back faces')
    .option('--force-alpha-one', 'give every colour output alpha 1')
    .option('--clamp <axes=units>', 'emulate GL_CLAMP on these sampler units, as in st=0,2', parseClamp)
    .addOption(
      new Option('--shadow-compare <test>', 'where the shader must compare depths itself').choices(
        CHOICES.shadowCompare,
      ),
    );
}

/** A complaint about the call itself has no place in any shader. */
function asUsage<Result>(attempt: (report: Report) => Result, subject = ''): Result {
  try {
    return attempt(new Report());
  } catch (error) {
    if (error instanceof SyntaxError) throw new UsageError(`${subject}${error.message}`);
    if (!(error instanceof CompileError)) throw error;
    throw new UsageError(error.diagnostics.map(({ message }) => subject + message).join('\n'));
  }
}

const namesProfile = (target: string): boolean => hasExtension(target, '.json');

export function targetOf(text: string): TargetProfile {
  if (!namesProfile(text)) return asUsage((report) => profileFor(everything, text as Target, report));
  return asUsage((report) => profileFor(everything, JSON.parse(readText(text)), report), `${text}: `);
}

function deviceOf(path: string): Device {
  return asUsage((report) => {
    const device = JSON.parse(readText(path));
    fitToDevice(webgpu, device, report);
    return device;
  }, `${path}: `);
}

export function optionsOf(flags: Flags, onInclude?: (path: string) => void): Partial<Options> {
  const { target, device, define = [], include = [], clamp, override, entryPoint: _, ...others } = flags;
  const options = {
    ...others,
    target: target === undefined ? undefined : targetOf(target),
    device: device === undefined ? undefined : deviceOf(device),
    defines: Object.fromEntries(define.map(splitSetting).map(([name, value = '1']) => [name, value])),
    include: includeFrom(include, onInclude),
    identifyFile: identityOf,
    clampCoords: clamp,
    overrides: override && settings('--override', override, (text, name) => scalarOf(text, `--override ${name}`)),
  };
  asUsage((report) => checkOptions(everything, options, report));
  return options;
}

/** `-` is standard input. */
export const readInput = (path: string): string => readText(path === '-' ? 0 : path);

export const inputName = (path: string): string => (path === '-' ? 'stdin' : path);

/** What a command reads before any `#include`: its shaders, and the files of the target's profile and the device. */
export function inputsOf(files: readonly string[], { target = '', device }: Flags): (string | 0)[] {
  const settings = [...(namesProfile(target) ? [target] : []), ...(device ? [device] : [])];
  return [...files.map((file) => (file === '-' ? 0 : file)), ...settings];
}

export function sourceOf(path: string, { stage, language }: Flags): Source {
  return { source: readInput(path), fileName: inputName(path), stage, language };
}
