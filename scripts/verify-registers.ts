// Checks the register targets on real shaders: a Radeon's words must be legal and decode to the listing, and the final
// code must give what the source gives on random inputs.
// npm run verify-registers -- FOLDER [--target T] [--only TEXT]

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CompileError, link, profileOf, type Target } from '../src/compiler/index.ts';
import { parseShaderTest } from '../src/execute/shader-test/parse.ts';
import { compareRuns } from '../test/back/registers/compare-runs.ts';
import { faultsOfWords } from '../test/back/registers/words.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: 'string', multiple: true, default: ['r300', 'r500', 'arb', 'tgsi'] },
    only: { type: 'string', default: '' },
  },
});
if (positionals.length !== 1) {
  console.error('usage: npm run verify-registers -- FOLDER [--target T] [--only PATTERN]');
  process.exit(2);
}
const [folder] = positionals;
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.shader_test') && new RegExp(values.only).test(name))
  .sort();

for (const target of values.target as Target[]) {
  const tally = { agree: 0, differ: 0, illegal: 0, refused: 0, values: 0 };
  for (const file of files) {
    const { sources } = parseShaderTest(readFileSync(join(folder, file), 'utf8'));
    const options = { target, lenient: true, binary: profileOf(target).encoding !== undefined };
    try {
      const program = link(sources, options);
      const problems = program.binary ? faultsOfWords(program) : [];
      // A sine may be a parabola there, with an error of 0.002 that the shader can magnify. R300's floats are narrow too.
      const approximates = /r300|arb/.test(target) && sources.some(({ source }) => /\b(sin|cos|tan)\s*\(/.test(source));
      const { differences, compared } = compareRuns(sources, options, {
        tolerance: approximates ? 0.05 : target === 'r300' ? 1e-2 : 1e-3,
      });
      tally[problems.length ? 'illegal' : differences.length ? 'differ' : 'agree']++;
      tally.values += compared;
      for (const message of [...problems, ...differences].slice(0, 2)) console.log(`${target} ${file}: ${message}`);
    } catch (error) {
      if (error instanceof CompileError) tally.refused++;
      else {
        tally.differ++;
        console.log(`${target} ${file}: ${(error as Error).stack?.split('\n').slice(0, 4).join('\n')}`);
      }
    }
  }
  console.log(target, tally);
  if (tally.differ || tally.illegal) process.exitCode = 1;
}
