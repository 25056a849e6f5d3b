// `lowbeam test`: runs `.shader_test` files on the CPU.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runShaderTest } from '../execute/index.ts';
import { isFile } from '../files/read.ts';
import { type Flags, optionsOf, readInput } from './flags.ts';
import { clearProgress, paint, plain, showProgress, UsageError } from './terminal.ts';

function testsIn(path: string): string[] {
  if (path === '-' || isFile(path)) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.shader_test'),
  );
  if (names.length === 0) throw new UsageError(`there is no .shader_test file in ${path}`);
  return names.sort().map((name) => join(path, name));
}

/** A test that the target refuses has not passed, but it is counted apart from one that draws a wrong colour. */
export function runTests(paths: string[], flags: Flags): boolean {
  const options = optionsOf(flags);
  const files = paths.flatMap(testsIn);
  const counts = { pass: 0, fail: 0, refused: 0 };
  files.forEach((fileName, index) => {
    showProgress(index, files.length, fileName);
    const result = runShaderTest(readInput(fileName), { ...options, fileName });
    counts[result.outcome]++;
    if (result.outcome === 'pass') return;
    clearProgress();
    const label =
      result.outcome === 'fail' ? paint('red', 'FAIL', process.stdout) : paint('yellow', 'REFUSED', process.stdout);
    console.log(`${label} ${plain(fileName)}\n${plain(result.message).replace(/^/gm, '  ')}`);
  });
  clearProgress();
  console.log(`${counts.pass} passed, ${counts.fail} failed${counts.refused ? `, ${counts.refused} refused` : ''}`);
  return counts.pass === files.length;
}
