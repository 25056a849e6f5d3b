// What a compiler is put together from. Each part brings the code that it needs, so a bundler can drop the others.

import type { Options, Program, Shader, Source } from '../api/options.ts';
import type { Report } from '../ir/diagnostics.ts';
import type { Module, Stage } from '../ir/module.ts';
import type { TargetProfile } from '../targets/profile.ts';
import type { Compilation } from './compilation.ts';
import type { InterfaceDialect } from './interface-dialect.ts';
import type { Pass } from './pass.ts';
import type { Rule } from './rule.ts';

export type LanguageName = NonNullable<Source['language']>;

/** What a front end may need to know about the program around its source. */
export interface Surroundings {
  /** The output is in the source's own language and must drop in where the source stood. */
  readonly keepsRegisters?: boolean;
  /** The output can leave the values of overrides to the pipeline. */
  readonly keepsOverrides?: boolean;
  /** A source of the program's other stage. */
  readonly otherStage?: Source & { readonly language: LanguageName };
}

export type Attempt<Result> = (options: Partial<Options>, report: Report) => Result;

export interface Language {
  readonly name: LanguageName;
  /** Reports as many errors as it can, so the module is sound only if `report` has not failed. */
  read(source: Source & { stage: Stage }, options: Partial<Options>, report: Report, around: Surroundings): Module;
  /** Reports what is wrong with the options that only this language reads. */
  checkOptions?(options: Partial<Options>, report: Report): void;
  /**
   * For a language whose text may leave its dialect open. Runs `attempt`, which reads and links `texts`, under the
   * options that suit them, and throws if it reports an error.
   */
  settleDialect?<Result>(
    texts: readonly string[],
    options: Partial<Options>,
    report: Report,
    attempt: Attempt<Result>,
  ): Result;
  /**
   * Set by a language whose modules have `entryPoints`, to the function of this name in transform/slice-entry-point.ts.
   * Its `read` gives the whole source, whatever the stage.
   */
  sliceEntryPoint?(module: Module, wanted: Pick<Source, 'stage' | 'entryPoint'>, report: Report): Module;
  /** Set by a language that has overrides, to the function of this name in transform/fold-overrides.ts. It runs before slicing. */
  foldOverrides?(modules: readonly Module[], options: Partial<Options>, report: Report): Module[];
  /** Set by a language whose sources do not share their globals by name alone. It marks those that would clash. */
  prepareToLink?(modules: readonly Module[], options: Partial<Options>, report: Report): readonly Module[];
  /** A language of the same name that this one reads all of, and so takes the place of. */
  readonly supersedes?: Language;
  /** Serves in place of the target's back end, if the target's output is this language and so is every source. */
  readonly ownBackEnd?: WholeBackEnd;
  /** Puts the reflection of a program that has sources in this language into the language's own terms. */
  finishReflection?(linked: readonly Module[], compilation: Compilation): void;
  /** Take its own forms into the common ones. They run before the back end's passes, if a source is in this language. */
  readonly passes?: readonly Pass[];
  /** The lowerings of operations that only this language makes. */
  readonly rules?: readonly Rule[];
}

export type Emitted = Omit<Shader, 'lowerings'>;

/** Serves every profile of one kind of output. */
export interface BackEnd {
  readonly output: TargetProfile['output'];
  /** Everything between the linker's passes and printing, in order. Together they also fill the reflection. */
  readonly passes: readonly Pass[];
  /** Gives the code of each stage that the passes leave, in the same order. */
  emit(modules: readonly Module[], compilation: Compilation): Emitted[];
  /** For a back end that adds to the result, or tries again: `run` runs the passes and `emit`. */
  supervise?(compilation: Compilation, run: (compilation: Compilation) => Program): Program;
}

/** Takes modules whole, as their front end gives them. Neither the linker nor the language's passes see them. */
export interface WholeBackEnd extends BackEnd {
  /** Stands in for the linker: notes which entry points `wanted` asks for, and drops the code that nothing needs. */
  choose(
    module: Module,
    wanted: Pick<Source, 'stage' | 'entryPoint'>,
    options: Partial<Options>,
    report: Report,
  ): Module;
}

export interface TargetDefinition {
  readonly profile: TargetProfile;
  readonly backEnd: BackEnd;
  /** The lowerings that its machines can need. */
  readonly rules: readonly Rule[];
}

/** What every program needs whose modules do not stay whole. */
export interface Linker {
  /** Gives one module for each stage, vertex first. */
  link(sources: readonly Module[], options: Partial<Options>, report: Report): Module[];
  /** They run after the languages' passes, and before the back end's. */
  readonly passes: readonly Pass[];
  settleInterface(modules: readonly Module[], compilation: Compilation, dialect: InterfaceDialect): Module[];
}

export interface Parts {
  readonly languages: readonly Language[];
  readonly targets: readonly TargetDefinition[];
  /** Only a compiler from WGSL to WGSL does without. */
  readonly linker: Linker | undefined;
}
