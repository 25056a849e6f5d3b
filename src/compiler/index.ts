// The library. Everything exported here is kept in every later release.

import type { Options, Program, Shader, Source, Target } from '../api/options.ts';
import type { Reflection } from '../api/reflection.ts';
import { CompileError, type Diagnostic, Report } from '../ir/diagnostics.ts';
import { checkRecursion } from '../link/call-graph.ts';
import type { TargetProfile } from '../targets/profile.ts';
import { buildProgram } from './build-program.ts';
import { readSource, withDefaultVersion } from './read-source.ts';
import { profileFor } from './resolve-target.ts';

export type { Stage } from '../ir/module.ts';
export type { Diagnostic, Options, Program, Reflection, Shader, Source, Target, TargetProfile };
export { CompileError };

/** A copy of a target's profile, to change into one that describes another GPU. */
export function profileOf(target: Target): TargetProfile {
  return { version: 1, ...JSON.parse(JSON.stringify(profileFor(target, new Report()))) };
}

/** Compiles a program of one or more stages. Throws `CompileError` if it is wrong, or if the target cannot run it. */
export function link(sources: Source[], options: Options): Program {
  return buildProgram(sources, options);
}

/** Compiles one source by itself. Throws as `link` does. */
export function compile(
  source: string,
  options: Options & Omit<Source, 'source'>,
): Shader & { reflection: Reflection; warnings: Diagnostic[] } {
  const { stage, fileName, language } = options;
  const { vertex, fragment, compute, reflection, warnings } = link([{ source, stage, fileName, language }], options);
  return { ...((vertex ?? fragment ?? compute) as Shader), reflection, warnings };
}

/**
 * Gives the errors and warnings of one source, which needs no `main`. If it has one and `target` is set, what that
 * target cannot do is reported too. A source of no known stage is read as a fragment shader.
 */
export function check(source: string, options: Partial<Options> & Omit<Source, 'source'> = {}): Diagnostic[] {
  const { target, fileName, language } = options;
  const report = new Report();
  try {
    const unit = { source, stage: options.stage, fileName, language };
    const { stage, procedures } = withDefaultVersion([unit], options, report, (settled, own) => {
      const module = readSource(unit, settled, own, 'fragment');
      checkRecursion(module.procedures, own);
      return module;
    });
    const isWhole = procedures.some(({ name }) => name === 'main') && !procedures.some(({ prototype }) => prototype);
    if (target && isWhole && !report.failed)
      buildProgram([{ source, stage, fileName, language }], { ...options, target }, report);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
  }
  return report.diagnostics;
}
