// `lowbeam/core`: a compiler with only the languages and targets that a page names. Everything exported here is kept in
// every later release. What the parts hold is not: to a user they are opaque.

import type { Compiler } from '../api/options.ts';
import { glslLanguage } from '../front/glsl/index.ts';
import type { Language, Linker, TargetDefinition } from '../pipeline/parts.ts';
import { compilerOf } from './create-compiler.ts';
import { arbLanguage } from './definitions/arb-language.ts';
import { linker } from './definitions/linker.ts';
import { tgsiLanguage } from './definitions/tgsi-language.ts';
import { vulkanLanguage } from './definitions/vulkan-language.ts';
import { wgslLanguage } from './definitions/wgsl-language.ts';
import {
  arbTarget,
  essl310Target,
  glsl330Target,
  r300Target,
  r500Target,
  tgsiTarget,
  webgl1Target,
  webgl2Target,
  webgpuTarget,
} from './definitions.ts';

export type { Compiler, Options, Program, Shader, Source, Target } from '../api/options.ts';
export type { Reflection } from '../api/reflection.ts';
export { CompileError, type Diagnostic } from '../ir/diagnostics.ts';
export type { Stage } from '../ir/module.ts';
export type { TargetProfile } from '../targets/profile.ts';

export interface LanguagePart {
  readonly language: object;
  readonly linker?: object;
}

export interface TargetPart {
  readonly target: object;
  readonly linker?: object;
}

// Every part brings the linker but `wgsl` and `webgpu`, since between those two a module stays whole.
export const glsl: LanguagePart = { language: glslLanguage, linker };
/** All that `glsl` reads, and with `preset: 'vulkan'` Vulkan's GLSL too. */
export const vulkan: LanguagePart = { language: vulkanLanguage, linker };
export const wgsl: LanguagePart = { language: wgslLanguage };

export const webgpu: TargetPart = { target: webgpuTarget };
export const webgl2: TargetPart = { target: webgl2Target, linker };
export const webgl1: TargetPart = { target: webgl1Target, linker };
export const glsl330: TargetPart = { target: glsl330Target, linker };
export const essl310: TargetPart = { target: essl310Target, linker };
export const r300: TargetPart = { target: r300Target, linker };
export const r500: TargetPart = { target: r500Target, linker };

/** Each of these names a language and a target, so it serves in either list. */
export const tgsi: LanguagePart & TargetPart = { language: tgsiLanguage, target: tgsiTarget, linker };
export const arb: LanguagePart & TargetPart = { language: arbLanguage, target: arbTarget, linker };

/** These only read assembly, and so bring no back end into the bundle. */
export const tgsiInput: LanguagePart = { language: tgsiLanguage, linker };
export const arbInput: LanguagePart = { language: arbLanguage, linker };

function refuse(list: string): never {
  throw new TypeError(`createCompiler's \`${list}\` takes the ${list} that 'lowbeam/core' exports`);
}

/** A target that is given as a profile works if one of `targets` has the same kind of output. */
export function createCompiler(parts: {
  languages: readonly LanguagePart[];
  targets: readonly TargetPart[];
}): Compiler {
  const named = parts.languages.map((part) => (part?.language ?? refuse('languages')) as Language);
  return compilerOf({
    languages: named.filter((language) => !named.some(({ supersedes }) => supersedes === language)),
    targets: parts.targets.map((part) => (part?.target ?? refuse('targets')) as TargetDefinition),
    linker: [...parts.languages, ...parts.targets].find((part) => part.linker)?.linker as Linker | undefined,
  });
}
