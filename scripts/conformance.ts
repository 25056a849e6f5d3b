// Scores lowbeam on folders of piglit tests: `.shader_test` files are run, and the files of its GLSL and ARB parser
// tests are accepted or rejected. Each folder that holds no tests of its own stands for the folders in it.
//
//   npm run conformance -- DIR... [--target T] [--sample N] [--at-least PERCENT] [--list-failures]

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { linkSources } from '../src/compiler/build-program.ts';
import { everything } from '../src/compiler/everything.ts';
import { CompileError, check, type Source, type Target } from '../src/compiler/index.ts';
import { runShaderTest } from '../src/execute/index.ts';

interface Verdict {
  /** Files of a group are scored apart by this. */
  kind: string;
  outcome: 'pass' | 'fail' | 'refused';
  message?: string;
}

const TEST_FILE = /\.(shader_test|vert|frag|txt)$/;
/** The folders of the corpus that hold groups. */
const COLLECTIONS = ['piglit', 'exec', 'parse', 'asm', 'cases', 'exact'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: 'string' },
    sample: { type: 'string' },
    'at-least': { type: 'string', default: '0' },
    'list-failures': { type: 'boolean' },
  },
});

function groupsIn(path: string): string[] {
  if (!COLLECTIONS.includes(basename(path))) return [path];
  const folders = readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.length ? folders.flatMap(({ name }) => groupsIn(join(path, name))) : [path];
}

/** With `--sample`, evenly spaced ones, the same on every run. */
function filesIn(group: string): string[] {
  if (statSync(group).isFile()) return [group];
  const names = readdirSync(group, { recursive: true, encoding: 'utf8' }).filter((name) => TEST_FILE.test(name));
  const files = names.sort().map((name) => join(group, name));
  const count = Math.min(Number(values.sample ?? Infinity), files.length);
  return Array.from({ length: count }, (_, index) => files[Math.floor((index * files.length) / count)]);
}

function firstError({ source, ...rest }: Source): string | undefined {
  return check(source, rest).find(({ severity }) => severity === 'error')?.message;
}

function linkError(source: Source): string | undefined {
  try {
    linkSources(everything, [source], {});
    return undefined;
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics.find(({ severity }) => severity === 'error')?.message;
    throw error;
  }
}

function expecting(isValid: boolean, error: string | undefined): Verdict {
  const outcome = isValid === (error === undefined) ? 'pass' : 'fail';
  return { kind: isValid ? 'valid' : 'invalid', outcome, message: error ?? 'accepted' };
}

function judgeFile(file: string): Verdict {
  const source = readFileSync(file, 'utf8');
  if (file.endsWith('.shader_test')) {
    return { kind: '', ...runShaderTest(source, { target: values.target as Target | undefined }) };
  }
  if (file.endsWith('.txt')) {
    const stage = file.includes('ARBvp') ? 'vertex' : 'fragment';
    return expecting(!source.includes('# FAIL'), firstError({ source, stage, language: 'arb' }));
  }
  const error = (/check_link:\s*true/.test(source) ? linkError : firstError)({ source, fileName: file });
  return expecting(/expect_result:\s*pass/.test(source), error);
}

function verdictOn(file: string): Verdict {
  try {
    return judgeFile(file);
  } catch (error) {
    return { kind: file.endsWith('.shader_test') ? '' : 'crashed', outcome: 'fail', message: `CRASH ${error}` };
  }
}

function printScore(name: string, verdicts: readonly Verdict[]): void {
  for (const kind of [...new Set(verdicts.map((verdict) => verdict.kind))].sort().reverse()) {
    const own = verdicts.filter((verdict) => verdict.kind === kind);
    const [passed, refused] = ['pass', 'refused'].map((outcome) => own.filter((one) => one.outcome === outcome).length);
    const score = `${passed}/${own.length} (${((100 * passed) / own.length).toFixed(1)}%)`;
    console.log([name, kind, score, refused && `${refused} refused`].filter(Boolean).join(' '));
  }
}

if (positionals.length === 0) {
  console.error(
    'usage: npm run conformance -- DIR... [--target T] [--sample N] [--at-least PERCENT] [--list-failures]',
  );
  process.exit(2);
}

const verdicts = positionals.flatMap(groupsIn).flatMap((group) => {
  const own = filesIn(group).map((file) => {
    const verdict = verdictOn(file);
    if (values['list-failures'] && verdict.outcome !== 'pass') {
      console.log(`${verdict.outcome.toUpperCase()} ${file}: ${verdict.message?.replace(/\s+/g, ' ').slice(0, 300)}`);
    }
    return verdict;
  });
  printScore(group.split(/[/\\]/).filter(Boolean).slice(-2).join('/'), own);
  return own;
});
printScore('total', verdicts);
const passed = verdicts.filter(({ outcome }) => outcome === 'pass').length;
if (100 * passed < Number(values['at-least']) * verdicts.length) process.exitCode = 1;
