// `lowbeam compile`. Files are written last, since only compiling shows which files are included, and so are inputs.

import { basename, dirname, extname, join } from 'node:path';
import { buildProgram } from '../compiler/build-program.ts';
import { everything } from '../compiler/everything.ts';
import { CompileError, type Options, type Program, type Shader, type Source, type Stage } from '../compiler/index.ts';
import { declarationOf } from '../files/declaration.ts';
import { isFolder } from '../files/identity.ts';
import { type Contribution, contributionsOf } from '../files/stages.ts';
import {
  checkDestinations,
  type Destination,
  endsInSeparator,
  isDevice,
  type Output,
  writeOutputs,
  writeStandardOutput,
} from '../files/write.ts';
import type { Observer } from '../pipeline/run-passes.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { bytesOfWords } from './disassemble.ts';
import { type Flags, inputName, inputsOf, optionsOf, sourceOf } from './flags.ts';
import { printingAfter } from './passes.ts';
import { clearProgress, plain, say, showDiagnostics, showProgress, UsageError } from './terminal.ts';
import { watchFiles } from './watch.ts';

export interface CompileFlags extends Flags {
  output?: string;
  link?: boolean;
  stats?: boolean;
  json?: boolean;
  types?: boolean;
  watch?: boolean;
  printAfter?: string[];
}

function extensionFor({ output, vertex, fragment, name }: TargetProfile): string {
  if (output !== 'registers') return output;
  const syntax = (vertex ?? fragment)?.registers?.syntax;
  return syntax === 'listing' ? name.replace(/\W/g, '') || syntax : `${syntax}`;
}

const STAGE_EXTENSIONS: Record<Stage, string> = { vertex: 'vert', fragment: 'frag', compute: 'comp' };

const titleOf = (file: string, stage?: Stage): string => plain(stage ? `${file} (${stage})` : file);

/** One call of the command, which `--watch` runs again and again. */
class Job {
  readonly #files: readonly string[];
  readonly #flags: CompileFlags;
  readonly #options: Options;
  readonly #observe: Observer | undefined;
  /** Where each input's result goes. Empty for standard output. */
  readonly #destinations = new Map<string, Destination>();
  /** Whether the results go to a place that other files can stand beside. */
  readonly #hasFolder: boolean = false;
  /** The files that the latest run included, and those that it has to write. */
  readonly #included = new Set<string>();
  #outputs: Output[] = [];

  constructor(files: readonly string[], flags: CompileFlags, onInclude: (path: string) => void) {
    this.#files = files;
    this.#flags = flags;
    this.#options = optionsOf(flags, (path) => {
      this.#included.add(path);
      onInclude(path);
    }) as Options;
    this.#observe = flags.printAfter && printingAfter(flags.printAfter, this.#options);
    const { output, json, binary } = flags;
    const profile = this.#options.target as TargetProfile;
    if (binary && !profile.encoding)
      throw new UsageError(`${profile.name} has no binary; --binary is for r300 and r500`);
    if (binary && !json && (output ?? '-') === '-' && process.stdout.isTTY)
      throw new UsageError('--binary would write to the terminal; name a file with -o, or add --json');
    if (output !== undefined && output !== '-') {
      const extension = json ? 'json' : binary ? 'bin' : extensionFor(profile);
      const named = flags.link && (json || binary) ? files.slice(0, 1) : files;
      const isSingle = named.length === 1 && !endsInSeparator(output) && !isFolder(output);
      this.#hasFolder = !isDevice(output);
      for (const file of named) {
        const path = isSingle || !this.#hasFolder ? output : join(output, `${basename(inputName(file))}.${extension}`);
        this.#destinations.set(file, { path, what: `the output for ${inputName(file)}` });
      }
    }
    if (flags.sourceMap && !json && !this.#hasFolder)
      throw new UsageError('--source-map needs a place for the map; name a file with -o, or add --json');
    // A mistake that shows already need not wait for the compiler.
    checkDestinations([...this.#destinations.values()], inputsOf(files, flags));
  }

  /** Says whether everything compiled. A failure does not stop the files after it. */
  run(): boolean {
    this.#included.clear();
    this.#outputs = [];
    const programs = this.#flags.link ? [this.#files] : this.#files.map((file) => [file]);
    const sources = programs.map((files) => files.map((file) => sourceOf(file, this.#flags)));
    const passed = programs.filter((files, index) => {
      showProgress(index, programs.length, files[0]);
      return this.#build(files, sources[index]);
    });
    clearProgress();
    writeOutputs(this.#outputs, [...inputsOf(this.#files, this.#flags), ...this.#included]);
    if (programs.length > 1) say(`${passed.length} of ${programs.length} files compiled`);
    return passed.length === programs.length;
  }

  #build(files: readonly string[], sources: Source[]): boolean {
    const { json, link: isLinked, entryPoint = [] } = this.#flags;
    let contributions: Contribution[];
    let program: Program;
    try {
      contributions = contributionsOf(sources, entryPoint, this.#options);
      const linked = contributions.flatMap((contribution) => contribution.sources);
      program = buildProgram(everything, linked, this.#options, this.#observe);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      showDiagnostics(error.diagnostics);
      if (json && this.#destinations.size === 0) this.#emit(files[0], this.#json({ diagnostics: error.diagnostics }));
      return false;
    }
    const { reflection, warnings, binary } = program;
    showDiagnostics(warnings);
    if (json && isLinked)
      this.#emit(files[0], this.#json({ ...program, binary: binary && { ...binary, commands: [...binary.commands] } }));
    else if (binary) this.#emit(files[0], bytesOfWords(binary.commands));
    files.forEach((file, index) => {
      // A stage with several sources is named after the first.
      const stages = contributions[index].stages.filter(
        (stage) => contributions.findIndex((other) => other.stages.includes(stage)) === index,
      );
      if (!stages.length) return;
      const shaders = stages.map((stage) => program[stage] as Shader);
      // WGSL output is one text for all its stages.
      const isSplit = shaders.some(({ code }) => code !== shaders[0].code);
      const { fileName } = sources[index];
      if (json && !isLinked)
        this.#emit(
          file,
          this.#json(isSplit ? { fileName, ...program } : { fileName, ...shaders[0], reflection, warnings }),
        );
      for (const [place, shader] of shaders.slice(0, isSplit ? undefined : 1).entries()) {
        const stage = isSplit ? stages[place] : undefined;
        if (!json && !binary) this.#emit(file, shader.code, stage);
        this.#emitExtras(file, shader, stage);
      }
      if (this.#flags.types) this.#emitDeclaration(file, declarationOf(reflection, stages));
    });
    return true;
  }

  /** One line for each result when there are several, so that a reader can take them one by one. */
  #json(value: object): string {
    return `${JSON.stringify(value, undefined, this.#files.length > 1 && !this.#flags.link ? 0 : 2)}\n`;
  }

  /** `stage` is given if the file has an output for each of several stages. */
  #destinationOf(file: string, stage?: Stage): Destination | undefined {
    const destination = this.#destinations.get(file);
    if (!destination || !stage || !this.#hasFolder) return destination;
    const { path } = destination;
    const extension = extname(path);
    return {
      path: `${path.slice(0, path.length - extension.length)}.${STAGE_EXTENSIONS[stage]}${extension}`,
      what: `the ${stage} stage of ${inputName(file)}`,
    };
  }

  #emit(file: string, text: string | Uint8Array, stage?: Stage): void {
    const destination = this.#destinationOf(file, stage);
    if (destination !== undefined) {
      this.#outputs.push({ ...destination, contents: text });
      return;
    }
    clearProgress();
    const isOneOfSeveral = stage || (this.#files.length > 1 && !this.#flags.json && !this.#flags.binary);
    writeStandardOutput(isOneOfSeveral ? `==> ${titleOf(file, stage)} <==\n${text}\n` : text);
  }

  #emitDeclaration(file: string, contents: string): void {
    const name = inputName(file);
    const destination = this.#hasFolder ? this.#destinations.get(file)?.path : undefined;
    const path = join(dirname(destination ?? file), `${basename(name)}.d.ts`);
    this.#outputs.push({ path, what: `the declaration for ${name}`, contents });
  }

  #emitExtras(file: string, { map, stats, lowerings }: Shader, stage?: Stage): void {
    const flags = this.#flags;
    const destination = this.#hasFolder ? this.#destinationOf(file, stage)?.path : undefined;
    if (map && destination && !flags.json)
      this.#outputs.push({
        path: `${destination}.map`,
        what: `the source map for ${inputName(file)}`,
        contents: JSON.stringify(map),
      });
    if (!flags.stats) return;
    const inlined = stats.inlined === undefined ? '' : `, ${stats.inlined} instructions after inlining`;
    say(
      `${titleOf(file, stage)}: ${stats.instructions} instructions, ${stats.temporaries} temporaries, ${stats.constants} constants${inlined}`,
    );
    for (const { operation, rule, uses, cost } of lowerings)
      say(`  ${operation} by ${rule}: ${uses} use${uses > 1 ? 's' : ''}, cost ${Math.round(cost)}`);
  }
}

export function compileFiles(files: string[], given: CompileFlags): boolean {
  // One stream loads a whole program.
  const flags = given.binary ? { ...given, link: true } : given;
  if (flags.watch && files.includes('-')) throw new UsageError('--watch cannot watch standard input; name a file');
  const inputs = new Set(files);
  // A file that is named twice, as by two patterns, has one set of outputs.
  const job = new Job(flags.output || flags.types ? [...inputs] : files, flags, (path) => inputs.add(path));
  const passed = job.run();
  if (flags.watch) watchFiles(inputs, () => job.run());
  return passed;
}
