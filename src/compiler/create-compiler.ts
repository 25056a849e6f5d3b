// The library's three functions, for a choice of languages and targets.

import type { Compiler, Shader, Source } from '../api/options.ts';
import { CompileError, Report } from '../ir/diagnostics.ts';
import { supplyEvaluators } from '../lower/evaluate-routines.ts';
import { doubleFunctionRules } from '../lower/rules/double-functions.ts';
import type { Parts } from '../pipeline/parts.ts';
import { buildProgram, checkSource } from './build-program.ts';

const describeSource = (source: string, { stage, fileName, language, entryPoint }: Omit<Source, 'source'>): Source => ({
  source,
  stage,
  fileName,
  language,
  entryPoint,
});

export function compilerOf(parts: Parts): Compiler {
  // A target's rules bring these too, but a compiler that only checks has no target, and still folds constants.
  supplyEvaluators(doubleFunctionRules);
  return {
    link: (sources, options) => buildProgram(parts, sources, options),
    compile(source, options) {
      const program = buildProgram(parts, [describeSource(source, options)], options);
      const { vertex, fragment, compute, reflection, warnings, binary } = program;
      return { ...((vertex ?? fragment ?? compute) as Shader), reflection, warnings, ...(binary && { binary }) };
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
