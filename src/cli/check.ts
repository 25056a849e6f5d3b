// `lowbeam check`: reports the errors and warnings of each file, and writes nothing.

import { check } from '../compiler/index.ts';
import { type Flags, optionsOf, sourceOf } from './flags.ts';
import { clearProgress, showDiagnostics, showProgress } from './terminal.ts';

export function checkFiles(files: string[], flags: Flags & { json?: boolean }): boolean {
  const options = optionsOf(flags);
  const all = files.flatMap((file, index) => {
    showProgress(index, files.length, file);
    const { source, ...about } = sourceOf(file, flags);
    const found = (flags.entryPoint ?? [undefined]).flatMap((entryPoint) =>
      check(source, { ...options, ...about, entryPoint }),
    );
    // Each entry point is checked with the whole file, and would repeat its messages.
    const diagnostics = [...new Map(found.map((each) => [JSON.stringify(each), each])).values()];
    if (!flags.json) showDiagnostics(diagnostics);
    return diagnostics;
  });
  clearProgress();
  if (flags.json) console.log(JSON.stringify(all, undefined, 2));
  return all.every(({ severity }) => severity !== 'error');
}
