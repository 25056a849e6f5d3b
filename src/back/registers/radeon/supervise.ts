// What happens around the compile for a chip that has words. With `binary` they are added to the result. Without it,
// a program that only the real chip's costs keep from fitting gets a warning, and a listing that leaves them out.

import type { Program } from '../../../api/options.ts';
import { CompileError, Report } from '../../../ir/diagnostics.ts';
import { type Compilation, emptyResults } from '../../../pipeline/compilation.ts';
import { idealised } from '../../../targets/radeon.ts';
import { binaryOf } from './listing.ts';

type Run = (compilation: Compilation) => Program;

/** Runs with a report of its own, which starts with the messages so far. Gives no program if it is refused. */
function tryRun(run: Run, compilation: Compilation): { program?: Program; report: Report } {
  const report = new Report();
  report.include(compilation.report);
  try {
    return { program: run({ ...compilation, report }), report };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return { report };
  }
}

export function superviseChip(compilation: Compilation, run: Run): Program {
  const { profile, options, report, tables } = compilation;
  if (!profile.encoding) return run(compilation);
  if (options.binary) return { ...run(compilation), binary: binaryOf(compilation) };

  const real = tryRun(run, compilation);
  let outcome = real;
  if (!real.program) {
    tables.clear();
    const ideal = tryRun(run, { ...compilation, ...emptyResults(), profile: idealised(profile) });
    if (ideal.program) outcome = ideal;
  }
  report.include(outcome.report);
  report.throwIfFailed();
  for (const reason of real.report.diagnostics.filter(({ severity }) => severity === 'error')) {
    const message = `${reason.message}. The listing disregards this, so no real chip can run it, and it has no binary`;
    report.diagnostics.push({ ...reason, severity: 'warning', message });
  }
  return { ...(outcome.program as Program), warnings: report.diagnostics };
}
