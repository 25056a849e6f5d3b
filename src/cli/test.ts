// `lowbeam test`: runs `.shader_test` files on the CPU.

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runShaderTest } from '../execute/index.ts';
import type { TestOptions, TestResult } from '../execute/shader-test/run-shader-test.ts';
import { isFolder } from '../files/identity.ts';
import { hasExtension } from '../files/read.ts';
import { type Flags, optionsOf, readInput } from './flags.ts';
import { clearProgress, isWrongCall, paint, plain, showProgress, UsageError } from './terminal.ts';

function testsIn(path: string): string[] {
  if (path === '-' || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter(
    (name) => hasExtension(name, '.shader_test') && !isFolder(join(path, name)),
  );
  if (names.length === 0) throw new UsageError(`there is no .shader_test file in ${path}`);
  return names.sort().map((name) => join(path, name));
}

/** Whatever goes wrong in one test is that test's failure, and the others still run. */
function runTest(fileName: string, options: TestOptions): TestResult {
  try {
    return runShaderTest(readInput(fileName), { ...options, fileName });
  } catch (error) {
    return { outcome: 'fail', message: isWrongCall(error) ? error.message : `internal error in lowbeam: ${error}` };
  }
}

/** A test that the target refuses has not passed, but it is counted apart from one that draws a wrong colour. */
export function runTests(paths: string[], flags: Flags): boolean {
  const options = optionsOf(flags);
  const files = paths.flatMap(testsIn);
  const counts = { pass: 0, fail: 0, refused: 0 };
  files.forEach((fileName, index) => {
    showProgress(index, files.length, fileName);
    const result = runTest(fileName, options);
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
