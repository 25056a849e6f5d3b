// `lowbeam compile`. A file is written only once its shader has compiled.

import { statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { declarationOf } from '../files/declaration.ts';
import { CompileError, link, type Options, type Program, type Shader, type Source, type Stage } from '../index.ts';
import { Report } from '../ir/diagnostics.ts';
import { stageOf } from '../sources.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { type Flags, inputName, optionsOf, sourceOf } from './flags.ts';
import { writeOutput } from './output.ts';
import { clearProgress, plain, say, showDiagnostics, showProgress, UsageError } from './terminal.ts';
import { watchFiles } from './watch.ts';

export interface CompileFlags extends Flags {
  output?: string;
  link?: boolean;
  stats?: boolean;
  json?: boolean;
  types?: boolean;
  watch?: boolean;
}

const isFolder = (path: string): boolean =>
  path.endsWith('/') || path.endsWith(sep) || Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());

function extensionFor({ output, vertex, fragment, name }: TargetProfile): string {
  if (output !== 'registers') return output;
  const syntax = (vertex ?? fragment)?.registers?.syntax;
  return syntax === 'listing' ? name.replace(/\W/g, '') : `${syntax}`;
}

/** One call of the command, which `--watch` runs again and again. */
class Job {
  readonly #files: readonly string[];
  readonly #flags: CompileFlags;
  readonly #options: Options;
  /** Where each input's result goes. Empty for standard output. */
  readonly #destinations = new Map<string, string>();

  constructor(files: readonly string[], flags: CompileFlags, onInclude: (path: string) => void) {
    this.#files = files;
    this.#flags = flags;
    this.#options = optionsOf(flags, onInclude) as Options;
    const { output, json } = flags;
    if (output === undefined || output === '-') {
      if (flags.sourceMap && !json) throw new UsageError('--source-map needs a place for the map; add -o or --json');
      return;
    }
    const extension = json ? 'json' : extensionFor(this.#options.target as TargetProfile);
    const isSingle = (files.length === 1 || (flags.link && json)) && !isFolder(output);
    const taken = new Set(files.map((file) => resolve(file)));
    for (const file of flags.link && json ? files.slice(0, 1) : files) {
      const destination = isSingle ? output : join(output, `${basename(inputName(file))}.${extension}`);
      if (taken.has(resolve(destination)))
        throw new UsageError(`the output for ${file} would overwrite ${destination}; choose another -o`);
      taken.add(resolve(destination));
      this.#destinations.set(file, destination);
    }
  }

  /** Says whether everything compiled. A failure does not stop the files after it. */
  run(): boolean {
    const programs = this.#flags.link ? [this.#files] : this.#files.map((file) => [file]);
    const sources = programs.map((files) => files.map((file) => sourceOf(file, this.#flags)));
    const passed = programs.filter((files, index) => {
      showProgress(index, programs.length, files[0]);
      return this.#build(files, sources[index]);
    });
    clearProgress();
    if (programs.length > 1) say(`${passed.length} of ${programs.length} files compiled`);
    return passed.length === programs.length;
  }

  #build(files: readonly string[], sources: Source[]): boolean {
    const { json, link: isLinked } = this.#flags;
    let program: Program;
    try {
      program = link(sources, this.#options);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      showDiagnostics(error.diagnostics);
      if (json && this.#destinations.size === 0) this.#emit(files[0], this.#json({ diagnostics: error.diagnostics }));
      return false;
    }
    const { reflection, warnings } = program;
    showDiagnostics(warnings);
    if (json && isLinked) this.#emit(files[0], this.#json(program));
    // A stage with several sources is named after the first.
    const stages = sources.map((source): Stage => stageOf(source, new Report()) ?? 'fragment');
    files.forEach((file, index) => {
      if (stages.indexOf(stages[index]) !== index) return;
      const shader = program[stages[index]] as Shader;
      if (!json) this.#emit(file, shader.code);
      else if (!isLinked)
        this.#emit(file, this.#json({ fileName: sources[index].fileName, ...shader, reflection, warnings }));
      this.#emitExtras(file, shader, program);
    });
    return true;
  }

  /** One line for each result when there are several, so that a reader can take them one by one. */
  #json(value: object): string {
    return `${JSON.stringify(value, undefined, this.#files.length > 1 && !this.#flags.link ? 0 : 2)}\n`;
  }

  #emit(file: string, text: string): void {
    const destination = this.#destinations.get(file);
    if (destination !== undefined) {
      writeOutput(destination, text);
      return;
    }
    clearProgress();
    process.stdout.write(this.#files.length > 1 && !this.#flags.json ? `==> ${plain(file)} <==\n${text}\n` : text);
  }

  #emitExtras(file: string, { map, stats, lowerings }: Shader, { reflection }: Program): void {
    const flags = this.#flags;
    const destination = this.#destinations.get(file);
    if (map && destination && !flags.json) writeOutput(`${destination}.map`, JSON.stringify(map));
    if (flags.types)
      writeOutput(join(dirname(destination ?? file), `${basename(inputName(file))}.d.ts`), declarationOf(reflection));
    if (!flags.stats) return;
    say(
      `${plain(file)}: ${stats.instructions} instructions, ${stats.temporaries} temporaries, ${stats.constants} constants`,
    );
    for (const { operation, rule, uses, cost } of lowerings)
      say(`  ${operation} by ${rule}: ${uses} use${uses > 1 ? 's' : ''}, cost ${Math.round(cost)}`);
  }
}

export function compileFiles(files: string[], flags: CompileFlags): boolean {
  if (flags.watch && files.includes('-')) throw new UsageError('--watch cannot watch standard input; name a file');
  const inputs = new Set(files);
  const job = new Job(files, flags, (path) => inputs.add(path));
  const passed = job.run();
  if (flags.watch) watchFiles(inputs, () => job.run());
  return passed;
}
