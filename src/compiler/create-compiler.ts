// The library's three functions, for a choice of languages and targets.

import type { Options, Program, Shader, Source } from '../api/options.ts';
import type { Reflection } from '../api/reflection.ts';
import { CompileError, type Diagnostic, Report } from '../ir/diagnostics.ts';
import type { Parts } from '../pipeline/parts.ts';
import { buildProgram, checkSource } from './build-program.ts';

export interface Compiler {
  /** Compiles a program of one or more stages. Throws `CompileError` if it is wrong, or if the target cannot run it. */
  link(sources: Source[], options: Options): Program;
  /** Compiles one source by itself. Throws as `link` does. */
  compile(
    source: string,
    options: Options & Omit<Source, 'source'>,
  ): Shader & { reflection: Reflection; warnings: Diagnostic[] };
  /**
   * Gives the errors and warnings of one source, which needs no `main`. If it has one and `target` is set, what that
   * target cannot do is reported too. A source of no known stage is read as a fragment shader.
   */
  check(source: string, options?: Partial<Options> & Omit<Source, 'source'>): Diagnostic[];
}

const describeSource = (source: string, { stage, fileName, language }: Omit<Source, 'source'>): Source => ({
  source,
  stage,
  fileName,
  language,
});

/** A target that is given as a profile works if one of `targets` has the same kind of output. */
export function createCompiler({ languages, targets }: Parts): Compiler {
  const parts = { languages: [...languages], targets: [...targets] };
  return {
    link: (sources, options) => buildProgram(parts, sources, options),
    compile(source, options) {
      const program = buildProgram(parts, [describeSource(source, options)], options);
      const { vertex, fragment, compute, reflection, warnings } = program;
      return { ...((vertex ?? fragment ?? compute) as Shader), reflection, warnings };
    },
    check(source, options = {}) {
      const report = new Report();
      try {
        checkSource(parts, describeSource(source, options), options, report);
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
      }
      return report.diagnostics;
    },
  };
}
