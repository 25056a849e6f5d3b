// Fuzzes the compiler for a while, and prints the first failing input in its smallest form.
// npm run fuzz -- [--seed N] [--seconds N] [--only mutants|programs] [FOLDER...]

import { parseArgs } from 'node:util';
import { isFault, optionsFor, outcomeOf, shrinkProgram } from '../test/fuzz/compare.ts';
import { faultOf, mutate, readSamples, SAMPLE_FOLDERS, shrinkMutant, TARGETS } from '../test/fuzz/mutate.ts';
import { generate, LEVELS } from '../test/fuzz/programs/generate.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: `${Date.now() % 1e9}` },
    seconds: { type: 'string', default: '60' },
    only: { type: 'string' },
  },
});

const MUTANTS_A_SEED = 20;
const samples = readSamples(positionals.length ? positionals : SAMPLE_FOLDERS);
const counts = { mutants: 0, passed: 0, refused: 0 };

function tryMutants(seed: number): string | undefined {
  for (let turn = 0; turn < MUTANTS_A_SEED; turn++, counts.mutants++) {
    const mutant = mutate(seed * MUTANTS_A_SEED + turn, samples);
    if (!faultOf(mutant)) continue;
    const small = shrinkMutant(mutant);
    const texts = small.sources.map(({ source, stage, fileName }) => `--- ${fileName ?? stage}\n${source}`);
    return [...texts, `--- options ${JSON.stringify(small.options)}`, faultOf(small)].join('\n');
  }
  return undefined;
}

function tryProgram(seed: number): string | undefined {
  const levels = Object.keys(LEVELS);
  const level = levels[seed % levels.length];
  const program = generate(seed, level);
  for (const target of program ? [undefined, ...TARGETS] : []) {
    const options = optionsFor(seed, target);
    const outcome = outcomeOf(program.text, options);
    if (!isFault(outcome)) {
      counts[outcome]++;
      continue;
    }
    const small = shrinkProgram(seed, level, (text) => isFault(outcomeOf(text, options)));
    return `${small}\n--- ${JSON.stringify(options) ?? 'as written'}\n${outcomeOf(small, options)}`;
  }
  return undefined;
}

const kinds = Object.entries({ mutants: tryMutants, programs: tryProgram }).filter(
  ([name]) => (values.only ?? name) === name,
);
const [first, seconds] = [Number(values.seed), Number(values.seconds)];
if (!kinds.length || !Number.isInteger(first) || !(seconds > 0)) {
  console.error('--seed takes a whole number, --seconds a positive one, and --only "mutants" or "programs"');
  process.exit(2);
}

console.log(`Fuzzing from seed ${first} for ${seconds} s`);
const end = Date.now() + 1000 * seconds;
for (let seed = first; Date.now() < end; seed++) {
  for (const [name, attempt] of kinds) {
    const failure = attempt(seed);
    if (!failure) continue;
    console.log(
      `${failure}\n\nTo see it again: npm run fuzz -- ${['--seed', seed, '--only', name, ...positionals].join(' ')}`,
    );
    process.exit(1);
  }
}
console.log(
  `No fault in ${counts.mutants} mutants and ${counts.passed} runs of programs; targets refused ${counts.refused} more`,
);
