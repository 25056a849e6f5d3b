// The elementary functions of doubles.
//
//   npm run maths -- constants        derives the library's constants and coefficients again
//   npm run maths -- errors [COUNT]   prints the table in docs/precision.md, from COUNT arguments for each function

import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { meanOperations, measureErrors } from '../test/lower/maths/measure.ts';
import { FUNCTIONS, mixedArguments } from '../test/lower/maths/samples.ts';
import { CONSTANTS_FILE, constantsFile } from './maths/constants.ts';

function printErrors(count: number): void {
  console.log('| Function | Worst error, in ulps | Correctly rounded | Operations |\n|---|---|---|---|');
  for (const name of FUNCTIONS) {
    const { worst, correct } = measureErrors(name, mixedArguments(name, count));
    const cells = [
      name === 'atan2' ? '`atan(y, x)`' : `\`${name}\``,
      (Math.ceil(worst * 1000) / 1000).toFixed(3),
      `${(Math.floor(correct * 10_000) / 100).toFixed(2)}%`,
      Math.round(meanOperations(name)).toLocaleString('en'),
    ];
    console.log(`| ${cells.join(' | ')} |`);
    if (worst >= 1) process.exitCode = 1;
  }
}

const [task, count = '40000'] = parseArgs({ allowPositionals: true }).positionals;
if (task === 'constants') writeFileSync(CONSTANTS_FILE, constantsFile());
else if (task === 'errors' && Number(count) >= 1) printErrors(Number(count));
else {
  console.error('usage: npm run maths -- constants | errors [COUNT]');
  process.exitCode = 2;
}
