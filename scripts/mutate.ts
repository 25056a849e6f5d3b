// Mutation testing of the optimiser and the rule table, with Stryker: it changes the source in small ways, and lists the
// changes that no test notices. All of them would take a day, so it takes a sample of the lines.
//
//   npm run mutate -- [--lines N] [--seed N] [FILE[:LINE]...]

import { readdirSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Stryker } from '@stryker-mutator/core';
import { Random, times } from '../test/fuzz/random.ts';

const FOLDERS = ['src/optimize', 'src/lower/rules'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { lines: { type: 'string', default: '150' }, seed: { type: 'string', default: '1' } },
});

const places = positionals.length
  ? positionals
  : FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
const isCode = (line: string): boolean => /^\s+\S/.test(line) && !/^\s*(\/[/*]|\*|[\])}]+[,;]?$)/.test(line);

/** The ranges, as Stryker takes them, of a file's lines of code, or of the one line that is named. */
function rangesIn(place: string): string[] {
  const [file, only] = place.split(':');
  const lines = readFileSync(file, 'utf8').split('\n');
  const numbers = only ? [Number(only)] : lines.flatMap((line, index) => (isCode(line) ? index + 1 : []));
  return numbers.map((number) => `${file}:${number}-${number}`);
}

const lines = places.flatMap(rangesIn);
const random = new Random(Number(values.seed));

await new Stryker({
  mutate: times(Math.min(Number(values.lines), lines.length), () => random.take(lines)),
  testRunner: 'vitest',
  plugins: ['@stryker-mutator/vitest-runner'],
  vitest: { configFile: 'scripts/mutate.vitest.config.ts', related: false },
  // A name or a note is for people, and a test of its wording would check nothing.
  mutator: { excludedMutations: ['StringLiteral'] },
  reporters: ['clear-text'],
  clearTextReporter: { reportTests: false, logTests: false, allowColor: false },
  concurrency: 1,
  dryRunTimeoutMinutes: 20,
  disableTypeChecks: false,
  tempDirName: '.stryker',
}).runMutationTest();
