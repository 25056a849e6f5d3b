// Says what each file of a program gives to `link`. A GLSL file is one stage, and a WGSL file can hold them all.

import type { Options, Source } from '../api/options.ts';
import { everything } from '../compiler/everything.ts';
import { languageOf, readSource, stageOf } from '../compiler/read-source.ts';
import { profileFor } from '../compiler/resolve-target.ts';
import { Report } from '../ir/diagnostics.ts';
import { type Module, STAGES, type Stage } from '../ir/module.ts';

export interface Contribution {
  readonly sources: readonly Source[];
  /** Where the program has the file's code. */
  readonly stages: readonly Stage[];
}

/** Reads a file if it is in a language that has entry points. */
function readWhole(file: Source, options: Options): Module | undefined {
  if (!everything.languages.find(({ name }) => name === languageOf(file))?.sliceEntryPoint) return undefined;
  const report = new Report();
  const module = readSource(everything, file, options, report);
  report.throwIfFailed();
  return module;
}

/** What a file gives if none of its entry points is named. */
function contributeAll(file: Source, module: Module | undefined, options: Options): Contribution {
  const report = new Report();
  const stage = stageOf(file, report);
  const present = STAGES.filter((each) => module?.entryPoints?.some((entryPoint) => entryPoint.stage === each));
  if (options.exports || !present.length) return { sources: [file], stages: [module?.stage ?? stage ?? 'fragment'] };
  if (stage) return { sources: [file], stages: [stage] };
  const profile = profileFor(everything, options.target, report);
  if (profile.output === module?.settings.language) return { sources: [file], stages: present };
  // A program either draws or computes. Where the target could do both, the user must choose, and `link` says so.
  const drawing = present.filter((each) => each !== 'compute');
  if (!drawing.length || (profile.compute && drawing.length < present.length))
    return { sources: [file], stages: ['compute'] };
  return { sources: drawing.map((each) => ({ ...file, stage: each })), stages: drawing };
}

/**
 * One contribution for each file. Each of `entryPoints` is taken from the first file that has it. Throws a CompileError
 * if a file with entry points is wrong, or if two of them are for one stage and so cannot be one program.
 */
export function contributionsOf(
  files: readonly Source[],
  entryPoints: readonly string[],
  options: Options,
): Contribution[] {
  const modules = files.map((file) => readWhole(file, options));
  const find = (module: Module | undefined, wanted: string): Stage | undefined =>
    module?.entryPoints?.find(({ name }) => name === wanted)?.stage;
  // A name that no file has still goes to one, so that `link` lists the names that there are.
  const fallback = Math.max(0, modules.findIndex(Boolean));
  const ownerOf = (name: string): number => {
    const owner = modules.findIndex((module) => find(module, name));
    return owner < 0 ? fallback : owner;
  };
  const taken = new Set<Stage>();
  return files.map((file, index) => {
    const module = modules[index];
    const names = [...new Set(entryPoints)].filter((name) => ownerOf(name) === index);
    let contribution = contributeAll(file, module, options);
    if (names.length && !module) return { ...contribution, sources: [{ ...file, entryPoint: names[0] }] };
    if (!module) return contribution;
    if (names.length && !options.exports) {
      const sources = names.map((entryPoint) => ({ ...file, entryPoint }));
      contribution = { sources, stages: names.flatMap((name) => find(module, name) ?? []) };
    }
    for (const stage of contribution.stages) {
      if (taken.has(stage))
        new Report().fail(module.span, `the program would have two ${stage} entry points; name one for each stage`);
      taken.add(stage);
    }
    return contribution;
  });
}
