// The elementary functions of doubles.
//
//   npm run maths -- constants        derives the library's constants and coefficients again
//   npm run maths -- errors [COUNT]   prints the table in docs/precision.md, from COUNT arguments for each function
//   npm run maths -- fast [COUNT]     does the same for fast doubles

import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { meanOperations, measureErrors } from '../test/lower/maths/measure.ts';
import { fewestBits, meanOperationsOnPairs } from '../test/lower/maths/measure-pairs.ts';
import { FUNCTIONS, mixedArguments } from '../test/lower/maths/samples.ts';
import { CONSTANTS_FILE, constantsFile } from './maths/constants.ts';
import { PAIR_CONSTANTS_FILE, pairConstantsFile } from './maths/pair-constants.ts';

const labelOf = (name: string): string => (name === 'atan2' ? '`atan(y, x)`' : `\`${name}\``);

function printErrors(count: number): void {
  console.log('| Function | Worst error, in ulps | Correctly rounded | Operations |\n|---|---|---|---|');
  for (const name of FUNCTIONS) {
    const { worst, correct } = measureErrors(name, mixedArguments(name, count));
    const cells = [
      labelOf(name),
      (Math.ceil(worst * 1000) / 1000).toFixed(3),
      `${(Math.floor(correct * 10_000) / 100).toFixed(2)}%`,
      Math.round(meanOperations(name)).toLocaleString('en'),
    ];
    console.log(`| ${cells.join(' | ')} |`);
    if (worst >= 1) process.exitCode = 1;
  }
}

function printBits(count: number): void {
  console.log('| Function | Fewest right bits | Operations |\n|---|---|---|');
  for (const name of FUNCTIONS) {
    const bits = fewestBits(name, count);
    const operations = Math.round(meanOperationsOnPairs(name)).toLocaleString('en');
    console.log(`| ${labelOf(name)} | ${(Math.floor(bits * 10) / 10).toFixed(1)} | ${operations} |`);
    if (!(bits >= 40)) process.exitCode = 1;
  }
}

const [task, count = '40000'] = parseArgs({ allowPositionals: true }).positionals;
if (task === 'constants') {
  writeFileSync(CONSTANTS_FILE, constantsFile());
  writeFileSync(PAIR_CONSTANTS_FILE, pairConstantsFile());
} else if (task === 'errors' && Number(count) >= 1) printErrors(Number(count));
else if (task === 'fast' && Number(count) >= 1) printBits(Number(count));
else {
  console.error('usage: npm run maths -- constants | errors [COUNT] | fast [COUNT]');
  process.exitCode = 2;
}
