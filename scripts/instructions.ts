// Prints instruction counts beside Mesa's: npm run instructions -- FOLDER [--target r300] [--worst 20]

import { parseArgs } from 'node:util';
import { type CountedTarget, compareInstructions, formatComparisons } from '../bench/instructions.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { target: { type: 'string', multiple: true }, worst: { type: 'string', default: '0' } },
});
if (positionals.length !== 1) {
  console.error('usage: npm run instructions -- FOLDER [--target r300|r500|tgsi] [--worst N]');
  process.exit(2);
}
const comparisons = compareInstructions(positionals[0], values.target as CountedTarget[] | undefined);
console.log(formatComparisons(comparisons, Number(values.worst)));
